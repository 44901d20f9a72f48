//! Changes a room: decides a command under the room's write permit, and commits what comes of it.

use std::{sync::Arc, time::Duration};

use noughts_base::observe::describe_current_span;
use noughts_proto::{RoomId, v1::ErrorReason};
use noughts_rules::Mark;
use tokio::time::sleep;
use tonic::Status;

use super::{Rooms, too_busy, too_many_rooms};
use crate::{
    cache::CachedRoom,
    metrics::attributes_of,
    record::Record,
    room::{Action, Attendance, Command, Context, Refusal, Request, Room},
    store::Outcome,
    write::Write,
};

/// A command is retried after a stale cache, a lost race, and each timeout that comes before it.
const MAX_ATTEMPTS: usize = 16;
const PENDING_MOVE_POLL_INTERVAL: Duration = Duration::from_millis(2);

impl Rooms {
    /// Applies a command, and returns the room once any change is on disk. The write permit is
    /// never held during a read, so refused commands cannot hold up a valid one.
    pub(crate) async fn execute(
        &self,
        id: RoomId,
        mut command: Command,
    ) -> Result<Arc<Record>, Status> {
        let (cached, arrival) = (self.cache.get(id), self.now());
        let is_move = matches!(command, Command::Act(Request { action: Action::Move { .. }, .. }));
        let _pending = is_move.then(|| cached.pending_move(arrival));
        self.uptime.catch_up(arrival).await;
        // A state that the database has confirmed since the command arrived, unlike the cache.
        let mut verified: Option<Arc<Record>> = None;
        for attempt in 0..MAX_ATTEMPTS {
            let known = match cached.record().or_else(|| verified.clone()) {
                Some(record) => record,
                None => verified.insert(self.reload(&cached).await?).clone(),
            };
            if attempt == 0 {
                describe_current_span(|| attributes_of(&known.room));
            }
            self.fetch_details(&cached, &known.room, &mut command).await?;
            let permit = cached.write_permit().await;
            let record = cached.record().unwrap_or_else(|| known.clone());
            if record.room.game_number() != known.room.game_number() {
                continue;
            }

            let (uptime, now) = (self.uptime.known(), self.now());
            let attendance = attendance(&cached, &record.room);
            let context = Context { arrival, attendance, ..self.context(&uptime, now) };
            let by_time = record.room.pass_time(&command, &context).transpose();
            let deadline_came_first = by_time.is_some();
            let decision = by_time.or_else(|| record.room.decide(&command, &context).transpose());
            let change = match decision {
                Some(Ok(_)) if deadline_came_first && cached.has_pending_move_before(arrival) => {
                    drop(permit);
                    while cached.has_pending_move_before(arrival) {
                        sleep(PENDING_MOVE_POLL_INTERVAL).await;
                    }
                    continue;
                }
                Some(Ok(change)) => change,
                Some(Err(refusal @ Refusal::UptimeUnconfirmed(time))) => {
                    drop(permit);
                    if !Box::pin(self.uptime.confirm(time)).await {
                        return Err(refusal.into());
                    }
                    continue;
                }
                // A commit would detect a stale cache. A refusal or a no-op needs a read to do so.
                _ if verified.is_none() => {
                    drop(permit);
                    verified = Some(self.reload(&cached).await?);
                    continue;
                }
                Some(Err(refusal)) => return Err(refusal.into()),
                None => return Ok(record),
            };
            let write = Write::update(&record, change, now);
            let changed = write.record.clone();
            verified = match self.commits.commit(write, permit).await? {
                Outcome::Stored if !deadline_came_first => return Ok(changed),
                Outcome::Stored => Some(changed),
                Outcome::TooManyRooms if verified.is_some() => return Err(too_many_rooms()),
                Outcome::TooManyRooms => Some(self.reload(&cached).await?),
                Outcome::Conflict | Outcome::AlreadyCreated(_) => None,
            };
        }
        Err(too_busy())
    }

    /// Applies a command that closes a room. A damaged room is deleted instead, which gives `None`.
    pub(crate) async fn execute_or_delete(
        &self,
        id: RoomId,
        command: Command,
    ) -> Result<Option<Arc<Record>>, Status> {
        match self.execute(id, command).await {
            Err(status) if ErrorReason::of(&status) == Some(ErrorReason::RoomDamaged) => {
                self.store.delete_damaged_room(id).await?;
                tracing::warn!("the damaged room {id} has been deleted");
                Ok(None)
            }
            record => record.map(Some),
        }
    }

    /// Sets the stored due time to the room's real one.
    pub(crate) async fn reschedule(&self, cached: &Arc<CachedRoom>) -> Result<(), Status> {
        let permit = cached.write_permit().await;
        let write = Write::reschedule(self.latest(cached).await?, self.now(), self.timeouts);
        self.commits.commit(write, permit).await.map(drop)
    }

    /// Stores that a side has watched its timed game, so that this outlasts the cache and the
    /// replica.
    pub(crate) async fn note_watcher(
        &self,
        cached: &Arc<CachedRoom>,
        mark: Mark,
    ) -> Result<(), Status> {
        let permit = cached.write_permit().await;
        let Some(before) = cached.record() else { return Ok(()) };
        let Some(room) = before.room.watched_by(mark) else { return Ok(()) };
        let record = before.with_room(room);
        // Cached before the commit, so that the player's other streams do not each write it too.
        cached.amend(&record);
        let write = Write::reschedule(record, self.now(), self.timeouts);
        self.commits.commit(write, permit).await.map(drop)
    }

    /// Reads what some requests need besides the room.
    async fn fetch_details(
        &self,
        cached: &CachedRoom,
        room: &Room,
        command: &mut Command,
    ) -> Result<(), Status> {
        let Command::Act(request) = command else { return Ok(()) };
        if let Some(number) = request.game_number
            && (1..room.game_number()).contains(&number)
            && request.earlier_game.is_none()
        {
            let mut games = self.store.earlier_games(room, number..number + 1).await?;
            request.earlier_game = games.next().map(Box::new);
        }
        if request.action == Action::ClaimWin
            && let Some(turn) = room.must_attend()
            && room.holds(request.actor, turn.other())
        {
            cached.audience.start_tracking(self.now());
            let claimable_time = room.leaver_claimable_time(attendance(cached, room));
            if self.store.is_shared()
                && claimable_time.is_some_and(|time| time < self.now())
                && let Some(&time) = self.store.seen_times(&[room.id]).await?.get(&room.id)
            {
                cached.audience.note_seen_elsewhere(room, time);
            }
        }
        Ok(())
    }
}

/// Attendance matters only in games with clocks.
fn attendance(cached: &CachedRoom, room: &Room) -> Attendance {
    room.terms.clock.map(|_| cached.audience.attendance(room)).unwrap_or_default()
}

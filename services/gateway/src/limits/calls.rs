//! The limits that go by who calls, and for what.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use noughts_proto::{
    Method,
    v1::{ErrorReason, Limit},
};
use noughts_service::{Response, SEATED};
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::{Address, Caller, Key, Limits, Name, Refusal};

/// With this many calls unanswered, the services are not keeping up.
const OVERLOADED_AT: u32 = 512;
const WAIT_WHEN_OVERLOADED: Duration = Duration::from_secs(2);

/// What the limits need to know of a method.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    limit: Limit,
    service: &'static str,
    streams: bool,
    /// It answers anyone who has a room's id.
    looks_up_a_room: bool,
    /// And its reply says whether the room is the caller's own.
    shows_a_room: bool,
    /// If it goes unanswered, the services that games need are behind.
    shows_load: bool,
}

struct Unanswered<'a>(&'a AtomicU32);

impl From<&Method> for Kind {
    fn from(method: &Method) -> Self {
        let name = method.path.rsplit('/').next().unwrap_or_default();
        let limit = Limit::try_from(method.limit).expect("the build took it from the protos");
        let shows_a_room = matches!(name, "GetRoom" | "WatchRoom");
        let looks_up_a_room =
            shows_a_room || matches!(name, "ListGames" | "GetInvite" | "AcceptInvite");
        // Analysis is slow by design, and has its own queue.
        let shows_load =
            limit != Limit::Analysis && !method.service.ends_with("NotificationService");
        Self {
            limit,
            service: method.service,
            streams: method.streams,
            looks_up_a_room,
            shows_a_room,
            shows_load,
        }
    }
}

impl Kind {
    fn has_large_replies(self) -> bool {
        matches!(
            self.limit,
            Limit::CostlyRequests | Limit::Inbox | Limit::Analysis | Limit::Exports
        )
    }
}

impl Limits {
    /// Makes a call unless it is over a limit.
    pub(crate) async fn pass<F: Future<Output = Result<Response, Status>>>(
        &self,
        kind: Kind,
        caller: Caller,
        call: impl FnOnce() -> F,
    ) -> Result<Response, Status> {
        let refuse = |refusal| self.refuse(refusal);
        let bar = self.guesses.check(caller);
        self.charge(kind, caller, bar).map_err(refuse)?;
        let streams =
            if kind.limit == Limit::Inbox { &self.inboxes } else { &self.streams_of_a_player };
        let place = caller.player.filter(|_| kind.streams).map(|it| streams.take(Key::Player(it)));
        let place = place.transpose().map_err(refuse)?;
        // Boxed, so that a move does not carry the room for it.
        let _turn = match caller.address.filter(|_| kind.has_large_replies()) {
            Some(address) => Box::pin(self.wait_for_turn(kind, address)).await.map_err(refuse)?,
            None => None,
        };
        let share =
            caller.address.map(|it| self.share_of_the_backlog.take(Key::Address(it))).transpose();
        let unanswered = share
            .ok()
            .filter(|_| kind.shows_load)
            .map(|share| (share, Unanswered::among(&self.backlog)));
        let response = call().await?;
        drop(unanswered);
        self.watch_for_guesses(kind, caller, bar, &response).map_err(refuse)?;
        Ok(match place {
            Some(place) => response.map(|body| place.keep_through(body)),
            None => response,
        })
    }

    async fn wait_for_turn(
        &self,
        kind: Kind,
        address: Address,
    ) -> Result<Option<OwnedSemaphorePermit>, Refusal> {
        // Analysis has a queue of its own, in which a search gives way to those behind it.
        let turn = match kind.limit {
            Limit::Analysis => None,
            _ => self.costly_turns.wait(address, kind.service).await,
        };
        self.unread_replies.check(address).map(|()| turn)
    }

    fn charge(&self, kind: Kind, caller: Caller, bar: Result<(), Refusal>) -> Result<(), Refusal> {
        self.calls.take(caller)?;
        if kind.looks_up_a_room && !(kind.shows_a_room && caller.player.is_some()) {
            bar?;
        }
        let rate = match kind.limit {
            Limit::NewPlayers => &self.guests,
            Limit::DeviceCodes => &self.codes,
            Limit::NewRooms => &self.rooms,
            Limit::PlayerChanges => &self.player_changes,
            Limit::CostlyRequests => &self.costly,
            Limit::Analysis => &self.analysis,
            Limit::Exports => &self.exports,
            Limit::Inbox => return self.costly.take(caller),
            Limit::Play => return Ok(()),
            Limit::Unspecified => unreachable!("a method without a limit fails the build"),
        };
        if self.backlog.load(Relaxed) >= OVERLOADED_AT {
            return Err(Refusal {
                limit: Name::Overload,
                key: Key::Everyone,
                wait: WAIT_WHEN_OVERLOADED,
            });
        }
        rate.take(caller)
    }

    /// Someone who is barred can still see and play in their own rooms, but cannot tell another's from
    /// none: not even by the length of their bar.
    fn watch_for_guesses(
        &self,
        kind: Kind,
        caller: Caller,
        bar: Result<(), Refusal>,
        response: &Response,
    ) -> Result<(), Refusal> {
        match Status::from_header_map(response.headers()).as_ref().and_then(ErrorReason::of) {
            Some(ErrorReason::RoomNotFound) => bar.map(|()| self.guesses.note_wrong(caller)),
            Some(ErrorReason::NotSeated) => bar,
            _ if kind.shows_a_room && !response.headers().contains_key(SEATED) => bar,
            _ => Ok(()),
        }
    }
}

impl<'a> Unanswered<'a> {
    fn among(backlog: &'a AtomicU32) -> Self {
        backlog.fetch_add(1, Relaxed);
        Self(backlog)
    }
}

impl Drop for Unanswered<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

use std::{sync::Arc, time::Duration};

use futures_util::{future::join_all, stream};
use noughts_base::observe::TraceParent;
use noughts_proto::{
    RoomId,
    internal::v1::{self, notice_service_server::NoticeService, *},
};
use tokio::time::{Instant, sleep};
use tonic::{Request, Response, codegen::BoxStream};

use super::{Api, Reply};
use crate::{
    record::Record,
    room::{Notice, NoticeKind},
    rooms::is_gone,
    watch::HEARTBEAT_INTERVAL,
};

const POLL_INTERVAL: Duration = Duration::from_millis(200);
const LEASE: Duration = Duration::from_secs(10);
const LEASE_BATCH_SIZE: u32 = 256;
/// Older notices are dropped, so that a notifier that was down for long sends no stale ones.
const MAX_NOTICE_AGE: Duration = Duration::from_hours(24);

#[tonic::async_trait]
impl NoticeService for Api {
    type WatchNoticesStream = BoxStream<WatchNoticesResponse>;

    async fn watch_notices(
        &self,
        _: Request<WatchNoticesRequest>,
    ) -> Reply<Self::WatchNoticesStream> {
        let polls = stream::try_unfold(self.rooms.clone(), |rooms| async move {
            let (start, mut some_are_due) = (Instant::now(), false);
            while !some_are_due && start.elapsed() < HEARTBEAT_INTERVAL {
                sleep(POLL_INTERVAL).await;
                let (earliest, now) = (rooms.store.earliest_notice_time().await?, rooms.now());
                some_are_due = earliest.is_some_and(|due| due <= now)
                    && rooms.uptime.open_outage(now).is_none();
            }
            Ok(Some((WatchNoticesResponse { some_are_due }, rooms)))
        });
        Ok(Response::new(Box::pin(polls)))
    }

    async fn lease_notices(&self, _: Request<LeaseNoticesRequest>) -> Reply<LeaseNoticesResponse> {
        let (now, mut reply) = (self.rooms.now(), LeaseNoticesResponse::default());
        // An outage puts reminders off, and nobody could answer one meanwhile.
        if self.rooms.uptime.open_outage(now).is_some() {
            return Ok(Response::new(reply));
        }
        // The notifier uses the wall clock, which lags the rooms' clock after a step back.
        let lead = self.rooms.uptime.clock.wall_time().until(now);
        let leased = self.rooms.store.lease_notices(now, now + LEASE, LEASE_BATCH_SIZE).await?;
        let leased = leased
            .into_iter()
            .map(async |(record, told)| (self.rooms.up_to_date(Arc::new(record)).await, told));
        for (record, told) in join_all(leased).await {
            // A room that could not be brought up to date is retried when its lease expires.
            if self.rooms.has_unapplied_deadline(&record.room) {
                continue;
            }
            let untold =
                record.notices(self.rooms.timeouts.notify_after).filter(|notice| notice.due > told);
            let (due, later): (Vec<_>, Vec<_>) = untold.partition(|notice| notice.due <= now);
            reply.receipts.push(Receipt {
                room_id: record.room.id.to_string(),
                version: record.room.version,
                told_time: due.iter().map(|notice| notice.due).max().unwrap_or(told).0,
                next_time: later.iter().map(|notice| notice.due.0).min(),
            });
            let recent = due.into_iter().filter(|notice| notice.due.until(now) < MAX_NOTICE_AGE);
            let recent = recent.map(|notice| Notice { due: notice.due - lead, ..notice });
            reply.notices.extend(recent.filter_map(|notice| show(notice, &record)));
        }
        Ok(Response::new(reply))
    }

    async fn acknowledge_notices(
        &self,
        request: Request<AcknowledgeNoticesRequest>,
    ) -> Reply<AcknowledgeNoticesResponse> {
        self.rooms.store.acknowledge_notices(&request.get_ref().receipts).await?;
        Ok(Response::new(AcknowledgeNoticesResponse {}))
    }

    async fn check_notice(
        &self,
        request: Request<CheckNoticeRequest>,
    ) -> Reply<CheckNoticeResponse> {
        let CheckNoticeRequest { room_id, notice } = request.into_inner();
        let (id, asked): (RoomId, _) = (room_id.parse()?, notice.unwrap_or_default());
        let record = match self.rooms.read(id).await {
            Err(status) if is_gone(&status) => return Ok(Response::new(Default::default())),
            found => found?,
        };
        let is_asked = |it: v1::Notice| {
            (it.r#type, it.since_time, &it.player_id)
                == (asked.r#type, asked.since_time, &asked.player_id)
        };
        let still_true = (record.notices(self.rooms.timeouts.notify_after))
            .filter(|notice| notice.until.is_none_or(|until| self.rooms.now() < until))
            .find(|&notice| show(notice, &record).is_some_and(is_asked));
        let player = still_true.and_then(|notice| record.room.seat(notice.to)?.player());
        Ok(Response::new(CheckNoticeResponse {
            room: player.and_then(|_| self.show(&record)),
            online: player.is_some_and(|player| self.rooms.cache.get(id).audience.has(player)),
        }))
    }
}

fn show(notice: Notice, record: &Record) -> Option<v1::Notice> {
    let kind = match notice.kind {
        NoticeKind::Joined => NoticeType::PlayerJoined,
        NoticeKind::MatchCreated => NoticeType::MatchCreated,
        NoticeKind::Turn => NoticeType::TurnWaiting,
        NoticeKind::ClaimNear => NoticeType::ClaimNear,
        NoticeKind::ClaimOpen => NoticeType::ClaimOpen,
        NoticeKind::ClockLow => NoticeType::ClockLow,
        NoticeKind::GameEnded => NoticeType::GameEnded,
        NoticeKind::Rematch => NoticeType::RematchOffered,
    };
    Some(v1::Notice {
        room_id: record.room.id.to_string(),
        r#type: kind.into(),
        player_id: record.room.seat(notice.to)?.player()?.to_string(),
        since_time: notice.since.0,
        due_time: notice.due.0,
        trace_parent: record.trace_parent.map(TraceParent::to_bytes).unwrap_or_default(),
    })
}

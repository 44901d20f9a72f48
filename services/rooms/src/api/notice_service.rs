use std::{sync::Arc, time::Duration};

use futures_util::{future::join_all, stream};
use noughts_proto::{
    RoomId,
    internal::v1::{self, notice_service_server::NoticeService, *},
};
use noughts_service::observe::Cause;
use tokio::time::{Instant, sleep};
use tonic::{Request, Response, codegen::BoxStream};

use super::{Api, Reply};
use crate::{
    clock,
    record::Record,
    room::{Notice, Subject},
    rooms::is_gone,
    watch::HEARTBEAT,
};

const LOOK_INTERVAL: Duration = Duration::from_millis(200);
const LEASE: Duration = Duration::from_secs(10);
const LEASED_AT_ONCE: u32 = 256;
/// A notifier that starts after a long time sends no old news.
const NEWS_LASTS: Duration = Duration::from_hours(24);

#[tonic::async_trait]
impl NoticeService for Api {
    type WatchNoticesStream = BoxStream<WatchNoticesResponse>;

    async fn watch_notices(
        &self,
        _: Request<WatchNoticesRequest>,
    ) -> Reply<Self::WatchNoticesStream> {
        let news = stream::try_unfold(self.rooms.clone(), |rooms| async move {
            let (start, mut some_are_due) = (Instant::now(), false);
            while !some_are_due && start.elapsed() < HEARTBEAT {
                sleep(LOOK_INTERVAL).await;
                let (earliest, now) = (rooms.store.earliest_notice_time().await?, rooms.now());
                some_are_due = earliest.is_some_and(|due| due <= now)
                    && rooms.uptime.open_outage(now).is_none();
            }
            Ok(Some((WatchNoticesResponse { some_are_due }, rooms)))
        });
        Ok(Response::new(Box::pin(news)))
    }

    async fn lease_notices(&self, _: Request<LeaseNoticesRequest>) -> Reply<LeaseNoticesResponse> {
        let (now, mut reply) = (self.rooms.now(), LeaseNoticesResponse::default());
        // An outage puts reminders off, and nobody could answer one meanwhile.
        if self.rooms.uptime.open_outage(now).is_some() {
            return Ok(Response::new(reply));
        }
        // The notifier goes by the wall clock, which is behind this one after it has stepped back.
        let lead = clock::wall_time().until(now);
        let leased = self.rooms.store.lease_notices(now, now + LEASE, LEASED_AT_ONCE).await?;
        let leased = leased
            .into_iter()
            .map(async |(record, told)| (self.rooms.up_to_date(Arc::new(record)).await, told));
        for (record, told) in join_all(leased).await {
            // It comes again after its lease.
            if self.rooms.is_behind(&record.room) {
                continue;
            }
            let untold = record.notices(self.notify_after).filter(|notice| notice.due > told);
            let (due, later): (Vec<_>, Vec<_>) = untold.partition(|notice| notice.due <= now);
            reply.receipts.push(Receipt {
                room_id: record.room.id.to_string(),
                version: record.room.version,
                told_time: due.iter().map(|notice| notice.due).max().unwrap_or(told).0,
                next_time: later.iter().map(|notice| notice.due.0).min(),
            });
            let news = due.into_iter().filter(|notice| notice.due.until(now) < NEWS_LASTS);
            let news = news.map(|notice| Notice { due: notice.due - lead, ..notice });
            reply.notices.extend(news.filter_map(|notice| show(notice, &record)));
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
            Err(status) if is_gone(&status) => {
                return Ok(Response::new(CheckNoticeResponse::default()));
            }
            found => found?,
        };
        let is_asked = |it: v1::Notice| {
            (it.r#type, it.since_time, &it.player_id)
                == (asked.r#type, asked.since_time, &asked.player_id)
        };
        let still_true = (record.notices(self.notify_after))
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
    let kind = match notice.about {
        Subject::Joined => NoticeType::PlayerJoined,
        Subject::Turn => NoticeType::TurnWaiting,
        Subject::ClaimNear => NoticeType::ClaimNear,
        Subject::ClaimOpen => NoticeType::ClaimOpen,
        Subject::ClockLow => NoticeType::ClockLow,
        Subject::GameEnded => NoticeType::GameEnded,
        Subject::Rematch => NoticeType::RematchOffered,
    };
    Some(v1::Notice {
        room_id: record.room.id.to_string(),
        r#type: kind.into(),
        player_id: record.room.seat(notice.to)?.player()?.to_string(),
        since_time: notice.since.0,
        due_time: notice.due.0,
        cause: record.cause.map(Cause::to_bytes).unwrap_or_default(),
    })
}

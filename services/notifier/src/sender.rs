//! One try at one delivery.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::Duration,
};

use noughts_proto::{
    internal::v1::{
        CheckNoticeRequest, CheckNoticeResponse, NoticeType,
        notice_service_client::NoticeServiceClient,
    },
    v1::Room,
};
use noughts_service::{
    Link,
    clock::{self, between, micros},
    observe::{Cause, Span},
};
use opentelemetry::{KeyValue, context::FutureExt, trace::SpanKind};

use crate::{
    http::Failure,
    notice::type_name,
    observe::{Instruments, Outcome, channel},
    push::Push,
    store::{Delivery, Next},
    webhook::Webhook,
};

const GIVE_UP_AFTER: Duration = Duration::from_hours(24);
const SECOND: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_hours(1);
/// Between looks at whether a player has left.
const LONGEST_HOLD: Duration = Duration::from_secs(30);
const PAUSE_WITHOUT_ROOMS: Duration = Duration::from_secs(2);

pub(crate) struct Sender {
    rooms: Link,
    webhook: Option<Webhook>,
    push: Arc<Push>,
    instruments: Instruments,
    /// The minute in which a failure was last logged.
    warned: AtomicI64,
}

impl Sender {
    pub(crate) fn new(rooms: Link, webhook: Option<Webhook>, push: Arc<Push>) -> Self {
        Self { rooms, webhook, push, instruments: Instruments::new(), warned: AtomicI64::new(0) }
    }

    pub(crate) async fn try_once(&self, delivery: &Delivery) -> Next {
        let cause = Cause::from_bytes(&delivery.notice.cause).map(Cause::context);
        let span = Span::start("notice", SpanKind::Consumer, &cause.unwrap_or_default());
        let (outcome, next) = self.judge(delivery).with_context(span.context()).await;
        span.describe([
            KeyValue::new("noughts.room.id", delivery.notice.room_id.clone()),
            KeyValue::new("noughts.notice.type", type_name(&delivery.notice)),
            channel(delivery.is_for_the_webhook()),
            outcome.attribute(),
        ]);
        self.instruments.count(delivery, outcome);
        next
    }

    async fn judge(&self, delivery: &Delivery) -> (Outcome, Next) {
        let notice = &delivery.notice;
        if between(delivery.ready_time, clock::now()) > GIVE_UP_AFTER {
            return (Outcome::Expired, Next::Forget);
        }
        if !delivery.is_for_the_webhook() && delivery.keys.is_none() {
            return (Outcome::Dropped, Next::Forget);
        }
        let request =
            CheckNoticeRequest { room_id: notice.room_id.clone(), notice: Some(notice.clone()) };
        let Ok(checked) = NoticeServiceClient::new(self.rooms.clone()).check_notice(request).await
        else {
            return (Outcome::Failed, Next::Postpone(after(PAUSE_WITHOUT_ROOMS)));
        };
        match checked.into_inner() {
            CheckNoticeResponse { room: Some(room), online: false } => {
                self.send(delivery, room).await
            }
            // They have seen it, but may yet leave without answering. An ending needs no answer.
            CheckNoticeResponse { room: Some(_), .. }
                if notice.r#type() != NoticeType::GameEnded =>
            {
                let held = between(notice.due_time, clock::now());
                (Outcome::Held, Next::Hold(after((held / 4).clamp(SECOND, LONGEST_HOLD))))
            }
            _ => (Outcome::Dropped, Next::Forget),
        }
    }

    async fn send(&self, delivery: &Delivery, room: Room) -> (Outcome, Next) {
        let sent = match (&delivery.keys, &self.webhook) {
            (Some(keys), _) => {
                self.push.send(&delivery.endpoint, keys, &delivery.notice, &room).await
            }
            (None, Some(webhook)) => webhook.send(&delivery.notice, &room).await,
            (None, None) => Err(Failure::passing("this notifier has no --webhook-url")),
        };
        let Err(failure) = sent else { return (Outcome::Delivered, Next::Forget) };
        let minute = clock::now() / micros(Duration::from_mins(1));
        // A user's own endpoint is not the operator's to mend.
        if delivery.is_for_the_webhook() && self.warned.swap(minute, Relaxed) != minute {
            tracing::warn!("the webhook failed, and will be tried again: {failure}");
        } else {
            tracing::debug!(receiver = delivery.receiver, "a notice was not delivered: {failure}");
        }
        match failure {
            Failure::Passing { retry_after, .. } => {
                let pause = backoff(delivery.failures).max(retry_after.min(LONGEST_PAUSE));
                (Outcome::Failed, Next::Retry(after(pause)))
            }
            Failure::Lasting(_) => (Outcome::Failed, Next::Forget),
            Failure::Unsubscribed => (Outcome::Dropped, Next::Unsubscribe),
        }
    }
}

fn after(pause: Duration) -> clock::Time {
    clock::now() + micros(pause)
}

/// With jitter, so that a receiver that comes back is not met by everything at once.
fn backoff(failures: i64) -> Duration {
    let pause = LONGEST_PAUSE.min(SECOND * (1 << failures.clamp(0, 16)));
    pause.mul_f64(rand::random_range(0.75..=1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_double_from_a_second_up_to_an_hour() {
        for (failures, seconds) in [(0, 1.0), (1, 2.0), (5, 32.0), (12, 3600.0), (9999, 3600.0)] {
            assert!((0.75 * seconds..=seconds).contains(&backoff(failures).as_secs_f64()));
        }
    }
}

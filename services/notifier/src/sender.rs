//! One try at one delivery.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering::Relaxed},
    },
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use noughts_base::{
    LogThrottle, Time,
    observe::{Span, TraceParent},
    wall_time,
};
use noughts_proto::{
    internal::v1::{
        CheckNoticeRequest, CheckNoticeResponse, Notice, NoticeType,
        notice_service_client::NoticeServiceClient,
    },
    v1::Room,
};
use noughts_service::Link;
use opentelemetry::{KeyValue, context::FutureExt, trace::SpanKind};

use crate::{
    http::Failure,
    metrics::{Instruments, Outcome, channel},
    notice, post,
    push::Push,
    store::{Content, Delivery, NextStep, WEBHOOK},
    webhook::Webhook,
};

const GIVE_UP_AFTER: Duration = Duration::from_hours(24);
const SECOND: Duration = Duration::from_secs(1);
const MAX_PAUSE: Duration = Duration::from_hours(1);
/// The longest time between checks of whether a player has left.
const MAX_HOLD: Duration = Duration::from_secs(30);
const PAUSE_WITHOUT_ROOMS: Duration = Duration::from_secs(2);
const WARNING_INTERVAL: Duration = Duration::from_mins(1);

pub(crate) struct Sender {
    rooms: Link,
    webhook: Option<Webhook>,
    push: Arc<Push>,
    instruments: Instruments,
    webhook_warnings: LogThrottle,
    push_warnings: LogThrottle,
    /// Until when the webhook has asked to be left alone. A push service may ask that for one device
    /// only, so there it holds for the one delivery.
    webhook_retry_time: AtomicI64,
}

impl Sender {
    pub(crate) fn new(rooms: Link, webhook: Option<Webhook>, push: Arc<Push>) -> Self {
        Self {
            rooms,
            webhook,
            push,
            instruments: Instruments::new(),
            webhook_warnings: LogThrottle::every(WARNING_INTERVAL),
            push_warnings: LogThrottle::every(WARNING_INTERVAL),
            webhook_retry_time: AtomicI64::new(0),
        }
    }

    pub(crate) fn is_backing_off(&self, receiver: &str) -> bool {
        receiver == WEBHOOK && wall_time().0 < self.webhook_retry_time.load(Relaxed)
    }

    pub(crate) async fn try_once(&self, delivery: &Delivery) -> NextStep {
        let (trace_parent, type_name, room_id) = match &delivery.content {
            Content::Notice(it) => {
                (&it.trace_parent, notice::type_name(it), Some(it.room_id.clone()))
            }
            Content::Post(it) => (&it.trace_parent, post::type_name(it), None),
        };
        let parent = TraceParent::from_bytes(trace_parent).map(TraceParent::context);
        let span = Span::start("notice", SpanKind::Consumer, &parent.unwrap_or_default());
        let (outcome, next) = self.attempt(delivery).with_context(span.context()).await;
        span.describe(room_id.map(|id| KeyValue::new("noughts.room.id", id)));
        span.describe([
            KeyValue::new("noughts.notice.type", type_name),
            channel(delivery.is_for_the_webhook()),
            outcome.attribute(),
        ]);
        self.instruments.count(delivery, outcome);
        next
    }

    async fn attempt(&self, delivery: &Delivery) -> (Outcome, NextStep) {
        if delivery.ready_time.until(wall_time()) > GIVE_UP_AFTER {
            return (Outcome::Expired, NextStep::Delete);
        }
        if !delivery.is_for_the_webhook() && delivery.keys.is_none() {
            return (Outcome::Dropped, NextStep::Delete);
        }
        let notice = match &delivery.content {
            Content::Notice(notice) => notice,
            Content::Post(post) => {
                return self
                    .settle(delivery, async { self.webhook()?.send_post(post).await }.await);
            }
        };
        let request =
            CheckNoticeRequest { room_id: notice.room_id.clone(), notice: Some(notice.clone()) };
        let Ok(checked) = NoticeServiceClient::new(self.rooms.clone()).check_notice(request).await
        else {
            return (Outcome::Failed, NextStep::Postpone(after(PAUSE_WITHOUT_ROOMS)));
        };
        match checked.into_inner() {
            CheckNoticeResponse { room: Some(room), online: false } => {
                self.settle(delivery, self.send(delivery, notice, &room).await)
            }
            // An online player may yet leave without answering. A game's end needs no answer.
            CheckNoticeResponse { room: Some(_), .. }
                if notice.r#type() != NoticeType::GameEnded =>
            {
                let held = Time(notice.due_time).until(wall_time());
                (Outcome::Held, NextStep::Hold(after((held / 4).clamp(SECOND, MAX_HOLD))))
            }
            _ => (Outcome::Dropped, NextStep::Delete),
        }
    }

    async fn send(&self, delivery: &Delivery, notice: &Notice, room: &Room) -> Result<(), Failure> {
        match &delivery.keys {
            Some(keys) => {
                self.push.send(&delivery.endpoint, keys, &delivery.language, notice, room).await
            }
            None => self.webhook()?.send_notice(notice, room).await,
        }
    }

    fn webhook(&self) -> Result<&Webhook, Failure> {
        self.webhook
            .as_ref()
            .ok_or_else(|| Failure::transient("this notifier has no --webhook-url"))
    }

    fn settle(&self, delivery: &Delivery, sent: Result<(), Failure>) -> (Outcome, NextStep) {
        let Err(failure) = sent else { return (Outcome::Delivered, NextStep::Delete) };
        self.log(delivery, &failure);
        match failure {
            Failure::Transient { retry_after, .. } => {
                let retry_after = retry_after.min(MAX_PAUSE);
                if delivery.is_for_the_webhook() && !retry_after.is_zero() {
                    self.webhook_retry_time.fetch_max(after(retry_after).0, Relaxed);
                }
                (
                    Outcome::Failed,
                    NextStep::Retry(after(backoff(delivery.failures).max(retry_after))),
                )
            }
            Failure::Refused(_) => (Outcome::Refused, NextStep::Delete),
            Failure::Permanent(_) => (Outcome::Failed, NextStep::Delete),
            Failure::Unsubscribed => (Outcome::Dropped, NextStep::Unsubscribe),
        }
    }

    /// Warns only of what the operator can mend. A player's own endpoint may fail for any reason.
    fn log(&self, delivery: &Delivery, failure: &Failure) {
        let receiver = &delivery.receiver;
        if delivery.is_for_the_webhook() && self.webhook_warnings.allows() {
            tracing::warn!("the webhook failed, and will be tried again: {failure}");
        } else if matches!(failure, Failure::Refused(_)) && self.push_warnings.allows() {
            tracing::warn!(
                "{receiver} refuses our pushes: {failure}; give --push-contact an address that it can reach"
            );
        } else {
            tracing::debug!(receiver, "a notice was not delivered: {failure}");
        }
    }
}

fn after(pause: Duration) -> Time {
    wall_time() + pause
}

/// The pause before a retry. Jitter spares a recovering receiver from all its retries at once.
fn backoff(failures: i64) -> Duration {
    let mut pauses =
        ExponentialBuilder::new().with_max_delay(MAX_PAUSE).without_max_times().build();
    let pause = pauses.nth(failures.clamp(0, 16) as usize).unwrap_or(MAX_PAUSE);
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

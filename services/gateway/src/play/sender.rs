//! Sends the answers of a `Play` stream, in batches of those that are ready.

use bytes::Bytes;
use futures_util::stream;
use http_body::Frame;
use http_body_util::StreamBody;
use noughts_service::frame;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use tonic::{Status, body::Body};

use crate::limits::{Permit, ReplyMeter};

/// Beyond this, a watch waits, and is later sent what it lacks.
const MAX_UNSENT_ANSWERS: usize = 32;
/// Shorter answers, such as most moves', are bounded well enough by their number.
const MIN_METERED_BYTES: usize = 4096;

#[derive(Clone)]
pub(super) struct ReplySender {
    unsent: mpsc::Sender<(Bytes, Option<Permit>)>,
    meter: Option<ReplyMeter>,
}

/// Holds its answers' permits for as long as HTTP/2 holds its bytes unsent.
struct Batch {
    bytes: Vec<u8>,
    _permits: Vec<Permit>,
}

/// A response's body, which ends as `session` does once every sender has been dropped.
pub(super) fn body<F>(meter: Option<ReplyMeter>, session: impl FnOnce(ReplySender) -> F) -> Body
where
    F: Future<Output = Result<(), Status>> + Send + 'static,
{
    let (sender, unsent) = mpsc::channel(MAX_UNSENT_ANSWERS);
    let session =
        AbortOnDropHandle::new(tokio::spawn(session(ReplySender { unsent: sender, meter })));
    let frames = stream::unfold(Some((unsent, session)), async |state| {
        let (mut unsent, session) = state?;
        let mut ready = Vec::new();
        if unsent.recv_many(&mut ready, MAX_UNSENT_ANSWERS).await == 0 {
            let status = session.await.ok()?.err().unwrap_or_else(|| Status::ok(""));
            return Some((frame::ending(&status), None));
        }
        Some((Ok(Frame::data(batch(ready))), Some((unsent, session))))
    });
    Body::new(StreamBody::new(frames))
}

fn batch(mut answers: Vec<(Bytes, Option<Permit>)>) -> Bytes {
    if let [(_, None)] = answers[..] {
        return answers.remove(0).0;
    }
    let mut bytes = Vec::with_capacity(answers.iter().map(|(answer, _)| answer.len()).sum());
    answers.iter().for_each(|(answer, _)| bytes.extend_from_slice(answer));
    let _permits = answers.into_iter().filter_map(|(_, permit)| permit).collect();
    Bytes::from_owner(Batch { bytes, _permits })
}

impl ReplySender {
    /// Does nothing once the stream has closed.
    pub(super) async fn send(&self, answer: Bytes, permit: Option<Permit>) {
        let answer = match self.meter.as_ref().filter(|_| answer.len() >= MIN_METERED_BYTES) {
            Some(meter) => meter.count_while_held(answer),
            None => answer,
        };
        let _ = self.unsent.send((answer, permit)).await;
    }

    pub(super) fn send_unless_busy(&self, answer: Bytes) {
        let _ = self.unsent.try_send((answer, None));
    }
}

impl AsRef<[u8]> for Batch {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

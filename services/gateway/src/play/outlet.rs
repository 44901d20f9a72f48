//! The way out of a `Play` stream. The answers that are ready together leave together.

use bytes::Bytes;
use futures_util::stream;
use http_body::Frame;
use http_body_util::StreamBody;
use noughts_service::frame;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use tonic::{Status, body::Body};

use crate::limits::{Place, ReplyMeter};

/// Beyond this, a watch waits, and is later sent what it lacks.
const MOST_UNSENT: usize = 32;
/// Shorter answers, such as most moves', are bounded well enough by their number.
const SHORTEST_METERED: usize = 4096;

#[derive(Clone)]
pub(super) struct Outlet {
    unsent: mpsc::Sender<(Bytes, Option<Place>)>,
    meter: Option<ReplyMeter>,
}

/// HTTP/2 holds on to bytes that it cannot send yet, and until then they count against their address.
struct Leaving {
    bytes: Vec<u8>,
    _places: Vec<Place>,
}

/// A response's body, which ends as `session` does once every outlet has been dropped.
pub(super) fn body<F>(meter: Option<ReplyMeter>, session: impl FnOnce(Outlet) -> F) -> Body
where
    F: Future<Output = Result<(), Status>> + Send + 'static,
{
    let (outlet, unsent) = mpsc::channel(MOST_UNSENT);
    let session = AbortOnDropHandle::new(tokio::spawn(session(Outlet { unsent: outlet, meter })));
    let frames = stream::unfold(Some((unsent, session)), async |state| {
        let (mut unsent, session) = state?;
        let mut ready = Vec::new();
        if unsent.recv_many(&mut ready, MOST_UNSENT).await == 0 {
            let status = session.await.ok()?.err().unwrap_or_else(|| Status::ok(""));
            return Some((frame::ending(&status), None));
        }
        Some((Ok(Frame::data(together(ready))), Some((unsent, session))))
    });
    Body::new(StreamBody::new(frames))
}

fn together(mut answers: Vec<(Bytes, Option<Place>)>) -> Bytes {
    if let [(_, None)] = answers[..] {
        return answers.remove(0).0;
    }
    let mut bytes = Vec::with_capacity(answers.iter().map(|(answer, _)| answer.len()).sum());
    answers.iter().for_each(|(answer, _)| bytes.extend_from_slice(answer));
    Bytes::from_owner(Leaving {
        bytes,
        _places: answers.into_iter().filter_map(|it| it.1).collect(),
    })
}

impl Outlet {
    /// Once the stream has gone, it does nothing.
    pub(super) async fn send(&self, answer: Bytes, place: Option<Place>) {
        let answer = match self.meter.as_ref().filter(|_| answer.len() >= SHORTEST_METERED) {
            Some(meter) => meter.count_while_held(answer),
            None => answer,
        };
        let _ = self.unsent.send((answer, place)).await;
    }

    pub(super) fn send_unless_busy(&self, answer: Bytes) {
        let _ = self.unsent.try_send((answer, None));
    }
}

impl AsRef<[u8]> for Leaving {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

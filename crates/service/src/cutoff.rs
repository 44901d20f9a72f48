//! Ends calls at their deadline or at shutdown, so that no handler has to.

use std::{
    future::pending,
    pin::Pin,
    task::{Context, Poll, ready},
};

use bytes::Bytes;
use futures_util::{FutureExt, future::BoxFuture};
use http_body::Frame;
use noughts_base::Shutdown;
use noughts_locales::message;
use noughts_proto::{Method, v1::ErrorReason};
use tokio::time::{Instant, sleep_until};
use tonic::{Status, body::Body};

use crate::{Handler, Request, deadline, frame, handler};

/// Enforces the caller's `grpc-timeout`, and at shutdown ends streams and long polls with
/// `UNAVAILABLE`. Any other call whose response has not begun by then is left to finish.
pub fn end_at_deadline_or_shutdown(inner: Handler, shutdown: Shutdown) -> Handler {
    handler(move |request: Request| {
        let deadline = deadline::from_headers(request.headers());
        let is_long_poll = Method::at(request.uri().path()).is_some_and(Method::is_long_poll);
        let (answer, shutdown) = (inner.answer(request), shutdown.clone());
        async move {
            let response = tokio::select! {
                biased;
                status = deadline_exceeded(deadline) => return Err(status),
                response = deadline::CURRENT.scope(deadline, answer) => response,
                () = shutdown.cancelled(), if is_long_poll => return Err(stopping()),
            };
            Ok(response
                .map(|body| Body::new(CutoffBody { body, deadline, shutdown, cutoff: None })))
        }
    })
}

/// The error for a call that is cut short by shutdown.
pub fn stopping() -> Status {
    ErrorReason::ServiceUnavailable.status(message!("error-stopping"))
}

/// The error for a call that another service did not answer.
pub(crate) fn unavailable() -> Status {
    ErrorReason::ServiceUnavailable.status(message!("error-part-down"))
}

async fn deadline_exceeded(deadline: Option<Instant>) -> Status {
    match deadline {
        Some(deadline) => sleep_until(deadline).await,
        None => pending().await,
    }
    Status::deadline_exceeded("The server did not finish in time. Try again.")
}

struct CutoffBody {
    body: Body,
    deadline: Option<Instant>,
    shutdown: Shutdown,
    /// Made when the body first has to wait, which a unary reply seldom does.
    cutoff: Option<BoxFuture<'static, Status>>,
}

impl http_body::Body for CutoffBody {
    type Data = Bytes;
    type Error = Status;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Status>>> {
        let this = self.get_mut();
        if let Poll::Ready(frame) = Pin::new(&mut this.body).poll_frame(context) {
            return Poll::Ready(frame);
        }
        let cutoff = this.cutoff.get_or_insert_with(|| {
            // A child of its own, so that streams do not contend for the parent's lock.
            let (shutdown, deadline) = (this.shutdown.child_token(), this.deadline);
            Box::pin(async move {
                tokio::select! {
                    status = deadline_exceeded(deadline) => status,
                    () = shutdown.cancelled() => stopping(),
                }
            })
        });
        let status = ready!(cutoff.poll_unpin(context));
        this.body = Body::empty();
        Poll::Ready(Some(frame::ending(&status)))
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }
}

//! A command that is under way.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
};

use bytes::Bytes;
use futures_util::{
    FutureExt, Stream, StreamExt, TryFutureExt,
    future::BoxFuture,
    stream::{self, AbortHandle, Abortable},
};
use http::{HeaderMap, HeaderName, HeaderValue};
use noughts_base::observe;
use noughts_locales::{Catalogue, message};
use noughts_proto::{Method, RawReply, v1::ErrorReason};
use noughts_service::Call;
use tonic::{Status, codegen::BoxStream};

use super::wire;
use crate::{
    access::Principal,
    forward::{Forwarder, ReplyStyle},
    limits::Permit,
};

/// A command's call, with all that the session knows of it.
pub(super) struct Forwarded {
    pub forwarder: Arc<Forwarder>,
    pub method: &'static Method,
    /// The error is the refusal of the caller's token.
    pub caller: Result<Principal, Status>,
    pub style: ReplyStyle,
    pub traceparent: Bytes,
    pub message: Bytes,
}

/// A stream of a command's answers. It yields nothing more once a watch has been stopped.
pub(super) struct Pending {
    pub id: i64,
    /// Counts the command among its address's requests or streams.
    pub permit: Option<Permit>,
    pub is_unanswered: bool,
    method: &'static Method,
    language: &'static Catalogue,
    work: Work,
}

enum Work {
    Call(BoxFuture<'static, Result<RawReply, Status>>),
    Watch(Abortable<BoxStream<Bytes>>),
}

/// An encoded `PlayResponse`.
pub(super) struct Answer {
    pub bytes: Bytes,
    pub is_last: bool,
}

impl Forwarded {
    fn start(self) -> BoxFuture<'static, Result<RawReply, Status>> {
        let Self { forwarder, method, caller, style, traceparent, message } = self;
        let reply = async move {
            forwarder.call(forwarder.route(method.path)?, caller?, style, message).await
        };
        if !observe::is_on() {
            return reply.boxed();
        }
        let parent = HeaderValue::from_bytes(&traceparent).ok();
        let headers =
            HeaderMap::from_iter(parent.map(|it| (HeaderName::from_static("traceparent"), it)));
        Call::incoming("gateway", method.path, &headers).around_raw(reply).boxed()
    }
}

impl Pending {
    /// A watch comes with the handle that stops it.
    pub(super) fn start(
        id: i64,
        call: Forwarded,
        permit: Option<Permit>,
    ) -> (Self, Option<AbortHandle>) {
        let (method, language, reply) = (call.method, call.style.language, call.start());
        let (work, handle) = if method.streams {
            let messages = reply.map_ok(|reply| match reply {
                RawReply::One(message) => stream::iter([Ok(message)]).boxed(),
                RawReply::Many(messages) => messages,
            });
            let (watch, handle) = stream::abortable(messages.try_flatten_stream().boxed());
            (Work::Watch(watch), Some(handle))
        } else {
            (Work::Call(reply), None)
        };
        (Self { id, permit, is_unanswered: true, method, language, work }, handle)
    }

    pub(super) fn is_watch(&self) -> bool {
        self.method.streams
    }

    fn poll_answer(&mut self, context: &mut Context<'_>) -> Poll<Option<Answer>> {
        let next = match &mut self.work {
            Work::Call(reply) => reply.poll_unpin(context).map(|reply| match reply? {
                RawReply::One(message) => Ok(Some(message)),
                RawReply::Many(_) => unreachable!("only a watch streams"),
            }),
            Work::Watch(watch) => match watch.poll_next_unpin(context) {
                Poll::Ready(_) if watch.is_aborted() => return Poll::Ready(None),
                next => next.map(Option::transpose),
            },
        };
        next.map(|next| match next {
            Ok(Some(message)) => {
                let bytes = wire::answer(self.id, self.method, &message);
                Some(Answer { bytes, is_last: !self.is_watch() })
            }
            Ok(None) => Some(self.end(Status::ok(""))),
            Err(status) => Some(self.end(status)),
        })
    }

    fn end(&self, status: Status) -> Answer {
        Answer { bytes: wire::end(self.id, status, self.language), is_last: true }
    }
}

impl Stream for Pending {
    type Item = Answer;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Answer>> {
        // A panic must end only its own command, and not the others of its session.
        catch_unwind(AssertUnwindSafe(|| self.poll_answer(context))).unwrap_or_else(|_| {
            let cut = ErrorReason::ServiceUnavailable.status(message!("error-answer-cut"));
            Poll::Ready(Some(self.end(cut)))
        })
    }
}

//! A way into a service of this process that skips HTTP and gRPC's framing, for the path of a move.

use std::sync::Arc;

use bytes::Bytes;
use futures_util::{FutureExt, future::BoxFuture};
use http::HeaderMap;
use noughts_base::observe;
use noughts_proto::RawReply;
use tonic::{Request, Status};

use crate::Call;

type ReplyFuture = BoxFuture<'static, Result<RawReply, Status>>;

/// Answers a method's path and its encoded request, with the same code as the service's
/// [`Handler`](crate::Handler).
#[derive(Clone)]
pub struct DirectHandler(Arc<dyn Fn(&'static str, Request<Bytes>) -> ReplyFuture + Send + Sync>);

impl DirectHandler {
    pub fn new<F>(
        service: &'static str,
        answer: impl Fn(&'static str, Request<Bytes>) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<RawReply, Status>> + Send + 'static,
    {
        Self(Arc::new(move |path, request| {
            if !observe::is_on() {
                return answer(path, request).boxed();
            }
            let call = Call::incoming(service, path, &HeaderMap::new());
            call.around_raw(answer(path, request)).boxed()
        }))
    }

    pub(crate) fn answer(&self, path: &'static str, request: Request<Bytes>) -> ReplyFuture {
        self.0(path, request)
    }
}

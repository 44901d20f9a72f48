//! How one service calls another, for the generated clients and the gateway.

use std::{
    convert::Infallible,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use bytes::Bytes;
use futures_util::{
    FutureExt, TryFutureExt,
    future::{BoxFuture, Either},
};
use http::{
    Extensions, HeaderMap, HeaderValue, Uri,
    header::{CONTENT_TYPE, TE},
};
use noughts_base::{Shutdown, observe};
use noughts_proto::{Method, RawReply};
use tokio::time::timeout;
use tonic::{
    Status,
    metadata::{GRPC_CONTENT_TYPE, MetadataMap},
    transport,
};

use crate::{
    Call, DirectHandler, Handler, Request, Response, Secrets, ServiceKeys,
    cutoff::unavailable,
    frame, identity, raw,
    remote::{Lane, Replicas},
};

/// Sends the service key, limits the wait, and turns every failure to get an answer into
/// `SERVICE_UNAVAILABLE`.
#[derive(Clone)]
pub struct Link {
    route: Route,
    key: HeaderValue,
    time_limit: Duration,
}

#[derive(Clone)]
enum Route {
    InProcess(Handler, Option<DirectHandler>),
    Remote(Arc<Replicas>, Lane),
}

impl Link {
    /// To a service in this process.
    pub fn in_process(service: Handler, secrets: &Secrets) -> Self {
        Self::new(Route::InProcess(service, None), secrets)
    }

    /// To a service in this process, whose public methods [`call_raw`](Self::call_raw) reaches directly.
    pub(crate) fn direct(
        service: Handler,
        direct: Option<DirectHandler>,
        secrets: &Secrets,
    ) -> Self {
        Self::new(Route::InProcess(service, direct), secrets)
    }

    /// To the replicas of a service: every address of every URL. No replica need be up, so services
    /// can start in any order. Fails if a URL is `https` and the root certificates cannot be read.
    pub async fn remote(
        name: &'static str,
        urls: &[Uri],
        secrets: &Secrets,
    ) -> Result<Self, transport::Error> {
        let replicas = Replicas::discover(name, urls, ServiceKeys::new(secrets).first()).await?;
        Ok(Self::new(Route::Remote(replicas, Lane::Calls), secrets))
    }

    fn new(route: Route, secrets: &Secrets) -> Self {
        Self { route, key: ServiceKeys::new(secrets).first(), time_limit: Duration::from_secs(5) }
    }

    /// Sets how long a response may take to start. The default is 5 seconds.
    #[must_use]
    pub fn with_timeout(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// The same link over other connections, so that stalled streams cannot hold up calls.
    #[must_use]
    pub fn for_streams(&self) -> Self {
        let route = match &self.route {
            Route::InProcess(..) => self.route.clone(),
            Route::Remote(replicas, _) => Route::Remote(replicas.clone(), Lane::Streams),
        };
        Self { route, ..self.clone() }
    }

    /// Until `shutdown`, each probe tells the replicas that this process is serving players.
    pub fn probe_as_a_gateway(&self, shutdown: Shutdown) {
        if let Route::Remote(replicas, _) = &self.route {
            replicas.probe_as_a_gateway(shutdown);
        }
    }

    /// Whether the service is known to run with other secrets than this process has.
    pub fn rejects_our_service_key(&self) -> bool {
        matches!(&self.route, Route::Remote(replicas, _) if replicas.reject_the_key())
    }

    /// Calls a public method with an encoded request, and leaves its reply encoded.
    pub async fn call_raw(
        &self,
        method: &'static Method,
        headers: HeaderMap,
        message: Bytes,
    ) -> Result<RawReply, Status> {
        let Route::InProcess(_, Some(direct)) = &self.route else {
            // Boxed, so that a direct call does not carry this larger future around.
            return Box::pin(self.call_over_http(method, headers, message)).await;
        };
        let metadata = MetadataMap::from_headers(headers);
        let request = tonic::Request::from_parts(metadata, Extensions::new(), message);
        let answer = timeout(self.time_limit, direct.answer(method.path, request));
        answer.await.map_err(|_| unavailable())?
    }

    async fn call_over_http(
        &self,
        method: &'static Method,
        mut headers: HeaderMap,
        message: Bytes,
    ) -> Result<RawReply, Status> {
        headers.insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
        headers.insert(TE, HeaderValue::from_static("trailers"));
        let mut request = Request::new(frame::body_of(&message));
        *request.method_mut() = http::Method::POST;
        *request.uri_mut() = Uri::from_static(method.path);
        *request.version_mut() = http::Version::HTTP_2;
        *request.headers_mut() = headers;
        raw::reply_in(self.send(request).await?, method).await
    }

    pub fn send(
        &self,
        mut request: Request,
    ) -> impl Future<Output = Result<Response, Status>> + use<> {
        request.headers_mut().insert(identity::KEY, self.key.clone());
        match &self.route {
            Route::InProcess(service, _) => {
                let answer = timeout(self.time_limit, service.answer(request));
                Either::Left(answer.map_err(|_| unavailable()))
            }
            // Boxed, so that calls in one process do not carry this larger future around.
            Route::Remote(replicas, lane) => {
                Either::Right(send_to(replicas.clone(), *lane, request, self.time_limit).boxed())
            }
        }
    }
}

async fn send_to(
    replicas: Arc<Replicas>,
    lane: Lane,
    mut request: Request,
    time_limit: Duration,
) -> Result<Response, Status> {
    let observed = observe::is_on().then(|| Call::outgoing(replicas.service, &mut request));
    let answer = replicas.send(request, lane, time_limit).await.ok_or_else(unavailable);
    if let Some(observed) = observed {
        observed.end(answer.as_ref());
    }
    answer
}

impl tower::Service<Request> for Link {
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let response = self.send(request);
        Box::pin(async { Ok(response.await.unwrap_or_else(Status::into_http)) })
    }
}

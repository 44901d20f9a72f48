//! A service, or a layer in front of one, as a function from a request to its response.

use std::{
    convert::Infallible,
    future::ready,
    sync::Arc,
    task::{Context, Poll},
};

use futures_util::{
    FutureExt,
    future::{BoxFuture, Map},
};
use tonic::{Status, body::Body, server::NamedService};
use tower::{Service, ServiceExt};

pub type Request = http::Request<Body>;
pub type Response = http::Response<Body>;
type ResponseFuture = BoxFuture<'static, Response>;

/// What a method of a generated server returns.
pub type Reply<T> = Result<tonic::Response<T>, Status>;

/// Answers calls. A failure is a response with a status, never an error.
#[derive(Clone)]
pub struct Handler(Arc<dyn Fn(Request) -> ResponseFuture + Send + Sync>);

/// Makes a handler of an async function.
pub fn handler<F>(answer: impl Fn(Request) -> F + Send + Sync + 'static) -> Handler
where
    F: Future<Output = Result<Response, Status>> + Send + 'static,
{
    Handler::new(move |request| {
        answer(request).map(|it| it.unwrap_or_else(Status::into_http)).boxed()
    })
}

impl Handler {
    /// For a layer that only chooses another handler, and so needs no future of its own.
    pub fn new(answer: impl Fn(Request) -> ResponseFuture + Send + Sync + 'static) -> Self {
        Self(Arc::new(answer))
    }

    pub fn of<S>(service: S) -> Self
    where
        S: Service<Request, Response = Response, Error = Infallible, Future: Send>,
        S: Clone + Send + Sync + 'static,
    {
        Self::new(move |request| service.clone().oneshot(request).map(|Ok(it)| it).boxed())
    }

    pub fn answer(&self, request: Request) -> ResponseFuture {
        self.0(request)
    }
}

impl Service<Request> for Handler {
    type Response = Response;
    type Error = Infallible;
    type Future = Map<ResponseFuture, fn(Response) -> Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        self.answer(request).map(Ok)
    }
}

/// Generated servers, by the names of their services.
#[derive(Default)]
pub struct Routes(Vec<(&'static str, Handler)>);

impl Routes {
    #[must_use]
    pub fn with<S>(mut self, server: S) -> Self
    where
        S: Service<Request, Response = Response, Error = Infallible, Future: Send>,
        S: NamedService + Clone + Send + Sync + 'static,
    {
        self.0.push((S::NAME, Handler::of(server)));
        self
    }

    pub fn into_handler(self) -> Handler {
        Handler::new(move |request| {
            let wanted = request.uri().path().split('/').nth(1);
            match self.0.iter().find(|(name, _)| Some(*name) == wanted) {
                Some((_, server)) => server.answer(request),
                None => ready(Status::unimplemented("").into_http()).boxed(),
            }
        })
    }
}

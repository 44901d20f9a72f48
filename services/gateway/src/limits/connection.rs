//! The limits that need only an address, and so apply before a request is read.

use std::{future::ready, net::IpAddr, sync::Arc};

use http::header::AUTHORIZATION;
use noughts_base::Shutdown;
use noughts_connect::Schema;
use noughts_locales::Locales;
use noughts_proto::{Method, PlayerId, translate};
use noughts_service::{ConnectionConfig, Handler, Request, Response, handler, language_of};
use tonic::{Status, body::Body};

use super::{
    address::Address,
    concurrency::Permit,
    guarded_body::guard_frames,
    refusal::{Caller, Key, Refusal},
    table::Limits,
    unread::{Reader, ReplyMeter},
};
use crate::{
    cors, pages,
    routing::{WEBSOCKET_PATH, bearer_token, is_call, with_one_leading_slash},
};

/// More than an address may have under way, so that a caller meets a refusal rather than this.
const MAX_CALLS_PER_CONNECTION: u32 = 4096;

/// Admits each connection to the public port, and gives it a handler that applies the limits.
pub struct ConnectionLimiter {
    pub(crate) inner: Handler,
    pub(crate) schema: Arc<Schema>,
    pub(crate) locales: &'static Locales,
    pub(crate) limits: Option<Arc<Limits>>,
}

struct Connection {
    inner: Handler,
    schema: Arc<Schema>,
    locales: &'static Locales,
    limits: Arc<Limits>,
    peer: IpAddr,
    /// `None` for an unlimited address, or a proxy, whose connection carries many people's calls.
    permit: Option<Result<Permit, Refusal>>,
    close: Shutdown,
    abort: Shutdown,
}

impl ConnectionLimiter {
    /// `None` if the connection is to be closed at once.
    pub fn admit(&self, peer: IpAddr, close: &Shutdown) -> Option<ConnectionConfig> {
        let (mut handler, mut max_calls) = (self.inner.clone(), None);
        let abort = Shutdown::new();
        if let Some(limits) = self.limits.clone() {
            let address =
                limits.addresses.limited(peer).filter(|_| !limits.addresses.is_proxy(peer));
            let permit = address.map(|address| {
                limits.new_connections.take(address.into())?;
                limits.connections.take(Key::Address(address))
            });
            if let (Some(address), Some(Err(refusal))) = (address, &permit)
                && limits.refused_connections.take(address.into()).is_err()
            {
                limits.count(*refusal);
                return None;
            }
            let (schema, close, abort) = (self.schema.clone(), close.clone(), abort.clone());
            handler = Connection {
                inner: handler,
                schema,
                locales: self.locales,
                limits,
                peer,
                permit,
                close,
                abort,
            }
            .into_handler();
            max_calls = address.map(|_| MAX_CALLS_PER_CONNECTION);
        }
        Some(ConnectionConfig { handler: with_one_leading_slash(handler), max_calls, abort })
    }
}

impl Limits {
    /// A message on `Play` counts as a request of its own.
    pub(crate) fn admit_command(
        &self,
        address: Address,
        player: Option<PlayerId>,
        streams: bool,
    ) -> Result<Permit, Status> {
        self.admit(address, streams, || player).map_err(|refusal| self.refuse(refusal))
    }

    pub(crate) fn admit_costly(&self, address: Address) -> Result<(), Status> {
        self.costly.take(address.into()).map_err(|refusal| self.refuse(refusal))
    }

    /// `player` is called only once the address is over a limit.
    fn admit(
        &self,
        address: Address,
        streams: bool,
        player: impl FnOnce() -> Option<PlayerId>,
    ) -> Result<Permit, Refusal> {
        let permits = if streams { &self.address_streams } else { &self.requests_in_flight };
        let admitted =
            self.requests.take(address.into()).and_then(|()| permits.take(Key::Address(address)));
        admitted.or_else(|refusal| {
            player().and_then(|it| self.admit_from_reserve(address, it).ok()).ok_or(refusal)
        })
    }

    /// Each player has a reserve, so that others at their address cannot make them lose on time.
    fn admit_from_reserve(&self, address: Address, player: PlayerId) -> Result<Permit, Refusal> {
        self.reserve.take(Caller { player: Some(player), address: Some(address) })?;
        let permit = self.player_reserve.take(Key::Player(player))?;
        self.address_reserve.take_with(Key::Address(address), Some(permit))
    }
}

/// Whether a request is for a static file, which is the same for everyone.
fn is_file(request: &Request) -> bool {
    let path = request.uri().path();
    !is_call(request) && !pages::is_room(path) && ![pages::QR_CODE, WEBSOCKET_PATH].contains(&path)
}

impl Connection {
    fn into_handler(self) -> Handler {
        let connection = Arc::new(self);
        handler(move |request| {
            let connection = connection.clone();
            async move { Ok(connection.answer(request).await) }
        })
    }

    async fn answer(&self, mut request: Request) -> Response {
        let addresses = &self.limits.addresses;
        let Some(address) = addresses.limited(addresses.client(self.peer, request.headers()))
        else {
            return self.inner.answer(request).await;
        };
        let permit = match self.admit(address, &request) {
            Ok(permit) => permit,
            Err(refusal) => return Box::pin(self.refuse_request(address, request, refusal)).await,
        };
        let is_file = is_file(&request);

        let reader = Reader::new(address, self.abort.clone(), self.permit.is_none());
        let meter = ReplyMeter { replies: self.limits.unread_replies.clone(), reader };
        request.extensions_mut().insert(address);
        request.extensions_mut().insert(meter.clone());
        if request.uri().path() == WEBSOCKET_PATH {
            // A socket outlasts its response.
            request.extensions_mut().insert(permit.clone());
        }
        let response = self.inner.answer(request).await;
        // Files are small, and every caller is sent the same copy, so they are not metered.
        let guard = move |bytes| (permit.clone(), (!is_file).then(|| meter.add(bytes)));
        response.map(|body| guard_frames(body, guard))
    }

    fn admit(&self, address: Address, request: &Request) -> Result<Permit, Refusal> {
        if let Some(Err(refusal)) = self.permit {
            self.close.cancel();
            return Err(refusal);
        }
        if is_file(request) {
            self.limits.files.take(address.into())?;
            return self.limits.files_in_flight.take(Key::Address(address));
        }
        let path = request.uri().path();
        let is_reflection = path.starts_with("/grpc.reflection.");
        let streams = is_reflection
            || path == "/grpc.health.v1.Health/Watch"
            || path == WEBSOCKET_PATH
            || Method::at(path).is_some_and(Method::stays_open);
        let player = || {
            Some(
                self.limits
                    .tokens
                    .verify(bearer_token(request.headers().get(AUTHORIZATION)?)?)?
                    .player,
            )
        };
        let permit = self.limits.admit(address, streams, player)?;
        if is_reflection || path == pages::QR_CODE {
            self.limits.costly.take(address.into())?;
        }
        Ok(permit)
    }

    async fn refuse_request(
        &self,
        address: Address,
        request: Request,
        refusal: Refusal,
    ) -> Response {
        let language = language_of(request.headers(), self.locales);
        let (status, schema) =
            (translate(self.limits.refuse(refusal), language), self.schema.clone());
        let refuser = handler(move |request| {
            ready(Ok(if is_call(&request) {
                noughts_connect::refuse(request, status.clone(), &schema)
            } else {
                pages::refusal(status.message(), refusal.wait)
            }))
        });
        // CORS lets a page on another origin read the refusal.
        let refuser = cors::allow_any_origin(refuser);
        match self.limits.unread_refusals.take(Key::Address(address)) {
            Ok(permit) => {
                let request = request.map(|body| permit.hold_during(body));
                refuser.answer(request).await.map(|body| permit.hold_during(body))
            }
            Err(_) => {
                if self.permit.is_some() {
                    self.close.cancel();
                }
                refuser.answer(request.map(|_| Body::empty())).await
            }
        }
    }
}

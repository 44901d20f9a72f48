//! The limits that go by address alone, and so come before a request is read.

use std::{future::ready, net::IpAddr, sync::Arc};

use http::{StatusCode, header::AUTHORIZATION};
use noughts_connect::Schema;
use noughts_proto::{METHODS, PlayerId};
use noughts_service::{Handler, Reception, Request, Response, Shutdown, handler};
use tonic::{Status, body::Body};

use super::{
    Address, Caller, Key, Limits, Refusal, bearer_token,
    guarded_body::guard_frames,
    places::Place,
    unread::{Reader, ReplyMeter},
};
use crate::{cors, is_call, pages, with_one_leading_slash};

/// More than an address may have under way, so that a caller meets a refusal rather than this.
const MOST_CALLS_ON_A_CONNECTION: u32 = 4096;

/// The way in for each connection to the public port.
pub struct Door {
    pub(crate) inside: Handler,
    pub(crate) schema: Arc<Schema>,
    pub(crate) limits: Option<Arc<Limits>>,
}

struct Connection {
    inside: Handler,
    schema: Arc<Schema>,
    limits: Arc<Limits>,
    peer: IpAddr,
    /// None for a proxy's, which is many people's.
    place: Option<Result<Place, Refusal>>,
    hang_up: Shutdown,
    abort: Shutdown,
}

impl Door {
    /// None if the connection is to be closed at once.
    pub fn receive(&self, peer: IpAddr, hang_up: &Shutdown) -> Option<Reception> {
        let (mut handler, mut most_calls) = (self.inside.clone(), None);
        let abort = Shutdown::new();
        if let Some(limits) = self.limits.clone() {
            let address =
                limits.addresses.limited(peer).filter(|_| !limits.addresses.is_a_proxy(peer));
            let place = address.map(|address| {
                limits.connecting.take(address.into())?;
                limits.connections.take(Key::Address(address))
            });
            if let (Some(address), Some(Err(refusal))) = (address, &place)
                && limits.turning_away.take(address.into()).is_err()
            {
                limits.count(*refusal);
                return None;
            }
            let (schema, hang_up, abort) = (self.schema.clone(), hang_up.clone(), abort.clone());
            handler = Connection { inside: handler, schema, limits, peer, place, hang_up, abort }
                .into_handler();
            most_calls = address.map(|_| MOST_CALLS_ON_A_CONNECTION);
        }
        Some(Reception { handler: with_one_leading_slash(handler), most_calls, abort })
    }
}

impl Limits {
    /// A message on `Play` counts as a request of its own.
    pub(crate) fn admit_command(
        &self,
        address: Address,
        player: Option<PlayerId>,
        streams: bool,
    ) -> Result<Place, Status> {
        self.admit(address, streams, || player).map_err(|refusal| self.refuse(refusal))
    }

    /// `player` is asked only once the address is over a limit.
    fn admit(
        &self,
        address: Address,
        streams: bool,
        player: impl FnOnce() -> Option<PlayerId>,
    ) -> Result<Place, Refusal> {
        let places = if streams { &self.streams_of_an_address } else { &self.unanswered };
        let admitted =
            self.requests.take(address.into()).and_then(|()| places.take(Key::Address(address)));
        admitted.or_else(|refusal| {
            player().and_then(|it| self.admit_from_the_reserve(address, it).ok()).ok_or(refusal)
        })
    }

    /// So that a greedy neighbour cannot make a player lose on time.
    fn admit_from_the_reserve(&self, address: Address, player: PlayerId) -> Result<Place, Refusal> {
        self.reserve.take(Caller { player: Some(player), address: Some(address) })?;
        let place = self.reserve_of_a_player.take(Key::Player(player))?;
        self.reserve_of_an_address.take_with(Key::Address(address), Some(place))
    }
}

/// Whether a request is for something that the gateway has ready, and that is the same for everyone.
fn is_a_file(request: &Request) -> bool {
    let path = request.uri().path();
    !is_call(request) && !pages::is_a_room(path) && path != pages::QR_CODE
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
        let Limits { addresses, guesses, .. } = &*self.limits;
        let Some(address) = addresses.limited(addresses.client(self.peer, request.headers()))
        else {
            return self.inside.answer(request).await;
        };
        let place = match self.admit(address, &request) {
            Ok(place) => place,
            Err(refusal) => return Box::pin(self.turn_away(address, request, refusal)).await,
        };
        let is_a_file = is_a_file(&request);
        let is_a_room = pages::is_a_room(request.uri().path());
        let reader = Reader::new(address, self.abort.clone(), self.place.is_none());
        let meter = ReplyMeter { replies: self.limits.unread_replies.clone(), reader };
        request.extensions_mut().insert(address);
        request.extensions_mut().insert(meter.clone());
        if is_a_room && let Err(refusal) = guesses.check(address.into()) {
            self.limits.count(refusal);
            request.extensions_mut().insert(pages::Barred(refusal.wait));
        }
        let response = self.inside.answer(request).await;
        if is_a_room && response.status() == StatusCode::NOT_FOUND {
            guesses.note_wrong(address.into());
        }
        // Files are small, and every caller is sent the same copy, so a slow line may take its time.
        let guard = move |bytes| (place.clone(), (!is_a_file).then(|| meter.add(bytes)));
        response.map(|body| guard_frames(body, guard))
    }

    fn admit(&self, address: Address, request: &Request) -> Result<Place, Refusal> {
        if let Some(Err(refusal)) = self.place {
            self.hang_up.cancel();
            return Err(refusal);
        }
        if is_a_file(request) {
            self.limits.files.take(address.into())?;
            return self.limits.files_under_way.take(Key::Address(address));
        }
        let path = request.uri().path();
        let is_reflection = path.starts_with("/grpc.reflection.");
        let streams = is_reflection
            || path == "/grpc.health.v1.Health/Watch"
            || METHODS.iter().any(|method| method.streams && method.path == path);
        let player =
            || self.limits.tokens.verify(bearer_token(request.headers().get(AUTHORIZATION)?)?);
        let place = self.limits.admit(address, streams, player)?;
        if is_reflection || path == pages::QR_CODE {
            self.limits.costly.take(address.into())?;
        }
        Ok(place)
    }

    async fn turn_away(&self, address: Address, request: Request, refusal: Refusal) -> Response {
        let (status, schema) = (self.limits.refuse(refusal), self.schema.clone());
        let refuser = handler(move |request| {
            ready(Ok(if is_call(&request) {
                noughts_connect::refuse(request, status.clone(), &schema)
            } else {
                pages::refusal(status.message(), refusal.wait)
            }))
        });
        // So that a page on another origin can read it.
        let refuser = cors::allow_any_origin(refuser);
        match self.limits.unread_refusals.take(Key::Address(address)) {
            Ok(place) => {
                let request = request.map(|body| place.keep_through(body));
                refuser.answer(request).await.map(|body| place.keep_through(body))
            }
            Err(_) => {
                self.place.iter().for_each(|_| self.hang_up.cancel());
                refuser.answer(request.map(|_| Body::empty())).await
            }
        }
    }
}

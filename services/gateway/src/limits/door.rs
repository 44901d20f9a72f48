//! The limits that go by address alone, and so come before a request is read.

use std::{future::ready, net::IpAddr, sync::Arc};

use http::StatusCode;
use noughts_connect::Schema;
use noughts_proto::METHODS;
use noughts_service::{Handler, Reception, Request, Response, Shutdown, handler};
use tonic::{Status, body::Body};

use super::{Address, Key, Limits, Refusal, places::Place};
use crate::{cors, is_call, pages};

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
}

impl Door {
    /// None if the connection is to be closed at once.
    pub fn receive(&self, peer: IpAddr, hang_up: &Shutdown) -> Option<Reception> {
        let (mut handler, mut most_calls) = (self.inside.clone(), None);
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
            let (schema, hang_up) = (self.schema.clone(), hang_up.clone());
            handler =
                Connection { inside: handler, schema, limits, peer, place, hang_up }.into_handler();
            most_calls = address.map(|_| MOST_CALLS_ON_A_CONNECTION);
        }
        Some(Reception { handler, most_calls })
    }
}

impl Limits {
    /// A message on `Play` counts as a request of its own.
    pub(crate) fn admit_command(&self, address: Address, streams: bool) -> Result<Place, Status> {
        self.admit(address, streams).map_err(|refusal| self.refuse(refusal))
    }

    fn admit(&self, address: Address, streams: bool) -> Result<Place, Refusal> {
        self.requests.take(address.into())?;
        if streams { &self.streams_of_an_address } else { &self.unanswered }
            .take(Key::Address(address))
    }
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
        let place = match self.admit(address, request.uri().path()) {
            Ok(place) => place,
            Err(refusal) => return Box::pin(self.turn_away(address, request, refusal)).await,
        };
        let is_a_room = pages::is_a_room(request.uri().path());
        request.extensions_mut().insert(address);
        if is_a_room && let Err(refusal) = guesses.check(address.into()) {
            self.limits.count(refusal);
            request.extensions_mut().insert(pages::Barred(refusal.wait));
        }
        let response = self.inside.answer(request).await;
        if is_a_room && response.status() == StatusCode::NOT_FOUND {
            guesses.note_wrong(address.into());
        }
        response.map(|body| place.keep_through(body))
    }

    fn admit(&self, address: Address, path: &str) -> Result<Place, Refusal> {
        if let Some(Err(refusal)) = self.place {
            self.hang_up.cancel();
            return Err(refusal);
        }
        let is_reflection = path.starts_with("/grpc.reflection.");
        let streams = is_reflection
            || path == "/grpc.health.v1.Health/Watch"
            || METHODS.iter().any(|method| method.streams && method.path == path);
        let place = self.limits.admit(address, streams)?;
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

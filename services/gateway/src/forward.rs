//! Sends each public method to its service, on behalf of the player whose token it carries.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::{TryFutureExt, future::Either};
use http::{
    HeaderMap, HeaderValue, Uri,
    header::{AUTHORIZATION, CONTENT_TYPE, TE},
};
use http_body_util::Full;
use noughts_proto::{METHODS, PlayerId, room_named_in, v1::ErrorReason};
use noughts_service::{
    LIMITED, Link, Request, Response, SEATED, Secrets, ServiceKeys, Tokens, frame,
    message::{self, Encoding, Messages},
    observe::describe_current_span,
    set_caller,
};
use opentelemetry::KeyValue;
use tonic::{Status, body::Body, metadata::GRPC_CONTENT_TYPE};

use crate::{
    Backends,
    limits::{Caller, Kind, Limits, bearer_token},
    play,
};

/// Longer than a service waits for another, so that the nearer failure is the one reported.
const PATIENCE: Duration = Duration::from_secs(10);

/// Matchmaking has a limit of its own on it, which `--rate-limit off` lifts too.
const FIND_MATCH: &str = "/noughts.v1.MatchmakingService/FindMatch";

pub(crate) struct Forwarder {
    routes: HashMap<&'static str, Route>,
    tokens: Tokens,
    service_keys: ServiceKeys,
    matchmaking: Link,
    pub limits: Option<Arc<Limits>>,
}

pub(crate) struct Route {
    uri: Uri,
    link: Link,
    open: bool,
    kind: Kind,
}

impl Forwarder {
    pub(crate) fn new(
        secrets: &Secrets,
        backends: Backends,
        info: Link,
        limits: Option<Arc<Limits>>,
    ) -> Self {
        let links = |link: Link| {
            let calls = link.with_patience(PATIENCE);
            (calls.for_streams(), calls)
        };
        let [info, rooms, matchmaking, opponent] =
            [info, backends.rooms, backends.matchmaking, backends.opponent].map(links);
        let notifier = backends.notifier.map(links);
        let routes = METHODS.iter().filter_map(|method| {
            let (streams, calls) = match method.service {
                "noughts.v1.InfoService" => &info,
                "noughts.v1.RoomService" => &rooms,
                "noughts.v1.PlayerService" | "noughts.v1.MatchmakingService" => &matchmaking,
                "noughts.v1.OpponentService" => &opponent,
                "noughts.v1.NotificationService" => notifier.as_ref()?,
                other => unreachable!("{other} is in the protos, but has no owner here"),
            };
            let link = if method.streams { streams } else { calls };
            let (uri, link) = (Uri::from_static(method.path), link.clone());
            Some((method.path, Route { uri, link, open: method.open, kind: method.into() }))
        });
        Self {
            routes: routes.collect(),
            tokens: Tokens::new(secrets),
            service_keys: ServiceKeys::new(secrets),
            matchmaking: matchmaking.1.clone(),
            limits,
        }
    }

    pub(crate) async fn forward(self: Arc<Self>, request: Request) -> Result<Response, Status> {
        let (mut head, body) = request.into_parts();
        // A gateway that was given its own address as a service's would call itself for ever.
        if self.service_keys.are_shown_in(&head.headers) {
            return Err(Status::unimplemented(""));
        }
        let route = self.route(head.uri.path())?;
        let encoding = Encoding::named(head.headers.get("grpc-encoding"))?;
        let address = head.extensions.remove();
        if route.uri == play::PATH {
            let caller = Caller { player: self.player(&head.headers, route)?, address };
            let (commands, meter) = (Messages::new(body, encoding), head.extensions.remove());
            let open = || async { Ok(play::open(self.clone(), caller, meter, commands)) };
            return self.within_limits(route, caller, open).await;
        }
        let message = message::read_enveloped(body, encoding).await?;
        let caller = Caller { player: self.player(&head.headers, route)?, address };
        drop(head);
        self.send(route, caller, &message).await
    }

    pub(crate) fn route(&self, path: &str) -> Result<&Route, Status> {
        self.routes
            .get(path)
            .ok_or_else(|| Status::unimplemented("This server has no such method."))
    }

    /// The request is made afresh, so that nobody can bring an identity of their own.
    pub(crate) fn send(
        &self,
        route: &Route,
        caller: Caller,
        message: &[u8],
    ) -> impl Future<Output = Result<Response, Status>> {
        describe_current_span(|| {
            let room = room_named_in(route.uri.path(), message);
            room.map(|id| KeyValue::new("noughts.room.id", id.to_string()))
        });
        let call = move || {
            let mut request = Request::new(Body::new(Full::new(frame::envelope(0, message))));
            (*request.method_mut(), *request.uri_mut()) = (http::Method::POST, route.uri.clone());
            *request.version_mut() = http::Version::HTTP_2;
            let headers = request.headers_mut();
            headers.insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
            headers.insert(TE, HeaderValue::from_static("trailers"));
            caller.player.into_iter().for_each(|player| set_caller(headers, player));
            if self.limits.is_some() && route.uri == FIND_MATCH {
                headers.insert(LIMITED, HeaderValue::from_static("true"));
            }
            route.link.send(request)
        };
        self.within_limits(route, caller, call).map_ok(|mut response| {
            response.headers_mut().remove(SEATED);
            response
        })
    }

    fn within_limits<F: Future<Output = Result<Response, Status>>>(
        &self,
        route: &Route,
        caller: Caller,
        call: impl FnOnce() -> F,
    ) -> impl Future<Output = Result<Response, Status>> {
        match &self.limits {
            Some(limits) => Either::Left(limits.pass(route.kind, caller, call)),
            None => Either::Right(call()),
        }
    }

    /// None if no token was sent, or needed.
    fn player(&self, headers: &HeaderMap, route: &Route) -> Result<Option<PlayerId>, Status> {
        let authorization = match headers.get(AUTHORIZATION) {
            Some(authorization) => authorization,
            None if route.open => return Ok(None),
            None => return Err(ErrorReason::TokenMissing.status(
                "This call needs a player. Get a token from CreateGuest, and send it as `authorization: Bearer TOKEN`.",
            )),
        };
        let token = bearer_token(authorization).ok_or_else(|| {
            ErrorReason::TokenInvalid.status("Send the token as `authorization: Bearer TOKEN`.")
        })?;
        self.holder_of(token).map(Some)
    }

    pub(crate) fn holder_of(&self, token: &str) -> Result<PlayerId, Status> {
        let player = self.tokens.verify(token.trim());
        player.ok_or_else(|| {
            // The token may be good, and its holder must not be told to give it up.
            if self.matchmaking.has_another_secret() {
                return ErrorReason::ServiceUnavailable
                    .status("The server cannot check tokens just now. Try again in a moment.");
            }
            ErrorReason::TokenInvalid.status("That token is not one of this server's.")
        })
    }
}

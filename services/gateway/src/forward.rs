//! Sends each public method to its service, on behalf of the player whose token it carries.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::future::Either;
use http::{
    HeaderMap, HeaderValue, Uri,
    header::{ACCEPT_LANGUAGE, AUTHORIZATION, CONTENT_TYPE, TE},
};
use noughts_base::observe::describe_current_span;
use noughts_locales::{Catalogue, Locales, message};
use noughts_proto::{
    METHODS, PlayerId, room_named_in,
    v1::{ErrorReason, Limit},
};
use noughts_service::{
    Deployment, Link, RATE_LIMITS_ON, Request, Response, ServiceKeys, Tokens, frame, set_caller,
};
use opentelemetry::KeyValue;
use tonic::{Status, metadata::GRPC_CONTENT_TYPE};

use crate::{
    backends::Backends,
    limits::{Caller, Limits, MethodLimits},
    routing::bearer_token,
};

/// Longer than a service waits for another, so that the nearer failure is the one reported.
const TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Forwarder {
    routes: HashMap<&'static str, Route>,
    tokens: Tokens,
    pub service_keys: ServiceKeys,
    matchmaking: Link,
    pub locales: &'static Locales,
    pub limits: Option<Arc<Limits>>,
}

pub(crate) struct Route {
    pub uri: Uri,
    link: Link,
    open: bool,
    /// Whether its service has words of its own for the caller. Errors are translated here.
    needs_language: bool,
    limits: MethodLimits,
}

impl Forwarder {
    pub(crate) fn new(
        Deployment { secrets, locales, .. }: &Deployment,
        backends: Backends,
        info: Link,
        limits: Option<Arc<Limits>>,
    ) -> Self {
        let routes = METHODS.iter().filter_map(|method| {
            let (link, is_needed_for_play) = match method.service {
                "noughts.v1.InfoService" => (&info, true),
                "noughts.v1.RoomService" => (&backends.rooms, true),
                "noughts.v1.PlayerService" | "noughts.v1.MatchmakingService" => {
                    (&backends.matchmaking, true)
                }
                "noughts.v1.OpponentService" => (&backends.opponent, true),
                "noughts.v1.NotificationService" => (backends.notifier.as_ref()?, false),
                other => unreachable!("{other} is in the protos, but has no owner here"),
            };
            let link = if method.streams { link.for_streams() } else { link.clone() };
            let link = link.with_timeout(TIMEOUT);
            let limits = MethodLimits::new(method, is_needed_for_play);
            let needs_language = matches!(
                method.service,
                "noughts.v1.OpponentService" | "noughts.v1.NotificationService"
            );
            let uri = Uri::from_static(method.path);
            Some((method.path, Route { uri, link, open: method.open, needs_language, limits }))
        });
        Self {
            routes: routes.collect(),
            tokens: Tokens::new(secrets),
            service_keys: ServiceKeys::new(secrets),
            matchmaking: backends.matchmaking,
            locales,
            limits,
        }
    }

    pub(crate) fn route(&self, path: &str) -> Result<&Route, Status> {
        let route = self.routes.get(path);
        route.ok_or_else(|| Status::unimplemented("This server has no such method."))
    }

    /// The request is made afresh, so that nobody can bring an identity of their own.
    pub(crate) fn send(
        &self,
        route: &Route,
        caller: Caller,
        language: &Catalogue,
        message: &[u8],
    ) -> impl Future<Output = Result<Response, Status>> {
        describe_current_span(|| {
            let room = room_named_in(route.uri.path(), message);
            room.map(|id| KeyValue::new("noughts.room.id", id.to_string()))
        });
        let call = move || {
            let mut request = Request::new(frame::body_of(message));
            (*request.method_mut(), *request.uri_mut()) = (http::Method::POST, route.uri.clone());
            *request.version_mut() = http::Version::HTTP_2;
            let headers = request.headers_mut();
            headers.insert(CONTENT_TYPE, GRPC_CONTENT_TYPE);
            headers.insert(TE, HeaderValue::from_static("trailers"));
            caller.player.into_iter().for_each(|player| set_caller(headers, player));
            if route.needs_language
                && let Ok(tag) = HeaderValue::from_str(&language.tag)
            {
                headers.insert(ACCEPT_LANGUAGE, tag);
            }
            // Matchmaking has a limit of its own on searches, which `--rate-limit off` lifts too.
            if self.limits.is_some() && route.limits.limit == Limit::NewRooms {
                headers.insert(RATE_LIMITS_ON, HeaderValue::from_static("true"));
            }
            route.link.send(request)
        };
        self.within_limits(route, caller, call)
    }

    pub(crate) fn within_limits<F: Future<Output = Result<Response, Status>>>(
        &self,
        route: &Route,
        caller: Caller,
        call: impl FnOnce() -> F,
    ) -> impl Future<Output = Result<Response, Status>> {
        match &self.limits {
            Some(limits) => Either::Left(limits.call_within_limits(route.limits, caller, call)),
            None => Either::Right(call()),
        }
    }

    /// The caller's player, or `None` if an open method was called without a token.
    pub(crate) fn player(
        &self,
        headers: &HeaderMap,
        route: &Route,
    ) -> Result<Option<PlayerId>, Status> {
        let authorization = match headers.get(AUTHORIZATION) {
            Some(authorization) => authorization,
            None if route.open => return Ok(None),
            None => return Err(ErrorReason::TokenMissing.status(message!("error-token-missing"))),
        };
        let token = bearer_token(authorization)
            .ok_or_else(|| ErrorReason::TokenInvalid.status(message!("error-token-scheme")))?;
        self.verify_token(token).map(Some)
    }

    pub(crate) fn verify_token(&self, token: &str) -> Result<PlayerId, Status> {
        let player = self.tokens.verify(token.trim());
        player.ok_or_else(|| {
            // The token may be good, and its holder must not be told to give it up.
            if self.matchmaking.rejects_our_service_key() {
                return ErrorReason::ServiceUnavailable.status(message!("error-token-unchecked"));
            }
            ErrorReason::TokenInvalid.status(message!("error-token-foreign"))
        })
    }
}

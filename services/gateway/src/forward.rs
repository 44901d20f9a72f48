//! Sends each public method to its service, on behalf of the player whose token it carries.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bytes::Bytes;
use futures_util::{StreamExt, TryFutureExt, future::Either};
use http::{
    HeaderMap, HeaderValue,
    header::{ACCEPT_LANGUAGE, AUTHORIZATION},
};
use noughts_base::observe::describe_current_span;
use noughts_locales::{Catalogue, Locales, message};
use noughts_proto::{
    MAX_WAIT, METHODS, Method, PlayerId, RawReply, room_named_in,
    v1::{ErrorReason, Limit},
};
use noughts_service::{
    BRIEF_REPLY, Deployment, Link, RATE_LIMITS_ON, ServiceKeys, Tokens, set_caller,
};
use opentelemetry::KeyValue;
use tonic::Status;

use crate::{
    backends::Backends,
    limits::{Caller, Limits, MethodLimits, Permit},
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
    pub method: &'static Method,
    link: Link,
    /// Whether its service has words of its own for the caller. Errors are translated here.
    needs_language: bool,
    limits: MethodLimits,
}

/// How a caller wants to be answered.
#[derive(Clone, Copy)]
pub(crate) struct ReplyStyle {
    pub language: &'static Catalogue,
    /// See `PlayRequest.brief`.
    pub is_brief: bool,
}

impl Route {
    pub(crate) fn check_access(&self, player: Option<PlayerId>) -> Result<(), Status> {
        if player.is_none() && !self.method.open {
            return Err(ErrorReason::TokenMissing.status(message!("error-token-missing")));
        }
        Ok(())
    }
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
            let link = if method.stays_open() { link.for_streams() } else { link.clone() };
            let link =
                link.with_timeout(if method.is_long_poll() { MAX_WAIT + TIMEOUT } else { TIMEOUT });
            let limits = MethodLimits::new(method, is_needed_for_play);
            let needs_language = matches!(
                method.service,
                "noughts.v1.OpponentService" | "noughts.v1.NotificationService"
            );
            Some((method.path, Route { method, link, needs_language, limits }))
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

    /// Makes a call within its caller's limits. Its headers are made afresh, so that nobody can bring
    /// an identity of their own.
    pub(crate) async fn call(
        &self,
        route: &Route,
        caller: Caller,
        style: ReplyStyle,
        message: Bytes,
    ) -> Result<RawReply, Status> {
        route.check_access(caller.player)?;
        describe_current_span(|| {
            let room = room_named_in(route.method.path, &message);
            room.map(|id| KeyValue::new("noughts.room.id", id.to_string()))
        });
        let call =
            || route.link.call_raw(route.method, self.headers(route, caller, style), message);
        Ok(match self.within_limits(route, caller, call).await? {
            (RawReply::Many(messages), Some(permit)) => {
                RawReply::Many(messages.inspect(move |_| _ = &permit).boxed())
            }
            (reply, _) => reply,
        })
    }

    fn headers(&self, route: &Route, caller: Caller, style: ReplyStyle) -> HeaderMap {
        let mut headers = HeaderMap::new();
        caller.player.into_iter().for_each(|player| set_caller(&mut headers, player));
        if route.needs_language
            && let Ok(tag) = HeaderValue::from_str(&style.language.tag)
        {
            headers.insert(ACCEPT_LANGUAGE, tag);
        }
        if style.is_brief {
            headers.insert(BRIEF_REPLY, HeaderValue::from_static("true"));
        }
        // Matchmaking has a limit of its own on searches, which `--rate-limit off` lifts too.
        if self.limits.is_some() && route.limits.limit == Limit::NewRooms {
            headers.insert(RATE_LIMITS_ON, HeaderValue::from_static("true"));
        }
        headers
    }

    /// A stream comes with the permit that counts it among its player's.
    pub(crate) fn within_limits<T, F: Future<Output = Result<T, Status>>>(
        &self,
        route: &Route,
        caller: Caller,
        call: impl FnOnce() -> F,
    ) -> impl Future<Output = Result<(T, Option<Permit>), Status>> {
        match &self.limits {
            Some(limits) => Either::Left(limits.call_within_limits(route.limits, caller, call)),
            None => Either::Right(call().map_ok(|reply| (reply, None))),
        }
    }

    /// The caller's player, or `None` if there is no token.
    pub(crate) fn player(&self, headers: &HeaderMap) -> Result<Option<PlayerId>, Status> {
        let Some(authorization) = headers.get(AUTHORIZATION) else { return Ok(None) };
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

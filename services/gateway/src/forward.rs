//! Sends each public method to its service, on behalf of whoever its token or key shows.

use std::{collections::HashMap, pin::pin, time::Duration};

use bytes::Bytes;
use futures_util::{
    FutureExt, StreamExt, TryFutureExt,
    future::{Either, select},
};
use http::{HeaderMap, HeaderValue, header::ACCEPT_LANGUAGE};
use noughts_base::observe::describe_current_span;
use noughts_locales::{Catalogue, Locales};
use noughts_proto::{MAX_WAIT, METHODS, Method, RawReply, room_named_in, v1::Limit};
use noughts_service::{
    BRIEF_REPLY, Deployment, Link, RATE_LIMITS_ON, ServiceKeys, set_caller, set_claims,
    set_key_holder,
};
use opentelemetry::KeyValue;
use tonic::Status;

use crate::{
    access::{Credential, Guard, Principal},
    backends::Backends,
    limits::{MethodLimits, Permit},
};

/// Longer than a service waits for another, so that the nearer failure is the one reported.
const TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Forwarder {
    routes: HashMap<&'static str, Route>,
    pub guard: Guard,
    pub service_keys: ServiceKeys,
    pub locales: &'static Locales,
}

pub(crate) struct Route {
    pub method: &'static Method,
    link: Link,
    /// Whether its service has words of its own for the caller. Errors are translated here.
    needs_language: bool,
    /// Whether its service needs more of a token than its player.
    needs_claims: bool,
    limits: MethodLimits,
}

/// How a caller wants to be answered.
#[derive(Clone, Copy)]
pub(crate) struct ReplyStyle {
    pub language: &'static Catalogue,
    /// See `PlayRequest.brief`.
    pub is_brief: bool,
}

impl Forwarder {
    pub(crate) fn new(
        Deployment { secrets, locales, settings, .. }: &Deployment,
        backends: Backends,
        info: Link,
        guard: Guard,
    ) -> Self {
        let routes = METHODS
            .iter()
            .filter(|method| method.feature.is_none_or(|feature| settings.has(feature)))
            .filter_map(|method| {
                let (link, is_needed_for_play) = match method.service {
                    "noughts.v1.InfoService" => (&info, true),
                    "noughts.v1.RoomService" => (&backends.rooms, true),
                    "noughts.v1.PlayerService" | "noughts.v1.MatchmakingService" => {
                        (&backends.matchmaking, true)
                    }
                    "noughts.v1.BackendService"
                    | "noughts.v1.ModerationService"
                    | "noughts.v1.ResultService" => (&backends.matchmaking, false),
                    "noughts.v1.OpponentService" => (&backends.opponent, true),
                    "noughts.v1.NotificationService" => (backends.notifier.as_ref()?, false),
                    other => unreachable!("{other} is in the protos, but has no owner here"),
                };
                let link = if method.stays_open() { link.for_streams() } else { link.clone() };
                let link = link.with_timeout(if method.is_long_poll() {
                    MAX_WAIT + TIMEOUT
                } else {
                    TIMEOUT
                });
                let limits = MethodLimits::new(method, is_needed_for_play);
                let needs_language = matches!(
                    method.service,
                    "noughts.v1.OpponentService" | "noughts.v1.NotificationService"
                ) || method.path.ends_with("/ListVariants");
                let needs_claims = matches!(
                    method.service,
                    "noughts.v1.PlayerService"
                        | "noughts.v1.MatchmakingService"
                        | "noughts.v1.NotificationService"
                );
                Some((method.path, Route { method, link, needs_language, needs_claims, limits }))
            });
        Self { routes: routes.collect(), guard, service_keys: ServiceKeys::new(secrets), locales }
    }

    pub(crate) fn route(&self, path: &str) -> Result<&Route, Status> {
        let route = self.routes.get(path);
        route.ok_or_else(|| {
            Status::unimplemented("This server has no such method, or has turned it off.")
        })
    }

    /// Makes a call within its caller's limits. Its headers are made afresh, so that nobody can bring
    /// an identity of their own.
    pub(crate) async fn call(
        &self,
        route: &Route,
        caller: Principal,
        style: ReplyStyle,
        message: Bytes,
    ) -> Result<RawReply, Status> {
        describe_current_span(|| {
            let room = room_named_in(route.method.path, &message);
            let room = room.map(|id| KeyValue::new("noughts.room.id", id.to_string()));
            let player = caller.credential.claims().map(|claims| claims.player.to_string());
            room.into_iter().chain(player.map(|id| KeyValue::new("noughts.player.id", id)))
        });
        self.guard.check(caller.credential, route.method)?;
        let call =
            || route.link.call_raw(route.method, self.headers(route, caller, style), message);
        let stream_claims = caller.credential.claims().filter(|_| route.method.stays_open());
        let calling = pin!(self.within_limits(route, caller, call));
        let Some(claims) = stream_claims else { return Ok(calling.await?.0) };
        let revocations = &self.guard.revocations;
        // Boxed, so that a move's future is no larger for it.
        let (reply, permit) =
            match select(calling, revocations.clone().end_of(claims).boxed()).await {
                Either::Left((reply, _)) => reply?,
                Either::Right((refusal, _)) => return Err(refusal),
            };
        let RawReply::Many(messages) = reply else { return Ok(reply) };
        let messages = revocations.clone().cut_off(claims, messages);
        Ok(RawReply::Many(messages.inspect(move |_| _ = &permit).boxed()))
    }

    fn headers(&self, route: &Route, caller: Principal, style: ReplyStyle) -> HeaderMap {
        let mut headers = HeaderMap::new();
        match caller.credential {
            Credential::None => {}
            Credential::Token(claims) => {
                set_caller(&mut headers, claims.player);
                if route.needs_claims {
                    set_claims(&mut headers, claims);
                }
            }
            Credential::Key(holder) => {
                set_key_holder(&mut headers, self.guard.keys.name_of(holder))
            }
        }
        if route.needs_language
            && let Ok(tag) = HeaderValue::from_str(&style.language.tag)
        {
            headers.insert(ACCEPT_LANGUAGE, tag);
        }
        if style.is_brief {
            headers.insert(BRIEF_REPLY, HeaderValue::from_static("true"));
        }
        // Matchmaking has a limit of its own on searches, which `--rate-limit off` lifts too.
        if self.guard.limits.is_some() && route.limits.limit == Limit::NewRooms {
            headers.insert(RATE_LIMITS_ON, HeaderValue::from_static("true"));
        }
        headers
    }

    /// A stream comes with the permit that counts it among its player's.
    pub(crate) fn within_limits<T, F: Future<Output = Result<T, Status>>>(
        &self,
        route: &Route,
        caller: Principal,
        call: impl FnOnce() -> F,
    ) -> impl Future<Output = Result<(T, Option<Permit>), Status>> {
        match &self.guard.limits {
            Some(limits) => {
                let charged = self.guard.charged_for(caller, route.method);
                Either::Left(limits.call_within_limits(route.limits, charged, call))
            }
            None => Either::Right(call().map_ok(|reply| (reply, None))),
        }
    }
}

//! Sends each public method to its service, on behalf of the player whose token it carries.

use std::{collections::HashMap, mem, sync::Arc, time::Duration};

use http::{
    HeaderMap, HeaderName,
    header::{AUTHORIZATION, CONTENT_TYPE, TE},
    request::Parts,
};
use http_body_util::Full;
use noughts_proto::{METHODS, PlayerId, room_named_in, v1::ErrorReason};
use noughts_service::{
    Link, Request, Response, SEATED, Secrets, ServiceKeys, Tokens, frame,
    message::{self, Encoding, Messages},
    observe::describe_current_span,
    set_caller,
};
use opentelemetry::KeyValue;
use tonic::{Status, body::Body};

use crate::{
    Backends,
    limits::{Caller, Kind, Limits},
    play,
};

/// Longer than a service waits for another, so that the nearer failure is the one reported.
const PATIENCE: Duration = Duration::from_secs(10);

/// Nothing else that a caller sends gets through, so nobody can bring an identity of their own.
const PASSED_ON: [HeaderName; 2] = [CONTENT_TYPE, TE];

pub(crate) struct Forwarder {
    routes: HashMap<&'static str, Route>,
    tokens: Tokens,
    service_keys: ServiceKeys,
    limits: Option<Arc<Limits>>,
}

struct Route {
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
            Some((
                method.path,
                Route { link: link.clone(), open: method.open, kind: method.into() },
            ))
        });
        Self {
            routes: routes.collect(),
            tokens: Tokens::new(secrets),
            service_keys: ServiceKeys::new(secrets),
            limits,
        }
    }

    pub(crate) async fn forward(&self, request: Request) -> Result<Response, Status> {
        let (mut head, body) = request.into_parts();
        let route = self
            .routes
            .get(head.uri.path())
            // A gateway that was given its own address as a service's would call itself for ever.
            .filter(|_| !self.service_keys.are_shown_in(&head.headers))
            .ok_or_else(|| Status::unimplemented("This server has no such method."))?;
        let encoding = Encoding::named(head.headers.get("grpc-encoding"))?;
        if head.uri.path() == play::PATH {
            let caller = self.caller(&mut head, route)?;
            return self
                .within_limits(route, caller, async {
                    play::open(head, Messages::new(body, encoding))
                })
                .await;
        }
        let message = message::read_enveloped(body, encoding).await?;
        describe_current_span(|| {
            let room = room_named_in(head.uri.path(), &message);
            room.map(|id| KeyValue::new("noughts.room.id", id.to_string()))
        });
        let message = frame::envelope(0, &message);
        let caller = self.caller(&mut head, route)?;

        let mut sent = mem::take(&mut head.headers);
        head.headers.extend(
            PASSED_ON.into_iter().filter_map(|name| sent.remove(&name).map(|value| (name, value))),
        );
        if let Some(player) = caller.player {
            set_caller(&mut head.headers, player);
        }
        head.version = http::Version::HTTP_2;
        let request = Request::from_parts(head, Body::new(Full::new(message)));
        let mut response =
            self.within_limits(route, caller, route.link.clone().send(request)).await?;
        response.headers_mut().remove(SEATED);
        Ok(response)
    }

    async fn within_limits(
        &self,
        route: &Route,
        caller: Caller,
        call: impl Future<Output = Result<Response, Status>>,
    ) -> Result<Response, Status> {
        match &self.limits {
            Some(limits) => limits.pass(route.kind, caller, call).await,
            None => call.await,
        }
    }

    fn caller(&self, head: &mut Parts, route: &Route) -> Result<Caller, Status> {
        let player = self.player(&head.headers)?;
        if player.is_none() && !route.open {
            return Err(ErrorReason::TokenMissing.status(
                "This call needs a player. Get a token from CreateGuest, and send it as `authorization: Bearer TOKEN`.",
            ));
        }
        Ok(Caller { player, address: head.extensions.remove() })
    }

    /// None if no token was sent.
    fn player(&self, headers: &HeaderMap) -> Result<Option<PlayerId>, Status> {
        let Some(authorization) = headers.get(AUTHORIZATION) else { return Ok(None) };
        let (_, token) = (authorization.to_str().ok())
            .and_then(|text| text.trim().split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(|| {
                ErrorReason::TokenInvalid.status("Send the token as `authorization: Bearer TOKEN`.")
            })?;
        let player = self.tokens.verify(token.trim_start());
        player.map(Some).ok_or_else(|| {
            ErrorReason::TokenInvalid.status("That token is not one of this server's.")
        })
    }
}

//! The one public port. It learns who is calling and forwards the call, as bytes, to the service
//! that owns the method. It stores nothing, and is ready whatever is down behind it.

mod access;
mod backends;
mod cors;
mod forward;
mod info;
mod limits;
mod pages;
mod play;
mod routing;
mod settings;

use std::{sync::Arc, time::Duration};

use http_body_util::Limited;
use noughts_base::{Shutdown, supervised};
use noughts_connect::Schema;
use noughts_proto::{METHODS, PUBLIC_DESCRIPTORS, v1::info_service_server::InfoServiceServer};
use noughts_service::{
    Deployment, GrpcHealth, Handler, Link, Request, Response, Routes, Tokens, calls_to,
    end_at_deadline_or_shutdown, grpc_response, handler, language_of,
    message::{self, Encoding, Messages},
    not_ready_while,
};
use tokio::{sync::watch, time::timeout};
use tonic::{Status, body::Body, codec::CompressionEncoding::Gzip};

use crate::{
    access::{Guard, Principal, Revocations},
    forward::{Forwarder, ReplyStyle},
    info::Info,
    limits::Limits,
    pages::Pages,
    routing::{WEBSOCKET_PATH, either, is_call},
};

pub use crate::{backends::Backends, limits::ConnectionLimiter, settings::Settings};

/// Everything that can be called, or sent as an error's detail.
const DESCRIPTORS: [&[u8]; 5] = [
    PUBLIC_DESCRIPTORS,
    tonic_types::pb::FILE_DESCRIPTOR_SET,
    tonic_health::pb::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
];
/// The limit for a whole reflection stream, since a few bytes can ask for a whole file.
const MAX_REFLECTION_REQUEST_BYTES: usize = 16 * 1024;
const MAX_REFLECTION_MESSAGE_BYTES: usize = 1024;
/// How long a start waits for the list of revocations. Games go on without matchmaking, and so without it.
const MAX_WAIT_FOR_REVOCATIONS: Duration = Duration::from_secs(2);
const VALID_DESCRIPTORS: &str = "the descriptors are made by the build";

/// Everything that the public port answers. Once `draining` is cancelled, it says that it is not ready.
pub async fn start(
    deployment: &Deployment,
    settings: &Settings,
    backends: Backends,
    draining: Shutdown,
    shutdown: Shutdown,
) -> ConnectionLimiter {
    let limits = settings
        .addresses()
        .map(|addresses| Arc::new(Limits::new(addresses, Tokens::new(&deployment.secrets))));
    if let Some(limits) = limits.clone() {
        let eviction =
            supervised("eviction from the limits", async move { limits.evict_forever().await });
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(eviction));
    }
    // Rooms counts any time without such probes as an outage.
    backends.rooms.probe_as_a_gateway(shutdown.clone());
    let (revocations, matchmaking) =
        (Arc::new(Revocations::default()), backends.matchmaking.clone());
    let following =
        supervised("following of revocations", revocations.clone().follow(matchmaking.clone()));
    tokio::spawn(shutdown.clone().run_until_cancelled_owned(following));
    let _ = timeout(MAX_WAIT_FOR_REVOCATIONS, revocations.settled.notified()).await;
    let (tokens, keys) = (Tokens::new(&deployment.secrets), settings.keys());
    let has_console = keys.has_moderator();
    let guard = Guard { tokens, keys, revocations, matchmaking, limits: limits.clone() };

    let schema = Arc::new(Schema::new(&DESCRIPTORS).expect(VALID_DESCRIPTORS));
    let pages = Pages::new(deployment, has_console, &backends, schema.clone()).into_handler();
    let pages = not_ready_while(draining.clone(), pages);
    let forwarder = Arc::new(Forwarder::new(deployment, backends, info(deployment), guard));
    // Calls are cut off while they are still gRPC, so that each protocol says so in its own way.
    let calls = end_at_deadline_or_shutdown(grpc(forwarder.clone(), draining), shutdown);
    let calls =
        noughts_connect::translate(calls_to("gateway", calls), schema.clone(), deployment.locales);
    let calls = play::only_over_grpc(calls, schema.clone());
    let inner = either(
        |request| request.uri().path() == WEBSOCKET_PATH,
        play::websockets(forwarder, &schema),
        cors::allow_any_origin(either(is_call, calls, pages)),
    );
    ConnectionLimiter { inner, schema, locales: deployment.locales, limits }
}

/// The one service that the gateway answers itself.
fn info(deployment: &Deployment) -> Link {
    let routes = Routes::default().with(InfoServiceServer::new(Info(deployment.clone())));
    Link::in_process(routes.into_handler(), &deployment.secrets)
}

fn grpc(forwarder: Arc<Forwarder>, draining: Shutdown) -> Handler {
    let ours = handler(move |request| read_and_forward(forwarder.clone(), request));
    either(|request| request.uri().path().starts_with("/grpc."), standard_services(draining), ours)
}

/// Reads a gRPC request, and sends it to its service or opens it as a `Play` stream.
async fn read_and_forward(forwarder: Arc<Forwarder>, request: Request) -> Result<Response, Status> {
    let (mut head, body) = request.into_parts();
    // A gateway that was given its own address as a service's would call itself for ever.
    if forwarder.service_keys.are_present_in(&head.headers) {
        return Err(Status::unimplemented(""));
    }
    let route = forwarder.route(head.uri.path())?;
    let encoding = Encoding::named(head.headers.get("grpc-encoding"))?;
    if route.method.path == play::PATH {
        return play::open_over_grpc(&forwarder, route, head, Messages::new(body, encoding)).await;
    }
    let message = message::read_enveloped(body, encoding).await?;
    let address = head.extensions.remove();
    let caller =
        Principal { credential: forwarder.guard.read_header(&head.headers, address)?, address };
    let style =
        ReplyStyle { language: language_of(&head.headers, forwarder.locales), is_brief: false };
    drop(head);
    forwarder.call(route, caller, style, message).await.map(grpc_response)
}

/// Health, and reflection in both of its versions.
fn standard_services(draining: Shutdown) -> Handler {
    let reflection = || {
        let builder =
            tonic_reflection::server::Builder::configure().include_reflection_service(false);
        DESCRIPTORS
            .into_iter()
            .fold(builder, |builder, set| builder.register_encoded_file_descriptor_set(set))
    };
    let routes = Routes::default()
        .with(
            reflection()
                .build_v1()
                .expect(VALID_DESCRIPTORS)
                .accept_compressed(Gzip)
                .max_decoding_message_size(MAX_REFLECTION_MESSAGE_BYTES),
        )
        .with(
            reflection()
                .build_v1alpha()
                .expect(VALID_DESCRIPTORS)
                .accept_compressed(Gzip)
                .max_decoding_message_size(MAX_REFLECTION_MESSAGE_BYTES),
        );
    let (report, is_draining) = watch::channel(false);
    tokio::spawn(async move {
        draining.cancelled().await;
        report.send_replace(true);
    });
    let health = GrpcHealth::server(METHODS.iter().map(|it| it.service).collect(), is_draining);
    let services = routes.with(health).into_handler();
    let limit = |body| Body::new(Limited::new(body, MAX_REFLECTION_REQUEST_BYTES));
    Handler::new(move |request| services.answer(request.map(limit)))
}

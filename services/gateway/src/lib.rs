//! The one public port. It learns who is calling and forwards the call, as bytes, to the service that
//! owns the method. It stores nothing, and is ready whatever is down behind it.

mod cors;
mod forward;
mod info;
mod limits;
mod pages;
mod play;

use std::sync::Arc;

use http::Uri;
use http_body_util::Limited;
use noughts_connect::Schema;
use noughts_proto::{METHODS, PUBLIC_DESCRIPTORS, v1::info_service_server::InfoServiceServer};
use noughts_service::{
    Handler, Link, Request, Routes, Settings, Shutdown, Tokens, cut_off, handler, observe,
    supervised,
};
use tonic::body::Body;

pub use crate::limits::{Addresses, Door, Networks};
use crate::{forward::Forwarder, info::Info, limits::Limits, pages::Pages};

/// Everything that can be called, or sent as an error's detail.
const DESCRIPTORS: [&[u8]; 5] = [
    PUBLIC_DESCRIPTORS,
    tonic_types::pb::FILE_DESCRIPTOR_SET,
    tonic_health::pb::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
];
/// Of reflection, on one stream. A few bytes ask for a whole file.
const MOST_ASKED: usize = 16 * 1024;
const SOUND: &str = "the descriptors are made by the build";

/// The services behind the gateway.
pub struct Backends {
    pub rooms: Link,
    pub matchmaking: Link,
    pub opponent: Link,
    pub notifier: Option<Link>,
}

/// Everything that the public port answers. With no `limits`, callers have none.
pub async fn start(
    settings: &Settings,
    limits: Option<Addresses>,
    backends: Backends,
    shutdown: Shutdown,
) -> Door {
    let limits =
        limits.map(|addresses| Arc::new(Limits::new(addresses, Tokens::new(&settings.secrets))));
    if let Some(limits) = limits.clone() {
        let tidying = supervised("tidying of the limits", async move { limits.keep_tidy().await });
        tokio::spawn(shutdown.clone().run_until_cancelled_owned(tidying));
    }
    // Rooms counts the time in which no gateway says this as an outage.
    backends.rooms.probe_as_a_gateway(shutdown.clone());
    let pages = Pages::new(settings, &backends, shutdown.clone()).into_handler();
    // Calls are cut off while they are still gRPC, so that each protocol says so in its own way.
    let calls = cut_off(grpc(settings, backends, limits.clone()).await, shutdown);
    let schema = Arc::new(Schema::new(&DESCRIPTORS).expect(SOUND));
    let calls = noughts_connect::translate(observe::calls_to("gateway", calls), schema.clone());
    let calls = play::only_over_grpc(calls, schema.clone());
    Door { inside: cors::allow_any_origin(either(is_call, calls, pages)), schema, limits }
}

async fn grpc(settings: &Settings, backends: Backends, limits: Option<Arc<Limits>>) -> Handler {
    let info = Handler::of(InfoServiceServer::new(Info(settings.clone())));
    let info = Link::in_process(info, &settings.secrets);
    let forwarder = Arc::new(Forwarder::new(&settings.secrets, backends, info, limits));
    let ours = handler(move |request| forwarder.clone().forward(request));
    either(|request| request.uri().path().starts_with("/grpc."), standard_services().await, ours)
}

/// Health, and reflection in both of its versions.
async fn standard_services() -> Handler {
    let reflection = || {
        let builder =
            tonic_reflection::server::Builder::configure().include_reflection_service(false);
        DESCRIPTORS
            .into_iter()
            .fold(builder, |builder, set| builder.register_encoded_file_descriptor_set(set))
    };
    let routes = Routes::default()
        .with(reflection().build_v1().expect(SOUND))
        .with(reflection().build_v1alpha().expect(SOUND));
    let (reporter, health) = tonic_health::server::health_reporter();
    for method in METHODS {
        reporter.set_service_status(method.service, tonic_health::ServingStatus::Serving).await;
    }
    let services = routes.with(health).into_handler();
    let shorten = |body| Body::new(Limited::new(body, MOST_ASKED));
    Handler::new(move |request| services.answer(request.map(shorten)))
}

fn is_call(request: &Request) -> bool {
    let path = request.uri().path();
    request.method() == http::Method::POST
        || path.starts_with("/noughts.")
        || path.starts_with("/grpc.")
}

/// A client that is given a base URL with a slash at its end makes paths that start with two.
fn with_one_leading_slash(inner: Handler) -> Handler {
    Handler::new(move |mut request| {
        if let Some(target) =
            request.uri().path_and_query().filter(|it| it.path().starts_with("//"))
        {
            let mut parts = request.uri().clone().into_parts();
            parts.path_and_query =
                format!("/{}", target.as_str().trim_start_matches('/')).parse().ok();
            *request.uri_mut() = Uri::from_parts(parts).unwrap_or_default();
        }
        inner.answer(request)
    })
}

fn either(is_for_first: fn(&Request) -> bool, first: Handler, second: Handler) -> Handler {
    Handler::new(move |request| {
        if is_for_first(&request) { &first } else { &second }.answer(request)
    })
}

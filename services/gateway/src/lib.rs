//! The one public port. It learns who is calling and forwards the call, as bytes, to the service that
//! owns the method. It stores nothing, and is ready whatever is down behind it.

mod cors;
mod forward;
mod info;
mod pages;

use std::sync::Arc;

use noughts_connect::Schema;
use noughts_proto::{METHODS, PUBLIC_DESCRIPTORS, v1::info_service_server::InfoServiceServer};
use noughts_service::{
    Handler, Link, Request, Settings, Shutdown, cut_off, handler, message::LARGEST_REQUEST,
    observe, routes_handler,
};
use tonic::service::Routes;
use tower::ServiceExt;

use crate::{forward::Forwarder, info::Info, pages::Pages};

/// Everything that can be called, or sent as an error's detail.
const DESCRIPTORS: [&[u8]; 5] = [
    PUBLIC_DESCRIPTORS,
    tonic_types::pb::FILE_DESCRIPTOR_SET,
    tonic_health::pb::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
    tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
];
const SOUND: &str = "the descriptors are made by the build";

/// The services behind the gateway.
pub struct Backends {
    pub rooms: Link,
    pub matchmaking: Link,
    pub opponent: Link,
    pub notifier: Option<Link>,
}

/// Everything that the public port answers.
pub async fn start(settings: &Settings, backends: Backends, shutdown: Shutdown) -> Handler {
    let pages = Pages::new(settings, backends.rooms.clone(), shutdown.clone()).into_handler();
    // Calls are cut off while they are still gRPC, so that each protocol says so in its own way.
    let calls = observe::calls_to("gateway", cut_off(grpc(settings, backends).await, shutdown));
    let calls = noughts_connect::translate(calls, Schema::new(&DESCRIPTORS).expect(SOUND));
    // Outermost, so that a page on another origin can read errors too.
    cors::allow_any_origin(either(is_call, calls, pages))
}

async fn grpc(settings: &Settings, backends: Backends) -> Handler {
    let info = routes_handler(Routes::new(InfoServiceServer::new(Info(settings.clone()))));
    let info = Link::in_process(info, &settings.secrets);
    let forwarder = Arc::new(Forwarder::new(&settings.secrets, backends, info));
    let ours = handler(move |request| {
        let forwarder = forwarder.clone();
        async move { forwarder.forward(request).await }
    });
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
    let routes = Routes::new(
        reflection().build_v1().expect(SOUND).max_decoding_message_size(LARGEST_REQUEST),
    )
    .add_service(
        reflection().build_v1alpha().expect(SOUND).max_decoding_message_size(LARGEST_REQUEST),
    );
    let (reporter, health) = tonic_health::server::health_reporter();
    for method in METHODS {
        reporter.set_service_status(method.service, tonic_health::ServingStatus::Serving).await;
    }
    routes_handler(routes.add_service(health))
}

fn is_call(request: &Request) -> bool {
    let path = request.uri().path();
    request.method() == http::Method::POST
        || path.starts_with("/noughts.")
        || path.starts_with("/grpc.")
}

fn either(is_for_first: fn(&Request) -> bool, first: Handler, second: Handler) -> Handler {
    let handlers = Arc::new((first, second));
    Handler::new(tower::service_fn(move |request: Request| {
        if is_for_first(&request) { &handlers.0 } else { &handlers.1 }.clone().oneshot(request)
    }))
}

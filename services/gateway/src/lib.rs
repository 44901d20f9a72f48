//! The one public port. It learns who is calling and forwards the call, as bytes, to the service that
//! owns the method. It stores nothing, and is ready whatever is down behind it.

mod forward;
mod info;
mod message;
mod pages;

use std::sync::Arc;

use http::header::CONTENT_TYPE;
use noughts_proto::{METHODS, PUBLIC_DESCRIPTORS, v1::info_service_server::InfoServiceServer};
use noughts_service::{
    Handler, Link, Request, Settings, Shutdown, call, cut_off, handler, routes_handler, with_health,
};
use tonic::service::Routes;

use crate::{forward::Forwarder, info::Info, message::LARGEST_REQUEST};

/// The services behind the gateway.
pub struct Backends {
    pub rooms: Link,
    pub matchmaking: Link,
    pub opponent: Link,
}

/// Everything that the public port answers.
pub async fn start(settings: &Settings, backends: Backends, shutdown: Shutdown) -> Handler {
    let info = routes_handler(Routes::new(InfoServiceServer::new(Info(settings.clone()))));
    let info = Link::in_process(info, &settings.secrets);
    let forwarder = Arc::new(Forwarder::new(&settings.secrets, backends, info));
    let standard = routes_handler(standard_services().await);

    let door = handler(move |request: Request| {
        let (forwarder, standard) = (forwarder.clone(), standard.clone());
        async move {
            if !is_grpc(&request) {
                Ok(pages::answer(&request))
            } else if request.uri().path().starts_with("/grpc.") {
                Ok(call(standard, request).await)
            } else {
                forwarder.forward(request).await
            }
        }
    });
    cut_off(door, shutdown)
}

fn is_grpc(request: &Request) -> bool {
    let content_type = request.headers().get(CONTENT_TYPE);
    content_type.is_some_and(|it| it == "application/grpc" || it == "application/grpc+proto")
}

/// Health, and reflection in both of its versions.
async fn standard_services() -> Routes {
    const SOUND: &str = "the descriptors are made by the build";
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(PUBLIC_DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let routes = Routes::new(
        reflection().build_v1().expect(SOUND).max_decoding_message_size(LARGEST_REQUEST),
    )
    .add_service(
        reflection().build_v1alpha().expect(SOUND).max_decoding_message_size(LARGEST_REQUEST),
    );
    with_health(routes, METHODS.iter().map(|method| method.service)).await
}

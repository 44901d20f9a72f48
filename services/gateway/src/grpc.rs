//! Answers gRPC, into which the other protocols have been translated: our methods, health and reflection.

use std::sync::Arc;

use http_body_util::Limited;
use noughts_base::Shutdown;
use noughts_connect::Schema;
use noughts_proto::{METHODS, PUBLIC_DESCRIPTORS};
use noughts_service::{
    GrpcHealth, Handler, Request, Response, Routes, grpc_response, handler, language_of,
    message::{self, Encoding, Messages},
};
use tokio::sync::watch;
use tonic::{Status, body::Body, codec::CompressionEncoding::Gzip};

use crate::{
    access::Principal,
    forward::{Forwarder, ReplyStyle},
    play,
    routing::either,
};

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
const VALID_DESCRIPTORS: &str = "the descriptors are made by the build";

pub(crate) fn schema() -> Schema {
    Schema::new(&DESCRIPTORS).expect(VALID_DESCRIPTORS)
}

pub(crate) fn calls(forwarder: Arc<Forwarder>, draining: Shutdown) -> Handler {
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

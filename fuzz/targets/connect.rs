//! Any bytes, cut up anyhow, as a call in any protocol. The service behind sends back what it is sent.

#![no_main]

use std::sync::{Arc, LazyLock};

use bytes::Bytes;
use futures_util::stream;
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use noughts_connect::{Schema, translate};
use noughts_locales::Locales;
use noughts_proto::{METHODS, PUBLIC_DESCRIPTORS, room_named_in};
use noughts_service::{
    Handler, Request, Response, frame, handler,
    message::{self, Encoding, MAX_REQUEST_BYTES},
};
use tokio::runtime::{Builder, Runtime};
use tonic::{Status, body::Body};

const CONTENT_TYPES: [&str; 8] = [
    "json",
    "proto",
    "connect+json",
    "connect+proto",
    "grpc",
    "grpc-web",
    "grpc-web+json",
    "grpc-web-text",
];
const HEADERS: [(&str, &str); 7] = [
    ("accept-language", "pt"),
    ("content-encoding", "gzip"),
    ("connect-content-encoding", "gzip"),
    ("grpc-encoding", "gzip"),
    ("accept-encoding", "gzip"),
    ("connect-protocol-version", "1"),
    ("connect-timeout-ms", "9999999999"),
];

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_current_thread().enable_time().build().expect("a runtime"));
static TRANSLATOR: LazyLock<Handler> = LazyLock::new(|| {
    let locales = Box::leak(Locales::new("Noughts", &[]).expect("built in").into());
    translate(
        handler(echo),
        Arc::new(Schema::new(&[PUBLIC_DESCRIPTORS]).expect("a schema")),
        locales,
    )
});

async fn echo(request: Request) -> Result<Response, Status> {
    let (head, body) = request.into_parts();
    let message =
        message::read_enveloped(body, Encoding::named(head.headers.get("grpc-encoding"))?).await?;
    assert!(message.len() <= MAX_REQUEST_BYTES);
    room_named_in(head.uri.path(), &message);
    let frames = [Ok(Frame::data(frame::envelope(0, &message))), frame::ending(&Status::ok(""))];
    Ok(Response::new(Body::new(StreamBody::new(stream::iter(frames)))))
}

fn request(input: &[u8]) -> Option<Request> {
    let (&[method, content_type, headers, chunk], rest) = input.split_first_chunk()?;
    let path = METHODS[usize::from(method) % METHODS.len()].path;
    let mut request = match CONTENT_TYPES.get(usize::from(content_type) % (CONTENT_TYPES.len() + 1))
    {
        Some(name) => {
            http::Request::post(path).header("content-type", format!("application/{name}"))
        }
        None => http::Request::get([path.as_bytes(), b"?", rest].concat()),
    };
    for (_, (name, value)) in
        HEADERS.into_iter().enumerate().filter(|(bit, _)| headers >> bit & 1 == 1)
    {
        request = request.header(name, value);
    }
    let chunks = rest
        .chunks(usize::from(chunk) + 1)
        .map(|it| Ok::<_, Status>(Frame::data(Bytes::copy_from_slice(it))));
    request.body(Body::new(StreamBody::new(stream::iter(Vec::from_iter(chunks))))).ok()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some(request) = request(input) else { return };
    RUNTIME.block_on(async {
        TRANSLATOR.answer(request).await.collect().await.expect("a reply that ends well");
        // Lets the task that discards a refused body finish.
        tokio::task::yield_now().await;
    });
});

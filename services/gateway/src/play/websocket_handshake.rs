//! Answers `GET /ws`, and its HTTP/2 form (RFC 8441), by starting a session.
//!
//! Any origin may connect: there are no cookies, so a page can act only for a token that it has.

use std::{future::ready, sync::Arc};

use http::{
    HeaderMap, Method, StatusCode,
    header::{CONTENT_TYPE, SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION, UPGRADE},
};
use noughts_connect::{JsonCodec, Schema};
use noughts_service::{Handler, Request, Response, ResponseExt, Upgrade};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tonic::body::Body;

use super::{session::Session, websocket, wire::PATH};
use crate::{forward::Forwarder, limits::Permit};

const JSON: &str = "noughts.v1.json";
const BINARY: &str = "noughts.v1.proto";

pub(crate) fn websockets(forwarder: Arc<Forwarder>, schema: &Schema) -> Handler {
    let json = schema.json_codec(PATH).expect("Play is in the protos");
    Handler::new(move |request| Box::pin(ready(accept(&forwarder, &json, request))))
}

fn accept(forwarder: &Arc<Forwarder>, json: &JsonCodec, mut request: Request) -> Response {
    let Some((upgrade, mut response)) =
        request.extensions_mut().remove::<Upgrade>().zip(switching_response(&request))
    else {
        let why = "This is a WebSocket. A proxy on the way must pass the Upgrade header on.\n";
        return refusal(StatusCode::UPGRADE_REQUIRED, why)
            .with_header(UPGRADE, "websocket")
            .with_header(SEC_WEBSOCKET_VERSION, "13");
    };
    let subprotocol = first_known_subprotocol(request.headers());
    if let Some(name) = subprotocol {
        response = response.with_header(SEC_WEBSOCKET_PROTOCOL, name);
    } else if request.headers().contains_key(SEC_WEBSOCKET_PROTOCOL) {
        let why = "The subprotocols are noughts.v1.json and noughts.v1.proto.\n";
        return refusal(StatusCode::BAD_REQUEST, why);
    }
    let json = (subprotocol != Some(BINARY)).then(|| json.clone());
    let permit = request.extensions_mut().remove::<Permit>();
    let session = Box::new(Session::new(forwarder.clone(), request.into_parts().0, json));
    upgrade.spawn(async move |io, close| {
        websocket::serve(io, session, close).await;
        drop(permit);
    });
    response
}

/// `None` unless the request asks for a WebSocket.
fn switching_response(request: &Request) -> Option<Response> {
    if request.method() != Method::CONNECT {
        return create_response_with_body(request, Body::empty).ok();
    }
    (request.headers().get(SEC_WEBSOCKET_VERSION)? == "13").then(Response::default)
}

fn first_known_subprotocol(headers: &HeaderMap) -> Option<&'static str> {
    let lists = headers.get_all(SEC_WEBSOCKET_PROTOCOL).iter().flat_map(|list| list.to_str());
    let mut offered = lists.flat_map(|list| list.split(',')).map(str::trim);
    offered.find_map(|offer| [JSON, BINARY].into_iter().find(|&known| known == offer))
}

fn refusal(status: StatusCode, why: &'static str) -> Response {
    Response::of(status, why).with_header(CONTENT_TYPE, "text/plain; charset=utf-8")
}

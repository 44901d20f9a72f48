//! Carries `Play` over a WebSocket, in binary.

use std::future::ready;

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use http::{
    HeaderValue, StatusCode,
    header::{RETRY_AFTER, SEC_WEBSOCKET_PROTOCOL},
};
use noughts_proto::v1::{ErrorReason, PlayRequest, PlayResponse};
use prost::Message as _;
use tokio::time::{Duration, timeout};
use tokio_tungstenite::{
    connect_async_with_config,
    tungstenite::{self, Message, client::IntoClientRequest, protocol::WebSocketConfig},
};
use tonic::{Status, codegen::BoxStream};

use crate::{
    Error,
    connection::{ATTEMPT_TIMEOUT, Connection},
};

const READ_BUFFER_BYTES: usize = 4096;

/// The commands are sent for as long as the answers are being read.
pub(crate) async fn open(
    connection: &Connection,
    commands: impl Stream<Item = PlayRequest> + Send + 'static,
) -> Result<BoxStream<PlayResponse>, Error> {
    let origin = connection.origin.to_string();
    let url = format!("{}/ws", origin.trim_end_matches('/').replacen("http", "ws", 1));
    let mut request = url.into_client_request().map_err(failed_to_open)?;
    let headers = request.headers_mut();
    headers.extend(connection.request(()).into_parts().0.into_headers());
    headers.insert(SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static("noughts.v1.proto"));
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
    let opening = timeout(ATTEMPT_TIMEOUT, connect_async_with_config(request, Some(config), true));
    let (socket, _) = opening.await.map_err(|_| Error::no_answer())?.map_err(failed_to_open)?;

    let (sink, frames) = socket.split();
    let sending = commands.map(|it| Ok(Message::binary(it.encode_to_vec()))).forward(sink);
    let sending = stream::once(sending).try_filter_map(|()| ready(Ok(None)));
    let answers = stream::select(frames, sending)
        .map_err(|error| Status::from_error(error.into()))
        .try_filter(|frame| ready(frame.is_binary()))
        .map(|frame| {
            PlayResponse::decode(frame?.into_data()).map_err(|it| Status::internal(it.to_string()))
        });
    Ok(answers.boxed())
}

fn failed_to_open(error: tungstenite::Error) -> Error {
    let tungstenite::Error::Http(response) = error else {
        return Error::from_status(Status::from_error(error.into()));
    };
    let status = response.status();
    if status == StatusCode::TOO_MANY_REQUESTS {
        let seconds =
            response.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
        let text = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
        return Error::Limited {
            reason: ErrorReason::TooManyStreams,
            message: text.trim().into(),
            retry_after: Duration::from_secs(seconds.unwrap_or_default()),
        };
    }
    let message = format!("The WebSocket was refused ({status}).");
    if status.is_server_error() { Error::Unavailable(message) } else { Error::Invalid(message) }
}

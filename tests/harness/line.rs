use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use prost::Message;
use tonic::{
    Status,
    body::Body,
    transport::{Channel, Endpoint},
};
use tower::ServiceExt;

/// A message with no fields set, and its prefix.
pub(crate) const EMPTY: &[u8] = &[0; 5];

pub(crate) fn framed(message: &impl Message) -> Vec<u8> {
    noughts_service::frame::envelope(0, &message.encode_to_vec()).into()
}

/// A connection that sends any bytes as a gRPC call, with any headers.
#[derive(Clone)]
pub(crate) struct Line {
    channel: Channel,
    headers: Vec<(&'static str, String)>,
}

/// A reply's first message. Its stream is open for as long as this is kept.
#[derive(Debug)]
pub(crate) struct Begun {
    pub message: Bytes,
    _rest: Body,
}

impl Line {
    pub(crate) fn to(url: &str) -> Self {
        let endpoint =
            Endpoint::from_shared(url.to_owned()).unwrap().initial_connection_window_size(1 << 30);
        Self { channel: endpoint.connect_lazy(), headers: Vec::new() }
    }

    pub(crate) fn with(&self, name: &'static str, value: &str) -> Self {
        let mut line = self.clone();
        line.headers.push((name, value.into()));
        line
    }

    pub(crate) fn bearing(&self, token: &str) -> Self {
        self.with("authorization", &format!("Bearer {token}"))
    }

    /// Gives the status unless a message comes first.
    pub(crate) async fn send(&self, path: &str, body: &[u8]) -> Result<Begun, Status> {
        let mut request = http::Request::post(path).header("content-type", "application/grpc");
        for (name, value) in &self.headers {
            request = request.header(*name, value.as_bytes());
        }
        let request = request.body(Body::new(Full::new(Bytes::copy_from_slice(body)))).unwrap();
        let mut response = self.channel.clone().oneshot(request).await.unwrap();
        if let Some(status) = Status::from_header_map(response.headers()) {
            return Err(status);
        }
        let mut bytes = bytes::BytesMut::new();
        loop {
            if let Some(message) = noughts_service::frame::take_message(&mut bytes) {
                return Ok(Begun { message, _rest: response.into_body() });
            }
            match response.frame().await.unwrap()?.into_data() {
                Ok(data) => bytes.extend(data),
                Err(end) => {
                    return Err(Status::from_header_map(end.trailers_ref().unwrap()).unwrap());
                }
            }
        }
    }
}

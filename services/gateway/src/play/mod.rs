//! `Play`: many calls on one stream, over gRPC or a WebSocket.
//!
//! A `session` forwards each command as a call of its own, under the same limits as any other, so
//! nothing here knows a rule. `grpc` and `websocket` are its two transports.

mod grpc;
mod pending;
mod session;
#[cfg(test)]
mod tests;
mod websocket;
mod websocket_handshake;
mod wire;

pub(crate) use self::{
    grpc::{only_over_grpc, open_over_grpc},
    websocket_handshake::websockets,
    wire::PATH,
};

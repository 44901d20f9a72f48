//! A session over a WebSocket, which has left hyper's timers and so needs its own.

use std::{
    future::poll_fn,
    mem,
    task::{Context, Poll, ready},
    time::Duration,
};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use noughts_base::Shutdown;
use noughts_proto::MAX_REQUEST_BYTES;
use noughts_service::{message::too_large, stopping};
use tokio::{
    io::{self, AsyncRead, AsyncWrite, AsyncWriteExt},
    time::timeout,
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message,
        protocol::{
            CloseFrame, Role, WebSocketConfig,
            frame::{
                Frame,
                coding::{CloseCode, Data, OpCode},
            },
        },
    },
};
use tonic::{Code, Status};

use super::session::{HEARTBEAT_INTERVAL, Session, Transport};
use crate::limits::Permit;

/// Most commands fit, and each idle player holds one. The buffer grows for a longer command.
const READ_BUFFER_BYTES: usize = 512;
/// A longer answer goes in fragments, since the write buffer never shrinks.
const MAX_FRAME_BYTES: usize = 16 * 1024;
/// How long a peer may send nothing, not even a pong, or take nothing that is sent.
const PEER_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a socket may have no command and no watch.
const IDLE_TIMEOUT: Duration = Duration::from_mins(10);
/// The most pings and pongs that a peer may send between two heartbeats.
const MAX_CONTROL_FRAMES: u32 = 100;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

struct WebSocket<Io> {
    stream: WebSocketStream<Io>,
    kind: Data,
    /// What is left of an answer that goes in fragments.
    rest: Option<Bytes>,
    is_ping_due: bool,
    needs_flush: bool,
    control_frames: u32,
    /// These count in heartbeats, so that no message has to read a clock.
    silent_for: Duration,
    blocked_for: Duration,
    idle_for: Duration,
}

/// Runs a session, and then tells the peer why it has ended.
pub(super) async fn serve(
    io: impl AsyncRead + AsyncWrite + Unpin,
    mut session: Box<Session>,
    close: Shutdown,
) {
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(MAX_FRAME_BYTES / 2)
        .max_frame_size(Some(MAX_REQUEST_BYTES))
        .max_message_size(Some(MAX_REQUEST_BYTES));
    let mut socket = WebSocket {
        // Boxed here and below, so that an idle player holds no space for the start or the end.
        stream: Box::pin(WebSocketStream::from_raw_socket(io, Role::Server, Some(config))).await,
        kind: if session.is_json() { Data::Text } else { Data::Binary },
        rest: None,
        is_ping_due: false,
        needs_flush: false,
        control_frames: 0,
        silent_for: Duration::ZERO,
        blocked_for: Duration::ZERO,
        idle_for: Duration::ZERO,
    };
    let cutoff = async {
        close.cancelled().await;
        stopping()
    };
    let status = session.run(&mut socket, cutoff).await.err().unwrap_or_else(|| Status::ok(""));
    let code = close_code(&status);
    let end = session.end(0, status);
    drop(session);
    let _ = Box::pin(timeout(CLOSE_TIMEOUT, socket.close(end, code))).await;
}

fn close_code(status: &Status) -> CloseCode {
    match status.code() {
        Code::Ok | Code::Cancelled => CloseCode::Normal,
        Code::Unavailable => CloseCode::Away,
        Code::ResourceExhausted => CloseCode::Size,
        _ => CloseCode::Policy,
    }
}

impl<Io: AsyncRead + AsyncWrite + Unpin> WebSocket<Io> {
    async fn close(&mut self, end: Bytes, code: CloseCode) -> io::Result<u64> {
        poll_fn(|context| self.poll_ready(context)).await;
        self.send(end, None);
        self.write(Message::Close(Some(CloseFrame { code, reason: Default::default() })));
        poll_fn(|context| self.poll_flush(context)).await;
        // Closing with bytes unread would reset the connection before the peer has read why.
        let io = self.stream.get_mut();
        io.shutdown().await?;
        io::copy(io, &mut io::sink()).await
    }

    /// A failure is ignored, since reading finds it too.
    fn write(&mut self, message: Message) {
        let _ = self.stream.start_send_unpin(message);
        (self.needs_flush, self.blocked_for) = (true, Duration::ZERO);
    }

    fn write_fragment(&mut self, mut answer: Bytes, kind: Data) {
        let fragment = answer.split_to(answer.len().min(MAX_FRAME_BYTES));
        let frame = Frame::message(fragment, OpCode::Data(kind), answer.is_empty());
        self.write(Message::Frame(frame));
        self.rest = (!answer.is_empty()).then_some(answer);
    }
}

impl<Io: AsyncRead + AsyncWrite + Unpin> Transport for WebSocket<Io> {
    fn poll_command(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<Bytes, Status>>> {
        let ending = loop {
            let message = ready!(self.stream.poll_next_unpin(context));
            self.silent_for = Duration::ZERO;
            match message {
                // Either kind of frame is taken for either format, as some engines send only one.
                Some(Ok(message @ (Message::Text(_) | Message::Binary(_)))) => {
                    self.idle_for = Duration::ZERO;
                    return Poll::Ready(Some(Ok(message.into_data())));
                }
                Some(Ok(Message::Close(_)) | Err(Error::Io(_))) | None => break Status::ok(""),
                Some(Ok(_)) if self.control_frames < MAX_CONTROL_FRAMES => self.control_frames += 1,
                Some(Ok(_)) => break Status::invalid_argument("That is too many pings and pongs."),
                Some(Err(Error::Capacity(_))) => break too_large(),
                Some(Err(error)) => break Status::invalid_argument(format!("{error}.")),
            }
        };
        Poll::Ready(Some(Err(ending)))
    }

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<()> {
        loop {
            let _ = ready!(self.stream.poll_ready_unpin(context));
            if mem::take(&mut self.is_ping_due) {
                self.write(Message::Ping(Bytes::new()));
            } else if let Some(rest) = self.rest.take() {
                self.write_fragment(rest, Data::Continue);
            } else {
                return Poll::Ready(());
            }
        }
    }

    fn send(&mut self, answer: Bytes, _: Option<Permit>) {
        self.write_fragment(answer, self.kind);
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        if self.needs_flush {
            ready!(self.poll_ready(context));
            let _ = ready!(self.stream.poll_flush_unpin(context));
            self.needs_flush = false;
        }
        Poll::Ready(())
    }

    fn check_peer(&mut self, has_watches: bool) -> Result<(), Status> {
        if self.silent_for.max(self.blocked_for) >= PEER_TIMEOUT {
            return Err(Status::deadline_exceeded(
                "The peer has stopped reading or answering pings.",
            ));
        } else if self.idle_for >= IDLE_TIMEOUT {
            return Err(Status::cancelled("There has been no command or watch for 10 minutes."));
        }
        self.is_ping_due = !self.silent_for.is_zero();
        self.control_frames = 0;
        self.silent_for += HEARTBEAT_INTERVAL;
        self.blocked_for += if self.needs_flush { HEARTBEAT_INTERVAL } else { Duration::ZERO };
        self.idle_for =
            if has_watches { Duration::ZERO } else { self.idle_for + HEARTBEAT_INTERVAL };
        Ok(())
    }
}

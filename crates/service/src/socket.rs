//! A socket that sends HTTP/2's small frames together, since each write is a system call.

use std::{
    io, mem,
    pin::Pin,
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

/// It offers no vectored writes. With them, h2 makes a write for each message of over 256 bytes.
pub(crate) struct Socket {
    stream: TcpStream,
    has_yielded: bool,
}

impl Socket {
    pub(crate) fn new(stream: TcpStream) -> io::Result<Self> {
        // HTTP/1.1 has no pings. There, a vanished peer shows as a heartbeat that is never
        // acknowledged, which TCP would otherwise send again for a quarter of an hour.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&stream)
            .set_tcp_user_timeout(Some(std::time::Duration::from_secs(30)))?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, has_yielded: false })
    }
}

impl AsyncWrite for Socket {
    /// Lets the tasks that are ready run first, as they often have more for this connection: one
    /// commit wakes both a move's reply and the mover's stream. An idle server does not wait.
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if !mem::replace(&mut self.has_yielded, true) {
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.has_yielded = false;
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

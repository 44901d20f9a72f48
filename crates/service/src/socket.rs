//! A socket that sends HTTP/2's small frames together, since each write is a system call.

use std::{
    io::{self, IoSlice},
    mem,
    pin::Pin,
    task::{Context, Poll},
};

use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

pub(crate) struct Socket {
    stream: TcpStream,
    has_yielded: bool,
    has_written: bool,
}

impl Socket {
    pub(crate) fn new(stream: TcpStream) -> io::Result<Self> {
        // HTTP/1.1 has no pings. There, a vanished peer shows as a heartbeat that is never
        // acknowledged, which TCP would otherwise send again for a quarter of an hour.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&stream)
            .set_tcp_user_timeout(Some(std::time::Duration::from_secs(30)))?;
        // Otherwise the kernel takes megabytes of a reply that its caller is not reading.
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&stream).set_tcp_notsent_lowat(64 * 1024)?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, has_yielded: false, has_written: false })
    }
}

impl AsyncWrite for Socket {
    /// Only a WebSocket writes without vectors. It batches its own messages, so this does not yield.
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.has_written = true;
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    /// Lets the tasks that are ready run first, as they often have more for this connection: one
    /// commit wakes both a move's reply and the mover's stream. An idle server does not wait.
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        parts: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        if !mem::replace(&mut self.has_yielded, true) {
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        self.has_written = true;
        match parts {
            [bytes] => Pin::new(&mut self.stream).poll_write(context, bytes),
            _ => Pin::new(&mut self.stream).poll_write_vectored(context, parts),
        }
    }

    /// h2 asks at the start, when `true` would give each message of over 256 bytes its own write,
    /// and again at each write, when `false` would give one of over 1,024 two.
    fn is_write_vectored(&self) -> bool {
        self.has_written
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

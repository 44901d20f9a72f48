use std::sync::{
    Arc, LazyLock, Mutex,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    runtime::Runtime,
    sync::watch,
};

/// Its own, so that traffic flows while a test's thread waits for a process to start.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// A network that can lose things. What goes wrong does so only on the connections open at the time.
pub(crate) struct Proxy {
    pub url: String,
    pub address: String,
    shared: Arc<Shared>,
}

struct Shared {
    faults: watch::Sender<Fault>,
    connections: AtomicUsize,
    replies_cut: AtomicUsize,
    trap: Mutex<Option<&'static [u8]>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    LoseReplies,
    Cut,
}

impl Proxy {
    /// `server` is a host and port, with or without `http://`.
    pub(crate) fn to(server: &str) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let shared = Arc::new(Shared {
            faults: watch::Sender::new(Fault::Cut),
            connections: AtomicUsize::new(0),
            replies_cut: AtomicUsize::new(0),
            trap: Mutex::new(None),
        });
        let proxy = Self { url: format!("http://{address}"), address, shared: shared.clone() };
        let server = server.trim_start_matches("http://").to_owned();
        RUNTIME.spawn(async move {
            let listener = TcpListener::from_std(listener).unwrap();
            while let Ok((client, _)) = listener.accept().await {
                shared.connections.fetch_add(1, Relaxed);
                if let Ok(server) = TcpStream::connect(&server).await {
                    tokio::spawn(relay(client, server, shared.faults.subscribe(), shared.clone()));
                }
            }
        });
        proxy
    }

    /// Requests still arrive, but nothing comes back, so the client no longer answers pings either.
    pub(crate) fn lose_replies(&self) {
        self.shared.faults.send_replace(Fault::LoseReplies);
    }

    pub(crate) fn cut(&self) {
        self.shared.faults.send_replace(Fault::Cut);
    }

    /// Passes on the next request that has `marker` in it, and cuts its connection when the reply
    /// comes.
    pub(crate) fn cut_the_reply_to(&self, marker: &'static str) {
        *self.shared.trap.lock().unwrap() = Some(marker.as_bytes());
    }

    /// Disarms [`cut_the_reply_to`](Self::cut_the_reply_to), and says how often it has struck since
    /// this was last called.
    pub(crate) fn take_replies_cut(&self) -> usize {
        *self.shared.trap.lock().unwrap() = None;
        self.shared.replies_cut.swap(0, Relaxed)
    }

    pub(crate) fn connections_made(&self) -> usize {
        self.shared.connections.load(Relaxed)
    }
}

async fn relay(
    mut client: TcpStream,
    mut server: TcpStream,
    mut faults: watch::Receiver<Fault>,
    shared: Arc<Shared>,
) {
    let _ = (client.set_nodelay(true), server.set_nodelay(true));
    let ((mut requests, mut to_client), (mut replies, mut to_server)) =
        (client.split(), server.split());
    let is_trapped = AtomicBool::new(false);
    let pass_requests = async {
        let mut buffer = vec![0; 16 * 1024];
        while let Ok(length @ 1..) = requests.read(&mut buffer).await {
            let request = &buffer[..length];
            let is_in_it =
                |marker: &mut &[u8]| request.windows(marker.len()).any(|it| it == *marker);
            is_trapped.fetch_or(shared.trap.lock().unwrap().take_if(is_in_it).is_some(), Relaxed);
            if to_server.write_all(request).await.is_err() {
                return;
            }
        }
    };
    let pass_replies = async {
        let (mut losing, mut buffer) = (false, vec![0; 16 * 1024]);
        loop {
            tokio::select! {
                biased;
                Ok(()) = faults.changed() => match *faults.borrow() {
                    Fault::LoseReplies => losing = true,
                    Fault::Cut => return,
                },
                read = replies.read(&mut buffer) => match read {
                    Ok(1..) if is_trapped.load(Relaxed) => {
                        shared.replies_cut.fetch_add(1, Relaxed);
                        return;
                    }
                    Ok(length @ 1..) if losing || to_client.write_all(&buffer[..length]).await.is_ok() => {}
                    _ => return,
                },
            }
        }
    };
    tokio::select! {
        () = pass_replies => {}
        () = pass_requests => {}
    }
}

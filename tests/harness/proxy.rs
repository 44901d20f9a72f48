use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, copy},
    net::{TcpListener, TcpStream},
    sync::watch,
};

/// A network that can lose things. What goes wrong does so only on the connections open at the time.
pub(crate) struct Proxy {
    pub url: String,
    faults: watch::Sender<Fault>,
    connections: Arc<AtomicUsize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    LoseReplies,
    Cut,
}

impl Proxy {
    pub(crate) async fn to(url: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let proxy = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            faults: watch::Sender::new(Fault::Cut),
            connections: Arc::default(),
        };
        let (server, faults) = (url.trim_start_matches("http://").to_owned(), proxy.faults.clone());
        let connections = proxy.connections.clone();
        tokio::spawn(async move {
            loop {
                let (client, _) = listener.accept().await.unwrap();
                connections.fetch_add(1, Relaxed);
                tokio::spawn(relay(
                    client,
                    TcpStream::connect(&server).await.unwrap(),
                    faults.subscribe(),
                ));
            }
        });
        proxy
    }

    /// Requests still arrive, but nothing comes back, so the client no longer answers pings either.
    pub(crate) fn lose_replies(&self) {
        self.faults.send_replace(Fault::LoseReplies);
    }

    pub(crate) fn cut(&self) {
        self.faults.send_replace(Fault::Cut);
    }

    pub(crate) fn connections_made(&self) -> usize {
        self.connections.load(Relaxed)
    }
}

async fn relay(mut client: TcpStream, mut server: TcpStream, mut faults: watch::Receiver<Fault>) {
    let ((mut requests, mut to_client), (mut replies, mut to_server)) =
        (client.split(), server.split());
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
                    Ok(length @ 1..) if losing || to_client.write_all(&buffer[..length]).await.is_ok() => {}
                    _ => return,
                },
            }
        }
    };
    tokio::select! {
        () = pass_replies => {}
        _ = copy(&mut requests, &mut to_server) => {}
    }
}

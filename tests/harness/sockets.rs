use std::{
    net::{Ipv4Addr, SocketAddr},
    sync::Once,
};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpSocket, TcpStream};

/// A connection to a server's URL that comes from a chosen loopback address.
pub(crate) async fn connect_from(source: Ipv4Addr, url: &str) -> TcpStream {
    // Some tests hold thousands, and the usual soft limit is 1,024 open files.
    static RAISE_THE_LIMIT: Once = Once::new();
    RAISE_THE_LIMIT.call_once(|| {
        let limit = getrlimit(Resource::Nofile);
        setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit }).unwrap();
    });
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind((source, 0).into()).unwrap();
    socket.connect(url.replace("http://", "").parse::<SocketAddr>().unwrap()).await.unwrap()
}

//! Streams on which nothing happens, and watchers who go without a word.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use socket2::{SockFilter, SockRef};

use crate::harness::*;

in_layouts! {
    quiet_streams_get_heartbeats_and_vanished_spectators_lose_their_places: one_process, four_processes;
}

/// As a browser on a phone that has lost its signal: no packet is answered any more.
fn watch_over_http1_and_vanish(suite: &Suite, room: &Room) -> TcpStream {
    const DROP_EVERY_PACKET: SockFilter = SockFilter::new(0x06, 0, 0, 0);
    let mut socket = TcpStream::connect(suite.url().trim_start_matches("http://")).unwrap();
    let head = "POST /noughts.v1.RoomService/WatchRoom HTTP/1.1\r\nhost: noughts\r\n\
                content-type: application/connect+json\r\ncontent-length: 30\r\n\r\n";
    write!(socket, "{head}\0\0\0\0\x19{{\"roomId\":\"{}\"}}", room.id).unwrap();
    assert!(
        BufReader::new(&socket)
            .split(b'}')
            .any(|part| part.unwrap().ends_with(b"\"spectators\":2"))
    );
    SockRef::from(&socket).attach_filter(&[DROP_EVERY_PACKET]).unwrap();
    socket
}

async fn quiet_streams_get_heartbeats_and_vanished_spectators_lose_their_places(layout: Layout) {
    let suite = Suite::start(layout);
    let (Table { x, room, .. }, proxy) = (suite.table().await, Proxy::to(&suite.url()));
    let mut vanishing = Caller::visitor(&proxy.url).stream(&room, None).await.unwrap();
    presence(&mut vanishing, 1, false, false).await;
    let _unplugged = watch_over_http1_and_vanish(&suite, &room);
    let (mut stream, mut inbox) = (x.stream(&room, None).await.unwrap(), x.inbox_stream().await);
    proxy.lose_replies();

    // The promised 15 and 60 seconds, by the server's own stamps, which a slow reader does not change.
    let mut stamps = Vec::new();
    loop {
        let news = stream.message().await.unwrap().unwrap();
        stamps.push(news.server_time.unwrap().seconds);
        if news.presence.is_some_and(|presence| presence.spectators == 0) {
            break;
        }
    }
    assert!(stamps.is_sorted_by(|earlier, later| later - earlier <= 15), "{stamps:?}");
    assert!(stamps.len() > 2 && stamps[stamps.len() - 1] - stamps[0] <= 60, "{stamps:?}");
    let [first, second] =
        [inbox.message().await, inbox.message().await].map(|news| news.unwrap().unwrap());
    assert!(second.rooms.is_empty());
    assert!(second.server_time.unwrap().seconds - first.server_time.unwrap().seconds <= 15);
}

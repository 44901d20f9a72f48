//! A WebSocket's timers and bounds, on a paused clock and over a pipe.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::{SinkExt, StreamExt};
use noughts_base::Shutdown;
use noughts_proto::{
    RawReply,
    v1::{play_request::Command, play_response::Answer, *},
};
use noughts_service::{Deployment, Link, SharedSettings, Tokens, grpc_response, handler};
use prost::Message as _;
use tokio::{
    io::{DuplexStream, duplex},
    task::JoinHandle,
    time::{Instant, sleep},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{Message, protocol::Role},
};
use tonic::Code;

use super::{session::Session, websocket};
use crate::{Backends, access::Guard, forward::Forwarder};

const SECOND: Duration = Duration::from_secs(1);
const PIPE_BYTES: usize = 4096;

/// A socket to a gateway whose rooms service takes a second over each call.
struct Peer {
    socket: WebSocketStream<DuplexStream>,
    session: JoinHandle<()>,
    calls: Arc<Calls>,
    shutdown: Shutdown,
    start: Instant,
}

#[derive(Default)]
struct Calls {
    begun: AtomicUsize,
    finished: AtomicUsize,
}

impl Peer {
    async fn connect() -> Self {
        let deployment = Deployment {
            settings: SharedSettings::default(),
            link_base: String::new(),
            roster: noughts_roster::Roster::built_in().into(),
            locales: Box::leak(noughts_locales::Locales::new("", &[]).unwrap().into()),
            secrets: "a-secret-for-tests-of-more-than-32-characters".parse().unwrap(),
        };
        let calls = Arc::new(Calls::default());
        let counts = calls.clone();
        let slow = handler(move |request| {
            let counts = counts.clone();
            async move {
                counts.begun.fetch_add(1, Relaxed);
                sleep(SECOND).await;
                counts.finished.fetch_add(1, Relaxed);
                assert!(!request.uri().path().ends_with("ListGames"), "a fault in a handler");
                let room = Some(Room { url: "x".repeat(40_000), ..Room::default() });
                let reply = GetRoomResponse { room, my_marks: Vec::new() };
                Ok(grpc_response(RawReply::One(reply.encode_to_vec().into())))
            }
        });
        let link = || Link::in_process(slow.clone(), &deployment.secrets);
        let backends =
            Backends { rooms: link(), matchmaking: link(), opponent: link(), notifier: None };
        let (keys, revocations) = Default::default();
        let guard = Guard {
            tokens: Tokens::new(&deployment.secrets),
            keys,
            revocations,
            matchmaking: link(),
            limits: None,
        };
        let forwarder = Arc::new(Forwarder::new(&deployment, backends, link(), guard));
        let session =
            Box::new(Session::new(forwarder, http::Request::new(()).into_parts().0, None));
        let ((ours, theirs), shutdown) = (duplex(PIPE_BYTES), Shutdown::new());
        let session = tokio::spawn(websocket::serve(theirs, session, shutdown.clone()));
        let socket = WebSocketStream::from_raw_socket(ours, Role::Client, None).await;
        Self { socket, session, calls, shutdown, start: Instant::now() }
    }

    /// Whether it could be sent.
    async fn send(&mut self, id: i64, command: Command) -> bool {
        let request = PlayRequest { id, command: Some(command), ..PlayRequest::default() };
        self.socket.send(Message::binary(request.encode_to_vec())).await.is_ok()
    }

    /// The answers until the socket closes, without heartbeats, and the code that it closes with.
    async fn read_all(&mut self) -> (Vec<(i64, Answer)>, u16) {
        let mut answers = Vec::new();
        loop {
            match self.socket.next().await.unwrap().unwrap() {
                Message::Binary(bytes) => {
                    let PlayResponse { id, answer } = PlayResponse::decode(bytes).unwrap();
                    answers.extend(answer.map(|answer| (id, answer)));
                }
                Message::Close(frame) => return (answers, frame.unwrap().code.into()),
                _ => {}
            }
        }
    }

    fn seconds(&self) -> u64 {
        self.start.elapsed().as_secs()
    }
}

fn get_room() -> Command {
    Command::GetRoom(GetRoomRequest::default())
}

fn code_of(answer: &(i64, Answer)) -> (i64, Option<Code>) {
    (answer.0, if let Answer::End(end) = &answer.1 { Some(end.code.into()) } else { None })
}

#[tokio::test(start_paused = true)]
async fn a_peer_who_answers_no_ping_is_dropped_within_45_seconds() {
    let mut peer = Peer::connect().await;
    (&mut peer.session).await.unwrap();
    assert!((30..45).contains(&peer.seconds()), "{}", peer.seconds());
}

#[tokio::test(start_paused = true)]
async fn a_peer_who_answers_pings_stays_until_it_has_been_idle_for_10_minutes() {
    let mut peer = Peer::connect().await;
    let (answers, code) = peer.read_all().await;
    assert_eq!(
        (Vec::from_iter(answers.iter().map(code_of)), code),
        (vec![(0, Some(Code::Cancelled))], 1000)
    );
    assert!((600..=620).contains(&peer.seconds()), "{}", peer.seconds());
}

#[tokio::test(start_paused = true)]
async fn a_peer_who_sends_but_reads_nothing_is_dropped_and_its_calls_still_finish() {
    let mut peer = Peer::connect().await;
    while peer.send(1, get_room()).await {
        sleep(2 * SECOND).await;
    }
    assert!((30..50).contains(&peer.seconds()), "{}", peer.seconds());
    assert!(peer.calls.finished.load(Relaxed) >= 15);
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_commands_is_read_only_as_fast_as_its_answers_are() {
    let mut peer = Peer::connect().await;
    let flooding = async { while peer.send(1, get_room()).await {} };
    tokio::time::timeout(20 * SECOND, flooding).await.unwrap_err();
    assert!((256..=260).contains(&peer.calls.begun.load(Relaxed)));
}

#[tokio::test(start_paused = true)]
async fn a_flood_of_pings_or_an_oversized_message_closes_the_socket_and_says_why() {
    let pings = vec![Message::Ping("".into()); 101];
    let oversized = vec![Message::binary(vec![0; 64 * 1024 + 1])];
    for (messages, end, close) in
        [(pings, Code::InvalidArgument, 1008), (oversized, Code::ResourceExhausted, 1009)]
    {
        let mut peer = Peer::connect().await;
        for message in messages {
            peer.socket.send(message).await.unwrap();
        }
        let (answers, code) = peer.read_all().await;
        assert_eq!((code_of(&answers[0]), code), ((0, Some(end)), close));
    }
}

#[tokio::test(start_paused = true)]
async fn a_panic_fails_one_command_and_shutdown_waits_for_the_others() {
    let mut peer = Peer::connect().await;
    peer.send(1, Command::ListGames(ListGamesRequest::default())).await;
    sleep(SECOND / 2).await;
    peer.send(2, get_room()).await;
    sleep(SECOND / 4).await;
    peer.shutdown.cancel();
    let (answers, code) = peer.read_all().await;
    let unavailable = Some(Code::Unavailable);
    let codes = Vec::from_iter(answers.iter().map(code_of));
    assert_eq!((codes, code), (vec![(1, unavailable), (2, None), (0, unavailable)], 1001));
}

#[tokio::test(start_paused = true)]
async fn a_command_that_is_sent_just_before_hanging_up_is_carried_out() {
    let mut peer = Peer::connect().await;
    peer.send(1, get_room()).await;
    drop(peer.socket);
    peer.session.await.unwrap();
    assert_eq!(peer.calls.finished.load(Relaxed), 1);
}

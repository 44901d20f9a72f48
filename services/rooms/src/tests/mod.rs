//! The service as a whole, on a real SQLite file and a paused clock.

mod committer;
mod long_poll;
mod ordering;
mod scheduler;
mod watcher;

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

use noughts_base::Shutdown;
use noughts_proto::{
    PlayerId,
    internal::v1::{CreateRoomRequest, seating_service_client::SeatingServiceClient},
    v1::{
        opponent_service_server::{OpponentService, OpponentServiceServer},
        room_service_client::RoomServiceClient,
        *,
    },
};
use noughts_roster::Roster;
use noughts_service::{
    Deployment, Link, Reply, Routes, RunningService, Secrets, SharedSettings, on_behalf_of,
};
use noughts_store::{Database, Location};
use tempfile::TempDir;
use tokio::{
    task::spawn_blocking,
    time::{Instant, advance},
};
use tonic::{Request, Response, Status, Streaming};

use crate::{
    Gateways, SCHEMA, Settings,
    room::tests::{START, TIMEOUTS},
};

const MAX_SPECTATORS: u16 = 3;
const SECOND: Duration = Duration::from_secs(1);
/// As `--outage-after`, so that a jump of the clock is time that passes.
const NO_OUTAGES: Duration = Duration::from_hours(100_000);

struct Fixture {
    service: RunningService,
    database: Database,
    link: Link,
    /// X's and O's.
    players: [PlayerId; 2],
    opponent: Arc<FlakyOpponent>,
    _folder: TempDir,
    /// While a blocking task waits on this, tokio does not advance the clock by itself. It would take
    /// each wait for SQLite's thread as idle time, and skip to the next timeout.
    _holds_the_clock: mpsc::Sender<()>,
}

impl Fixture {
    async fn start(outage_after: Duration) -> Self {
        let (_holds_the_clock, released) = mpsc::channel();
        spawn_blocking(move || released.recv());
        let folder = tempfile::tempdir().unwrap();
        let database =
            Database::open(&Location::Folder(folder.path().into()), &SCHEMA).await.unwrap();
        let shared = SharedSettings {
            claim_after: TIMEOUTS.claim_after,
            close_after: TIMEOUTS.close_after,
            max_spectators: MAX_SPECTATORS,
            ..SharedSettings::default()
        };
        let roster = Roster::built_in().into();
        let locales = Box::leak(noughts_locales::Locales::new("", &[]).unwrap().into());
        let deployment = Deployment {
            settings: shared,
            link_base: String::new(),
            roster,
            locales,
            secrets: secrets(),
        };
        let settings = Settings {
            notify_after: TIMEOUTS.notify_after,
            outage_after,
            nats: None,
            nats_creds: None,
        };
        let opponent = Arc::new(FlakyOpponent::default());
        let to_opponent = Routes::default().with(OpponentServiceServer::from_arc(opponent.clone()));
        let to_opponent = Link::in_process(to_opponent.into_handler(), &secrets());
        let (started, gateways) = (Instant::now(), Gateways::InProcess(Shutdown::new()));
        let wall_clock = Box::new(move || START + started.elapsed());
        let service = crate::start(
            &deployment,
            &settings,
            database.clone(),
            wall_clock,
            gateways,
            to_opponent,
        );
        let link = Link::in_process(service.handler.clone(), &secrets()).with_timeout(NO_OUTAGES);
        let players = [(); 2].map(|()| PlayerId::random());
        Self { service, database, link, players, opponent, _folder: folder, _holds_the_clock }
    }

    fn rooms(&self) -> RoomServiceClient<Link> {
        RoomServiceClient::new(self.link.clone())
    }

    /// A game in progress, with so many seconds on each clock.
    async fn game(&self, mode: RoomMode, seconds: Option<u32>) -> Room {
        let [x, o] = [0, 1].map(|side| Seat {
            player_id: self.players[side].to_string(),
            name: "Ana".into(),
            character_id: side.to_string(),
            opponent_id: "nino".into(),
            ..Seat::default()
        });
        let clock = seconds.map(|seconds| Clock::new(seconds * SECOND, Duration::ZERO));
        let request = CreateRoomRequest {
            room_id: noughts_proto::RoomId::random().to_string(),
            mode: mode.into(),
            rules: Some(Rules::CLASSIC.with_clock(clock)),
            x: Some(x),
            o: Some(o),
            ..Default::default()
        };
        let created = SeatingServiceClient::new(self.link.clone()).create_room(request).await;
        created.unwrap().into_inner().room.unwrap()
    }

    /// `side` is 0 for X and 1 for O.
    fn play(
        &self,
        room: &Room,
        side: usize,
        square: i32,
    ) -> impl Future<Output = Result<Room, Status>> + use<> {
        let request = MakeMoveRequest {
            room_id: room.id.clone(),
            r#move: Some(Move::place(square)),
            ..Default::default()
        };
        let (mut rooms, request) = (self.rooms(), on_behalf_of(self.players[side], request));
        async move { Ok(rooms.make_move(request).await?.into_inner().room.unwrap()) }
    }

    async fn get(&self, room: &Room) -> Room {
        let found = self.rooms().get_room(GetRoomRequest { room_id: room.id.clone() }).await;
        found.unwrap().into_inner().room.unwrap()
    }

    /// A spectator's stream, after its first message.
    async fn watch(&self, room: &Room) -> Streaming<WatchRoomResponse> {
        let request =
            WatchRoomRequest { room_id: room.id.clone(), after_version: None, brief: false };
        let mut stream = self.rooms().watch_room(request).await.unwrap().into_inner();
        stream.message().await.unwrap();
        stream
    }
}

fn secrets() -> Secrets {
    "a-secret-for-tests-of-more-than-32-characters".parse().unwrap()
}

/// The next room that a stream shows. The clock ticks meanwhile, for up to a minute.
async fn next_room(stream: &mut Streaming<WatchRoomResponse>) -> Room {
    let ticking = async {
        for _ in 0..6000 {
            // A moment of real time for each tick lets SQLite's thread keep up.
            spawn_blocking(|| std::thread::sleep(Duration::from_millis(1))).await.unwrap();
            advance(SECOND / 100).await;
        }
    };
    let reading = async {
        loop {
            if let Some(room) = stream.message().await.unwrap().unwrap().room {
                return room;
            }
        }
    };
    tokio::select! {
        room = reading => room,
        () = ticking => panic!("the room did not change"),
    }
}

/// Fails its first call, and then takes the last square.
#[derive(Default)]
struct FlakyOpponent {
    calls: AtomicU32,
}

#[tonic::async_trait]
impl OpponentService for FlakyOpponent {
    async fn choose_move(&self, _: Request<ChooseMoveRequest>) -> Reply<ChooseMoveResponse> {
        match self.calls.fetch_add(1, Relaxed) {
            0 => Err(ErrorReason::ServiceUnavailable
                .status(noughts_locales::message!("error-computer-busy"))),
            _ => Ok(Response::new(ChooseMoveResponse { r#move: Some(Move::place(8)) })),
        }
    }

    async fn list_opponents(
        &self,
        _: Request<ListOpponentsRequest>,
    ) -> Reply<ListOpponentsResponse> {
        unreachable!()
    }

    async fn analyze(&self, _: Request<AnalyzeRequest>) -> Reply<AnalyzeResponse> {
        unreachable!()
    }

    async fn review_game(&self, _: Request<ReviewGameRequest>) -> Reply<ReviewGameResponse> {
        unreachable!()
    }
}

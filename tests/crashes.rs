//! Nothing that anyone was shown is lost: `kill -9`, SIGTERM and a full disk.

use std::{cell::Cell, collections::BTreeMap, time::Duration};

use futures_util::future::join_all;
use noughts_client::{Error, Update};
use rand::{SeedableRng, rngs::StdRng, seq::IteratorRandom};
use rustix::process::{Resource, Rlimit, prlimit};

use crate::harness::{room_event::Kind, *};

in_layouts! {
    kill_9_under_load_loses_no_move_that_was_acknowledged_or_streamed: one_process, replicas;
    sigterm_ends_streams_as_unavailable_and_exits_0: one_process, replicas;
    a_full_disk_refuses_writes_and_loses_nothing: one_process, four_processes;
}

/// A room under load, and every event that anyone was shown of it.
struct Witnessed {
    table: Table,
    shown: Vec<RoomEvent>,
    rng: StdRng,
}

impl Witnessed {
    /// Plays and watches, with no retries, until both the calls and the stream have failed.
    async fn play_until_failure(&mut self, moves: &Cell<u32>) {
        let Self { table, shown, rng } = self;
        let mut watch = table.o.watch_room(&table.room.id, Some(table.room.version));
        let mut streamed = Vec::new();
        let watching = async {
            while let Some(Update::News(news)) = watch.next().await.unwrap() {
                streamed.extend(news.events);
            }
        };
        let playing = async {
            loop {
                match step(table, rng).await {
                    Ok(room) => table.room = room,
                    Err(Error::Unavailable(_)) => return,
                    Err(refusal) => panic!("{refusal:?}"),
                }
                shown.extend(table.room.last_event.clone());
                moves.set(moves.get() + 1);
            }
        };
        tokio::join!(watching, playing);
        shown.extend(streamed);
    }

    /// Compares the stored history with what was shown, and with the stored games.
    async fn check(&mut self) {
        let table = &mut self.table;
        // Both connections are made again before the next round, which has no retries.
        table.room = table.o.latest(&table.room).await;
        let first = next_news(&mut table.x.watch_room(&table.room.id, Some(0))).await;
        let stored: BTreeMap<_, _> =
            first.events.into_iter().map(|event| (event.version, event)).collect();
        assert!(stored.keys().copied().eq(1..=table.room.version));
        for event in &self.shown {
            assert_eq!(stored.get(&event.version), Some(event), "an event was shown and then lost");
        }
        let in_events = stored.into_values().filter_map(|event| match event.kind {
            Some(Kind::MoveMade(made)) => Some((event.game_number, made.r#move.unwrap())),
            _ => None,
        });
        let games = table.x.games(&table.room.id).await.unwrap();
        assert!(
            games
                .iter()
                .flat_map(|game| game.moves.iter().map(|&played| (game.number, played)))
                .eq(in_events)
        );
    }
}

async fn step(table: &Table, rng: &mut StdRng) -> Result<Room, Error> {
    let (room, once) = (&table.room, |caller: &Caller| caller.with_patience(Duration::ZERO));
    match (room.status(), room.rematch_offered_by()) {
        (RoomStatus::GameOver, Mark::X) => once(&table.o).offer_rematch(room).await,
        (RoomStatus::GameOver, _) => once(&table.x).offer_rematch(room).await,
        _ => {
            let (square, _) = game(room).board.match_indices('.').choose(rng).unwrap();
            once(table.mover()).make_move(room, square as i32).await
        }
    }
}

async fn kill_9_under_load_loses_no_move_that_was_acknowledged_or_streamed(layout: Layout) {
    let mut suite = Suite::start(layout);
    let tables = join_all((0..24).map(|_| suite.table())).await.into_iter().zip(0..);
    let mut rooms: Vec<_> = tables
        .map(|(table, seed)| Witnessed {
            table,
            shown: Vec::new(),
            rng: StdRng::seed_from_u64(seed),
        })
        .collect();
    for victim in ["rooms", "rooms", "gateway", "rooms", "rooms", "rooms"] {
        let moves = Cell::new(0);
        let kill = async {
            eventually(async || (moves.get() >= 300).then_some(())).await;
            suite.kill(victim);
        };
        tokio::join!(kill, join_all(rooms.iter_mut().map(|room| room.play_until_failure(&moves))));
        // Calls that a killed gateway had passed on may still be landing.
        suite.restart();
        join_all(rooms.iter_mut().map(Witnessed::check)).await;
    }
}

async fn sigterm_ends_streams_as_unavailable_and_exits_0(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut table = suite.table().await;
    for (service, square) in [("gateway", 0), ("rooms", 1), ("matchmaking", 2), ("opponent", 3)] {
        table.play(&[square]).await;
        let watcher = suite.visitor().bearing(&table.x.token);
        // This gateway may not have found the last service to return yet.
        let open = async || {
            let inbox = watcher.raw_rooms().watch_inbox(WatchInboxRequest {}).await.ok()?;
            Some((watcher.stream(&table.room, None).await.ok()?, inbox.into_inner()))
        };
        let (mut stream, mut inbox) = eventually(open).await;
        suite.stop(service).await;
        if matches!(service, "gateway" | "rooms") {
            refused(drain(&mut stream).await.1, ErrorReason::ServiceUnavailable);
            refused(drain(&mut inbox).await.1, ErrorReason::ServiceUnavailable);
        }
        suite.revive(service);
        assert_eq!(table.x.latest(&table.room).await, table.room);
    }
}

/// A limit on the size of files fails writes as a full disk does, and needs no privileges.
async fn a_full_disk_refuses_writes_and_loses_nothing(layout: Layout) {
    let mut suite = Suite::start(layout);
    let limit_files = |suite: &Suite, current| {
        prlimit(
            Some(suite.process("rooms").pid()),
            Resource::Fsize,
            Rlimit { current, maximum: None },
        )
        .unwrap();
    };
    let (mut table, mut rng) = (suite.table().await, StdRng::seed_from_u64(0));
    for (limit, crashes) in [(300_000, false), (600_000, true)] {
        let mut stream = suite.visitor().stream(&table.room, None).await.unwrap();
        limit_files(&suite, Some(limit));
        while let Ok(room) = step(&table, &mut rng).await {
            table.room = room;
        }
        let request = CreateInviteRequest::default();
        refused(
            table.x.raw_matchmaking().create_invite(request).await,
            ErrorReason::ServiceUnavailable,
        );
        assert_eq!(table.x.latest(&table.room).await, table.room, "reading still works");
        assert_eq!(
            room_until(&mut stream, |room| room.version >= table.room.version).await,
            table.room
        );
        suite.process("rooms").logs("ERROR").await;

        if crashes {
            suite.restart();
        } else {
            limit_files(&suite, None);
        }
        assert_eq!(table.x.rooms(true).await.unwrap(), [table.room.clone()]);
        table.o.latest(&table.room).await;
        table.room = step(&table, &mut rng).await.unwrap();
    }
}

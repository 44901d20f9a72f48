//! Rooms through a real database of each kind, and back.

use std::sync::LazyLock;

use futures_util::future::join_all;
use noughts_proto::RoomId;
use noughts_rules::{Draw, Mark, Move, Movement, Rules, Starter, Terms};
use noughts_store::Location;
use noughts_test_servers::{fresh_database, psql};
use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::{
    record::Record,
    room::{
        Action, Command, Ending, EventKind, Outage, Room,
        tests::{
            HOUR, Mode, OFFER_REMATCH, START, Table, Who, at, moving,
            properties::{self, Step},
            setup,
        },
    },
    write::{LEASE, Write},
};

macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                let (store, _folder) = super::sqlite_store().await;
                super::$test(store).await;
            }

            #[tokio::test]
            async fn postgres() {
                super::$test(super::postgres_store(&super::fresh_database()).await).await;
            }
        }
    )*};
}

on_both_databases![
    a_stale_write_stores_nothing_of_itself,
    one_request_id_twice_in_a_batch_makes_one_room,
    a_leased_job_is_due_again_only_when_its_lease_expires,
    only_what_follows_the_latest_heartbeat_is_recorded,
];

async fn sqlite_store() -> (Store, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (open(Location::Folder(folder.path().into())).await, folder)
}

async fn postgres_store(url: &str) -> Store {
    open(Location::Postgres(url.parse().unwrap())).await
}

async fn open(location: Location) -> Store {
    Store::new(Database::open(&location, &SCHEMA).await.unwrap())
}

fn invite(request_id: Option<&str>) -> Write {
    let change = Room::create(RoomId::random(), setup(Mode::Invite), &at(START)).unwrap();
    let owner = change.room.x.player().unwrap();
    Write::create(
        change,
        request_id.map(|id| crate::write::RequestId { owner, id: id.into() }),
        START,
    )
}

fn join(invite: &Write, who: Who) -> Write {
    let change = invite.record.room.decide(&Command::Join(who.seat()), &at(START));
    Write::update(&invite.record, change.unwrap().unwrap(), START)
}

async fn check_history(store: Store, table: &Table) {
    let mut last: Option<Write> = None;
    for (change, now) in table.changes.iter().cloned() {
        let write = match &last {
            None => Write::create(change, None, now),
            Some(last) => Write::update(&last.record, change, now),
        };
        assert_eq!(store.commit(&[&write]).await.unwrap(), [Outcome::Stored]);
        let room = &write.record.room;
        assert_eq!(store.room(room.id).await.unwrap().as_ref(), Some(&*write.record));

        let (stored, real) = (store.earliest_due_time().await.unwrap(), room.due_time());
        let latest_allowed =
            if room.computer_to_move().is_some() { Some(now + LEASE) } else { real };
        assert_eq!(stored.is_some(), real.is_some());
        assert!(stored <= latest_allowed, "work would be late");
        last = Some(write);
    }

    let Record { room, recent_events, .. } = &*last.unwrap().record;
    let last_paged = room.version - recent_events.len() as i64;
    for after in [0, last_paged / 2] {
        let paged = store.paged_events(room.id, after, last_paged).await.unwrap();
        assert_eq!([paged, recent_events.clone()].concat(), table.events[after as usize..]);
    }
    let earlier_games = store.earlier_games(room, 1..i32::MAX).await.unwrap();
    assert_eq!(Vec::from_iter(earlier_games), table.earlier_games);
    for player in room.players() {
        let open = RoomQuery { player, include_closed: false, before: None, limit: 9 };
        assert_eq!(store.rooms_of(&open).await.unwrap().is_empty(), room.is_closed());
    }
    store.database.close().await;
}

proptest! {
    #![proptest_config(properties::config(24))]

    #[test]
    fn every_state_event_and_game_comes_back_and_no_work_is_due_late((mode, steps) in properties::histories()) {
        let mut table = Table::new(mode);
        steps.into_iter().for_each(|step| _ = table.take(step));
        static DATABASE: LazyLock<String> = LazyLock::new(fresh_database);
        psql(&DATABASE, "DROP SCHEMA IF EXISTS noughts_rooms CASCADE");
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let (store, _folder) = sqlite_store().await;
            check_history(store, &table).await;
            check_history(postgres_store(&DATABASE).await, &table).await;
        });
    }
}

#[tokio::test]
async fn a_quick_match_comes_back_with_its_clocks() {
    let clock = noughts_rules::Clock { initial: 2 * HOUR, increment: HOUR / 8 };
    let terms = Terms { clock: Some(clock), ..Terms::CLASSIC };
    let mut table = Table::with_terms(Mode::QuickMatch { rated: true }, terms);
    for pause in [HOUR / 1000, HOUR / 3, HOUR / 12, HOUR] {
        table.take(Step::PlayLegal(4));
        table.outage(HOUR);
        table.wait(pause);
    }
    table.wait(table.now.until(table.room.clock_expiry().unwrap()));
    assert_eq!(table.room.tally.o_wins, 1);
    let (store, _folder) = sqlite_store().await;
    check_history(store, &table).await;
    check_history(postgres_store(&fresh_database()).await, &table).await;
}

#[tokio::test]
async fn a_held_clock_offers_and_a_call_off_come_back() {
    let clock = Some(noughts_rules::Clock { initial: HOUR, increment: HOUR });
    let mut held = Table::with_terms(Mode::Invite, Terms { clock, ..Terms::CLASSIC });
    held.take(Step::Join(Who::Other));
    let draw = Action::OfferDraw { move_number: None, id: None };
    for (square, x_is_online) in [(4, true), (0, false), (8, true)] {
        held.set_online(Mark::X, x_is_online);
        held.take(Step::Ask(Some(Who::Host), draw));
        let (played, think_time) = (Some(Move::to(square)), Some(HOUR));
        held.take(Step::Ask(None, Action::Move { played, move_number: None, think_time }));
    }
    assert!(held.events.iter().any(|event| event.kind == EventKind::ClockStarted(Mark::X)));
    let mut called_off = Table::new(Mode::QuickMatch { rated: true });
    called_off.wait(HOUR);
    assert!(called_off.room.call_off.is_some());
    for table in [held, called_off] {
        let (store, _folder) = sqlite_store().await;
        check_history(store, &table).await;
    }
}

#[tokio::test]
async fn every_variation_comes_back() {
    let three_pieces = [Movement::Anywhere, Movement::Adjacent].map(Rules::three_pieces);
    let mut endings = Vec::new();
    for rules in three_pieces.into_iter().chain(Rules::new(19, 7, 6)).chain([
        Rules::GRAVITY,
        Rules::ULTIMATE,
        Rules::VANISHING,
    ]) {
        let terms = Terms { rules, starter: Starter::Loser, clock: None };
        let mut table = Table::with_terms(Mode::SharedDevice, terms);
        let there_and_back = [(2, 5), (3, 6), (5, 2), (6, 3)].map(|(a, b)| Move::slide(a, b));
        let placed = [0, 1, 2, 3, 7, 8].map(Move::to);
        for played in placed.into_iter().chain(there_and_back.repeat(2)) {
            table.take(Step::Ask(None, moving(Some(played), None)));
        }
        for index in 0..100 {
            table.take(Step::PlayLegal(index * index % 7));
            table.take(Step::Ask(None, OFFER_REMATCH));
        }
        endings.extend(table.earlier_games.iter().filter_map(|game| game.ending().cloned()));
        let (store, _folder) = sqlite_store().await;
        check_history(store, &table).await;
    }
    assert!(endings.contains(&Ending::Draw(Draw::Repetition)));
}

async fn a_stale_write_stores_nothing_of_itself(store: Store) {
    let (contested, bystander) = (invite(None), invite(None));
    store.commit(&[&contested, &bystander]).await.unwrap();
    let (winner, loser) = (join(&contested, Who::Other), join(&contested, Who::Stranger));
    store.commit(&[&winner]).await.unwrap();

    let beside = join(&bystander, Who::Other);
    let outcomes = store.commit(&[&beside, &loser]).await;
    // SQLite has no other writer, so it need not make a conflict cheap for the rest of the batch.
    let bystander = if store.is_shared() {
        assert_eq!(outcomes.unwrap(), [Outcome::Stored, Outcome::Conflict]);
        beside
    } else {
        assert!(matches!(outcomes, Err(BatchError::Conflict)));
        bystander
    };
    for kept in [&winner, &bystander] {
        assert_eq!(store.room(kept.record.room.id).await.unwrap().unwrap(), *kept.record);
    }
    let query =
        RoomQuery { player: loser.newcomer.unwrap(), include_closed: true, before: None, limit: 9 };
    assert!(store.rooms_of(&query).await.unwrap().is_empty());
}

async fn one_request_id_twice_in_a_batch_makes_one_room(store: Store) {
    let (first, second) = (invite(Some("a\0b")), invite(Some("a\0b")));
    let outcomes = store.commit(&[&first, &second, &invite(Some("a\0c"))]).await.unwrap();
    let repeat = Outcome::AlreadyCreated(first.record.room.id);
    assert_eq!(outcomes, [Outcome::Stored, repeat, Outcome::Stored]);
    assert_eq!(store.room(second.record.room.id).await.unwrap(), None);
}

async fn a_leased_job_is_due_again_only_when_its_lease_expires(store: Store) {
    let write = invite(None);
    store.commit(&[&write]).await.unwrap();
    for (hours, is_due) in [(167, false), (168, true), (169, false), (170, true)] {
        let now = START + hours * HOUR;
        let leased = store.lease(now, now + 2 * HOUR, 10).await.unwrap();
        let expected = Vec::from_iter(is_due.then_some((write.record.room.id, 1)));
        assert_eq!(leased, expected, "after {hours} hours");
    }
}

/// As when a replica is frozen between its read and its write, while another goes on.
async fn only_what_follows_the_latest_heartbeat_is_recorded(store: Store) {
    let latest = async || store.uptime_since(None).await.unwrap().1.unwrap();
    let until = |hours: u32| Outage { start: START + HOUR, end: START + hours * HOUR };
    store.start_uptime(START).await.unwrap();
    let stale = latest().await;
    store.store_heartbeat(stale, START + HOUR).await.unwrap();
    store.start_uptime(START).await.unwrap();
    store.store_heartbeat(stale, START + 5 * HOUR).await.unwrap();
    assert!(!store.store_outage(stale, until(5)).await.unwrap());

    let fresh = latest().await;
    assert!(store.store_outage(fresh, until(2)).await.unwrap());
    assert!(!store.store_outage(fresh, until(3)).await.unwrap());
    let outages = async || {
        Vec::from_iter(store.uptime_since(None).await.unwrap().0.into_iter().map(|it| it.outage))
    };
    let outage = Some(until(2));
    assert_eq!((outages().await, latest().await.time), (vec![None, outage], START + 2 * HOUR));
    store.delete_outages_before(START + HOUR).await.unwrap();
    assert_eq!(outages().await, [outage]);
}

async fn three_replicas() -> Vec<Store> {
    let url = fresh_database();
    join_all((0..3).map(|_| postgres_store(&url))).await
}

fn count(outcomes: &[Vec<Outcome>], wanted: Outcome) -> usize {
    outcomes.iter().flatten().filter(|&&outcome| outcome == wanted).count()
}

#[tokio::test]
async fn replicas_that_write_the_same_rooms_in_any_order_store_each_once_without_deadlock() {
    let replicas = three_replicas().await;
    for _ in 0..10 {
        let invites: Vec<_> = (0..40).map(|_| invite(None)).collect();
        replicas[0].commit(&Vec::from_iter(&invites)).await.unwrap();
        let close = |invite: &Write| {
            let late = START + 1000 * HOUR;
            let change = invite.record.room.pass_time(&Command::PassTime, &at(late));
            Write::update(&invite.record, change.unwrap().unwrap(), late)
        };
        let closings: Vec<_> = invites.iter().map(close).collect();
        let (forward, backward) =
            (Vec::from_iter(&closings), Vec::from_iter(closings.iter().rev()));
        let racing = replicas.iter().zip([&forward, &backward, &forward]);
        let racing = racing.map(async |(replica, batch)| replica.commit(batch).await.unwrap());
        let outcomes = join_all(racing).await;
        assert_eq!(count(&outcomes, Outcome::Stored), 40);
        assert_eq!(count(&outcomes, Outcome::Conflict), 80);
    }
}

#[tokio::test]
async fn replicas_together_keep_to_one_room_for_a_request_id_and_500_for_a_player() {
    let replicas = three_replicas().await;
    let race = async |request_id, size| {
        let write = async |replica: &Store| {
            let batch: Vec<_> = (0..size).map(|_| invite(request_id)).collect();
            replica.commit(&Vec::from_iter(&batch)).await.unwrap()
        };
        join_all(replicas.iter().map(write)).await
    };
    assert_eq!(count(&race(Some("once"), 2).await, Outcome::Stored), 1);
    let outcomes = race(None, 200).await;
    assert_eq!(count(&outcomes, Outcome::Stored), 499);
    assert_eq!(count(&outcomes, Outcome::TooManyRooms), 101);
}

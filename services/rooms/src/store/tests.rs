//! Rooms through a real SQLite file and back.

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;
use crate::{
    record::{LEASE, Write},
    room::{
        Command, Mode,
        tests::{HOUR, LIMITS, START, Table, Who, properties, setup},
    },
};

async fn store() -> (Store, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Store::open(folder.path()).await.unwrap(), folder)
}

fn invite(request_id: Option<&str>) -> Write {
    let change = Room::create(RoomId::random(), setup(Mode::Invite), START, LIMITS).unwrap();
    Write::create(change, request_id.map(Into::into), START)
}

fn join(invite: &Write, who: Who) -> Write {
    let change = invite.record.room.decide(&Command::Join(who.seat()), START, LIMITS);
    Write::update(&invite.record, change.unwrap().unwrap(), START)
}

async fn check_history(table: Table) {
    let (store, _folder) = store().await;
    let mut last: Option<Write> = None;
    for (change, now) in table.changes {
        let write = match &last {
            None => Write::create(change, None, now),
            Some(last) => Write::update(&last.record, change, now),
        };
        assert_eq!(store.write(&[&write]).await.unwrap(), [Outcome::Stored]);
        let room = &write.record.room;
        assert_eq!(store.room(room.id).await.unwrap().as_ref(), Some(&*write.record));

        let (stored, real) = (store.earliest_due_time().await.unwrap(), room.due_time());
        let latest_allowed =
            if room.computer_to_move().is_some() { Some(now + LEASE) } else { real };
        assert!(
            stored.is_some() == real.is_some() && stored <= latest_allowed,
            "work would be late"
        );
        last = Some(write);
    }

    let Record { room, recent_events } = &*last.unwrap().record;
    let last_paged = room.version - recent_events.len() as i64;
    for after in [0, last_paged / 2] {
        let paged = store.paged_events(room.id, after, last_paged).await.unwrap();
        assert_eq!([paged, recent_events.clone()].concat(), table.events[after as usize..]);
    }
    assert_eq!(store.earlier_games(room, 1..i32::MAX).await.unwrap(), table.earlier_games);
}

proptest! {
    #![proptest_config(properties::config(40))]

    #[test]
    fn every_state_event_and_game_comes_back_and_no_work_is_due_late((mode, steps) in properties::histories()) {
        let mut table = Table::new(mode);
        steps.into_iter().for_each(|step| _ = table.take(step));
        tokio::runtime::Runtime::new().unwrap().block_on(check_history(table));
    }
}

#[tokio::test]
async fn a_batch_with_a_stale_write_stores_nothing() {
    let (store, _folder) = store().await;
    let (contested, bystander) = (invite(None), invite(None));
    store.write(&[&contested, &bystander]).await.unwrap();
    let (winner, loser) = (join(&contested, Who::Other), join(&contested, Who::Stranger));
    store.write(&[&winner]).await.unwrap();

    let batch = [&join(&bystander, Who::Stranger), &loser];
    assert!(matches!(store.write(&batch).await, Err(BatchError::Conflict)));
    for kept in [&winner, &bystander] {
        assert_eq!(store.room(kept.record.room.id).await.unwrap().unwrap(), *kept.record);
    }
    let query =
        RoomQuery { player: loser.newcomer.unwrap(), include_closed: true, before: None, limit: 9 };
    assert_eq!(store.rooms_of(&query).await.unwrap(), []);
}

#[tokio::test]
async fn one_request_id_twice_in_a_batch_makes_one_room() {
    let (store, _folder) = store().await;
    let (first, second) = (invite(Some("a\0b")), invite(Some("a\0b")));
    let outcomes = store.write(&[&first, &second, &invite(Some("a\0c"))]).await.unwrap();
    assert_eq!(
        outcomes,
        [Outcome::Stored, Outcome::AlreadyCreated(first.record.room.id), Outcome::Stored]
    );
    assert_eq!(store.room(second.record.room.id).await.unwrap(), None);
}

#[tokio::test]
async fn leased_work_comes_round_again_only_when_the_lease_has_run_out() {
    let (store, _folder) = store().await;
    let write = invite(None);
    store.write(&[&write]).await.unwrap();
    for (hours, is_due) in [(167, false), (168, true), (169, false), (170, true)] {
        let now = START + hours * HOUR;
        let leased = store.lease(now, now + 2 * HOUR, 10).await.unwrap();
        assert_eq!(
            leased,
            Vec::from_iter(is_due.then_some(write.record.room.id)),
            "after {hours} hours"
        );
    }
}

#[tokio::test]
async fn a_room_in_a_later_format_is_not_read() {
    let (store, _folder) = store().await;
    let write = invite(None);
    store.write(&[&write]).await.unwrap();
    let upgrade = sqlx::query("UPDATE rooms SET format = format + 1");
    upgrade.execute(&mut *store.database.writer().await).await.unwrap();
    let status = tonic::Status::from(store.room(write.record.room.id).await.unwrap_err());
    assert_eq!(status.code(), tonic::Code::Unavailable);
}

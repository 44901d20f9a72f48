//! An outage, and the 3 seconds after it, count towards no deadline.

use Who::*;
use proptest::prelude::*;

use super::{examples::*, fair_play::strangers, properties::config, timed::*, *};

const GRACE: Duration = Duration::from_secs(3);

impl Table {
    fn after_an_outage(mut self, duration: Duration) -> Self {
        self.outage(duration);
        self
    }

    fn given_back(&self) -> Vec<Duration> {
        let duration = |event: &Event| match event.kind {
            EventKind::TimeGivenBack(duration) => Some(duration),
            _ => None,
        };
        self.events.iter().filter_map(duration).collect()
    }
}

#[test]
fn a_clock_stands_still_and_a_move_in_the_grace_gains_nothing() {
    let table = timed().play(&[4, 0]).after(42 * SECOND).after_an_outage(23 * SECOND).after(SECOND);
    assert_eq!((table.given_back(), table.seconds_left()), (vec![26 * SECOND], [20, 62]));
    let table = table.play(&[8]);
    assert_eq!(table.seconds_left(), [22, 62]);
    assert_eq!(table.room.clock_expiry(), Some(table.now + (2 + 62) * SECOND));
    assert_eq!(table.after(HOUR).given_back().len(), 1);
}

#[test]
fn the_claim_the_first_move_and_the_idle_close_keep_the_time_that_they_had() {
    let mut table =
        friends().play(&[4]).after(HOUR).after_an_outage(49 * HOUR).after(47 * HOUR + GRACE);
    table.check(&[(Host, Action::ClaimWin, None, Err(Refusal::ClaimTooEarly))]);
    table.after(INSTANT).check(&[(Host, Action::ClaimWin, None, CHANGED)]);

    for (table, limit) in [
        (strangers(None), 30 * SECOND),
        (Table::new(Mode::Invite), TIMEOUTS.close_after),
        (Table::new(Mode::Computer).play(&FIRST_WINS), TIMEOUTS.close_after),
    ] {
        let table = table.after(SECOND).after_an_outage(8 * 24 * HOUR);
        let table = table.after(limit - SECOND + GRACE - INSTANT);
        assert!(!table.room.is_closed());
        assert!(table.after(INSTANT).room.is_closed());
    }
}

#[test]
fn what_was_lost_before_an_outage_stays_lost() {
    let mut table = timed().play(&[4, 0]);
    table.now = table.now + 62 * SECOND;
    let table = table.after_an_outage(HOUR).after(Duration::ZERO);
    assert_eq!(table.game().end, Some((Ending::Timeout { winner: Mark::O }, START + 62 * SECOND)));
    assert_eq!(table.given_back(), [HOUR + GRACE]);

    let mut table = friends().play(&[4]).after(49 * HOUR).after_an_outage(HOUR);
    table.check(&[(Host, Action::ClaimWin, None, CHANGED)]);
}

#[test]
fn a_room_made_in_the_grace_waits_for_its_end_and_has_nothing_to_be_given() {
    let outages = [Outage { start: START - HOUR, end: START - SECOND }];
    let context = Context { outages: &outages, ..at(START) };
    let setup = setup(Mode::QuickMatch { rated: false });
    let room = Room::create(RoomId::random(), setup, &context).unwrap().room;
    assert_eq!(room.due_time(), Some(START + 32 * SECOND));
    assert!(room.pass_time(&Command::PassTime, &context).unwrap().is_none());
}

#[test]
fn nothing_is_enforced_or_charged_that_an_unrecorded_outage_may_cover() {
    let (table, zero) = (timed().play(&[4, 0]), START + 62 * SECOND);
    let passes = |command: &Command, alive_time, now| {
        table.room.pass_time(command, &Context { alive_time, ..at(now) }).map(|it| it.is_some())
    };
    let unconfirmed = |time| Err(Refusal::UptimeUnconfirmed(time));
    assert_eq!(passes(&Command::PassTime, zero - INSTANT, zero), unconfirmed(zero));
    assert_eq!(passes(&Command::PassTime, zero, zero), CHANGED);
    assert_eq!(passes(&Command::OperatorClose, START, zero), UNCHANGED);
    let late_move = Command::Act(Request::new(table.actor(Host), to(8), None));
    assert_eq!(passes(&late_move, START, START + 2 * SECOND), UNCHANGED);
    assert_eq!(passes(&late_move, START, START + 3 * SECOND), unconfirmed(START + SECOND));

    let (table, claimable) = (friends(), START + TIMEOUTS.claim_after);
    let claim = Command::Act(Request::new(table.actor(Other), Action::ClaimWin, None));
    let context = Context { alive_time: claimable - INSTANT, ..at(claimable + SECOND) };
    let refusal = table.room.decide(&claim, &context).unwrap_err();
    assert_eq!(refusal, Refusal::UptimeUnconfirmed(claimable));
}

proptest! {
    #![proptest_config(config(300))]

    /// The expected end comes from counting the unpaused seconds one by one.
    #[test]
    fn with_many_outages_in_a_turn_a_clock_ends_after_its_time_whenever_the_room_is_looked_at(
        stretches in prop::collection::vec((0..25_u32, 3..200_u32, any::<bool>()), 0..12),
    ) {
        let mut table = timed().play(&[4, 0]);
        for (up, down, is_looked_at) in stretches {
            table.now = table.now + up * SECOND;
            if is_looked_at {
                table.wait(Duration::ZERO);
            }
            table.outage(down * SECOND);
        }
        let is_paused = |time| table.outages.iter().any(|it| (it.start..it.end + GRACE).contains(&time));
        let last_second = (0..).map(|second| START + second * SECOND).filter(|&time| !is_paused(time)).nth(61);
        let expected = (Ending::Timeout { winner: Mark::O }, last_second.unwrap() + SECOND);
        let table = table.after(HOUR);
        prop_assert_eq!(&table.game().end, &Some(expected));
        prop_assert!(table.events.is_sorted_by_key(|event| event.time));
    }
}

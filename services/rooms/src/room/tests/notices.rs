//! Who is told what, and when.

use Who::*;

use super::{examples::*, *};
use crate::{
    room::NoticeKind::{Rematch, *},
    write::{Schedule, Write},
};

impl Table {
    /// With the hours until each is due.
    fn notices(&self) -> Vec<(NoticeKind, Mark, f64)> {
        let notices =
            self.room.notices(self.events.last().map(|it| &it.kind), TIMEOUTS.notify_after);
        let hours = |due| (self.now.until(due).div_duration_f64(HOUR) * 10.0).round() / 10.0;
        notices.map(|it| (it.kind, it.to, hours(it.due))).collect()
    }
}

#[test]
fn a_turn_is_told_then_its_last_fifth_and_then_the_claim() {
    assert_eq!(Table::new(Mode::Invite).notices(), []);
    assert_eq!(friends().notices()[0], (Joined, Mark::X, 0.0));
    let mut table = friends().play(&[4]);
    table.wait(HOUR);
    table.check(&[(Host, OFFER_DRAW, None, CHANGED)]);
    assert_eq!(
        table.notices(),
        [(Turn, Mark::O, 0.0), (ClaimNear, Mark::O, 37.4), (ClaimOpen, Mark::X, 47.0)]
    );
}

#[test]
fn an_ending_is_told_to_whoever_has_not_acted_on_it() {
    let told = |table: &Table| Vec::from_iter(table.notices().into_iter().map(|it| (it.0, it.1)));
    let mut table = friends().play(&CATS_GAME);
    assert_eq!(told(&table), [(GameEnded, Mark::O)]);
    table.check(&[(Host, OFFER_REMATCH, None, CHANGED)]);
    assert_eq!(told(&table), [(GameEnded, Mark::O), (Rematch, Mark::O)]);
    table.check(&[(Host, Action::Close, None, CHANGED)]);
    assert_eq!(told(&table), [(GameEnded, Mark::O)]);

    let mut table = friends().play(&FIRST_WINS);
    table.check(&[(Other, Action::DeclineRematch, None, CHANGED)]);
    assert_eq!(told(&table), []);
    let mut table = friends().play(&[4]);
    table.wait(TIMEOUTS.close_after);
    assert_eq!(told(&table), [(GameEnded, Mark::X), (GameEnded, Mark::O)]);
}

#[test]
fn a_clock_of_over_an_hour_is_told_of_when_a_fifth_is_left() {
    let with = |initial| {
        let clock = Some(noughts_rules::Clock { initial, increment: Duration::ZERO });
        friends_agreeing(Terms { clock, ..Terms::CLASSIC }).play(&[4, 0])
    };
    assert_eq!(with(HOUR).notices(), [(Turn, Mark::X, 0.0)]);
    let mut table = with(10 * HOUR);
    assert_eq!(table.notices()[1..], [(ClockLow, Mark::X, 8.0)]);
    table.wait(HOUR);
    table.outage(30 * HOUR);
    table.wait(Duration::ZERO);
    assert_eq!(table.notices()[1..], [(ClockLow, Mark::X, 7.0)]);
}

#[test]
fn an_outage_puts_off_a_reminder_but_brings_none_again() {
    let mut table = friends().play(&[4]);
    let mut due_after_an_outage = |hours_up| {
        table.wait(hours_up * HOUR);
        table.outage(5 * HOUR);
        table.wait(Duration::ZERO);
        Vec::from_iter(
            table.room.notices(None, HOUR).map(|it| START.until(it.due).as_secs() / 3600),
        )
    };
    assert_eq!([10, 30, 10].map(&mut due_after_an_outage), [[1, 43, 53], [1, 43, 58], [1, 43, 58]]);
}

#[test]
fn of_a_side_s_offers_of_a_rematch_only_the_first_that_stands_long_enough_is_told() {
    let (mut table, mut due_times) = (friends().play(&CATS_GAME), Vec::new());
    for stands_for in [9, 20, 20] {
        table.check(&[(Host, OFFER_REMATCH, None, CHANGED)]);
        let offer = table.room.notices(None, TIMEOUTS.notify_after).find(|it| it.kind == Rematch);
        due_times.push(START.until(offer.unwrap().due).as_secs());
        table.wait(Duration::from_secs(stands_for));
        table.check(&[(Host, Action::WithdrawRematch, None, CHANGED)]);
    }
    assert_eq!(due_times, [10, 19, 19]);
}

#[test]
fn nobody_is_told_of_the_computer_or_of_a_shared_device() {
    for (mode, moves) in
        [Mode::Computer, Mode::SharedDevice].into_iter().flat_map(|it| [(it, 2), (it, 5)])
    {
        assert_eq!(Table::new(mode).play(&FIRST_WINS[..moves]).notices(), []);
    }
}

#[test]
fn in_a_brisk_game_no_notice_ever_falls_due_and_quick_moves_store_no_time() {
    let (mut table, pauses) = (friends(), [9999, 1, 1, 4000, 9999, 9999, 1, 9000, 9999]);
    for (square, pause) in CATS_GAME.into_iter().zip(pauses) {
        table.wait(Duration::from_millis(pause));
        table = table.play(&[square]);
    }
    let (change, now) = table.changes[0].clone();
    let (mut write, mut stored, mut kept) = (Write::create(change, None, now), None, 0);
    for (change, now) in table.changes.into_iter().skip(1) {
        assert!(stored.is_none_or(|due| due > now));
        write = Write::update(&write.record, change, now);
        match write.schedule {
            Schedule::Keep => kept += 1,
            Schedule::Set { notice_time, .. } => stored = notice_time,
        }
    }
    assert!(stored.is_some() && kept >= 2, "{stored:?} {kept}");
}

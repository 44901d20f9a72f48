//! Calling a match off, first moves, and players who leave.

use Action::*;
use Who::*;
use noughts_rules::Clock;

use super::{examples::*, timed::*, *};

const MINUTE: Duration = Duration::from_mins(1);

/// A rated quick match, with a clock that starts at this.
pub(super) fn strangers(initial: Option<Duration>) -> Table {
    let clock = initial.map(|initial| Clock { initial, increment: Duration::ZERO });
    Table::with_terms(Mode::QuickMatch { rated: true }, Terms { clock, ..Terms::CLASSIC })
}

impl Table {
    fn called_off_by(&self) -> Option<Mark> {
        self.room.call_off.map(|call_off| call_off.by)
    }

    fn watched_by_both(mut self) -> Self {
        Mark::BOTH.into_iter().for_each(|mark| self.set_online(mark, true));
        self
    }

    fn left_by(mut self, mark: Mark) -> Self {
        self.set_online(mark, false);
        self
    }

    fn until_leaver_claim(&self) -> Option<Duration> {
        self.room.leaver_claimable_time(self.attendance).map(|time| self.now.until(time))
    }
}

#[test]
fn a_stranger_may_call_it_off_until_their_own_first_move() {
    let too_late = Err(Refusal::GameInProgress);
    strangers(None).play(&[4]).check(&[(Host, Close, None, too_late)]);
    strangers(None).play(&[4, 0]).check(&[(Other, Close, None, too_late)]);
    for (opening, who, mark) in
        [(&[][..], Host, Mark::X), (&[], Other, Mark::O), (&[4], Other, Mark::O)]
    {
        let mut table = strangers(None).play(opening);
        table.check(&[(who, Close, None, CHANGED)]);
        assert_eq!((table.called_off_by(), table.room.is_rated()), (Some(mark), false));
    }
}

#[test]
fn a_game_is_rated_only_once_both_have_moved() {
    for (opening, is_rated) in [(&[][..], false), (&[4], false), (&[4, 0], true)] {
        for (ending, quitter) in [
            (&[(Host, RESIGN)][..], Some(Mark::X)),
            (&[(Host, OFFER_DRAW), (Other, OFFER_DRAW)], None),
        ] {
            let mut table = strangers(None).play(opening);
            ending.iter().for_each(|&(who, action)| table.check(&[(who, action, None, CHANGED)]));
            assert_eq!(table.called_off_by(), quitter.filter(|_| !is_rated));
            assert_eq!((table.room.is_rated(), table.room.has_been_played()), (is_rated, is_rated));

            let table = table.rematch().play(&FIRST_WINS);
            assert_eq!((table.called_off_by(), table.room.is_rated()), (None, is_rated));
        }
    }
}

#[test]
fn each_first_move_has_thirty_seconds_in_game_one_and_in_every_game_of_a_live_match() {
    let nearly = 30 * SECOND - INSTANT;
    for (clock, is_live) in [(None, false), (Some(HOUR + SECOND), false), (Some(HOUR), true)] {
        for (opening, absent) in [(&[][..], Mark::X), (&[4], Mark::O)] {
            let table = strangers(clock).play(opening).after(nearly).after(INSTANT);
            assert_eq!((table.room.is_closed(), table.ending()), (true, Some(Ending::Abandoned)));
            assert_eq!(table.called_off_by(), Some(absent));

            let table =
                strangers(clock).after(nearly).play(&[0]).after(nearly).play(&[3]).after(MINUTE);
            let table = table.play(&FIRST_WINS[2..]).rematch().play(opening).after(nearly);
            assert!(!table.room.is_closed());
            let table = table.after(INSTANT);
            assert_eq!(table.room.is_closed(), is_live);
            assert_eq!((table.called_off_by(), table.room.is_rated()), (None, true));
        }
    }
}

#[test]
fn a_leaver_can_be_claimed_against_after_a_minute_of_their_own_turn() {
    let mut table =
        strangers(Some(HOUR)).watched_by_both().play(&[4, 0]).left_by(Mark::O).after(5 * MINUTE);
    assert_eq!(table.until_leaver_claim(), None);
    table = table.play(&[8]).after(MINUTE);
    table.check(&[(Host, ClaimWin, None, Err(Refusal::ClaimTooEarly))]);

    table = table.watched_by_both().after(MINUTE);
    table.check(&[(Host, ClaimWin, None, Err(Refusal::ClaimNotAllowed))]);
    table = table.left_by(Mark::O).after(MINUTE + INSTANT);
    table.check(&[
        (Other, ClaimWin, None, Err(Refusal::ClaimNotAllowed)),
        (Host, ClaimWin, None, CHANGED),
    ]);
    assert_eq!(table.ending(), Some(Ending::NoShow { winner: Mark::X }));
    assert!(table.room.is_rated());
}

#[test]
fn nobody_is_a_leaver_who_never_watched_or_plays_at_their_own_pace_or_with_a_friend() {
    let leaves = |table: Table| table.watched_by_both().play(&[4, 0]).left_by(Mark::X);
    assert_eq!(leaves(strangers(Some(HOUR))).until_leaver_claim(), Some(MINUTE));
    for table in [
        strangers(Some(HOUR)).play(&[4, 0]),
        leaves(strangers(Some(HOUR + SECOND))),
        leaves(strangers(None)),
        leaves(timed()),
    ] {
        assert_eq!(table.until_leaver_claim(), None);
    }
}

#[test]
fn a_leaver_s_minute_starts_again_at_another_replica_and_after_an_outage() {
    let mut table =
        strangers(Some(HOUR)).watched_by_both().play(&[4, 0]).left_by(Mark::X).after(50 * SECOND);
    table.attendance = Attendance { known_since: Some(table.now), ..Attendance::default() };
    assert_eq!(table.until_leaver_claim(), Some(MINUTE));
    table.wait(50 * SECOND);
    table.outage(20 * SECOND);
    assert_eq!(table.after(3 * SECOND).until_leaver_claim(), Some(MINUTE));
}

#[test]
fn a_host_who_is_away_for_the_friend_s_first_move_has_no_clock_until_they_are_back() {
    let away =
        || timed().watched_by_both().play(&[4]).left_by(Mark::X).after(HOUR).play(&[0]).after(HOUR);
    let mut table = away();
    assert_eq!((table.ending(), table.room.held_clock()), (None, Some(Mark::X)));
    table.wait(47 * HOUR + INSTANT);
    table.check(&[(Other, ClaimWin, None, CHANGED)]);

    let table = away().watched_by_both().after(Duration::ZERO);
    assert_eq!(table.events.last().unwrap().kind, EventKind::ClockStarted(Mark::X));
    assert_eq!(table.room.clock_expiry(), Some(table.now + 62 * SECOND));
    assert_eq!(table.game().claimable_time, None);
    let at_the_last_moment = away().after(TIMEOUTS.close_after - HOUR - SECOND).watched_by_both();
    assert_eq!(at_the_last_moment.after(Duration::ZERO).after(MINUTE).ending(), None);
    assert_eq!(away().play(&[8]).seconds_left(), [64, 62]);

    // Later turns wait for nobody.
    let table = away().play(&[8, 1]).after(64 * SECOND);
    assert_eq!(table.ending(), Some(Ending::Timeout { winner: Mark::O }));
}

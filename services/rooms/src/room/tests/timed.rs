//! Clocks, and lag.

use Who::*;
use noughts_rules::Clock;
use proptest::prelude::*;

use super::{examples::*, properties::config, *};

pub(super) const SECOND: Duration = Duration::from_secs(1);
pub(super) const INSTANT: Duration = Duration::from_micros(1);
pub(super) const MINUTE_AND_TWO: Clock =
    Clock { initial: Duration::from_mins(1), increment: Duration::from_secs(2) };

pub(super) fn timed() -> Table {
    friends_agreeing(Terms { clock: Some(MINUTE_AND_TWO), ..Terms::CLASSIC })
}

fn having_thought(square: Square, think_time: Duration) -> Action {
    let played = Some(noughts_rules::Move::to(square));
    Action::Move { played, move_number: None, think_time: Some(think_time) }
}

/// At 30 seconds plus 1, whose allowance gains 430 ms a move. Both have sent a think time.
fn with_lag() -> Table {
    let clock = Clock { initial: 30 * SECOND, increment: SECOND };
    let rules = Rules::new(19, 19, 19).unwrap();
    let mut table = friends_agreeing(Terms { rules, clock: Some(clock), ..Terms::CLASSIC });
    table.check(&[
        (Host, having_thought(0, SECOND), None, CHANGED),
        (Other, having_thought(1, SECOND), None, CHANGED),
    ]);
    table
}

impl Table {
    pub(super) fn after(mut self, duration: Duration) -> Self {
        self.wait(duration);
        self
    }

    pub(super) fn seconds_left(&self) -> [u64; 2] {
        self.game().clocks.unwrap().remaining.map(|left| left.as_secs())
    }
}

#[test]
fn first_moves_are_free_and_can_be_claimed_and_later_ones_only_run_the_clock() {
    let table = timed().after(HOUR).play(&[4]).after(HOUR);
    assert!(table.game().claimable_time.is_some());
    let mut table = table.play(&[0]).after(10 * SECOND).play(&[8]);
    assert_eq!((table.seconds_left(), table.game().claimable_time), ([54, 62], None));
    table.check(&[(Host, Action::ClaimWin, None, Err(Refusal::ClaimNotAllowed))]);
}

#[test]
fn a_clock_ends_the_game_as_it_reaches_zero_and_the_rematch_has_fresh_ones() {
    let table = timed().play(&[4, 0]).after(62 * SECOND - INSTANT);
    assert_eq!(table.ending(), None);
    let mut table = table.after(INSTANT);
    assert_eq!(table.ending(), Some(Ending::Timeout { winner: Mark::O }));
    assert_eq!(table.seconds_left(), [0, 62]);
    table.check(&[(Host, to(8), None, Err(Refusal::GameOver))]);
    assert_eq!(table.rematch().game().clocks, Some(Clocks::new(MINUTE_AND_TWO)));
}

#[test]
fn a_clock_that_runs_out_is_a_draw_if_the_other_side_can_make_no_line() {
    let table = timed().play(&CATS_GAME[..8]).after(HOUR);
    assert_eq!((table.ending(), table.room.tally.draws), (Some(Ending::TimeoutDraw), 1));
}

#[test]
fn a_move_is_timed_when_it_arrives_and_the_next_turn_when_it_is_decided() {
    let table = timed().play(&[4, 0]);
    let (arrival, now) = (START + 61 * SECOND, START + 70 * SECOND);
    let command = Command::Act(Request::new(table.actor(Host), to(8), None));
    let context = Context { arrival, ..at(now) };
    assert!(table.room.pass_time(&command, &context).unwrap().is_none());
    let clocks =
        table.room.decide(&command, &context).unwrap().unwrap().room.game.unwrap().clocks.unwrap();
    assert_eq!((clocks.remaining[0], clocks.running_since), (3 * SECOND, Some(now)));
}

#[test]
fn five_instant_replies_over_a_slow_line_cost_about_half_a_second() {
    let mut table = with_lag();
    for square in (2..12).step_by(2) {
        table.wait(Duration::from_millis(800));
        table.check(&[
            (Host, having_thought(square, Duration::ZERO), None, CHANGED),
            (Other, to(square + 1), None, CHANGED),
        ]);
    }
    let cost = (30 + 6) * SECOND - table.game().clocks.unwrap().remaining[0];
    assert_eq!(cost, Duration::from_millis(5 * 800 - 4 * 430 - 4 * 430));
}

#[test]
fn the_end_waits_for_the_allowance_only_of_a_side_that_sends_its_think_time() {
    let (zero, allowance) = (31 * SECOND, Duration::from_millis(4 * 430));
    assert_eq!(with_lag().after(zero + allowance - INSTANT).ending(), None);
    let table = with_lag().after(zero + allowance);
    assert_eq!(table.game().end, Some((Ending::Timeout { winner: Mark::O }, START + zero)));

    let late_by_a_second = |action| with_lag().after(zero + SECOND).ask(Host, action, None);
    assert_eq!(late_by_a_second(having_thought(2, zero - INSTANT)), CHANGED);
    assert_eq!(late_by_a_second(having_thought(2, zero)), Err(Refusal::GameOver));
    assert_eq!(late_by_a_second(to(2)), Err(Refusal::GameOver));
    assert!(with_lag().play(&[2, 3]).after(zero + SECOND).ending().is_some());
}

#[test]
fn offers_do_not_stop_a_clock_and_the_end_of_the_game_does() {
    let mut table = timed().play(&[4, 0]).after(20 * SECOND);
    table.check(&[(Host, OFFER_DRAW, None, CHANGED)]);
    table.wait(20 * SECOND);
    table.check(&[(Other, OFFER_DRAW, None, CHANGED)]);
    let table = table.after(HOUR);
    assert_eq!((table.ending(), table.seconds_left()), (Some(Ending::Agreement), [22, 62]));
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn whatever_a_client_claims_it_gains_no_more_than_the_allowance(turns in prop::collection::vec((0..1000_u64, 0..2000_u64), 30)) {
        let (mut table, gain, mut allowance) = (with_lag(), 430, 4 * 430);
        for ((took, claimed), square) in turns.into_iter().zip((2..).step_by(2)) {
            let before = table.game().clocks.unwrap().remaining[0];
            table.wait(Duration::from_millis(took));
            table.check(&[(Host, having_thought(square, Duration::from_millis(claimed)), None, CHANGED), (Other, to(square + 1), None, CHANGED)]);
            let charged = (before + SECOND - table.game().clocks.unwrap().remaining[0]).as_millis() as u64;
            prop_assert_eq!(took - charged, allowance.min(took.saturating_sub(claimed)));
            allowance = (allowance - (took - charged) + gain).min(7 * gain);
        }
    }

    #[test]
    fn no_time_is_lost_or_made_up(thoughts in prop::collection::vec(0..40_000_u64, 9)) {
        let (mut table, mut left) = (timed(), [MINUTE_AND_TWO.initial; 2]);
        for (index, thought) in thoughts.into_iter().map(Duration::from_millis).enumerate() {
            let (side, charged) = (index % 2, if index < 2 { Duration::ZERO } else { thought });
            table.wait(if index < 2 { thought } else { thought.min(left[side]) });
            let has_run_out = charged >= left[side];
            left[side] = left[side].saturating_sub(charged);
            if has_run_out {
                let winner = Mark::BOTH[1 - side];
                 let can_win = table.game().play.position().can_still_win(winner);
                prop_assert_eq!(table.ending(), Some(if can_win { Ending::Timeout { winner } } else { Ending::TimeoutDraw }));
                break;
            }
            table = table.play(&[CATS_GAME[index]]);
            left[side] += MINUTE_AND_TWO.increment;
        }
        let clocks = table.game().clocks.unwrap();
        prop_assert_eq!((clocks.remaining, clocks.running_since), (left, None));
    }
}

#[test]
fn a_room_does_not_close_before_a_running_clock_has_run_out() {
    let clock = Clock { initial: 1000 * HOUR, increment: Duration::ZERO };
    let table = friends_agreeing(Terms { clock: Some(clock), ..Terms::CLASSIC }).play(&[4, 0]);
    let table = table.after(999 * HOUR);
    assert_eq!(table.game().ending(), None);
    assert_eq!(table.after(2 * HOUR).game().ending(), Some(&Ending::Timeout { winner: Mark::O }));
}

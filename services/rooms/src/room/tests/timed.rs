//! Clocks, and a quick match's first moves.

use Who::*;
use noughts_rules::Clock;
use proptest::prelude::*;

use super::{examples::*, properties::config, *};

const SECOND: Duration = Duration::from_secs(1);
const INSTANT: Duration = Duration::from_micros(1);
const MINUTE_AND_TWO: Clock =
    Clock { initial: Duration::from_mins(1), increment: Duration::from_secs(2) };

fn timed() -> Table {
    friends_agreeing(Terms { clock: Some(MINUTE_AND_TWO), ..Terms::CLASSIC })
}

fn strangers() -> Table {
    Table::new(Mode::QuickMatch { rated: true })
}

impl Table {
    fn after(mut self, duration: Duration) -> Self {
        self.wait(duration);
        self
    }

    fn seconds_left(&self) -> [u64; 2] {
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
    assert_eq!(
        (table.ending(), table.seconds_left()),
        (Some(Ending::Timeout { winner: Mark::O }), [0, 62])
    );
    table.check(&[(Host, to(8), None, Err(Refusal::GameOver))]);
    assert_eq!(table.rematch().game().clocks, Some(Clocks::new(MINUTE_AND_TWO)));
}

#[test]
fn one_found_over_ten_seconds_late_costs_nobody_the_game() {
    let found_after = |late| timed().play(&[4, 0]).after(62 * SECOND + late);
    assert_eq!(found_after(10 * SECOND).room.tally.o_wins, 1);
    let table = found_after(10 * SECOND + INSTANT);
    assert_eq!((table.ending(), table.room.tally), (Some(Ending::Abandoned), Tally::default()));
    assert_eq!(table.rematch().room.game_number(), 2);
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

#[test]
fn strangers_have_thirty_seconds_each_for_their_first_moves_of_game_one() {
    let nearly = 30 * SECOND - INSTANT;
    for opening in [&[][..], &[4]] {
        let table = strangers().play(opening).after(nearly).after(INSTANT);
        assert_eq!((table.room.is_closed(), table.ending()), (true, Some(Ending::Abandoned)));
    }
    let table = strangers().after(nearly).play(&[0]).after(nearly).play(&[3]).after(HOUR);
    let table = table.play(&FIRST_WINS[2..]).rematch().after(HOUR);
    assert_eq!((table.room.is_closed(), table.room.tally.x_wins), (false, 1));
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_time_is_lost_or_made_up(thoughts in prop::collection::vec(0..40_000_u64, 9)) {
        let (mut table, mut left) = (timed(), [MINUTE_AND_TWO.initial; 2]);
        for (index, thought) in thoughts.into_iter().map(Duration::from_millis).enumerate() {
            let (side, charged) = (index % 2, if index < 2 { Duration::ZERO } else { thought });
            table.wait(if index < 2 { thought } else { thought.min(left[side]) });
            let has_run_out = charged >= left[side];
            left[side] = left[side].saturating_sub(charged);
            if has_run_out {
                prop_assert_eq!(table.ending(), Some(Ending::Timeout { winner: Mark::BOTH[1 - side] }));
                break;
            }
            table = table.play(&[CATS_GAME[index]]);
            left[side] += MINUTE_AND_TWO.increment;
        }
        prop_assert_eq!(table.game().clocks, Some(Clocks { remaining: left, running_since: None }));
    }
}

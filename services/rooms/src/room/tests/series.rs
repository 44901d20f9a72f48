//! Series, turn limits, rulings and privacy.

use super::*;
use crate::room::series::PAUSE;

const FIRST_WINS: [u16; 5] = [0, 3, 1, 4, 2];
const CATS_GAME: [u16; 9] = [4, 0, 2, 6, 3, 5, 1, 7, 8];
const GIVE_UP: Action = Action::Resign { mark: None, whole_series: true };

impl Table {
    fn play_out(&mut self, squares: &[u16]) {
        for &square in squares {
            let action = moving(Some(noughts_rules::Move::to(square)), None);
            assert_eq!(self.ask(self.who_is_to_move(), action, None), Ok(true));
        }
    }

    fn verdict(&self) -> Option<(i32, Option<Mark>)> {
        self.room.series?.verdict.map(|it| (it.last_game, it.winner))
    }

    fn latest_ending(&self) -> Option<&Ending> {
        self.room.game.as_ref()?.ending()
    }

    fn rule(&mut self, winner: Option<Mark>, game_number: i32) -> Answer {
        let (actor, action) = (Actor::Moderator, Action::Rule { winner });
        self.apply(&Command::Act(Request {
            actor,
            action,
            game_number: Some(game_number),
            earlier_game: None,
        }))
    }
}

#[test]
fn the_next_game_starts_after_the_pause_or_when_both_are_ready() {
    let mut table = Table::new(Mode::Match);
    table.play_out(&FIRST_WINS);
    assert_eq!(table.ask(Who::Other, Action::Close, None), Err(Refusal::SeriesInProgress));
    assert_eq!(table.ask(Who::Other, Action::DeclineRematch, None), Err(Refusal::SeriesInProgress));
    table.wait(PAUSE - Duration::from_micros(1));
    assert_eq!(table.room.game_number(), 1);
    table.wait(Duration::from_micros(1));
    assert_eq!((table.room.game_number(), table.room.next_game_time()), (2, None));

    table.play_out(&FIRST_WINS);
    for (who, game_number) in [(Who::Host, 2), (Who::Other, 3)] {
        assert_eq!(table.ask(who, OFFER_REMATCH, Some(2)), Ok(true));
        assert_eq!(table.room.game_number(), game_number);
    }
    table.play_out(&FIRST_WINS);
    assert_eq!((table.verdict(), table.room.is_closed()), (Some((3, Some(Mark::X))), true));
    assert_eq!(table.ask(Who::Host, OFFER_REMATCH, Some(3)), Err(Refusal::Closed));
}

#[test]
fn after_the_last_game_the_tally_decides() {
    for (last, winner) in [(&CATS_GAME[..], None), (&FIRST_WINS, Some(Mark::X))] {
        let mut table = Table::new(Mode::Match);
        for game in [&CATS_GAME[..], &CATS_GAME, last] {
            assert_eq!(table.verdict(), None);
            table.play_out(game);
            table.wait(PAUSE);
        }
        assert_eq!(table.verdict(), Some((3, winner)));
    }
}

#[test]
fn giving_up_loses_the_series_whatever_the_score_and_always_with_a_game() {
    for pause in [Duration::ZERO, PAUSE] {
        let mut table = Table::new(Mode::Match);
        table.play_out(&FIRST_WINS);
        table.wait(pause);
        let seen = Some(table.room.game_number());
        assert_eq!(table.ask(Who::Host, GIVE_UP, seen), Ok(true));
        assert_eq!(table.verdict(), Some((2, Some(Mark::O))));
        assert_eq!(table.latest_ending(), Some(&Ending::Resignation { winner: Mark::O }));
        assert_eq!(table.ask(Who::Host, GIVE_UP, seen), Ok(false));
        assert!(table.room.is_rated_by(table.room.game.as_ref().unwrap()));
    }
}

#[test]
fn a_turn_limit_decides_the_series_and_an_outage_does_not_count() {
    let mut table = Table::new(Mode::Match);
    table.play_out(&[4]);
    table.wait(HOUR / 2);
    assert_eq!(table.ask(Who::Host, Action::ClaimWin, None), Err(Refusal::ClaimNotAllowed));
    table.outage(2 * HOUR);
    table.wait(HOUR / 2);
    assert_eq!(table.latest_ending(), None);
    table.wait(Duration::from_secs(3));
    assert_eq!(table.latest_ending(), Some(&Ending::NoShow { winner: Mark::X }));
    assert_eq!((table.verdict(), table.room.is_closed()), (Some((1, Some(Mark::X))), true));
    assert!(!table.room.is_rated_by(table.room.game.as_ref().unwrap()), "O never moved");
}

#[test]
fn a_ruling_ends_one_game_and_only_its_repeat_succeeds() {
    let mut table = Table::new(Mode::Match);
    assert_eq!(table.rule(Some(Mark::O), 2), Err(Refusal::Stale));
    assert_eq!(table.rule(Some(Mark::O), 1), Ok(true));
    assert_eq!(table.rule(Some(Mark::O), 1), Ok(false));
    assert_eq!(table.rule(None, 1), Err(Refusal::GameOver));
    assert_eq!((table.room.tally.o_wins, table.verdict()), (1, None));
}

#[test]
fn a_cancelled_match_ends_with_an_abandoned_game_and_no_verdict() {
    let mut table = Table::new(Mode::Match);
    table.play_out(&FIRST_WINS);
    assert_eq!(table.apply(&Command::OperatorClose), Ok(true));
    assert_eq!((table.room.game_number(), table.latest_ending()), (2, Some(&Ending::Abandoned)));
    assert_eq!((table.verdict(), table.room.due_time()), (None, None));
    assert!(!table.room.is_rated_by(table.room.game.as_ref().unwrap()));
}

#[test]
fn a_private_invite_hides_once_it_is_full_and_outlives_its_series() {
    let options = Options { is_private: true, ..Options::default() };
    let mut table = Table::with_setup(Setup {
        series: Some(Series::new(1, 3)),
        options,
        ..setup(Mode::Invite)
    });
    assert_eq!(table.room.check_visible(Onlooker::default()), Ok(()));
    assert_eq!(table.join(Who::Other), Ok(true));
    assert_eq!(table.room.check_visible(Onlooker::default()), Err(Refusal::Private));
    assert_eq!(table.join(Who::Stranger), Err(Refusal::Private));
    assert_eq!(table.ask(Who::Stranger, Action::Malformed(""), None), Err(Refusal::Private));

    table.play_out(&FIRST_WINS);
    table.wait(HOUR);
    assert_eq!((table.verdict(), table.room.game_number()), (Some((1, Some(Mark::X))), 1));
    [Who::Host, Who::Other].into_iter().for_each(|who| _ = table.ask(who, OFFER_REMATCH, None));
    table.play_out(&FIRST_WINS);
    assert_eq!((table.verdict(), table.room.tally.o_wins), (Some((1, Some(Mark::X))), 1));
}

//! Each rule, on a small example.

use Action::*;
use Who::*;

use super::*;

pub(super) const FIRST_WINS: [Square; 5] = [0, 3, 1, 4, 2];
pub(super) const CATS_GAME: [Square; 9] = [0, 1, 2, 4, 3, 5, 7, 6, 8];
pub(super) const OFFER_DRAW: Action = OfferDraw { move_number: None, id: None };
pub(super) const RESIGN: Action = Resign { mark: None, whole_series: false };

pub(super) const CHANGED: Answer = Ok(true);
pub(super) const UNCHANGED: Answer = Ok(false);

pub(super) fn to(square: Square) -> Action {
    moving(Some(noughts_rules::Move::to(square)), None)
}

fn numbered(move_number: i32, square: Square) -> Action {
    moving(Some(noughts_rules::Move::to(square)), Some(move_number))
}

fn slide(from: Square, square: Square, move_number: i32) -> Action {
    moving(Some(noughts_rules::Move::slide(from, square)), Some(move_number))
}

pub(super) fn friends() -> Table {
    friends_agreeing(Terms::CLASSIC)
}

pub(super) fn friends_agreeing(terms: Terms) -> Table {
    let mut table = Table::with_terms(Mode::Invite, terms);
    table.join(Other).unwrap();
    table
}

impl Table {
    pub(super) fn play(mut self, squares: &[Square]) -> Self {
        for &square in squares {
            self.ask(self.who_is_to_move(), to(square), None).unwrap();
        }
        self
    }

    pub(super) fn rematch(mut self) -> Self {
        self.ask(Host, OFFER_REMATCH, None).unwrap();
        self.ask(Other, OFFER_REMATCH, None).unwrap();
        self
    }

    pub(super) fn game(&self) -> &Game {
        self.room.game.as_ref().unwrap()
    }

    pub(super) fn ending(&self) -> Option<Ending> {
        self.game().ending().cloned()
    }

    /// Asks for each thing in turn, and compares the answers.
    #[track_caller]
    pub(super) fn check(&mut self, steps: &[(Who, Action, Option<i32>, Answer)]) {
        for (index, &(who, action, game_number, expected)) in steps.iter().enumerate() {
            let answer = self.ask(who, action, game_number);
            assert_eq!(answer, expected, "step {index}: {who:?} {action:?}");
        }
    }
}

#[test]
fn a_line_on_the_last_square_is_a_win_and_a_full_board_without_one_is_the_cats() {
    let won = friends().play(&[0, 1, 2, 3, 6, 5, 8, 7, 4]);
    assert_eq!(won.ending(), Some(Ending::Line { winner: Mark::X, squares: vec![0, 2, 4, 6, 8] }));
    assert_eq!(friends().play(&CATS_GAME).ending(), Some(Ending::Draw(Draw::BoardFull)));
}

#[test]
fn streaks_count_wins_in_a_row_and_a_draw_ends_them() {
    let table = friends().play(&FIRST_WINS).rematch().play(&[8, 0, 3, 1, 4, 2]);
    assert_eq!(table.room.tally, Tally { x_wins: 2, x_streak: 2, ..Tally::default() });
    let table = table.rematch().play(&CATS_GAME);
    assert_eq!(table.room.tally, Tally { x_wins: 2, draws: 1, ..Tally::default() });
    let table = table.rematch().play(&FIRST_WINS);
    let tally = Tally { x_wins: 2, o_wins: 1, draws: 1, x_streak: 0, o_streak: 1 };
    assert_eq!(table.room.tally, tally);
}

#[test]
fn only_the_first_other_player_is_seated() {
    let mut table = Table::new(Mode::Invite);
    let occupant = Occupant::Person { player: PlayerId::random(), character_id: "Host".into() };
    let twin = Command::Join(Seat { name: "Twin".into(), occupant });
    assert_eq!(table.join(Host), UNCHANGED);
    assert_eq!(table.apply(&twin), Err(Refusal::CharacterTaken));
    assert_eq!(table.join(Other), CHANGED);
    assert_eq!(table.join(Other), UNCHANGED);
    assert_eq!(table.apply(&twin), Err(Refusal::Full));
    table.check(&[(Host, Close, None, CHANGED)]);
    assert_eq!(table.join(Stranger), Err(Refusal::Closed));
    assert_eq!(table.join(Other), UNCHANGED);
}

#[test]
fn when_several_things_are_wrong_the_api_s_order_decides() {
    let mut table = friends().play(&[4]);
    table.check(&[
        (Stranger, numbered(-1, 9), None, Err(Refusal::NotSeated)),
        (Stranger, Malformed("?"), None, Err(Refusal::NotSeated)),
        (Host, numbered(-1, 9), None, Err(IllegalMove::OffBoard.into())),
        (Host, moving(None, None), Some(7), Err(IllegalMove::OffBoard.into())),
        (Host, numbered(7, 4), None, Err(Refusal::Malformed("error-move-number-alone"))),
        (Host, to(4), Some(-1), Err(Refusal::Malformed("error-game-number"))),
        (Host, numbered(7, 4), Some(1), Err(Refusal::Stale)),
        (Host, numbered(2, 4), Some(1), Err(Refusal::NotYourTurn)),
        (Other, numbered(2, 4), Some(1), Err(IllegalMove::SquareTaken.into())),
        (Other, ClaimWin, None, Err(Refusal::ClaimNotAllowed)),
        (Host, RESIGN, None, CHANGED),
        (Host, numbered(2, 4), Some(1), Err(Refusal::GameOver)),
        (Host, Close, None, CHANGED),
        (Host, numbered(2, 4), Some(1), Err(Refusal::Closed)),
        (Host, numbered(3, 4), Some(1), Err(Refusal::Stale)),
    ]);
    for action in [to(0), RESIGN, ClaimWin, OFFER_REMATCH, DeclineRematch, WithdrawRematch] {
        Table::new(Mode::Invite).check(&[(Host, action, None, Err(Refusal::GameNotStarted))]);
    }
}

#[test]
fn only_the_same_move_by_the_same_player_is_a_repeat() {
    friends().play(&FIRST_WINS).rematch().check(&[
        (Host, numbered(3, 1), Some(1), UNCHANGED),
        (Host, numbered(3, 8), Some(1), Err(Refusal::Stale)),
        (Other, numbered(3, 1), Some(1), Err(Refusal::Stale)),
        (Host, numbered(6, 8), Some(1), Err(Refusal::Stale)),
        (Host, to(1), Some(1), Err(Refusal::Stale)),
        (Host, RESIGN, Some(1), Err(Refusal::Stale)),
        (Other, numbered(1, 0), Some(3), Err(Refusal::Stale)),
        (Other, numbered(1, 0), Some(2), CHANGED),
    ]);
}

#[test]
fn a_rematch_takes_two_offers_and_can_be_declined_or_withdrawn() {
    friends().check(&[(Host, OFFER_REMATCH, Some(1), Err(Refusal::GameInProgress))]);
    let mut table = friends().play(&CATS_GAME);
    table.check(&[
        (Host, WithdrawRematch, Some(1), UNCHANGED),
        (Host, OFFER_REMATCH, Some(1), CHANGED),
        (Host, OFFER_REMATCH, None, UNCHANGED),
        (Other, WithdrawRematch, Some(1), UNCHANGED),
        (Other, DeclineRematch, Some(1), CHANGED),
        (Other, DeclineRematch, Some(1), UNCHANGED),
        (Other, WithdrawRematch, Some(1), UNCHANGED),
    ]);
    assert_eq!(table.room.rematch.proposal, Some(Proposal::DeclinedBy(Mark::O)));
    table.check(&[
        (Host, OFFER_REMATCH, Some(1), CHANGED),
        (Host, WithdrawRematch, Some(1), CHANGED),
        (Other, OFFER_REMATCH, Some(1), CHANGED),
    ]);
    assert_eq!(table.room.game_number(), 1);
    assert_eq!(table.room.rematch.proposal, Some(Proposal::OfferedBy(Mark::O)));
    table.check(&[
        (Host, OFFER_REMATCH, Some(1), CHANGED),
        (Other, OFFER_REMATCH, Some(1), UNCHANGED),
        (Other, DeclineRematch, Some(1), Err(Refusal::Stale)),
        (Other, WithdrawRematch, Some(1), Err(Refusal::Stale)),
    ]);
    assert_eq!((table.room.game_number(), table.room.rematch.proposal), (2, None));
}

#[test]
fn one_offer_is_enough_against_the_computer_and_on_a_shared_device() {
    for mode in [Mode::Computer, Mode::SharedDevice] {
        let mut table = Table::new(mode).play(&FIRST_WINS);
        table.check(&[
            (Host, OFFER_REMATCH, Some(1), CHANGED),
            (Host, OFFER_REMATCH, Some(1), UNCHANGED),
        ]);
        assert_eq!((table.game().number, table.game().turn()), (2, Some(Mark::O)));
        assert_eq!(table.room.computer_to_move().is_some(), mode == Mode::Computer);
    }
}

#[test]
fn a_shared_device_resigns_for_the_side_to_move_unless_told_otherwise() {
    for (mark, winner) in [(None, Mark::X), (Some(Mark::O), Mark::X), (Some(Mark::X), Mark::O)] {
        let mut table = Table::new(Mode::SharedDevice).play(&[4]);
        table.check(&[
            (Host, Resign { mark, whole_series: false }, Some(1), CHANGED),
            (Host, Resign { mark, whole_series: false }, Some(1), UNCHANGED),
            (
                Host,
                Resign { mark: Some(winner), whole_series: false },
                Some(1),
                Err(Refusal::GameOver),
            ),
        ]);
        assert_eq!(table.ending(), Some(Ending::Resignation { winner }));
    }
    let for_the_other = Err(Refusal::Malformed("error-resign-other"));
    friends().check(&[(
        Host,
        Resign { mark: Some(Mark::O), whole_series: false },
        None,
        for_the_other,
    )]);
}

#[test]
fn a_win_can_be_claimed_after_two_days_but_until_then_a_late_move_is_good() {
    let mut table = friends();
    table.wait(100 * HOUR);
    table.check(&[(Host, to(4), None, CHANGED)]);
    table.wait(48 * HOUR);
    table.check(&[(Host, ClaimWin, Some(1), Err(Refusal::ClaimTooEarly))]);
    table.wait(Duration::from_micros(1));
    table.check(&[
        (Host, ClaimWin, Some(1), CHANGED),
        (Other, ClaimWin, Some(1), Err(Refusal::GameOver)),
    ]);
    assert_eq!(table.ending(), Some(Ending::NoShow { winner: Mark::X }));
}

#[test]
fn two_people_cannot_close_a_game_that_has_a_move_but_one_can() {
    friends().play(&[4]).check(&[(Other, Close, None, Err(Refusal::GameInProgress))]);
    for mut table in [
        friends(),
        Table::new(Mode::Computer).play(&[4]),
        Table::new(Mode::SharedDevice).play(&[4]),
    ] {
        table.check(&[(Host, Close, None, CHANGED), (Host, Close, None, UNCHANGED)]);
        assert_eq!((table.ending(), table.room.tally), (Some(Ending::Abandoned), Tally::default()));
    }
}

#[test]
fn offers_do_not_put_off_the_idle_close() {
    let mut table = friends().play(&CATS_GAME);
    table.wait(167 * HOUR);
    table.check(&[(Host, OFFER_REMATCH, Some(1), CHANGED)]);
    table.wait(5 * HOUR);
    assert_eq!(table.room.lifecycle, Lifecycle::Closed { close_time: START + 168 * HOUR });
    table.check(&[
        (Other, OFFER_REMATCH, Some(1), Err(Refusal::Closed)),
        (Host, OFFER_REMATCH, Some(1), UNCHANGED),
    ]);
}

#[test]
fn by_agreement_the_loser_starts() {
    let first = |table: &Table| table.game().play.first();
    let table = friends_agreeing(Terms { starter: Starter::Loser, ..Terms::CLASSIC });
    let mut table = table.play(&FIRST_WINS).rematch();
    assert_eq!(first(&table), Mark::O);
    table.check(&[(Other, RESIGN, None, CHANGED)]);
    let table = table.rematch();
    assert_eq!(first(&table), Mark::O);
    assert_eq!(first(&table.play(&CATS_GAME).rematch()), Mark::X);
}

#[test]
fn three_pieces_move_once_they_are_down_and_a_repetition_is_tallied_as_a_draw() {
    let rules = Rules::three_pieces(Movement::Adjacent);
    let mut table = friends_agreeing(Terms { rules, ..Terms::CLASSIC }).play(&[0, 1]);
    let refused = |why: IllegalMove| Err(why.into());
    table.check(&[(Host, slide(0, 4, 3), Some(1), refused(IllegalMove::MustPlacePiece))]);
    let mut table = table.play(&[2, 3, 7, 8]);
    table.check(&[
        (Other, slide(9, 4, 7), Some(1), refused(IllegalMove::OffBoard)),
        (Host, to(1), None, refused(IllegalMove::SquareTaken)),
        (Host, to(4), None, refused(IllegalMove::MustMovePiece)),
        (Host, slide(1, 4, 7), Some(1), refused(IllegalMove::NotOwnPiece)),
        (Host, slide(7, 5, 7), Some(1), refused(IllegalMove::TooFar)),
        (Host, slide(2, 5, 7), Some(1), CHANGED),
        (Host, slide(2, 5, 7), Some(1), UNCHANGED),
        (Host, slide(7, 5, 7), Some(1), Err(Refusal::Stale)),
    ]);
    let rest = [(3, 6), (5, 2), (6, 3), (2, 5), (3, 6), (5, 2), (6, 3)];
    for ((from, square), number) in rest.into_iter().zip(8..) {
        table.check(&[(table.who_is_to_move(), slide(from, square, number), Some(1), CHANGED)]);
    }
    assert_eq!(table.ending(), Some(Ending::Draw(Draw::Repetition)));
    assert_eq!(table.room.tally, Tally { draws: 1, ..Tally::default() });
}

#[test]
fn a_draw_s_offer_and_decline_can_be_repeated_and_an_answer_may_cross_a_move() {
    let offer = |n| OfferDraw { move_number: Some(n), id: None };
    let second_offer = |n| OfferDraw { move_number: Some(n), id: OfferId::new(2) };
    let decline = |n| DeclineDraw { move_number: Some(n) };
    friends().check(&[
        (Other, decline(1), Some(1), UNCHANGED),
        (Host, offer(1), Some(1), CHANGED),
        (Host, decline(1), Some(1), UNCHANGED),
        (Host, to(4), None, CHANGED),
        (Host, offer(1), Some(1), UNCHANGED),
        (Other, decline(1), Some(1), CHANGED),
        (Other, decline(2), Some(1), UNCHANGED),
        (Other, offer(1), Some(1), Err(Refusal::Stale)),
        (Host, offer(2), Some(1), CHANGED),
        (Other, decline(2), Some(1), CHANGED),
        (Host, offer(2), Some(1), UNCHANGED),
        (Host, second_offer(2), Some(1), CHANGED),
        (Other, decline(2), Some(1), CHANGED),
        (Host, second_offer(2), Some(1), UNCHANGED),
        (Other, to(0), None, CHANGED),
        (Host, offer(2), Some(1), Err(Refusal::Stale)),
        (Other, offer(3), Some(1), CHANGED),
        (Host, second_offer(2), Some(1), UNCHANGED),
        (Host, OfferDraw { move_number: None, id: OfferId::new(2) }, None, UNCHANGED),
        (Host, decline(3), Some(1), CHANGED),
        (Host, offer(3), Some(1), CHANGED),
        (Host, to(8), None, CHANGED),
        (Other, offer(2), Some(1), Err(Refusal::Stale)),
        (Other, offer(3), Some(1), CHANGED),
        (Other, offer(3), Some(1), UNCHANGED),
        (Other, offer(5), Some(1), Err(Refusal::Stale)),
        (Other, OFFER_DRAW, None, Err(Refusal::GameOver)),
    ]);
}

#[test]
fn offers_run_out_after_three_but_agreeing_does_not() {
    let (decline_draw, too_many) = (DeclineDraw { move_number: None }, Err(Refusal::TooManyOffers));
    let mut table = friends();
    for square in [4, 0] {
        table = table.play(&[square]);
        for _ in 0..3 {
            table.check(&[(Host, OFFER_DRAW, None, CHANGED), (Other, decline_draw, None, CHANGED)]);
        }
        table.check(&[(Host, OFFER_DRAW, None, too_many)]);
    }
    table.check(&[(Other, OFFER_DRAW, None, CHANGED), (Host, OFFER_DRAW, None, CHANGED)]);
    assert_eq!(table.ending(), Some(Ending::Agreement));

    for number in 1..=3 {
        let offer = OfferRematch { id: OfferId::new(number) };
        table.check(&[
            (Host, offer, Some(1), CHANGED),
            (Host, WithdrawRematch, Some(1), CHANGED),
            (Host, offer, Some(1), UNCHANGED),
        ]);
    }
    table.check(&[
        (Host, OFFER_REMATCH, Some(1), too_many),
        (Host, DeclineRematch, None, CHANGED),
        (Other, DeclineRematch, None, CHANGED),
        (Host, DeclineRematch, None, UNCHANGED),
        (Other, OFFER_REMATCH, None, CHANGED),
        (Host, OFFER_REMATCH, None, CHANGED),
    ]);
    assert_eq!((table.room.game_number(), table.room.rematch), (2, Rematch::default()));
}

//! Play that sees no further than the next move, so a double threat always comes as a surprise.

use noughts_rules::{Board, Mark, Move, Position, Variant};
use rand::{Rng, RngExt};

/// On boards up to this size every square is close to the marks, so distance is ignored.
const MAX_SMALL_BOARD_SQUARES: u16 = 16;

/// How often a casual player does the obvious thing. Each chance is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// The chance of taking a winning square when there is one.
    pub takes_win: f64,
    /// The chance of blocking a line, when not taking a win. With `None`, threats go unnoticed and
    /// are blocked only by luck.
    pub blocks: Option<f64>,
    /// On a large board, the chance that any other move makes the longest row that it can.
    pub builds: f64,
}

impl Habits {
    /// The moves to pick from, uniformly, on this turn.
    pub(crate) fn candidates(self, position: &Position, rng: &mut impl Rng) -> Vec<Move> {
        let (Some(me), board) = (position.turn(), position.board()) else { return Vec::new() };
        let threats = position.threats();
        let wins: &dyn Fn(&Move) -> bool = &|next| board.wins(*next, me);
        let blocks: &dyn Fn(&Move) -> bool = &|next| threats.contains(&next.square);

        // A small board of Ultimate is won and blocked like a game of its own.
        let is_ultimate = position.rules().variant() == Variant::Ultimate;
        let wins_a_board: &dyn Fn(&Move) -> bool =
            &|next| is_ultimate && board.makes_a_line(*next, me);
        let saves_a_board: &dyn Fn(&Move) -> bool =
            &|next| is_ultimate && board.makes_a_line(*next, me.other());

        let mut candidates: Vec<_> = position.legal_moves().collect();
        let chances = [Some(self.takes_win), self.blocks].into_iter().cycle();
        for (chance, is_obvious) in chances.zip([wins, blocks, wins_a_board, saves_a_board]) {
            let Some(chance) = chance else { continue };
            let (obvious, rest): (Vec<_>, Vec<_>) = candidates.into_iter().partition(is_obvious);
            if !obvious.is_empty() && (rest.is_empty() || rng.random::<f64>() < chance) {
                return obvious;
            }
            // A square that was passed over stays out, or luck would add to the stated chance.
            candidates = rest;
        }
        if position.rules().square_count() > MAX_SMALL_BOARD_SQUARES && !is_ultimate {
            retain_best(&mut candidates, |next| proximity(board, next));
            if rng.random::<f64>() < self.builds {
                retain_best(&mut candidates, |next| board.longest_run(next, me));
            }
        }
        candidates
    }
}

fn retain_best<T: Ord>(moves: &mut Vec<Move>, score: impl Fn(Move) -> T) {
    let best = moves.iter().map(|&next| score(next)).max();
    moves.retain(|&next| Some(score(next)) == best);
}

/// Ranks moves beside a mark first and, failing those, moves beside the middle.
fn proximity(board: &Board, next: Move) -> (bool, bool) {
    let rules = board.rules();
    let (column, row) = rules.coordinates(next.square);
    let is_near = |at: i32, side: u8| (2 * at + 1 - i32::from(side)).abs() <= 2;
    let is_beside_a_mark = Mark::BOTH.into_iter().any(|mark| board.longest_run(next, mark) > 1);
    let is_central = is_near(column, rules.width()) && is_near(row, rules.height());
    (is_beside_a_mark, !is_beside_a_mark && is_central)
}

#[cfg(test)]
mod tests {
    use noughts_rules::{Movement, Rules};
    use rand::{SeedableRng, rngs::StdRng};

    use super::*;
    use crate::{
        Strength,
        testing::{game_of, position},
    };

    /// Checks the share of X's choices that falls on each square.
    #[track_caller]
    fn check(habits: Habits, board: &str, expected: [f64; 9]) {
        const TRIALS: u32 = 20_000;
        let game = Position::parse(Rules::CLASSIC, board, Mark::X).unwrap().into();
        let mut rng = StdRng::seed_from_u64(1);
        let mut shares = [0.0; 9];
        for _ in 0..TRIALS {
            let chosen = Strength::Casual(habits).choose(&game, &mut rng, &|| true).unwrap();
            shares[usize::from(chosen.square)] += 1.0 / f64::from(TRIALS);
        }
        let near = |(share, expected): (&f64, f64)| (share - expected).abs() < 0.01;
        assert!(shares.iter().zip(expected).all(near), "{shares:?}");
    }

    #[test]
    fn a_win_that_is_passed_over_is_not_taken_by_luck() {
        let habits = Habits { takes_win: 0.2, blocks: None, builds: 1.0 };
        check(habits, "XX.OO....", [0., 0., 0.2, 0., 0., 0.2, 0.2, 0.2, 0.2]);
        let habits = Habits { takes_win: 0.6, blocks: None, builds: 1.0 };
        check(habits, "XX.OO....", [0., 0., 0.6, 0., 0., 0.1, 0.1, 0.1, 0.1]);
    }

    #[test]
    fn blocking_comes_after_winning() {
        let habits = Habits { takes_win: 0.5, blocks: Some(0.4), builds: 1.0 };
        check(habits, "XX.OO....", [0., 0., 0.5, 0., 0., 0.2, 0.1, 0.1, 0.1]);
    }

    #[test]
    fn the_only_free_square_is_played_whatever_the_habits() {
        let habits = Habits { takes_win: 0.0, blocks: Some(0.0), builds: 1.0 };
        check(habits, "XX.OOXXOO", [0., 0., 1., 0., 0., 0., 0., 0., 0.]);
    }

    fn squares(habits: Habits, position: &Position) -> Vec<u16> {
        let candidates = habits.candidates(position, &mut StdRng::seed_from_u64(1));
        candidates.into_iter().map(|next| next.square).collect()
    }

    #[test]
    fn on_a_large_board_play_stays_near_the_action() {
        let aimless = Habits { takes_win: 1.0, blocks: Some(1.0), builds: 0.0 };
        let empty = Position::new(Rules::new(15, 15, 5).unwrap(), Mark::X);
        assert_eq!(squares(aimless, &empty), [96, 97, 98, 111, 112, 113, 126, 127, 128]);
        let corners = position(4, "XX... ..... ..... ....O ....O", Mark::X);
        assert_eq!(squares(aimless, &corners), [2, 5, 6, 7, 13, 14, 18, 23]);
        assert_eq!(squares(Habits { builds: 1.0, ..aimless }, &corners), [2]);
    }

    #[test]
    fn in_the_other_games_too_a_win_and_a_block_are_moves_that_can_be_made() {
        let habits = Habits { takes_win: 1.0, blocks: Some(1.0), builds: 0.0 };
        for (rules, moves, expected) in [
            (Rules::GRAVITY, &[35, 36, 28, 29, 21][..], 14),
            (Rules::ULTIMATE, &[30, 10, 31, 13], 32),
            (Rules::ULTIMATE, &[31, 13, 41, 43, 49, 67], 40),
            (Rules::VANISHING, &[8, 3, 0, 4, 1, 7], 2),
        ] {
            assert_eq!(squares(habits, game_of(rules, moves).position()), [expected]);
        }
    }

    #[test]
    fn with_three_pieces_a_win_and_a_block_are_moves_that_can_be_made() {
        let habits = Habits { takes_win: 1.0, blocks: Some(1.0), builds: 0.0 };
        let pieces =
            |movement, board| Position::parse(Rules::three_pieces(movement), board, Mark::X);
        assert_eq!(squares(habits, &pieces(Movement::Anywhere, "XX.OO.OX.").unwrap()), [2]);
        assert_eq!(squares(habits, &pieces(Movement::Adjacent, "X.XOO..XO").unwrap()), [5]);
    }
}

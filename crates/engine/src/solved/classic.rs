//! Perfect play on the classic board, solved once and then looked up.
//!
//! Most positions have several moves that keep the best outcome. They are equal against a perfect
//! player but not against a person, so they are ranked by how they fare against random play.

use std::{cmp::Reverse, collections::HashMap, sync::LazyLock};

use noughts_rules::{Mark, Move, Outcome, Position, Rules};

use crate::Verdict;

/// Probability 1, scaled to 9!. A game's probability is 1 over a product of different numbers up to
/// 9, which always divides 9!, so integers hold every probability exactly and ties are real ties.
const CERTAIN: u32 = 362_880;

/// What a position is worth to the perfect player. Greater is better, field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// The verdict against perfect play.
    guaranteed: Verdict,
    /// The chance of winning against uniformly random play, out of [`CERTAIN`].
    win_chance: u32,
    /// The number of moves left in each game won against random play, weighted by its chance.
    moves_to_win: Reverse<u32>,
}

/// A position as the perfect player sees it, so that X and O share one table: a digit in base 3
/// for each square, and whether it is their move.
type PositionKey = (u16, bool);

static SOLVED: LazyLock<HashMap<PositionKey, Score>> = LazyLock::new(|| {
    let mut solved = HashMap::new();
    for first in Mark::BOTH {
        solve(&Position::new(Rules::CLASSIC, first), Mark::X, &mut solved);
    }
    solved
});

/// The moves that tie for best. Empty if play is over or the board is not classic.
pub(crate) fn best_moves(position: &Position) -> Vec<Move> {
    let (Some(me), Rules::CLASSIC) = (position.turn(), position.rules()) else {
        return Vec::new();
    };
    let score = |(next_move, next)| (next_move, SOLVED[&key(&next, me)]);
    let ranked: Vec<_> = position.successors().map(score).collect();
    let best = ranked.iter().map(|&(_, score)| score).max();
    ranked.into_iter().filter(|&(_, score)| Some(score) == best).map(|(m, _)| m).collect()
}

fn key(position: &Position, me: Mark) -> PositionKey {
    let digit = |square| position.board().get(square).map_or(0, |mark| 1 + u16::from(mark == me));
    ((0..9).fold(0, |code, square| code * 3 + digit(square)), position.turn() == Some(me))
}

fn solve(position: &Position, me: Mark, solved: &mut HashMap<PositionKey, Score>) -> Score {
    if let Some(&cached) = solved.get(&key(position, me)) {
        return cached;
    }
    let score = match position.outcome() {
        Some(outcome) => Score::of_outcome(outcome, me),
        None => {
            let options = position.successors().map(|(_, next)| solve(&next, me, solved));
            let options: Vec<_> = options.map(Score::one_move_earlier).collect();
            if position.turn() == Some(me) {
                options.into_iter().max().expect("a game in progress has a legal move")
            } else {
                Score::of_opponents_turn(&options)
            }
        }
    };
    solved.insert(key(position, me), score);
    score
}

impl Score {
    fn of_outcome(outcome: Outcome, me: Mark) -> Self {
        let (guaranteed, win_chance) = match outcome {
            Outcome::Win(winner) if winner == me => (Verdict::Win, CERTAIN),
            Outcome::Win(_) => (Verdict::Loss, 0),
            Outcome::Draw(_) => (Verdict::Draw, 0),
        };
        Self { guaranteed, win_chance, moves_to_win: Reverse(0) }
    }

    fn one_move_earlier(self) -> Self {
        Self { moves_to_win: Reverse(self.moves_to_win.0 + self.win_chance), ..self }
    }

    /// `guaranteed` assumes the opponent's best reply, and the chances assume a random one.
    fn of_opponents_turn(replies: &[Self]) -> Self {
        let mean =
            |of: fn(&Self) -> u32| replies.iter().map(of).sum::<u32>() / replies.len() as u32;
        Self {
            guaranteed: replies.iter().map(|reply| reply.guaranteed).fold(Verdict::Win, Ord::min),
            win_chance: mean(|reply| reply.win_chance),
            moves_to_win: Reverse(mean(|reply| reply.moves_to_win.0)),
        }
    }
}

#[cfg(test)]
mod tests;

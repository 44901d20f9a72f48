//! Exact play: where marks move or vanish, on free boards of up to 16 squares, and on any that is nearly full. The
//! solvers have no budget, so their answers are the same on any machine.

pub(crate) mod classic;
mod endgame;
mod tablebase;

use std::cmp::Reverse;

use noughts_rules::{Game, Move, Outcome, Position, Rules, Variant};

use self::endgame::Endgame;
use self::tablebase::Tablebase;
use crate::value::Value;

/// Knows the value of a position, and of every one that can follow from it.
pub(crate) enum Solver {
    Tablebase(Tablebase),
    Endgame(Endgame),
}

/// A move's sort key. Greater is better, field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MoveScore {
    value: Value,
    /// Breaks ties between draws: the share of the replies that lose, in thousandths.
    traps: usize,
    /// How much the square matters to the lines that are still open.
    weight: u32,
}

impl Solver {
    /// `None` if the position is too large to solve.
    pub(crate) fn of(position: &Position) -> Option<Self> {
        match position.rules().variant() {
            Variant::Free => Endgame::of(position).map(Self::Endgame),
            _ => Tablebase::new(position.rules()).map(Self::Tablebase),
        }
    }

    pub(crate) fn of_game(game: &Game) -> Option<Self> {
        let mut solver = Self::of(game.position())?;
        solver.update(game);
        Some(solver)
    }

    /// Takes account of the game's repetitions and its limit on moves.
    pub(crate) fn update(&mut self, game: &Game) {
        if let Self::Tablebase(tablebase) = self {
            tablebase.update(game);
        }
    }

    /// Every legal move, best first.
    pub(crate) fn rank(&mut self, position: &Position) -> Vec<(Move, Value)> {
        let mut ranked = self.scored_moves(position);
        if position.rules() == Rules::CLASSIC {
            // The classic table ranks traps better, and the coach should agree with the opponent.
            let best = classic::best_moves(position);
            ranked.sort_by_key(|(next, score)| Reverse((score.value, best.contains(next))));
        }
        ranked.into_iter().map(|(next, score)| (next, score.value)).collect()
    }

    /// The moves that tie for best.
    pub(crate) fn best_moves(&mut self, position: &Position) -> Vec<Move> {
        let ranked = self.scored_moves(position);
        let best = ranked.iter().take_while(|(_, score)| *score == ranked[0].1);
        best.map(|&(next, _)| next).collect()
    }

    fn scored_moves(&mut self, position: &Position) -> Vec<(Move, MoveScore)> {
        let score = |(played, next): (Move, Position)| {
            let value = self.value(&next, 1).one_move_earlier();
            let is_over = matches!(self, Self::Tablebase(it) if it.is_third_time(&next));
            let replies = next.successors().filter(|_| value == Value::Draw && !is_over);
            let losing = replies.filter(|(_, then)| self.value(then, 2) > Value::Draw).count();
            let weight = match self {
                Self::Tablebase(_) => 0,
                Self::Endgame(endgame) => endgame.weight(position, played.square),
            };
            let traps = 1000 * losing / next.legal_moves().count().max(1);
            (played, MoveScore { value, traps, weight })
        };
        let mut scored: Vec<_> = position.successors().map(score).collect();
        scored.sort_by_key(|&(_, score)| Reverse(score));
        scored
    }

    fn value(&mut self, position: &Position, moves_ahead: usize) -> Value {
        match (self, position.outcome()) {
            (Self::Tablebase(tablebase), _) => tablebase.value(position, moves_ahead),
            (Self::Endgame(_), Some(Outcome::Win(_))) => Value::LOST,
            (Self::Endgame(endgame), _) => endgame.value(position),
        }
    }
}

#[cfg(test)]
mod tests;

//! Exact play: with three pieces, on boards of up to 16 squares, and on the last squares of any.
//! None of it has a budget, so its answers are the same on any machine.

pub(crate) mod classic;
mod endgame;
mod pieces;

use std::cmp::Reverse;

use noughts_rules::{Move, Outcome, Position, Rules};

use self::endgame::Endgame;
pub(crate) use self::pieces::Pieces;
use crate::value::Value;

/// Knows the value of a position, and of every one that can follow from it.
pub(crate) enum Solver {
    Pieces(Pieces),
    Endgame(Endgame),
}

/// What puts one move before another. Greater is better, field by field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    value: Value,
    /// Between draws: the share of the replies that lose, in thousandths.
    traps: usize,
    /// How much the square matters to the lines that are still open.
    weight: u32,
}

impl Solver {
    /// None if the position is too large to solve.
    pub(crate) fn of(position: &Position) -> Option<Self> {
        match position.rules().movement() {
            Some(movement) => Some(Self::Pieces(Pieces::new(movement))),
            None => Endgame::of(position).map(Self::Endgame),
        }
    }

    /// Every legal move, best first.
    pub(crate) fn rank(&mut self, position: &Position) -> Vec<(Move, Value)> {
        let mut ranked = self.merits(position);
        if position.rules() == Rules::CLASSIC {
            // Its table knows better traps, and the coach should agree with the opponent.
            let best = classic::best_moves(position);
            ranked.sort_by_key(|(next, merit)| Reverse((merit.value, best.contains(next))));
        }
        ranked.into_iter().map(|(next, merit)| (next, merit.value)).collect()
    }

    /// The moves that tie for best.
    pub(crate) fn best_moves(&mut self, position: &Position) -> Vec<Move> {
        let ranked = self.merits(position);
        ranked
            .iter()
            .take_while(|(_, merit)| *merit == ranked[0].1)
            .map(|&(next, _)| next)
            .collect()
    }

    fn merits(&mut self, position: &Position) -> Vec<(Move, Merit)> {
        let merit = |(played, next): (Move, Position)| {
            let value = self.value(&next, 1).one_move_earlier();
            let replies = next.successors().filter(|_| value == Value::Draw);
            let losing = replies.filter(|(_, then)| self.value(then, 2) > Value::Draw).count();
            let weight = match self {
                Self::Pieces(_) => 0,
                Self::Endgame(endgame) => endgame.weight(position, played.square),
            };
            let traps = 1000 * losing / next.legal_moves().count().max(1);
            (played, Merit { value, traps, weight })
        };
        let mut merits: Vec<_> = position.successors().map(merit).collect();
        merits.sort_by_key(|&(_, merit)| Reverse(merit));
        merits
    }

    fn value(&mut self, position: &Position, moves_ahead: usize) -> Value {
        match (self, position.outcome()) {
            (Self::Pieces(pieces), _) => pieces.value(position, moves_ahead),
            (Self::Endgame(_), Some(Outcome::Win(_))) => Value::LOST,
            (Self::Endgame(endgame), _) => endgame.value(position),
        }
    }
}

#[cfg(test)]
mod tests;

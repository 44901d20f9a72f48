//! Scores, which put estimates and proved wins on one scale for the searches.

use std::cmp::Reverse;

use crate::value::Value;

/// The score of a line made now. A later one scores one less for each move.
pub(crate) const WIN_SCORE: i32 = 30_000;
/// Scores beyond this are wins.
pub(crate) const WIN_THRESHOLD: i32 = WIN_SCORE - 1000;

pub(crate) fn score_of(value: Value) -> i32 {
    match value {
        Value::Loss(moves) => i32::from(moves) - WIN_SCORE,
        Value::Draw => 0,
        Value::Win(Reverse(moves)) => WIN_SCORE - i32::from(moves),
    }
}

/// `None` for an estimate.
pub(crate) fn value_of(score: i32) -> Option<Value> {
    let moves = (WIN_SCORE - score.abs()) as u16;
    is_decisive(score).then(|| if score > 0 { Value::win_in(moves) } else { Value::Loss(moves) })
}

pub(crate) fn is_decisive(score: i32) -> bool {
    score.abs() > WIN_THRESHOLD
}

/// A move's score, given a search of the position after it, whose wins are one move nearer.
#[inline]
pub(crate) fn of_move(alpha: i32, beta: i32, search: impl FnOnce(i32, i32) -> i32) -> i32 {
    let win_sign = |score: i32| if is_decisive(score) { score.signum() } else { 0 };
    let score = -search(-beta - win_sign(beta), -alpha - win_sign(alpha));
    score - win_sign(score)
}

use noughts_rules::Square;

use crate::value::Value;

/// A position in a form that is quick to search. Nobody has won it, unless `known_value` says so.
pub(super) trait Node: Copy {
    /// About how many of these are searched in the time of one node of the selective search.
    const SPEED: u64;

    /// The value, if it takes no search to see. It must be known once no move is left.
    fn known_value(&self) -> Option<Value>;
    /// At least one move, and all that may be best.
    fn for_each_move(&self, visit: impl FnMut(Square));
    fn after(&self, square: Square) -> Self;
    /// An estimate for the side to move.
    fn evaluate(&self) -> i32;
    fn key(&self) -> u64;
    /// The most moves that the game can still last.
    fn moves_left(&self) -> i32;
}

//! Play in the games with few moves to choose from: gravity and Ultimate. The search tries every move,
//! so the wins that it finds are proofs, and so is a draw once it has reached the end of the game.

mod bits;
mod gravity;
mod node;
mod root;
mod search;
mod ultimate;

use noughts_rules::{Move, Position, Variant};
use rand::Rng;

use self::{bits::Wide, gravity::Shape, root::Root, ultimate::Ultimate};
use crate::{budget::Budget, value::Value};

/// Evaluates `$body` with `$node` as the position's kind of [`Node`](node::Node).
macro_rules! with_node {
    ($position:expr, |$node:ident| $body:expr) => {{
        let rules = $position.rules();
        if rules.variant() == Variant::Ultimate {
            let $node = Ultimate::of($position);
            $body
        } else if let Some(shape) = Shape::<u64>::of(rules) {
            let $node = shape.node($position);
            $body
        } else {
            let shape = Shape::<Wide>::of(rules).expect("the largest board fits");
            let $node = shape.node($position);
            $body
        }
    }};
}

pub(crate) fn plays(position: &Position) -> bool {
    matches!(position.rules().variant(), Variant::Gravity | Variant::Ultimate)
}

/// `position` must be in progress.
pub(crate) fn best_move(position: &Position, rng: &mut impl Rng, budget: &mut Budget) -> Move {
    with_node!(position, |node| Root::new(node, position, u64::MAX, budget).best_move(rng, budget))
}

/// As [`selective::rank`](crate::selective::rank).
pub(crate) fn rank(
    position: &Position,
    played: Option<Move>,
    nodes: u64,
    budget: &mut Budget,
) -> Vec<(Move, Option<Value>)> {
    with_node!(position, |node| Root::new(node, position, nodes, budget)
        .rank(played, nodes, budget))
}

#[cfg(test)]
mod tests;

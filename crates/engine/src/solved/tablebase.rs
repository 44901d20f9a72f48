//! Solves the three-piece games by retrograde analysis, since their positions can repeat: values
//! spread backwards from the won positions, and any position that they never reach is a draw.

use std::{collections::HashMap, sync::LazyLock};

use noughts_rules::{Game, Mark, Movement, Position, Rules};

use crate::value::Value;

static ANYWHERE: LazyLock<Graph> = LazyLock::new(|| Graph::new(Movement::Anywhere));
static ADJACENT: LazyLock<Graph> = LazyLock::new(|| Graph::new(Movement::Adjacent));

/// Every position, numbered.
struct Graph {
    numbers: HashMap<Position, usize>,
    /// By position number. A list is empty exactly when its position has a winning line.
    successors: Vec<Vec<usize>>,
}

/// The values of all positions, at one point of a game.
pub(crate) struct Tablebase {
    graph: &'static Graph,
    /// The positions that have occurred twice, so that reaching one again is a draw.
    repeated: Vec<usize>,
    values: Vec<Value>,
    moves_left: usize,
}

impl Tablebase {
    /// The values at the start of a game, with no repetitions yet.
    pub(crate) fn new(movement: Movement) -> Self {
        let graph: &Graph = match movement {
            Movement::Anywhere => &ANYWHERE,
            Movement::Adjacent => &ADJACENT,
        };
        Self { graph, repeated: Vec::new(), values: graph.solve(&[]), moves_left: Game::MAX_MOVES }
    }

    /// Call after each move, to account for repetitions and the move limit. The quickest win visits
    /// no position twice, so a position that has occurred only once never affects it.
    pub(crate) fn update(&mut self, game: &Game) {
        self.moves_left = Game::MAX_MOVES - game.moves().len();
        let repeated = self.graph.numbers.get(game.position()).filter(|_| game.has_repeated());
        if let Some(&number) = repeated.filter(|&&number| self.values[number] != Value::Draw) {
            self.repeated.push(number);
            self.values = self.graph.solve(&self.repeated);
        }
    }

    pub(super) fn value(&self, position: &Position, moves_ahead: usize) -> Value {
        let moves_left = self.moves_left.checked_sub(moves_ahead);
        moves_left
            .map_or(Value::Draw, |left| self.values[self.graph.numbers[position]].within(left))
    }
}

impl Graph {
    fn new(movement: Movement) -> Self {
        let start = |first| Position::new(Rules::three_pieces(movement), first);
        let mut positions = Vec::from(Mark::BOTH.map(start));
        let mut numbers: HashMap<_, _> = positions.iter().cloned().zip(0..).collect();
        let mut successors = Vec::new();
        while let Some(position) = positions.get(successors.len()).cloned() {
            let number = |(_, next)| {
                *numbers.entry(next).or_insert_with_key(|next| {
                    positions.push(next.clone());
                    positions.len() - 1
                })
            };
            successors.push(position.successors().map(number).collect());
        }
        Self { numbers, successors }
    }

    /// Each round finds the wins or losses that take one move more than the last round's.
    fn solve(&self, drawn: &[usize]) -> Vec<Value> {
        let mut values = vec![Value::Draw; self.successors.len()];
        loop {
            let best = |successors: &Vec<usize>| {
                let options = successors.iter().map(|&next| values[next].one_move_earlier());
                options.max().unwrap_or(Value::LOST)
            };
            let mut deeper: Vec<_> = self.successors.iter().map(best).collect();
            drawn.iter().for_each(|&number| deeper[number] = Value::Draw);
            if deeper == values {
                return values;
            }
            values = deeper;
        }
    }
}

//! Solves the games whose positions can repeat, by retrograde analysis: values spread backwards from
//! the won positions, and any position that they never reach is a draw.

use std::{
    borrow::Cow,
    collections::{HashSet, VecDeque},
    sync::LazyLock,
};

use noughts_rules::{Game, Mark, Movement, Position, Rules, Variant};

use crate::value::Value;

static ANYWHERE: LazyLock<Graph> =
    LazyLock::new(|| Graph::new(Rules::three_pieces(Movement::Anywhere)));
static ADJACENT: LazyLock<Graph> =
    LazyLock::new(|| Graph::new(Rules::three_pieces(Movement::Adjacent)));
static VANISHING: LazyLock<Graph> = LazyLock::new(|| Graph::new(Rules::VANISHING));

/// Every position in which play goes on, numbered by the order of its key.
#[derive(Default)]
struct Graph {
    keys: Vec<u64>,
    /// How many moves each has, or 0 if one of them wins.
    move_counts: Vec<u8>,
    /// Each move as the position after it and the one before, sorted.
    moves: Vec<(u32, u32)>,
    /// Where the moves that lead to each position start.
    starts: Vec<u32>,
    /// With no position repeated.
    values: Vec<Value>,
}

/// The values of all positions, at one point of a game.
pub(crate) struct Tablebase {
    graph: &'static Graph,
    values: Cow<'static, [Value]>,
    /// The keys of the positions that would now end the game by repetition.
    repeated_keys: Vec<u64>,
    moves_left: usize,
}

impl Tablebase {
    /// The values at the start of a game. `None` if its positions cannot repeat.
    pub(super) fn new(rules: Rules) -> Option<Self> {
        let graph: &Graph = match rules.variant() {
            Variant::Pieces(Movement::Anywhere) => &ANYWHERE,
            Variant::Pieces(Movement::Adjacent) => &ADJACENT,
            Variant::Vanishing => &VANISHING,
            _ => return None,
        };
        let values = Cow::Borrowed(&graph.values[..]);
        Some(Self { graph, values, repeated_keys: Vec::new(), moves_left: Game::MAX_MOVES })
    }

    /// A position that has come twice is now a draw. The quickest win visits no position twice, so one
    /// that has come only once never affects it.
    pub(super) fn update(&mut self, game: &Game) {
        self.moves_left = Game::MAX_MOVES - game.moves().len();
        self.repeated_keys = game.repeated_keys();
        let repeated = Vec::from_iter(self.repeated_keys.iter().map(|&key| self.graph.number(key)));
        if repeated.iter().any(|&number| self.values[number] != Value::Draw) {
            self.values = self.graph.solve(&repeated).into();
        }
    }

    pub(super) fn is_third_time(&self, position: &Position) -> bool {
        position.repetition_key().is_some_and(|key| self.repeated_keys.contains(&key))
    }

    pub(super) fn value(&self, position: &Position, moves_ahead: usize) -> Value {
        let value = position
            .repetition_key()
            .map_or(Value::LOST, |key| self.values[self.graph.number(key)]);
        self.moves_left.checked_sub(moves_ahead).map_or(Value::Draw, |left| value.within(left))
    }
}

impl Graph {
    fn new(rules: Rules) -> Self {
        let mut graph = Self::default();
        for_each_position(rules, |position| graph.keys.extend(position.repetition_key()));
        graph.keys.sort_unstable();
        graph.move_counts = vec![0; graph.keys.len()];
        for_each_position(rules, |position| {
            let number =
                |position: &Position| Some(graph.number(position.repetition_key()?) as u32);
            let after: Option<Vec<_>> =
                position.successors().map(|(_, next)| number(&next)).collect();
            if let Some((before, after)) = number(position).zip(after) {
                graph.move_counts[before as usize] = after.len() as u8;
                graph.moves.extend(after.into_iter().map(|after| (after, before)));
            }
        });
        graph.moves.sort_unstable();
        graph.moves.shrink_to_fit();
        let start = |number| graph.moves.partition_point(|&(after, _)| after < number) as u32;
        graph.starts = (0..=graph.keys.len() as u32).map(start).collect();
        graph.values = graph.solve(&[]);
        graph
    }

    fn number(&self, key: u64) -> usize {
        self.keys.binary_search(&key).expect("a valid position can be reached")
    }

    /// The queue holds the quickest wins and losses first, so each value is final once it is set.
    fn solve(&self, drawn: &[usize]) -> Vec<Value> {
        let (mut values, mut unrefuted) =
            (vec![Value::Draw; self.keys.len()], self.move_counts.clone());
        let mut queue = VecDeque::from_iter((0..values.len()).filter(|&it| unrefuted[it] == 0));
        queue.iter().for_each(|&number| values[number] = Value::WINS_NOW);
        for &number in drawn {
            (values[number], unrefuted[number]) = (Value::Draw, 0);
        }
        while let Some(after) = queue.pop_front() {
            let value = values[after].one_move_earlier();
            for &(_, before) in
                &self.moves[self.starts[after] as usize..self.starts[after + 1] as usize]
            {
                let (before, left) = (before as usize, &mut unrefuted[before as usize]);
                if *left == 0 || value == Value::Draw {
                    continue;
                }
                *left = if value > Value::Draw { 0 } else { *left - 1 };
                if *left == 0 {
                    values[before] = value;
                    queue.push_back(before);
                }
            }
        }
        values
    }
}

/// Visits each position in which play goes on once, whoever started.
fn for_each_position(rules: Rules, mut visit: impl FnMut(&Position)) {
    let (mut seen, mut waiting) =
        (HashSet::new(), VecDeque::from(Mark::BOTH.map(|first| Position::new(rules, first))));
    while let Some(position) = waiting.pop_front() {
        visit(&position);
        let next = position.successors().map(|(_, next)| next);
        waiting
            .extend(next.filter(|next| next.repetition_key().is_some_and(|key| seen.insert(key))));
    }
}

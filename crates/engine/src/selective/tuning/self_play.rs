//! Games between two sets of weights, from random openings and with a fixed number of nodes a move.

use std::{fmt, iter, num::ParseIntError, str::FromStr};

use noughts_rules::{Mark, Position, Rules, Square};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{
    budget::Budget,
    selective::{
        alpha_beta::Search, evaluation::Network, grid::Grid, order_moves, root_moves,
        threats::quick_win,
    },
    transposition::TranspositionTable,
};

const SIDE: i32 = 15;
/// A game that lasts this long is called a draw.
const MAX_MOVES: usize = 120;

#[derive(Clone, Copy)]
pub struct Player {
    network: &'static Network,
    nodes: u64,
}

/// As text it is one line: the result for X, and then `square:score` for each move.
pub struct GameRecord {
    /// 1, 0 or -1.
    pub result: i32,
    /// Each with the search's score for its player, or none if it belongs to the opening.
    pub(super) moves: Vec<(Square, Option<i32>)>,
}

pub(super) fn empty_board() -> Position {
    Position::new(Rules::new(SIDE, SIDE, 5).expect("these sizes make a game"), Mark::X)
}

impl Player {
    pub fn new(weights: &[u8], nodes: u64) -> Self {
        Self { network: Box::leak(Network::read(weights).into()), nodes }
    }

    /// Plays X against `other`, from the opening that `seed` picks.
    pub fn play(self, other: Self, seed: u64) -> GameRecord {
        let (players, start) = ([self, other], empty_board());
        let mut grids = players.map(|it| Grid::with_network(&start, it.network));
        let mut opening = opening(start.rules(), seed).into_iter();
        let mut moves = Vec::new();
        while moves.len() < MAX_MOVES {
            let side = moves.len() % 2;
            if quick_win(&grids[side]).is_some() {
                return GameRecord { result: if side == 0 { 1 } else { -1 }, moves };
            }
            let (square, score) = opening
                .next()
                .map_or_else(|| players[side].choose(&mut grids[side]), |it| (it, None));
            grids.iter_mut().for_each(|grid| grid.play(square));
            moves.push((square, score));
        }
        GameRecord { result: 0, moves }
    }

    fn choose(self, grid: &mut Grid) -> (Square, Option<i32>) {
        let (mut squares, table) =
            (Vec::from_iter(root_moves(grid)), &mut TranspositionTable::new(self.nodes));
        order_moves(grid, &mut squares);
        let search = |budget: &mut Budget| {
            Search::new(grid, table, budget).iterative_deepening(&mut squares)
        };
        let score = Budget::new(&|| false).with_limit(self.nodes, search);
        (squares[0], Some(score))
    }
}

/// Two to seven marks, within a few squares of some point that may be near an edge.
fn opening(rules: Rules, seed: u64) -> Vec<Square> {
    let mut rng = StdRng::seed_from_u64(seed);
    let (count, spread) = (rng.random_range(2..=7), rng.random_range(2..=5));
    let [column, row] = [(); 2].map(|()| rng.random_range(3..SIDE - 3));
    let mut near = |at: i32| at + rng.random_range(-spread..=spread);
    let mut squares = Vec::new();
    for square in iter::repeat_with(|| rules.square_at(near(column), near(row))).flatten() {
        if squares.len() == count {
            break;
        } else if !squares.contains(&square) {
            squares.push(square);
        }
    }
    squares
}

impl fmt::Display for GameRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.result)?;
        self.moves.iter().try_for_each(|(square, score)| match score {
            Some(score) => write!(f, " {square}:{score}"),
            None => write!(f, " {square}"),
        })
    }
}

impl FromStr for GameRecord {
    type Err = ParseIntError;

    fn from_str(line: &str) -> Result<Self, ParseIntError> {
        let read = |word: &str| match word.split_once(':') {
            Some((square, score)) => Ok((square.parse()?, Some(score.parse()?))),
            None => Ok((word.parse()?, None)),
        };
        let mut words = line.split(' ');
        let result = words.next().unwrap_or_default().parse()?;
        Ok(Self { result, moves: words.map(read).collect::<Result<_, ParseIntError>>()? })
    }
}

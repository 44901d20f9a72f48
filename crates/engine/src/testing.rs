//! Positions for tests, and a reference minimax that shares no code with the engine.

use std::{cell::Cell, collections::HashMap, ops::Range};

use noughts_rules::{Game, Mark, Move, Outcome, Position, Rules, Square};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::{Strength, value::Value};

/// Parses rows that are separated by spaces.
pub(crate) fn position(line_length: i32, rows: &str, turn: Mark) -> Position {
    let rows: Vec<_> = rows.split_whitespace().collect();
    let rules = Rules::new(rows[0].len() as i32, rows.len() as i32, line_length).unwrap();
    Position::parse(rules, &rows.concat(), turn).unwrap()
}

pub(crate) fn after(position: &Position, played: Move) -> Position {
    let mut next = position.clone();
    next.play(played).unwrap();
    next
}

/// Games in progress with a number of marks in `marks`, from a fixed seed.
pub(crate) fn random_positions(
    (width, height, line_length): (i32, i32, i32),
    marks: Range<usize>,
    count: usize,
) -> Vec<Position> {
    positions_of(Rules::new(width, height, line_length).unwrap(), marks, count)
}

pub(crate) fn positions_of(rules: Rules, marks: Range<usize>, count: usize) -> Vec<Position> {
    let mut rng = StdRng::seed_from_u64(6);
    let mut attempt = || {
        let start = Position::new(rules, *Mark::BOTH.choose(&mut rng)?);
        (0..rng.random_range(marks.clone())).try_fold(start, |position, _| {
            let (mover, board) = (position.turn()?, position.board());
            let quiet = Vec::from_iter(position.legal_moves().filter(|&it| !board.wins(it, mover)));
            Some(after(&position, *quiet.choose(&mut rng)?)).filter(|next| next.turn().is_some())
        })
    };
    std::iter::repeat_with(&mut attempt).flatten().take(count).collect()
}

pub(crate) fn game_of(rules: Rules, squares: &[Square]) -> Game {
    let mut game = Game::new(rules, Mark::X);
    squares.iter().for_each(|&square| _ = game.play(Move::to(square)).unwrap());
    game
}

pub(crate) fn play_game(rules: Rules, players: [Strength; 2], time_checks: u32, seed: u64) -> Game {
    let (mut game, rng) = (Game::new(rules, Mark::X), &mut StdRng::seed_from_u64(seed));
    while let Some(turn) = game.position().turn() {
        let chosen = players[turn as usize].choose(&game, rng, &time_limit_in_checks(time_checks));
        game.play(chosen.unwrap()).unwrap();
    }
    game
}

pub(crate) fn play_out(
    rules: Rules,
    players: [Strength; 2],
    time_checks: u32,
    seed: u64,
) -> Outcome {
    play_game(rules, players, time_checks, seed).position().outcome().unwrap()
}

/// A time limit that ends after `times` checks, so that a test is the same on any machine.
pub(crate) fn time_limit_in_checks(times: u32) -> impl Fn() -> bool {
    let checks = Cell::new(0);
    move || checks.replace(checks.get() + 1) >= times
}

/// Plain minimax, for games in which pieces do not move.
#[derive(Default)]
pub(crate) struct Minimax(pub HashMap<Position, Value>);

impl Minimax {
    pub(crate) fn value(&mut self, position: &Position) -> Value {
        if let Some(&known) = self.0.get(position) {
            return known;
        }
        let value = match position.outcome() {
            Some(Outcome::Win(_)) => Value::LOST,
            Some(Outcome::Draw(_)) => Value::Draw,
            None => position.legal_moves().map(|it| self.of_move(position, it)).max().unwrap(),
        };
        self.0.insert(position.clone(), value);
        value
    }

    pub(crate) fn of_move(&mut self, position: &Position, played: Move) -> Value {
        self.value(&after(position, played)).one_move_earlier()
    }
}

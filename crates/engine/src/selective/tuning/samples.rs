//! The positions of a game that the network is fitted to.

use noughts_rules::Square;

use super::self_play::{GameRecord, empty_board};
use crate::{
    budget::Budget,
    score::WIN_THRESHOLD,
    selective::{
        bitboard::Bitboard,
        evaluation::{SCORE_SCALE, Threat},
        grid::Grid,
        root_moves,
        threats::{blocks, win_by_fours},
    },
};

/// How far a position's target follows the game's result, rather than the search's score.
const RESULT_SHARE: f32 = 0.25;

pub(super) struct Sample {
    /// The free squares near the marks. The moves that the search had come first, with its choice at 0.
    pub squares: Vec<SampleSquare>,
    /// 0 if the search found every move to lose, so that its choice says little.
    pub move_count: usize,
    pub is_threatened: bool,
    /// The mover's chance to win.
    pub target: f32,
}

#[derive(Clone, Copy)]
pub(super) struct SampleSquare {
    /// The mover's and the other side's.
    pub mixes: [u16; 2],
    pub relations: [u8; 2],
}

pub(super) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// Leaves out the positions that a search never evaluates: those with a forced move or a win by fours.
pub(super) fn samples_of(game: &GameRecord) -> Vec<Sample> {
    let (mut grid, mut samples) = (Grid::new(&empty_board()), Vec::new());
    let (mut reach, mut result) = (Bitboard::default(), game.result as f32);
    for &(square, score) in &game.moves {
        let fours = |budget: &mut Budget| win_by_fours(&mut grid, Bitboard::ALL, budget);
        let is_quiet =
            Budget::new(&|| false).with_limit(60, fours).is_none() && blocks(&grid).is_empty();
        if let Some(score) = score.filter(|_| is_quiet) {
            samples.push(sample(&grid, reach, square, score, result));
        }
        grid.play(square);
        (reach, result) = (reach | grid.geometry(square).in_line, -result);
    }
    samples
}

fn sample(grid: &Grid, reach: Bitboard, chosen: Square, score: i32, result: f32) -> Sample {
    let (me, relations, moves) =
        (grid.turn(), grid.relations(), Bitboard::from_iter(root_moves(grid)));
    let mut squares = Vec::from_iter((moves | reach & grid.free()).iter());
    squares.sort_by_key(|&square| (square != chosen, !moves.contains(square)));
    let describe = |square| SampleSquare {
        mixes: [me, me.other()].map(|mark| grid.mix(square, mark)),
        relations: relations(square).map(|it| it as u8),
    };
    let estimate = sigmoid(score as f32 / SCORE_SCALE as f32);
    Sample {
        squares: squares.iter().copied().map(describe).collect(),
        move_count: if score < -WIN_THRESHOLD { 0 } else { moves.iter().count() },
        is_threatened: grid.has(me.other(), Threat::Fork),
        target: RESULT_SHARE * f32::midpoint(result, 1.0) + (1.0 - RESULT_SHARE) * estimate,
    }
}

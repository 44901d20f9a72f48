//! Names the mistakes in a game.

use noughts_rules::{Game, Move};

use super::{STEPS, ranking::Ranking, words};
use crate::{TimeIsUp, Verdict, effort::Effort, solved::Solver, value::Value};

/// Shared evenly among a game's moves.
const STEPS_FOR_A_GAME: u64 = 5 * STEPS;

/// What there is to say about one move.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub played: Move,
    /// For the side that played it; none unless it is proved.
    pub verdict: Option<Verdict>,
    /// The gravest first.
    pub mistakes: Vec<Mistake>,
    /// Some exactly when there are mistakes.
    pub better_move: Option<Move>,
    /// Empty if there is nothing to say.
    pub explanation: String,
}

/// Each is named only if another move avoided it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    MissedWin,
    MissedBlock,
    MissedFork,
    AllowedFork,
    EdgeOpening,
    WorseOutcome,
}

/// A remark for each move.
pub fn review(game: &Game, time_is_up: TimeIsUp) -> Vec<Remark> {
    let steps = STEPS.min(STEPS_FOR_A_GAME / game.moves().len().max(1) as u64);
    let effort = &mut Effort::new(time_is_up);
    let (mut replay, mut solver) = (Game::new(game.position().rules(), game.first()), None);
    let mut remarks: Vec<Remark> = Vec::new();
    for &played in game.moves() {
        let position = replay.position();
        solver = solver.or_else(|| Solver::of(position));
        if let Some(Solver::Pieces(pieces)) = &mut solver {
            pieces.follow(&replay);
        }
        let ranking = Ranking::new(position, solver.as_mut(), Some(played), steps, effort);
        let ranking = ranking.expect("a move was played here");
        let mut remark = remark(&ranking, played, remarks.is_empty());
        // A proof about one move is a proof about its neighbour, which may have had too few steps.
        match (remarks.last_mut(), ranking.verdict()) {
            (Some(Remark { verdict: Some(Verdict::Win), .. }), _) => {
                remark.verdict = Some(Verdict::Loss);
            }
            (
                Some(last @ Remark { verdict: None, .. }),
                Some(now @ (Verdict::Win | Verdict::Loss)),
            ) => {
                let then = if now == Verdict::Win { Verdict::Loss } else { Verdict::Win };
                last.verdict = Some(then);
                if last.mistakes.is_empty() {
                    last.explanation = words::hindsight(ranking.mover.other(), then);
                }
            }
            _ => {}
        }
        remarks.push(remark);
        replay.play(played).expect("it was played before");
    }
    remarks
}

pub(super) fn remark(ranking: &Ranking, played: Move, is_first: bool) -> Remark {
    let (value, best) = (ranking.value(played), ranking.moves[0].1);
    let verdict = value.map(Value::verdict);
    let can_win = best == Some(Value::WINS_NOW);
    let is_edge = ranking.position.rules().square_count() == 9 && played.square % 2 == 1;
    let can_block = |&(_, it): &(Move, Option<Value>)| {
        it != Some(Value::LOSES_NEXT) && it != Some(Value::WINS_NOW)
    };
    let mistakes = [
        (Mistake::MissedWin, can_win && value != best),
        (
            Mistake::MissedBlock,
            value == Some(Value::LOSES_NEXT) && ranking.moves.iter().any(can_block),
        ),
        (Mistake::MissedFork, !can_win && value != best && ranking.fork().is_some()),
        (
            Mistake::AllowedFork,
            ranking.can_outlast(Value::LOSES_AFTER_NEXT) && ranking.fork_after(played).is_some(),
        ),
        (Mistake::EdgeOpening, is_first && is_edge),
        (Mistake::WorseOutcome, verdict.zip(ranking.verdict()).is_some_and(|(is, was)| is < was)),
    ];
    let mistakes: Vec<_> =
        mistakes.into_iter().filter_map(|(it, made)| made.then_some(it)).collect();
    let better_move = mistakes.first().map(|gravest| match gravest {
        Mistake::MissedFork => ranking.fork().unwrap_or(ranking.best()),
        _ => ranking.best(),
    });
    let mut remark = Remark { played, verdict, mistakes, better_move, explanation: String::new() };
    remark.explanation = words::explanation(ranking, &remark);
    remark
}

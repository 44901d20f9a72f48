//! Names the mistakes in a game.

use noughts_rules::{Game, Move};

use super::{
    Mistake, MoveReview,
    ranking::{NODES_PER_POSITION, Ranking},
    wording,
};
use crate::{TimeIsUp, Verdict, budget::Budget, solved::Solver, value::Value};

/// Split evenly among a game's moves.
const NODES_PER_GAME: u64 = 5 * NODES_PER_POSITION;

/// Reviews each move of the game, in order.
pub fn review(game: &Game, time_is_up: TimeIsUp) -> Vec<MoveReview> {
    let nodes = NODES_PER_POSITION.min(NODES_PER_GAME / game.moves().len().max(1) as u64);
    let budget = &mut Budget::new(time_is_up);
    let (mut replay, mut solver) = (Game::new(game.position().rules(), game.first()), None);
    let mut reviews: Vec<MoveReview> = Vec::new();
    for &played in game.moves() {
        let position = replay.position();
        solver = solver.or_else(|| Solver::of(position));
        if let Some(Solver::ThreePieces(tablebase)) = &mut solver {
            tablebase.update(&replay);
        }
        let ranking = Ranking::new(position, solver.as_mut(), Some(played), nodes, budget);
        let ranking = ranking.expect("a move was played here");
        let mut reviewed = review_move(&ranking, played, reviews.is_empty());
        // A proved verdict also settles the adjacent move, whose own search may have run out.
        match (reviews.last_mut(), ranking.verdict()) {
            (Some(MoveReview { verdict: Some(Verdict::Win), .. }), _) => {
                reviewed.verdict = Some(Verdict::Loss);
            }
            (
                Some(last @ MoveReview { verdict: None, .. }),
                Some(now @ (Verdict::Win | Verdict::Loss)),
            ) => {
                let then = if now == Verdict::Win { Verdict::Loss } else { Verdict::Win };
                last.verdict = Some(then);
                if last.mistakes.is_empty() {
                    last.explanation = wording::verdict_sentence(ranking.mover.other(), then);
                }
            }
            _ => {}
        }
        reviews.push(reviewed);
        replay.play(played).expect("it was played before");
    }
    reviews
}

pub(super) fn review_move(ranking: &Ranking, played: Move, is_first: bool) -> MoveReview {
    let (value, best) = (ranking.value(played), ranking.moves[0].1);
    let verdict = value.map(Value::verdict);
    let can_win = best == Some(Value::WINS_NOW);
    let is_edge = ranking.position.rules().square_count() == 9 && played.square % 2 == 1;
    let blocks = |value| value != Some(Value::LOSES_NEXT) && value != Some(Value::WINS_NOW);
    let can_block = ranking.moves.iter().any(|&(_, value)| blocks(value));
    let can_avoid_fork = ranking.can_outlast(Value::LOSES_AFTER_NEXT);
    let mistakes = [
        (Mistake::MissedWin, can_win && value != best),
        (Mistake::MissedBlock, value == Some(Value::LOSES_NEXT) && can_block),
        (Mistake::MissedFork, !can_win && value != best && ranking.fork().is_some()),
        (Mistake::AllowedFork, can_avoid_fork && ranking.fork_after(played).is_some()),
        (Mistake::EdgeOpening, is_first && is_edge),
        (Mistake::WorseOutcome, verdict.zip(ranking.verdict()).is_some_and(|(is, was)| is < was)),
    ];
    let mistakes: Vec<_> =
        mistakes.into_iter().filter_map(|(it, made)| made.then_some(it)).collect();
    let better_move = mistakes.first().map(|worst| match worst {
        Mistake::MissedFork => ranking.fork().unwrap_or(ranking.best()),
        _ => ranking.best(),
    });
    let mut reviewed =
        MoveReview { played, verdict, mistakes, better_move, explanation: Vec::new() };
    reviewed.explanation = wording::explanation(ranking, &reviewed);
    reviewed
}

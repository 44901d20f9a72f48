//! Names the mistakes in a game.

use noughts_rules::{Game, Move, Variant};

use super::{
    Mistake, MoveReview,
    ranking::{NODES_PER_POSITION, Ranking},
    wording,
};
use crate::{TimeIsUp, budget::Budget, solved::Solver, value::Value};

/// Split evenly among a game's moves, for a first look at each.
const NODES_PER_GAME: u64 = 3 * NODES_PER_POSITION;
/// How many positions then get a full search each, in the hunt for the move that lost.
const MAX_SECOND_LOOKS: usize = 4;
const NODES_FOR_SECOND_LOOK: u64 = 4 * NODES_PER_POSITION;

/// Reviews each move of the game, in order.
pub fn review(game: &Game, time_is_up: TimeIsUp) -> Vec<MoveReview> {
    let (moves, budget) = (game.moves(), &mut Budget::new(time_is_up));
    let nodes = NODES_PER_POSITION.min(NODES_PER_GAME / moves.len().max(1) as u64);
    let (mut replay, mut solver) = (Game::new(game.position().rules(), game.first()), None);
    let mut rankings = Vec::new();
    for &played in moves {
        solver = solver.or_else(|| Solver::of(replay.position()));
        solver.iter_mut().for_each(|solver| solver.update(&replay));
        rankings.extend(Ranking::new(
            replay.position(),
            solver.as_mut(),
            Some(played),
            nodes,
            budget,
        ));
        replay.play(played).expect("it was played before");
    }
    share_proofs(&mut rankings, moves);
    find_the_losing_move(&mut rankings, moves, budget);
    let reviewed = rankings.iter().zip(moves).enumerate();
    reviewed.map(|(index, (ranking, &played))| review_move(ranking, played, index == 0)).collect()
}

/// A position's value is that of the move before it, whose own search may have run out.
fn share_proofs(rankings: &mut [Ranking], moves: &[Move]) {
    for index in (1..rankings.len()).rev() {
        if let Some(value) = rankings[index].proved() {
            rankings[index - 1].learn(|it| it == moves[index - 1], value.one_move_earlier());
        }
    }
    for index in 1..rankings.len() {
        if let Some(Value::Win(moves)) = rankings[index - 1].value(moves[index - 1]) {
            rankings[index].learn(|_| true, Value::Loss(moves.0 - 1));
        }
    }
}

/// Looks harder at the last losing move, since its defence may fail too, and then at its player's
/// move before. A deeper proof there moves the blame back.
fn find_the_losing_move(rankings: &mut [Ranking], moves: &[Move], budget: &mut Budget) {
    let mut seen = Vec::new();
    while seen.len() < MAX_SECOND_LOOKS
        && let Some(last) = (0..moves.len()).rfind(|&it| rankings[it].loses_needlessly(moves[it]))
        && let Some(index) = [Some(last), last.checked_sub(2)]
            .into_iter()
            .flatten()
            .find(|it| !seen.contains(it) && rankings[*it].proved().is_none())
    {
        seen.push(index);
        let first_look = &rankings[index];
        let second = Ranking::new(
            &first_look.position,
            None,
            Some(moves[index]),
            NODES_FOR_SECOND_LOOK,
            budget,
        );
        let Some(mut second) = second.filter(|_| !budget.is_spent()) else { return };
        for (played, value) in first_look.moves.iter().filter_map(|&(it, value)| Some((it, value?)))
        {
            second.learn(|it| it == played, value);
        }
        rankings[index] = second;
        share_proofs(rankings, moves);
    }
}

pub(super) fn review_move(ranking: &Ranking, played: Move, is_first: bool) -> MoveReview {
    let (value, best) = (ranking.value(played), ranking.moves[0].1);
    let verdict = value.map(Value::verdict);
    let can_win = best == Some(Value::WINS_NOW);
    let rules = ranking.position.rules();
    // Where marks vanish an edge is the best start, and with gravity it is only another column.
    let is_edge = rules.square_count() == 9
        && played.square % 2 == 1
        && matches!(rules.variant(), Variant::Free | Variant::Pieces(_));
    let still_threatened = || {
        let threats = ranking.position.threats();
        ranking
            .after(played)
            .board()
            .threats(ranking.mover.other())
            .iter()
            .any(|it| threats.contains(it))
    };
    let blocks = |value| value != Some(Value::LOSES_NEXT) && value != Some(Value::WINS_NOW);
    let can_block = ranking.moves.iter().any(|&(_, value)| blocks(value));
    let can_avoid_fork = ranking.can_outlast(Value::LOSES_AFTER_NEXT);
    let mistakes = [
        (Mistake::MissedWin, can_win && value != best),
        (Mistake::MissedBlock, value == Some(Value::LOSES_NEXT) && can_block && still_threatened()),
        (Mistake::MissedFork, !can_win && value != best && ranking.fork().is_some()),
        (Mistake::AllowedFork, can_avoid_fork && ranking.fork_after(played).is_some()),
        (Mistake::EdgeOpening, is_first && is_edge),
        (Mistake::WorseOutcome, verdict.zip(ranking.verdict()).is_some_and(|(is, was)| is < was)),
        (Mistake::LosingMove, ranking.loses_needlessly(played)),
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

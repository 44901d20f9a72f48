//! Chooses the coach's sentences. They claim no more than is proved.

use noughts_locales::{Message, message};
use noughts_rules::{Game, Move, Variant};

use super::{Idea, Mistake, MoveAnalysis, MoveReview, ranking::Ranking};
use crate::{Verdict, value::Value};

/// A hint, addressed to the side to move.
pub(super) fn advice(game: &Game, ranking: &Ranking, best: &MoveAnalysis) -> Vec<Message> {
    let (rules, they) = (ranking.position.rules(), ranking.mover.other());
    let has = |idea| best.ideas.contains(&idea);
    let is_the_only_way =
        ranking.moves.get(1).is_some_and(|(_, next)| matches!(next, Some(Value::Loss(_))));
    // Once the other side has moved, lines through the square may be blocked already.
    let is_opening = ranking.position.board().squares_with(Some(they)).count() == 0;
    let threatens = || !ranking.after(best.played).threats().is_empty();
    let key = ranking.after(best.played).repetition_key();
    let why = match best.verdict {
        _ if has(Idea::Wins) => "coach-because-wins",
        _ if key.is_some_and(|key| game.repeated_keys().contains(&key)) => "coach-because-repeats",
        Some(Verdict::Loss) if has(Idea::Blocks) => "coach-because-delays",
        Some(Verdict::Loss) => "coach-because-hopes",
        _ if has(Idea::Forks) => "coach-because-forks",
        _ if has(Idea::Blocks) => "coach-because-blocks",
        Some(Verdict::Win) => "coach-because-forces-win",
        _ if has(Idea::BlocksFork) => "coach-because-blocks-fork",
        _ if is_the_only_way => "coach-because-only-safe",
        _ if threatens() => "coach-because-threatens",
        _ if ranking.moves.len() == 1 => "coach-because-last",
        _ if has(Idea::Center) && is_opening => "coach-because-center",
        _ if has(Idea::Corner) && is_opening && rules.square_count() == 9 => "coach-because-corner",
        Some(Verdict::Draw) => "coach-because-safe",
        None => "coach-because-builds",
    };
    ["coach-play", why].map(|id| sentence(id, ranking, best.played)).into()
}

/// What a review says of a move.
pub(super) fn explanation(ranking: &Ranking, reviewed: &MoveReview) -> Vec<Message> {
    let played = reviewed.played;
    let (Some(worst), Some(better)) = (reviewed.mistakes.first(), reviewed.better_move) else {
        return comment(ranking, played);
    };
    let they = ranking.mover.other();
    let threat = ranking.after(played).board().threats(they).first().copied();
    let is_lost = reviewed.verdict == Some(Verdict::Loss);
    let is_named = matches!(worst, Mistake::MissedBlock | Mistake::AllowedFork);
    let instead = match ranking.value(better).map(Value::verdict) {
        Some(Verdict::Win) => ("coach-could-have-won", better),
        Some(Verdict::Draw) => ("coach-could-have-drawn", better),
        Some(Verdict::Loss) => ("coach-could-have-delayed", better),
        None if is_named => ("coach-could-have-stopped", better),
        None => ("coach-better-defence", better),
    };
    let how_it_opens = match ranking.position.rules().variant() {
        Variant::Gravity => "coach-opens-above",
        Variant::Ultimate => "coach-opens-board",
        _ => "coach-opens-square",
    };
    let blocked = ranking.position.threats().contains(&played.square);
    let sentences: &[_] = match (worst, threat, ranking.fork_after(played)) {
        (Mistake::MissedWin, ..) if blocked => {
            &[("coach-missed-win", better), ("coach-win-beats-block", played)]
        }
        (Mistake::MissedWin, ..) => &[("coach-missed-win", better)],
        (Mistake::MissedBlock, Some(threat), _) => {
            &[("coach-missed-block", Move::to(threat)), instead]
        }
        (Mistake::MissedFork, ..) => &[("coach-missed-fork", better)],
        (Mistake::AllowedFork, _, Some(fork)) => &[("coach-allowed-fork", fork), instead],
        (Mistake::EdgeOpening, ..) if is_lost => {
            &[("coach-edge-opening", played), ("coach-now-lost", played), instead]
        }
        (Mistake::EdgeOpening, ..) => {
            &[("coach-edge-opening", played), ("coach-still-a-draw", better)]
        }
        (_, Some(threat), _) if is_lost => {
            &[(how_it_opens, played), ("coach-missed-block", Move::to(threat)), instead]
        }
        _ if is_lost => &[("coach-now-lost", played), instead],
        _ => &[("coach-now-drawn", played), instead],
    };
    sentences.iter().map(|&(id, about)| sentence(id, ranking, about)).collect()
}

/// The explanation of a move with no mistake.
fn comment(ranking: &Ranking, played: Move) -> Vec<Message> {
    let blocks = ranking.position.threats().contains(&played.square);
    let id = match (ranking.value(played), ranking.verdict()) {
        (Some(Value::WINS_NOW), _) => "coach-wins",
        (value, _) if ranking.forks(played, value) => "coach-forks",
        (Some(Value::Win(_)), _) => "coach-forces-win",
        (Some(Value::Loss(_)), _) if blocks => "coach-blocks-in-vain",
        (Some(Value::Loss(_)), _) => "coach-already-lost",
        (None, Some(Verdict::Win)) => {
            return vec![sentence("coach-had-a-win", ranking, ranking.best())];
        }
        _ if blocks => "coach-blocks",
        _ => return Vec::new(),
    };
    vec![sentence(id, ranking, played)]
}

/// A message with the values that the catalogues' part for the coach describes.
fn sentence(id: &str, ranking: &Ranking, Move { square, from }: Move) -> Message {
    let rules = ranking.position.rules();
    let (column, row) = rules.coordinates(square);
    let place = match rules.variant() {
        Variant::Gravity => "column".into(),
        _ if rules.square_count() == 9 => square.to_string(),
        _ => "far".into(),
    };
    let line = if rules.variant() == Variant::Ultimate {
        "boards".into()
    } else {
        rules.line_length().to_string()
    };
    // A mark that vanishes is no part of its player's choice.
    let from = from.filter(|_| rules.variant() != Variant::Vanishing);
    message!(
        id,
        mover = ranking.mover,
        they = ranking.mover.other(),
        line = line,
        square = place,
        row = row + 1,
        column = column + 1,
        from = from.map_or("none".into(), |from| from.to_string()),
    )
}

//! Chooses the coach's sentences. They claim no more than is proved.

use noughts_locales::{Message, message};
use noughts_rules::{Mark, Move};

use super::{Idea, Mistake, MoveAnalysis, MoveReview, ranking::Ranking};
use crate::{Verdict, value::Value};

/// A hint, addressed to the side to move.
pub(super) fn advice(ranking: &Ranking, best: &MoveAnalysis) -> Vec<Message> {
    let (rules, they) = (ranking.position.rules(), ranking.mover.other());
    let has = |idea| best.ideas.contains(&idea);
    let is_the_only_way = best.verdict == Some(Verdict::Draw)
        && ranking.moves.get(1).is_some_and(|&(_, next)| next < Some(Value::Draw));
    // Once the other side has moved, lines through the square may be blocked already.
    let is_opening = ranking.position.board().squares_with(Some(they)).count() == 0;
    let threatens = || !ranking.after(best.played).board().threats(ranking.mover).is_empty();
    let why = match best.verdict {
        _ if has(Idea::Wins) => "coach-because-wins",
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
    let instead = match ranking.verdict() {
        Some(Verdict::Win) => ("coach-could-have-won", better),
        Some(Verdict::Draw) => ("coach-could-have-drawn", better),
        _ => ("coach-could-have-stopped", better),
    };
    let blocked = ranking.position.board().threats(they).contains(&played.square);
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
        _ if is_lost => &[("coach-now-lost", played), instead],
        _ => &[("coach-now-drawn", played), instead],
    };
    sentences.iter().map(|&(id, about)| sentence(id, ranking, about)).collect()
}

/// The explanation of a move with no mistake.
fn comment(ranking: &Ranking, played: Move) -> Vec<Message> {
    let blocks = ranking.position.board().threats(ranking.mover.other()).contains(&played.square);
    let id = match (ranking.value(played), ranking.verdict()) {
        (Some(Value::WINS_NOW), _) => "coach-wins",
        (value, _) if ranking.forks(played, value) => "coach-forks",
        (Some(Value::Win(_)), _) => "coach-forces-win",
        (Some(Value::Loss(_)), Some(_)) if blocks => "coach-blocks-in-vain",
        (Some(Value::Loss(_)), Some(_)) => "coach-already-lost",
        (Some(Value::Loss(_)), None) => "coach-now-lost",
        (None, Some(Verdict::Win)) => {
            return vec![sentence("coach-had-a-win", ranking, ranking.best())];
        }
        _ if blocks => "coach-blocks",
        _ => return Vec::new(),
    };
    vec![sentence(id, ranking, played)]
}

/// The explanation of a move of which only the verdict is known.
pub(super) fn verdict_sentence(mover: Mark, verdict: Verdict) -> Vec<Message> {
    match verdict {
        Verdict::Win => vec![message!("coach-forces-win", mover = mover)],
        Verdict::Loss => vec![message!("coach-now-lost", they = mover.other())],
        Verdict::Draw => Vec::new(),
    }
}

/// A message with the values that the catalogues' part for the coach describes.
fn sentence(id: &str, ranking: &Ranking, Move { square, from }: Move) -> Message {
    let rules = ranking.position.rules();
    let (column, row) = rules.coordinates(square);
    message!(
        id,
        mover = ranking.mover,
        they = ranking.mover.other(),
        line = rules.line_length(),
        square = if rules.square_count() == 9 { square.to_string() } else { "far".into() },
        row = row + 1,
        column = column + 1,
        from = from.map_or("none".into(), |from| from.to_string()),
    )
}

//! The coach's sentences. They are written for a child, and claim no more than is proved.

use noughts_rules::{Mark, Move, Rules, Square};

use super::{Idea, Mistake, MoveAnalysis, MoveReview, ranking::Ranking};
use crate::{Verdict, value::Value};

/// The text of a hint, addressed to the side to move.
pub(super) fn advice(ranking: &Ranking, best: &MoveAnalysis) -> String {
    let (rules, they) = (ranking.position.rules(), ranking.mover.other());
    let (line, has) = (line_phrase(rules), |idea| best.ideas.contains(&idea));
    let is_the_only_way = best.verdict == Some(Verdict::Draw)
        && ranking.moves.get(1).is_some_and(|&(_, next)| next < Some(Value::Draw));
    // Once the other side has moved, lines through the square may be blocked already.
    let is_opening = ranking.position.board().squares_with(Some(they)).count() == 0;
    let threatens = || !ranking.after(best.played).board().threats(ranking.mover).is_empty();
    let why = match best.verdict {
        _ if has(Idea::Wins) => format!("That makes {line}, and you win!"),
        Some(Verdict::Loss) if has(Idea::Blocks) => {
            format!("That blocks {they} for now, though {they} can still force a win.")
        }
        Some(Verdict::Loss) => format!("{they} can force a win, but may not find it, so play on."),
        _ if has(Idea::Forks) => {
            format!("That gives you two ways to make {line}, and {they} can block only one.")
        }
        _ if has(Idea::Blocks) => format!("That blocks {they}, who is about to make {line}."),
        Some(Verdict::Win) => format!("From there you can win whatever {they} does."),
        _ if has(Idea::BlocksFork) => {
            format!("That stops {they} from getting two ways to win at once.")
        }
        _ if is_the_only_way => format!("After any other move, {they} can win."),
        _ if threatens() => format!("Then you are one move from {line}, and {they} has to block."),
        _ if ranking.moves.len() == 1 => "It is the only move left.".into(),
        _ if has(Idea::Center) && is_opening => "The middle has the most room for lines.".into(),
        _ if has(Idea::Corner) && is_opening && rules.square_count() == 9 => {
            "A corner is on three lines, so it is good for setting traps.".into()
        }
        Some(Verdict::Draw) => format!("That is safe: {they} cannot force a win."),
        None => format!("It looks like the best way to build your lines and get in {they}'s way."),
    };
    let to = square_name(rules, best.played.square);
    match best.played.from {
        Some(from) => format!("Move from {} to {to}. {why}", square_name(rules, from)),
        None => format!("Play {to}. {why}"),
    }
}

/// Names the sides by mark, since anyone may read a review.
pub(super) fn explanation(ranking: &Ranking, reviewed: &MoveReview) -> String {
    let (Some(worst), Some(better)) = (reviewed.mistakes.first(), reviewed.better_move) else {
        return comment(ranking, reviewed.played);
    };
    let (rules, mover, they) = (ranking.position.rules(), ranking.mover, ranking.mover.other());
    let (line, better) = (line_phrase(rules), move_phrase(rules, better));
    let threat = ranking.after(reviewed.played).board().threats(they).first().copied();
    let instead = match ranking.verdict() {
        Some(Verdict::Win) => format!("{mover} could have won by {better}."),
        Some(Verdict::Draw) => format!("{mover} could have stayed safe by {better}."),
        _ => format!("{mover} could have stopped that by {better}."),
    };
    match (worst, threat, ranking.fork_after(reviewed.played)) {
        (Mistake::MissedWin, ..) => {
            let threats = ranking.position.board().threats(they);
            let blocked = threats.contains(&reviewed.played.square);
            let lesson = if blocked { " Winning beats blocking." } else { "" };
            format!("{mover} could have made {line} right away, by {better}.{lesson}")
        }
        (Mistake::MissedBlock, Some(threat), _) => {
            format!("Now {they} can make {line}, at {}. {instead}", square_name(rules, threat))
        }
        (Mistake::MissedFork, ..) => format!(
            "{mover} missed a fork: {better} gives two ways to make {line}, and {they} can block only one."
        ),
        (Mistake::AllowedFork, _, Some(fork)) => {
            let fork = move_phrase(rules, fork);
            format!("Now {they} can get two ways to win at once, by {fork}. {instead}")
        }
        (Mistake::EdgeOpening, ..) => {
            let result = match reviewed.verdict {
                Some(Verdict::Loss) => format!("Now {they} can force a win. {instead}"),
                _ => format!("It is still a draw with good play, but {better} is stronger."),
            };
            format!("An edge is on only two lines, so it is a weak start. {result}")
        }
        _ if reviewed.verdict == Some(Verdict::Loss) => {
            format!("Now {they} can force a win. {instead}")
        }
        _ => format!("Now {they} can hold the draw. {instead}"),
    }
}

/// The explanation of a move with no mistake.
fn comment(ranking: &Ranking, played: Move) -> String {
    let (rules, mover, they) = (ranking.position.rules(), ranking.mover, ranking.mover.other());
    let blocks = ranking.position.board().threats(they).contains(&played.square);
    match (ranking.value(played), ranking.verdict()) {
        (Some(Value::WINS_NOW), _) => format!("{mover} makes {} and wins.", line_phrase(rules)),
        (value, _) if ranking.forks(played, value) => {
            format!("A fork! {mover} has two ways to make {}.", line_phrase(rules))
        }
        (Some(Value::Win(_)), _) => verdict_sentence(mover, Verdict::Win),
        (Some(Value::Loss(_)), Some(_)) if blocks => {
            format!("{mover} blocks {they}'s line, but {they} can still force a win.")
        }
        (Some(Value::Loss(_)), Some(_)) => format!("No move could stop {they} from forcing a win."),
        (Some(Value::Loss(_)), None) => verdict_sentence(mover, Verdict::Loss),
        (None, Some(Verdict::Win)) => {
            let best = move_phrase(rules, ranking.best());
            format!("{mover} had a sure way to win, starting by {best}.")
        }
        _ if blocks => format!("{mover} blocks {they}'s line."),
        _ => String::new(),
    }
}

/// The explanation of a move of which only the verdict is known.
pub(super) fn verdict_sentence(mover: Mark, verdict: Verdict) -> String {
    match verdict {
        Verdict::Win => format!("{mover} can force a win from here."),
        Verdict::Loss => format!("Now {} can force a win.", mover.other()),
        Verdict::Draw => String::new(),
    }
}

fn line_phrase(rules: Rules) -> String {
    match rules.line_length() {
        3 => "three in a row".into(),
        4 => "four in a row".into(),
        5 => "five in a row".into(),
        length => format!("{length} in a row"),
    }
}

fn move_phrase(rules: Rules, played: Move) -> String {
    let to = square_name(rules, played.square);
    match played.from {
        Some(from) => format!("moving from {} to {to}", square_name(rules, from)),
        None => format!("playing {to}"),
    }
}

fn square_name(rules: Rules, square: Square) -> String {
    const CLASSIC: [&str; 9] = [
        "top left corner",
        "top edge",
        "top right corner",
        "left edge",
        "center",
        "right edge",
        "bottom left corner",
        "bottom edge",
        "bottom right corner",
    ];
    let (column, row) = rules.coordinates(square);
    match rules.square_count() {
        9 => format!("the {}", CLASSIC[usize::from(square)]),
        _ => format!("row {}, column {}", row + 1, column + 1),
    }
}

//! Converts between the coach's types and the API's messages.

use noughts_engine::{
    Verdict,
    coach::{Analysis, Idea, Mistake, MoveAnalysis, MoveReview},
};
use noughts_locales::{Catalogue, message};
use noughts_proto::{
    explain_illegal_move,
    v1::{self, ErrorReason},
};
use noughts_rules::{Game, IllegalMove, Mark, Move, Terms};
use tonic::Status;

pub(crate) fn game(request: &v1::ReviewGameRequest) -> Result<Game, Status> {
    let Terms { rules, .. } = request.rules.unwrap_or_default().try_into()?;
    let refusal = |index: usize, why: IllegalMove| {
        ErrorReason::from(why).status(
            message!("error-move-unplayable", number = index + 1).then(explain_illegal_move(why)),
        )
    };
    // The API ranks its errors, and a square off the board comes before any other illegal move.
    let read = |(index, &played)| {
        let played = Move::try_from(played).ok().filter(|played| played.is_on_board(rules));
        played.ok_or_else(|| refusal(index, IllegalMove::OffBoard))
    };
    let moves: Vec<Move> = request.moves.iter().enumerate().map(read).collect::<Result<_, _>>()?;
    let first = v1::Mark::try_from(request.first_mark)
        .map_err(|_| ErrorReason::InvalidRequest.status(message!("error-first-mark")))?;
    let mut game = Game::new(rules, Option::from(first).unwrap_or(Mark::X));
    for (index, played) in moves.into_iter().enumerate() {
        game.play(played).map_err(|why| refusal(index, why))?;
    }
    Ok(game)
}

pub(crate) fn analysis(
    Analysis { verdict, moves, advice }: Analysis,
    language: &Catalogue,
) -> v1::AnalyzeResponse {
    let move_analysis = |MoveAnalysis { played, verdict, ideas }| v1::MoveAnalysis {
        r#move: Some(played.into()),
        outcome: outcome(verdict).into(),
        ideas: Vec::into_iter(ideas).map(|it| idea(it).into()).collect(),
    };
    v1::AnalyzeResponse {
        outcome: outcome(verdict).into(),
        moves: moves.into_iter().map(move_analysis).collect(),
        advice: language.say_all(&advice),
    }
}

pub(crate) fn move_review(review: MoveReview, language: &Catalogue) -> v1::MoveReview {
    v1::MoveReview {
        r#move: Some(review.played.into()),
        outcome: outcome(review.verdict).into(),
        mistakes: review.mistakes.into_iter().map(|it| mistake(it).into()).collect(),
        better_move: review.better_move.map(Into::into),
        explanation: language.say_all(&review.explanation),
    }
}

fn outcome(verdict: Option<Verdict>) -> v1::Outcome {
    match verdict {
        None => v1::Outcome::Unspecified,
        Some(Verdict::Win) => v1::Outcome::Win,
        Some(Verdict::Draw) => v1::Outcome::Draw,
        Some(Verdict::Loss) => v1::Outcome::Loss,
    }
}

fn idea(idea: Idea) -> v1::Idea {
    match idea {
        Idea::Wins => v1::Idea::Wins,
        Idea::Blocks => v1::Idea::Blocks,
        Idea::Forks => v1::Idea::Forks,
        Idea::BlocksFork => v1::Idea::BlocksFork,
        Idea::Center => v1::Idea::Center,
        Idea::Corner => v1::Idea::Corner,
    }
}

fn mistake(mistake: Mistake) -> v1::Mistake {
    match mistake {
        Mistake::MissedWin => v1::Mistake::MissedWin,
        Mistake::MissedBlock => v1::Mistake::MissedBlock,
        Mistake::MissedFork => v1::Mistake::MissedFork,
        Mistake::AllowedFork => v1::Mistake::AllowedFork,
        Mistake::EdgeOpening => v1::Mistake::EdgeOpening,
        Mistake::WorseOutcome => v1::Mistake::WorseOutcome,
        Mistake::LosingMove => v1::Mistake::LosingMove,
    }
}

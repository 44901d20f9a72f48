//! Between the API's messages and the types of `noughts-rules`.

use std::{ops::RangeInclusive, time::Duration};

use noughts_locales::{Message, message};
use noughts_rules::{
    Clock, Game, IllegalMove, InvalidPosition, InvalidRules, Mark, Move, Movement, Rules, Starter,
    Terms, Variant,
};
use tonic::Status;

use crate::{
    read_duration,
    v1::{self, ErrorReason},
};

impl From<Mark> for v1::Mark {
    fn from(mark: Mark) -> Self {
        match mark {
            Mark::X => Self::X,
            Mark::O => Self::O,
        }
    }
}

impl From<v1::Mark> for Option<Mark> {
    fn from(mark: v1::Mark) -> Self {
        match mark {
            v1::Mark::Unspecified => None,
            v1::Mark::X => Some(Mark::X),
            v1::Mark::O => Some(Mark::O),
        }
    }
}

impl From<Move> for v1::Move {
    fn from(Move { from, square }: Move) -> Self {
        Self { square: Some(square.into()), from_square: from.map(i32::from) }
    }
}

impl TryFrom<v1::Move> for Move {
    type Error = IllegalMove;

    /// Whether the squares are on a given board is for the rules to say.
    fn try_from(v1::Move { square, from_square }: v1::Move) -> Result<Self, IllegalMove> {
        let read = |number: i32| number.try_into().map_err(|_| IllegalMove::OffBoard);
        let square = read(square.ok_or(IllegalMove::OffBoard)?)?;
        Ok(Self { from: from_square.map(read).transpose()?, square })
    }
}

impl From<IllegalMove> for ErrorReason {
    fn from(illegal: IllegalMove) -> Self {
        match illegal {
            IllegalMove::OffBoard => Self::InvalidSquare,
            IllegalMove::GameOver => Self::GameOver,
            IllegalMove::SquareTaken => Self::SquareTaken,
            IllegalMove::MustMovePiece
            | IllegalMove::MustPlacePiece
            | IllegalMove::NotOwnPiece
            | IllegalMove::TooFar
            | IllegalMove::NotOldest
            | IllegalMove::NotLowest
            | IllegalMove::OtherSmallBoard
            | IllegalMove::ClosedSmallBoard => Self::IllegalMove,
        }
    }
}

pub fn explain_illegal_move(illegal: IllegalMove) -> Message {
    Message::new(match illegal {
        IllegalMove::OffBoard => "error-off-board",
        IllegalMove::GameOver => "error-game-over",
        IllegalMove::SquareTaken => "error-square-taken",
        IllegalMove::MustMovePiece => "error-must-move-piece",
        IllegalMove::MustPlacePiece => "error-must-place-piece",
        IllegalMove::NotOwnPiece => "error-not-own-piece",
        IllegalMove::TooFar => "error-too-far",
        IllegalMove::NotOldest => "error-not-oldest",
        IllegalMove::NotLowest => "error-not-lowest",
        IllegalMove::OtherSmallBoard => "error-other-small-board",
        IllegalMove::ClosedSmallBoard => "error-closed-small-board",
    })
}

fn explain_invalid_rules(invalid: InvalidRules) -> Message {
    let (min, max) = (Rules::MIN_LENGTH, Rules::MAX_SIDE);
    match invalid {
        InvalidRules::Side => message!("error-side", field = "rules", min = min, max = max),
        InvalidRules::LineLength => {
            message!("error-line-length", field = "rules.line_length", min = min)
        }
    }
}

fn explain_invalid_position(invalid: InvalidPosition) -> Message {
    match invalid {
        InvalidPosition::Malformed(count) => message!("error-board-malformed", count = count),
        InvalidPosition::Impossible(mark) => message!("error-board-impossible", mark = mark),
        InvalidPosition::TooManyPieces => message!("error-too-many-pieces", max = Rules::PIECES),
        InvalidPosition::Floating => message!("error-board-floating"),
        InvalidPosition::NeedsMoves(count) => message!("error-board-needs-moves", count = count),
        InvalidPosition::OtherMoves => message!("error-board-other-moves"),
        InvalidPosition::Over => message!("error-board-over"),
    }
}

impl From<Terms> for v1::Rules {
    fn from(Terms { rules, starter, clock }: Terms) -> Self {
        let movement = match rules.variant() {
            Variant::Pieces(Movement::Adjacent) => v1::Movement::Adjacent,
            Variant::Vanishing => v1::Movement::Vanish,
            _ => v1::Movement::Anywhere,
        };
        let starter = match starter {
            Starter::Alternate => v1::Starter::Alternate,
            Starter::Loser => v1::Starter::Loser,
        };
        Self {
            width: rules.width().into(),
            height: rules.height().into(),
            line_length: rules.line_length().into(),
            pieces: if rules.variant().can_repeat() { PIECES } else { 0 },
            gravity: rules.variant() == Variant::Gravity,
            ultimate: rules.variant() == Variant::Ultimate,
            movement: movement.into(),
            starter: starter.into(),
            clock: clock.map(|Clock { initial, increment }| v1::Clock {
                initial: initial.try_into().ok(),
                increment: increment.try_into().ok(),
            }),
        }
    }
}

impl TryFrom<v1::Rules> for Terms {
    type Error = Status;

    fn try_from(asked: v1::Rules) -> Result<Self, Status> {
        read_terms(asked).map_err(|why| ErrorReason::InvalidRules.status(why))
    }
}

const PIECES: i32 = Rules::PIECES as i32;

fn read_terms(asked: v1::Rules) -> Result<Terms, Message> {
    let rules = read_rules(asked)?;
    // The getters would read a later release's value as the default, and start another game.
    let starter = match asked.starter.try_into() {
        Ok(v1::Starter::Unspecified | v1::Starter::Alternate) => Starter::Alternate,
        Ok(v1::Starter::Loser) => Starter::Loser,
        Err(_) => return Err(message!("error-unknown-starter")),
    };
    Ok(Terms { rules, starter, clock: asked.clock.map(read_clock).transpose()? })
}

fn read_rules(asked: v1::Rules) -> Result<Rules, Message> {
    let board = match [asked.width, asked.height, asked.line_length] {
        [0, 0, 0] => None,
        sizes if sizes.contains(&0) => return Err(message!("error-some-sizes")),
        [width, height, line_length] => {
            Some(Rules::new(width, height, line_length).map_err(explain_invalid_rules)?)
        }
    };
    let with_pieces = match asked.movement.try_into() {
        Ok(v1::Movement::Unspecified | v1::Movement::Anywhere) => None,
        Ok(v1::Movement::Adjacent) => Some(Rules::three_pieces(Movement::Adjacent)),
        Ok(v1::Movement::Vanish) => Some(Rules::VANISHING),
        Err(_) => return Err(message!("error-unknown-movement")),
    };
    let on_its_own_board = |rules: Rules, mistake| {
        let sizes = |rules: Rules| [rules.width(), rules.height(), rules.line_length()];
        board
            .is_none_or(|it| sizes(it) == sizes(rules))
            .then_some(rules)
            .ok_or(Message::new(mistake))
    };
    match (asked.pieces, asked.gravity, asked.ultimate) {
        (0, ..) if with_pieces.is_some() => Err(message!("error-movement-without-pieces")),
        (0, false, false) => Ok(board.unwrap_or(Rules::CLASSIC)),
        (0, true, false) => Ok(board.map_or(Rules::GRAVITY, Rules::with_gravity)),
        (0, false, true) => on_its_own_board(Rules::ULTIMATE, "error-ultimate-board"),
        (PIECES, false, false) => on_its_own_board(
            with_pieces.unwrap_or(Rules::three_pieces(Movement::Anywhere)),
            "error-pieces-board",
        ),
        (0 | PIECES, ..) => Err(message!("error-mixed-rules")),
        _ => Err(message!("error-pieces")),
    }
}

fn read_clock(asked: v1::Clock) -> Result<Clock, Message> {
    let within = |range: RangeInclusive<Duration>, asked: Option<prost_types::Duration>| {
        let asked = read_duration(asked.unwrap_or_default());
        // Times are kept to the microsecond.
        asked.filter(|it| range.contains(it)).map(|it| Duration::from_micros(it.as_micros() as u64))
    };
    Ok(Clock {
        initial: within(Duration::from_secs(1)..=Duration::from_hours(24), asked.initial)
            .ok_or_else(|| message!("error-clock-initial", field = "rules.clock.initial"))?,
        increment: within(Duration::ZERO..=Duration::from_hours(1), asked.increment)
            .ok_or_else(|| message!("error-clock-increment", field = "rules.clock.increment"))?,
    })
}

impl From<&Game> for v1::Position {
    fn from(game: &Game) -> Self {
        let position = game.position();
        Self {
            rules: Some(Terms { rules: position.rules(), ..Terms::CLASSIC }.into()),
            board: position.board().to_string(),
            turn: position.turn().map(v1::Mark::from).unwrap_or_default().into(),
            recent_moves: game.recent_moves().iter().map(|&played| played.into()).collect(),
        }
    }
}

impl TryFrom<v1::Position> for Game {
    type Error = Status;

    fn try_from(position: v1::Position) -> Result<Self, Status> {
        let Terms { rules, .. } = position.rules.unwrap_or_default().try_into()?;
        let turn = Option::from(position.turn())
            .ok_or_else(|| ErrorReason::InvalidPosition.status(message!("error-no-turn")))?;
        let recent: Result<Vec<_>, _> =
            position.recent_moves.into_iter().map(Move::try_from).collect();
        (recent.map_err(|_| InvalidPosition::OtherMoves))
            .and_then(|recent| Self::resume(rules, &position.board, turn, &recent))
            .map_err(|error| ErrorReason::InvalidPosition.status(explain_invalid_position(error)))
    }
}

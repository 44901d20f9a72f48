//! Between the API's messages and the types of `noughts-rules`.

use std::{ops::RangeInclusive, time::Duration};

use noughts_rules::{Clock, IllegalMove, Mark, Move, Movement, Position, Rules, Starter, Terms};
use tonic::Status;

use crate::v1::{self, ErrorReason};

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
            | IllegalMove::TooFar => Self::IllegalMove,
        }
    }
}

impl From<Terms> for v1::Rules {
    fn from(Terms { rules, starter, clock }: Terms) -> Self {
        let movement = match rules.movement() {
            None | Some(Movement::Anywhere) => v1::Movement::Anywhere,
            Some(Movement::Adjacent) => v1::Movement::Adjacent,
        };
        let starter = match starter {
            Starter::Alternate => v1::Starter::Alternate,
            Starter::Loser => v1::Starter::Loser,
        };
        Self {
            width: rules.width().into(),
            height: rules.height().into(),
            line_length: rules.line_length().into(),
            pieces: rules.movement().map_or(0, |_| PIECES),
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

fn read_terms(asked: v1::Rules) -> Result<Terms, String> {
    let board = match [asked.width, asked.height, asked.line_length] {
        [0, 0, 0] => Rules::CLASSIC,
        sizes if sizes.contains(&0) => {
            return Err("Give the width, the height and the line length, or none.".into());
        }
        [width, height, line_length] => {
            Rules::new(width, height, line_length).map_err(|error| error.to_string())?
        }
    };
    // The getters would read a later release's value as the default, and start another game.
    let movement = match asked.movement.try_into() {
        Ok(v1::Movement::Unspecified | v1::Movement::Anywhere) => Movement::Anywhere,
        Ok(v1::Movement::Adjacent) => Movement::Adjacent,
        Err(_) => return Err("This server does not know that way for pieces to move.".into()),
    };
    let starter = match asked.starter.try_into() {
        Ok(v1::Starter::Unspecified | v1::Starter::Alternate) => Starter::Alternate,
        Ok(v1::Starter::Loser) => Starter::Loser,
        Err(_) => return Err("This server does not know that way to choose who starts.".into()),
    };
    let rules = match asked.pieces {
        0 if movement == Movement::Anywhere => board,
        0 => return Err("Pieces move only when each side has three.".into()),
        PIECES if board == Rules::CLASSIC => Rules::three_pieces(movement),
        PIECES => return Err("Three pieces each is played on the 3 by 3 board.".into()),
        _ => return Err("A side has either three pieces or no limit.".into()),
    };
    Ok(Terms { rules, starter, clock: asked.clock.map(read_clock).transpose()? })
}

/// `None` for a negative duration. prost's own conversion would overflow on the lowest number.
pub fn read_duration(asked: prost_types::Duration) -> Option<Duration> {
    (asked.seconds >= 0).then(|| asked.try_into().ok())?
}

fn read_clock(asked: v1::Clock) -> Result<Clock, &'static str> {
    let within = |range: RangeInclusive<Duration>, asked: Option<prost_types::Duration>| {
        let asked = read_duration(asked.unwrap_or_default());
        // Times are kept to the microsecond.
        asked.filter(|it| range.contains(it)).map(|it| Duration::from_micros(it.as_micros() as u64))
    };
    Ok(Clock {
        initial: within(Duration::from_secs(1)..=Duration::from_hours(24), asked.initial)
            .ok_or("A clock starts with 1 second to 1 day.")?,
        increment: within(Duration::ZERO..=Duration::from_hours(1), asked.increment)
            .ok_or("A clock gains 0 to 1 hour with each move.")?,
    })
}

impl From<&Position> for v1::Position {
    fn from(position: &Position) -> Self {
        Self {
            rules: Some(Terms { rules: position.rules(), ..Terms::CLASSIC }.into()),
            board: position.board().to_string(),
            turn: position.turn().map(v1::Mark::from).unwrap_or_default().into(),
        }
    }
}

impl TryFrom<v1::Position> for Position {
    type Error = Status;

    fn try_from(position: v1::Position) -> Result<Self, Status> {
        let Terms { rules, .. } = position.rules.unwrap_or_default().try_into()?;
        let turn = Option::from(position.turn())
            .ok_or_else(|| ErrorReason::InvalidPosition.status("Say whose turn it is."))?;
        Self::parse(rules, &position.board, turn)
            .map_err(|error| ErrorReason::InvalidPosition.status(error))
    }
}

//! Between the API's messages and the types of `noughts-rules`.

use noughts_rules::{Mark, Move, Position, Rules};
use tonic::Status;

use crate::v1::{self, ErrorReason};

/// The longest side that the API accepts. The rules allow more, but every board on offer must be
/// one that all of the computer's players know.
pub const MAX_BOARD_SIDE: i32 = 3;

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
    fn from(played: Move) -> Self {
        Self { square: Some(played.square.into()) }
    }
}

impl From<Rules> for v1::Rules {
    fn from(rules: Rules) -> Self {
        Self {
            width: rules.width().into(),
            height: rules.height().into(),
            line_length: rules.line_length().into(),
        }
    }
}

impl TryFrom<v1::Rules> for Rules {
    type Error = Status;

    fn try_from(v1::Rules { width, height, line_length }: v1::Rules) -> Result<Self, Status> {
        let invalid = |sentence: String| ErrorReason::InvalidRules.status(sentence);
        match [width, height, line_length] {
            [0, 0, 0] => Ok(Self::CLASSIC),
            sizes if sizes.contains(&0) => {
                Err(invalid("Give the width, the height and the line length, or none.".into()))
            }
            _ if width.max(height) > MAX_BOARD_SIDE => Err(invalid(format!(
                "A side of the board can be at most {MAX_BOARD_SIDE} squares."
            ))),
            _ => Self::new(width, height, line_length).map_err(|error| invalid(error.to_string())),
        }
    }
}

impl From<&Position> for v1::Position {
    fn from(position: &Position) -> Self {
        Self {
            rules: Some(position.rules().into()),
            board: position.board().to_string(),
            turn: position.turn().map(v1::Mark::from).unwrap_or_default().into(),
        }
    }
}

impl TryFrom<v1::Position> for Position {
    type Error = Status;

    fn try_from(position: v1::Position) -> Result<Self, Status> {
        let rules = position.rules.unwrap_or_default().try_into()?;
        let turn = Option::from(position.turn())
            .ok_or_else(|| ErrorReason::InvalidPosition.status("Say whose turn it is."))?;
        Self::parse(rules, &position.board, turn)
            .map_err(|error| ErrorReason::InvalidPosition.status(error))
    }
}

//! Makes the messages that a frontend sends, which it cannot write as literals.

use std::time::Duration;

use crate::v1::{Clock, Mark, Move, Movement, Position, Room, Rules, Series, Starter};

impl Rules {
    /// Tic-tac-toe.
    pub const CLASSIC: Self = Self::board(3, 3, 3);
    /// Nine classic boards, where each move names the board of the next.
    pub const ULTIMATE: Self = Self { ultimate: true, ..Self::board(9, 9, 3) };

    /// `line_length` in a row wins. Defaults are spelled out, as in a room's `rules`, so the two
    /// can be compared.
    pub const fn board(width: i32, height: i32, line_length: i32) -> Self {
        let (movement, starter) = (Movement::Anywhere as i32, Starter::Alternate as i32);
        Self {
            width,
            height,
            line_length,
            pieces: 0,
            movement,
            starter,
            clock: None,
            gravity: false,
            ultimate: false,
        }
    }

    /// The same board, on which marks fall to the bottom of their column.
    #[must_use]
    pub const fn with_gravity(self) -> Self {
        Self { gravity: true, ..self }
    }

    /// Each side places three pieces on the classic board, and then moves them or lets them vanish.
    pub const fn three_pieces(movement: Movement) -> Self {
        Self { pieces: 3, movement: movement as i32, ..Self::CLASSIC }
    }

    /// With another way to choose who starts a rematch.
    #[must_use]
    pub const fn with_starter(self, starter: Starter) -> Self {
        Self { starter: starter as i32, ..self }
    }

    /// Timed, or with `None` untimed.
    #[must_use]
    pub const fn with_clock(self, clock: Option<Clock>) -> Self {
        Self { clock, ..self }
    }
}

impl Clock {
    /// Each side starts with `initial`, and gains `increment` with each move.
    pub fn new(initial: Duration, increment: Duration) -> Self {
        // A duration that overflows the message is capped, so that the server still refuses it.
        let longest = prost_types::Duration { seconds: i64::MAX, nanos: 0 };
        let [initial, increment] = [initial, increment].map(|it| it.try_into().unwrap_or(longest));
        Self { initial: Some(initial), increment: Some(increment) }
    }
}

impl Series {
    /// The first to win so many games, within three times as many.
    pub const fn first_to(wins: i32) -> Self {
        Self { wins, max_games: 0, finished: false, winner: 0, next_game_time: None }
    }

    /// The tally decides after this many games.
    #[must_use]
    pub const fn with_max_games(self, max_games: i32) -> Self {
        Self { max_games, ..self }
    }
}

impl Move {
    /// Places a mark. Squares count from 0, row by row.
    pub const fn place(square: i32) -> Self {
        Self { square: Some(square), from_square: None }
    }

    /// Moves one of three pieces.
    pub const fn slide(from_square: i32, square: i32) -> Self {
        Self { square: Some(square), from_square: Some(from_square) }
    }
}

impl Position {
    /// `board` has an `X`, an `O` or a `.` for each square, row by row.
    pub fn new(rules: Rules, board: impl Into<String>, turn: Mark) -> Self {
        Self {
            rules: Some(rules),
            board: board.into(),
            turn: turn.into(),
            recent_moves: Vec::new(),
        }
    }

    /// With the last moves, oldest first, which Ultimate and vanishing marks need.
    #[must_use]
    pub fn with_recent_moves(self, recent_moves: Vec<Move>) -> Self {
        Self { recent_moves, ..self }
    }
}

impl Room {
    /// The board of its game, to ask the coach about. None unless someone is to move.
    pub fn position(&self) -> Option<Position> {
        let game = self.game.as_ref().filter(|game| game.result.is_none())?;
        Some(Position {
            rules: self.rules,
            board: game.board.clone(),
            turn: game.turn,
            recent_moves: game.moves.clone(),
        })
    }
}

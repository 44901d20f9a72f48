use crate::{Board, Mark, Rules, Square};

/// One turn's play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    pub square: Square,
}

impl Move {
    /// Places a new mark.
    pub const fn to(square: Square) -> Self {
        Self { square }
    }
}

/// How play on a board ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Win(Mark),
    Draw,
}

/// A board that can come about in play, with the side to move or else the outcome.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
    ToMove(Mark),
    Over(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    #[error("That square is not on the board.")]
    OffBoard,
    #[error("The game is over.")]
    GameOver,
    #[error("That square is taken.")]
    SquareTaken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidPosition {
    #[error("A board needs one X, O or . for each of its {0} squares.")]
    Malformed(u16),
    #[error("With those marks on the board it cannot be {0}'s turn.")]
    Impossible(Mark),
    #[error("The game on that board is already over.")]
    Over,
}

impl Position {
    /// The empty board, with `first` to move.
    pub fn new(rules: Rules, first: Mark) -> Self {
        Self { board: Board::empty(rules), state: State::ToMove(first) }
    }

    /// Reads a game in progress from a board such as `X...O....`. Either side may have started.
    ///
    /// # Errors
    /// If the board is malformed, cannot come about with `turn` to move, or is finished.
    pub fn parse(rules: Rules, board: &str, turn: Mark) -> Result<Self, InvalidPosition> {
        let board =
            Board::parse(rules, board).ok_or(InvalidPosition::Malformed(rules.square_count()))?;
        let count = |mark| board.squares_with(mark).count();
        if !matches!(count(Some(turn.other())).checked_sub(count(Some(turn))), Some(0 | 1)) {
            return Err(InvalidPosition::Impossible(turn));
        }
        let has_line = |mark| board.winning_squares(mark).next().is_some();
        if count(None) == 0 || Mark::BOTH.into_iter().any(has_line) {
            return Err(InvalidPosition::Over);
        }
        Ok(Self { board, state: State::ToMove(turn) })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn rules(&self) -> Rules {
        self.board.rules()
    }

    /// The side to move; none once play is over.
    pub fn turn(&self) -> Option<Mark> {
        match self.state {
            State::ToMove(mark) => Some(mark),
            State::Over(_) => None,
        }
    }

    /// None until play is over.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.state {
            State::ToMove(_) => None,
            State::Over(outcome) => Some(outcome),
        }
    }

    /// Ascending by square; none once play is over.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.board.squares_with(None).filter(|_| self.turn().is_some()).map(Move::to)
    }

    /// Plays a move for the side to move.
    ///
    /// # Errors
    /// If the move is not one of [`legal_moves`](Self::legal_moves). The position is then unchanged.
    pub fn play(&mut self, Move { square }: Move) -> Result<(), IllegalMove> {
        self.rules().square(square.into()).ok_or(IllegalMove::OffBoard)?;
        let mark = self.turn().ok_or(IllegalMove::GameOver)?;
        if self.board.get(square).is_some() {
            return Err(IllegalMove::SquareTaken);
        }
        self.place(square, mark);
        Ok(())
    }

    /// Each legal move, with the position that it leads to.
    pub fn successors(&self) -> impl Iterator<Item = (Move, Self)> + '_ {
        self.legal_moves().filter_map(|next_move| {
            let mut next = self.clone();
            next.place(next_move.square, self.turn()?);
            Some((next_move, next))
        })
    }

    fn place(&mut self, square: Square, mark: Mark) {
        self.board.set(square, Some(mark));
        self.state = if self.board.makes_line(square, mark) {
            State::Over(Outcome::Win(mark))
        } else if self.board.squares_with(None).next().is_none() {
            State::Over(Outcome::Draw)
        } else {
            State::ToMove(mark.other())
        };
    }
}

#[cfg(test)]
mod tests;

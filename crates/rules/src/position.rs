use crate::{Board, IllegalMove, Mark, Move, Rules, open_lines};

/// How play on a board ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    Win(Mark),
    Draw(Draw),
}

/// Why nobody won. Only a [`Game`](crate::Game) detects `Repetition` and `MoveLimit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Draw {
    BoardFull,
    Repetition,
    MoveLimit,
}

/// A reachable board, with the side to move or else the outcome.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvalidPosition {
    Malformed(u16),
    Impossible(Mark),
    TooManyPieces,
    Over,
}

impl Position {
    /// The empty board, with `first` to move.
    pub fn new(rules: Rules, first: Mark) -> Self {
        Self { board: Board::empty(rules), state: State::ToMove(first) }
    }

    /// Reads a game in progress from a board such as `X...O....`. Either side may have started.
    pub fn parse(rules: Rules, board: &str, turn: Mark) -> Result<Self, InvalidPosition> {
        let board =
            Board::parse(rules, board).ok_or(InvalidPosition::Malformed(rules.square_count()))?;
        let count = |mark| board.squares_with(mark).count();
        if !matches!(count(Some(turn.other())).checked_sub(count(Some(turn))), Some(0 | 1)) {
            return Err(InvalidPosition::Impossible(turn));
        }
        if rules.movement().is_some() && count(Some(turn.other())) > Rules::PIECES {
            return Err(InvalidPosition::TooManyPieces);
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

    pub fn outcome(&self) -> Option<Outcome> {
        match self.state {
            State::ToMove(_) => None,
            State::Over(outcome) => Some(outcome),
        }
    }

    /// Empty once play is over.
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.turn().into_iter().flat_map(|mark| self.board.moves_of(mark))
    }

    /// Whether any sequence of legal moves, however bad, gives `mark` a line.
    pub fn can_still_win(&self, mark: Mark) -> bool {
        // Pieces that move can always come to stand in a line.
        self.turn().is_some_and(|turn| {
            self.rules().movement().is_some()
                || open_lines::can_complete_a_line(&self.board, mark, turn)
        })
    }

    /// Plays a move for the side to move. An illegal move changes nothing.
    pub fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        if !played.is_on_board(self.rules()) {
            return Err(IllegalMove::OffBoard);
        }
        let mark = self.turn().ok_or(IllegalMove::GameOver)?;
        self.board.check(played, mark)?;
        self.apply(played, mark);
        Ok(())
    }

    /// Each legal move, with the position that it leads to.
    pub fn successors(&self) -> impl Iterator<Item = (Move, Self)> + '_ {
        self.legal_moves().filter_map(|next_move| {
            let mut next = self.clone();
            next.apply(next_move, self.turn()?);
            Some((next_move, next))
        })
    }

    pub(crate) fn declare_draw(&mut self, why: Draw) {
        self.state = State::Over(Outcome::Draw(why));
    }

    fn apply(&mut self, played: Move, mark: Mark) {
        let wins = self.board.wins(played, mark);
        if let Some(from) = played.from {
            self.board.set(from, None);
        }
        self.board.set(played.square, Some(mark));
        self.state = if wins {
            State::Over(Outcome::Win(mark))
        } else if self.board.squares_with(None).next().is_none() {
            State::Over(Outcome::Draw(Draw::BoardFull))
        } else {
            State::ToMove(mark.other())
        };
    }
}

#[cfg(test)]
mod tests;

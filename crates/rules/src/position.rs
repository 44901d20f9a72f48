use crate::{Board, Choices, IllegalMove, InvalidPosition, Mark, Move, Rules, Square};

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

impl Position {
    /// The empty board, with `first` to move.
    pub fn new(rules: Rules, first: Mark) -> Self {
        Self { board: Board::empty(rules), state: State::ToMove(first) }
    }

    /// Reads a game in progress from a board such as `X...O....`. Either side may have started.
    /// A variant that remembers moves needs [`Game::resume`](crate::Game::resume) instead.
    pub fn parse(rules: Rules, board: &str, turn: Mark) -> Result<Self, InvalidPosition> {
        let position = Self::read(rules, board, turn)?;
        position.check_memory(&[]).map(|()| position)
    }

    /// As [`parse`](Self::parse), but the board's memory is left empty.
    pub(crate) fn read(rules: Rules, board: &str, turn: Mark) -> Result<Self, InvalidPosition> {
        Self::of(
            Board::parse(rules, board).ok_or(InvalidPosition::Malformed(rules.square_count()))?,
            turn,
        )
    }

    pub(crate) fn of(board: Board, turn: Mark) -> Result<Self, InvalidPosition> {
        let count = |mark| board.squares_with(Some(mark)).count();
        if !matches!(count(turn.other()).checked_sub(count(turn)), Some(0 | 1)) {
            return Err(InvalidPosition::Impossible(turn));
        }
        board.play().check_board(&board, turn)?;
        let has_won = |mark| !board.winning_squares(mark).is_empty();
        if board.play().is_full(&board) || Mark::BOTH.into_iter().any(has_won) {
            return Err(InvalidPosition::Over);
        }
        Ok(Self { board, state: State::ToMove(turn) })
    }

    /// Fails unless `recent` is enough to restore the board's memory.
    pub(crate) fn check_memory(&self, recent: &[Move]) -> Result<(), InvalidPosition> {
        let marks = Mark::BOTH.map(|mark| self.board.squares_with(Some(mark)).count());
        let needed = self.board.play().moves_remembered().min(marks[0] + marks[1]);
        if recent.len() < needed { Err(InvalidPosition::NeedsMoves(needed)) } else { Ok(()) }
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
        self.turn().into_iter().flat_map(|mark| self.board.play().moves(&self.board, mark))
    }

    /// Empty once play is over.
    pub fn choices(&self) -> Choices {
        self.turn().map(|mark| self.board.play().choices(&self.board, mark)).unwrap_or_default()
    }

    /// The squares on which the waiting side will win unless it is stopped, ascending. Ultimate has
    /// none, since there the next move decides where that side may play.
    pub fn threats(&self) -> Vec<Square> {
        let waiting = self.turn().filter(|_| self.board.play().can_be_blocked()).map(Mark::other);
        waiting.map(|mark| self.board.threats(mark)).unwrap_or_default()
    }

    /// Whether any sequence of legal moves, however bad, gives `mark` a win.
    pub fn can_still_win(&self, mark: Mark) -> bool {
        self.turn().is_some_and(|turn| self.board.play().can_still_win(&self.board, turn, mark))
    }

    /// A number that only this position has. `None` once play is over, and where no position repeats.
    pub fn repetition_key(&self) -> Option<u64> {
        let turn = self.turn().filter(|_| self.rules().variant().can_repeat())?;
        let marks = (0..9).map(|square| self.board.get(square).map_or(2, |mark| mark as u64));
        let order = self.board.memory.map(|square| square.map_or(9, u64::from));
        Some(marks.chain(order).fold(turn as u64, |key, digit| key * 10 + digit))
    }

    /// Plays a move for the side to move, and gives it as it is recorded. An illegal move changes nothing.
    pub fn play(&mut self, played: Move) -> Result<Move, IllegalMove> {
        if !played.is_on_board(self.rules()) {
            return Err(IllegalMove::OffBoard);
        }
        let mark = self.turn().ok_or(IllegalMove::GameOver)?;
        if self.board.get(played.square).is_some() {
            return Err(IllegalMove::SquareTaken);
        }
        let played = self.board.play().check(&self.board, played, mark)?;
        self.apply(played, mark);
        Ok(played)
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
        self.board.play().apply(&mut self.board, played, mark);
        self.state = if wins {
            State::Over(Outcome::Win(mark))
        } else if self.board.play().is_full(&self.board) {
            State::Over(Outcome::Draw(Draw::BoardFull))
        } else {
            State::ToMove(mark.other())
        };
    }
}

#[cfg(test)]
mod tests;

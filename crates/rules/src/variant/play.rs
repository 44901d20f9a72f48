//! What a variant must say about its game.

use std::collections::HashSet;

use crate::{Board, IllegalMove, InvalidPosition, Mark, Move, Square};

/// What a frontend is told so that it need know no rule. Each is empty where any free square will do.
#[derive(Debug, Default, PartialEq)]
pub struct Choices {
    pub squares: Vec<Square>,
    pub moves: Vec<Move>,
}

/// A variant's rules. The defaults are tic-tac-toe's.
pub(crate) trait Play {
    /// The moves that `mark` would have on its turn, ascending by destination.
    fn moves(&self, board: &Board, _: Mark) -> Vec<Move> {
        board.squares_with(None).map(Move::to).collect()
    }

    /// Checks a move to a free square, and fills in what its player need not say.
    fn check(&self, _: &Board, played: Move, _: Mark) -> Result<Move, IllegalMove> {
        placement(played)
    }

    /// Whether a legal move wins the game.
    fn wins(&self, board: &Board, played: Move, mark: Mark) -> bool {
        board.makes_a_line(played, mark)
    }

    /// Whether a side's threats hold wherever the other side moves, unless it takes their squares.
    fn can_be_blocked(&self) -> bool {
        true
    }

    /// Makes a legal move.
    fn apply(&self, board: &mut Board, played: Move, mark: Mark) {
        played.from.into_iter().for_each(|from| board.set(from, None));
        board.set(played.square, Some(mark));
        self.remember(board, played);
    }

    /// Updates [`Board::memory`], once a move's squares have been written.
    fn remember(&self, _: &mut Board, _: Move) {}

    /// Whether no move is left.
    fn is_full(&self, board: &Board) -> bool {
        board.squares_with(None).next().is_none()
    }

    /// Every square by which `mark` has won, ascending.
    fn winning_squares(&self, board: &Board, mark: Mark) -> Vec<Square> {
        let is_in_a_line = |&square: &Square| board.makes_a_line(Move::to(square), mark);
        board.squares_with(Some(mark)).filter(is_in_a_line).collect()
    }

    /// Whether any sequence of legal moves, however bad, lets `mark` win a game that is going on.
    fn can_still_win(&self, board: &Board, turn: Mark, mark: Mark) -> bool;

    fn choices(&self, _: &Board, _: Mark) -> Choices {
        Choices::default()
    }

    /// Refuses a board that play cannot lead to, beyond the count of its marks.
    fn check_board(&self, _: &Board, _turn: Mark) -> Result<(), InvalidPosition> {
        Ok(())
    }

    /// How many of the last moves it takes to restore [`Board::memory`].
    fn moves_remembered(&self) -> usize {
        0
    }

    /// The board before `recent`, and the moves that lead from there to `board`.
    fn rewind(&self, board: &Board, recent: &[Move]) -> (Board, Vec<Move>) {
        let mut earlier = board.clone();
        for played in recent.iter().rev() {
            let mark = earlier.get(played.square);
            earlier.set(played.square, None);
            played.from.into_iter().for_each(|from| earlier.set(from, mark));
        }
        (earlier, recent.into())
    }

    /// See [`Board::small_boards`].
    fn small_boards(&self, _: &Board) -> String {
        String::new()
    }
}

pub(super) fn placement(played: Move) -> Result<Move, IllegalMove> {
    if played.from.is_none() { Ok(played) } else { Err(IllegalMove::MustPlacePiece) }
}

/// For games that restrict where a mark may go.
pub(super) fn playable_squares(play: &dyn Play, board: &Board, mark: Mark) -> Choices {
    let squares = play.moves(board, mark).into_iter().map(|it| it.square).collect();
    Choices { squares, moves: Vec::new() }
}

/// Plays games out until `mark` wins one, leaving each as soon as `is_open` fails. If that takes too
/// long the answer is yes, since so many games are left that one is surely won.
pub(super) fn some_game_is_won(
    play: &dyn Play,
    start: (Board, Mark),
    mark: Mark,
    is_open: impl Fn(&Board) -> bool,
) -> bool {
    const MAX_POSITIONS: usize = 2000;
    let (mut seen, mut waiting) = (HashSet::new(), vec![start]);
    while let Some((board, turn)) = waiting.pop() {
        if !is_open(&board) {
            continue;
        }
        for played in play.moves(&board, turn) {
            let (wins, mut next) = (play.wins(&board, played, turn), board.clone());
            if wins && turn == mark || seen.len() > MAX_POSITIONS {
                return true;
            }
            play.apply(&mut next, played, turn);
            if !wins && seen.insert(next.clone()) {
                waiting.push((next, turn.other()));
            }
        }
    }
    false
}

//! Whether a side can still make a line, in games whose pieces do not move.

use crate::{Board, Mark, Move, Square};

/// A square is harmless if the other side would not win on it. Given this many to spare, that side
/// is assumed to have enough that make no line together, which keeps the search short.
const SPARE_SQUARES: usize = 8;

/// `mark` can complete a line that has none of the other side's marks, if that side can spend all
/// its turns meanwhile elsewhere without winning first.
pub(crate) fn can_complete_a_line(board: &Board, mark: Mark, turn: Mark) -> bool {
    let other = mark.other();
    let is_harmless = |&square: &Square| !board.wins(Move::to(square), other);
    let harmless = Vec::from_iter(board.squares_with(None).filter(is_harmless));
    let is_open = |line: &Vec<Square>| line.iter().all(|&square| board.get(square) != Some(other));
    board.rules().lines().filter(is_open).any(|line| {
        let missing = line.iter().filter(|&&square| board.get(square).is_none()).count();
        let turns = missing.saturating_sub(usize::from(turn == mark));
        let elsewhere = Vec::from_iter(harmless.iter().copied().filter(|it| !line.contains(it)));
        elsewhere.len() >= turns + SPARE_SQUARES
            || can_place(&mut board.clone(), other, &elsewhere, turns)
    })
}

/// Whether `mark` can take `count` of the squares without making a line.
fn can_place(board: &mut Board, mark: Mark, squares: &[Square], count: usize) -> bool {
    if count == 0 || squares.len() < count {
        return count == 0;
    }
    let (square, rest) = (squares[0], &squares[1..]);
    let is_harmless = !board.wins(Move::to(square), mark);
    board.set(square, Some(mark));
    let fits = is_harmless && can_place(board, mark, rest, count - 1);
    board.set(square, None);
    fits || can_place(board, mark, rest, count)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use crate::{Mark, Movement, Outcome, Position, Rules};

    /// Plays out every game, and checks `can_still_win` at each position on the way.
    fn possible_winners(
        position: &Position,
        cache: &mut HashMap<Position, [bool; 2]>,
    ) -> [bool; 2] {
        if let Some(outcome) = position.outcome() {
            return Mark::BOTH.map(|mark| outcome == Outcome::Win(mark));
        }
        if let Some(&winners) = cache.get(position) {
            return winners;
        }
        let winners = position.legal_moves().fold([false; 2], |[x, o], played| {
            let mut next = position.clone();
            next.play(played).unwrap();
            let [next_x, next_o] = possible_winners(&next, cache);
            [x || next_x, o || next_o]
        });
        assert_eq!(Mark::BOTH.map(|mark| position.can_still_win(mark)), winners, "{position:?}");
        cache.insert(position.clone(), winners);
        winners
    }

    #[test]
    fn can_still_win_agrees_with_playing_out_every_game() {
        let mut cache = HashMap::new();
        possible_winners(&Position::new(Rules::CLASSIC, Mark::X), &mut cache);
        assert_eq!(cache.len(), 5478 - 958);
        let wide = Position::parse(Rules::new(4, 4, 4).unwrap(), "XO.....X.O..X..O", Mark::X);
        possible_winners(&wide.unwrap(), &mut cache);
        assert!(cache.values().any(|&winners| winners == [false; 2]));
    }

    #[test]
    fn pieces_that_move_can_always_win() {
        let blocked =
            Position::parse(Rules::three_pieces(Movement::Adjacent), "XOXO..OX.", Mark::X);
        assert!(blocked.unwrap().can_still_win(Mark::O));
    }
}

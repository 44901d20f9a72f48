use std::{fmt, iter};

use crate::{Mark, Rules};

/// Counted row by row from the top left, from 0.
pub type Square = u16;

/// Steps of (columns, rows): along a row, a column and the two diagonals.
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// Marks on squares, and the lines that they form. Whose turn it is belongs to a
/// [`Position`](crate::Position).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rules: Rules,
    squares: Box<[Option<Mark>]>,
}

impl Board {
    pub(crate) fn empty(rules: Rules) -> Self {
        Self { rules, squares: vec![None; rules.square_count().into()].into() }
    }

    /// Reads what [`Display`](fmt::Display) writes.
    pub(crate) fn parse(rules: Rules, text: &str) -> Option<Self> {
        let square = |letter| match letter {
            'X' => Some(Some(Mark::X)),
            'O' => Some(Some(Mark::O)),
            '.' => Some(None),
            _ => None,
        };
        let squares: Box<[_]> = text.chars().map(square).collect::<Option<_>>()?;
        (squares.len() == usize::from(rules.square_count())).then_some(Self { rules, squares })
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The mark on a square; none if it is free or off the board.
    pub fn get(&self, square: Square) -> Option<Mark> {
        self.squares.get(usize::from(square)).copied().flatten()
    }

    pub(crate) fn set(&mut self, square: Square, mark: Option<Mark>) {
        self.squares[usize::from(square)] = mark;
    }

    /// The squares that hold `mark`, or with `None` the free ones, ascending.
    pub fn squares_with(&self, mark: Option<Mark>) -> impl Iterator<Item = Square> + '_ {
        (0..self.rules.square_count()).filter(move |&square| self.get(square) == mark)
    }

    /// Whether `mark` on `square` is, or would be, part of a winning line.
    pub fn makes_line(&self, square: Square, mark: Mark) -> bool {
        DIRECTIONS.into_iter().any(|(columns, rows)| {
            let run = 1
                + self.run_length(square, mark, columns, rows)
                + self.run_length(square, mark, -columns, -rows);
            run >= self.rules.line_length().into()
        })
    }

    /// Every square of every winning line of `mark`, ascending.
    pub fn winning_squares(&self, mark: Mark) -> impl Iterator<Item = Square> + '_ {
        self.squares_with(Some(mark)).filter(move |&square| self.makes_line(square, mark))
    }

    /// How many of `mark` follow `from` in one direction.
    fn run_length(&self, from: Square, mark: Mark, columns: i32, rows: i32) -> usize {
        let width = i32::from(self.rules.width());
        let start = (i32::from(from) % width, i32::from(from) / width);
        iter::successors(Some(start), |(column, row)| Some((column + columns, row + rows)))
            .skip(1)
            .take_while(|(column, _)| (0..width).contains(column))
            .map_while(|(column, row)| self.rules.square(row * width + column))
            .take_while(|&square| self.get(square) == Some(mark))
            .count()
    }
}

/// One of `X`, `O` and `.` for each square.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use fmt::Write;
        self.squares.iter().try_for_each(|mark| f.write_char(mark.map_or('.', Mark::letter)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(rules: Rules, rows: &str, winning: &[Square]) {
        let board = Board::parse(rules, &rows.replace(' ', "")).unwrap();
        assert_eq!(board.winning_squares(Mark::X).collect::<Vec<_>>(), winning);
    }

    #[test]
    fn two_lines_made_at_once_are_both_reported() {
        check(Rules::CLASSIC, "XXX XOO XOO", &[0, 1, 2, 3, 6]);
        check(Rules::CLASSIC, "XOX OXO XOX", &[0, 2, 4, 6, 8]);
    }

    #[test]
    fn lines_do_not_wrap_round_the_edge() {
        let rules = Rules::new(4, 3, 3).unwrap();
        check(rules, "..XX X... ....", &[]);
        check(rules, "X..X ..X. ....", &[]);
        check(rules, ".X.. X..X ....", &[]);
        check(rules, "...X ..X. .X..", &[3, 6, 9]);
    }

    #[test]
    fn a_longer_line_wins_whole() {
        check(Rules::new(4, 3, 3).unwrap(), "XXXX .... ....", &[0, 1, 2, 3]);
    }
}

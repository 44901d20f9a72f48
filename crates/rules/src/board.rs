use std::{fmt, iter};

use crate::{DIRECTIONS, Mark, Move, Rules, Square};

/// Marks on squares, and the lines that they form. Whose turn it is belongs to a
/// [`Position`](crate::Position).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rules: Rules,
    squares: Box<[Option<Mark>]>,
    /// What the variant must know of earlier moves, and the squares do not show.
    pub(crate) memory: [Option<u8>; 2 * Rules::PIECES],
}

impl Board {
    pub(crate) fn empty(rules: Rules) -> Self {
        Self {
            rules,
            squares: vec![None; rules.square_count().into()].into(),
            memory: Default::default(),
        }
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
        (squares.len() == usize::from(rules.square_count())).then_some(Self {
            rules,
            squares,
            memory: Default::default(),
        })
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

    /// The squares that hold something else than on `other`, with what they hold here.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = (Square, Option<Mark>)> {
        let pairs = (0..).zip(self.squares.iter().zip(&other.squares));
        pairs.filter(|(_, (here, there))| here != there).map(|(square, (&here, _))| (square, here))
    }

    /// Whether the move makes a line of `mark`, which in Ultimate wins only a small board.
    pub fn makes_a_line(&self, played: Move, mark: Mark) -> bool {
        self.longest_run(played, mark) >= self.rules.line_length().into()
    }

    /// The length of the longest row of `mark` through the move's square, once it is played.
    pub fn longest_run(&self, played: Move, mark: Mark) -> usize {
        let runs = DIRECTIONS.map(|(columns, rows)| {
            1 + self.run_length(played, mark, columns, rows)
                + self.run_length(played, mark, -columns, -rows)
        });
        runs.into_iter().fold(1, usize::max)
    }

    /// How many of `mark` follow the move's square in one direction.
    fn run_length(&self, played: Move, mark: Mark, columns: i32, rows: i32) -> usize {
        let start = self.rules.coordinates(played.square);
        iter::successors(Some(start), |(column, row)| Some((column + columns, row + rows)))
            .skip(1)
            .map_while(|(column, row)| self.rules.square_at(column, row))
            .take_while(|&square| self.get(square) == Some(mark) && Some(square) != played.from)
            .take_while(|&square| self.rules.are_joined(played.square, square))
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
        assert_eq!(board.winning_squares(Mark::X), winning);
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

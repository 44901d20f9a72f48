use std::{fmt, iter};

use crate::{DIRECTIONS, IllegalMove, Mark, Move, Movement, Rules, Square};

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

    /// The squares that hold something else than on `other`, with what they hold here.
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = (Square, Option<Mark>)> {
        let pairs = (0..).zip(self.squares.iter().zip(&other.squares));
        pairs.filter(|(_, (here, there))| here != there).map(|(square, (&here, _))| (square, here))
    }

    /// The moves that `mark` would have on its turn, ascending by destination.
    pub(crate) fn moves_of(&self, mark: Mark) -> impl Iterator<Item = Move> + '_ {
        let movement = self.movement_of(mark);
        self.squares_with(None).flat_map(move |square| {
            let slides = movement.into_iter().flat_map(move |movement| {
                (self.squares_with(Some(mark)))
                    .filter(move |&from| movement.reaches(from, square))
                    .map(move |from| Move::slide(from, square))
            });
            movement.is_none().then_some(Move::to(square)).into_iter().chain(slides)
        })
    }

    /// The squares on which `mark` could make a line if it were to move, ascending.
    pub fn threats(&self, mark: Mark) -> Vec<Square> {
        let winning = self.moves_of(mark).filter(|&next| self.wins(next, mark));
        let mut squares: Vec<_> = winning.map(|next| next.square).collect();
        squares.dedup();
        squares
    }

    /// Whether the move makes a line of `mark`.
    pub fn wins(&self, played: Move, mark: Mark) -> bool {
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

    /// Every square of every winning line of `mark`, ascending.
    pub fn winning_squares(&self, mark: Mark) -> impl Iterator<Item = Square> + '_ {
        self.squares_with(Some(mark)).filter(move |&square| self.wins(Move::to(square), mark))
    }

    /// When several errors apply, the order of the arms picks the one that the API promises.
    pub(crate) fn check(&self, played: Move, mark: Mark) -> Result<(), IllegalMove> {
        Err(match (played.from, self.movement_of(mark)) {
            _ if self.get(played.square).is_some() => IllegalMove::SquareTaken,
            (None, Some(_)) => IllegalMove::MustMovePiece,
            (Some(_), None) => IllegalMove::MustPlacePiece,
            (Some(from), _) if self.get(from) != Some(mark) => IllegalMove::NotOwnPiece,
            (Some(from), Some(movement)) if !movement.reaches(from, played.square) => {
                IllegalMove::TooFar
            }
            _ => return Ok(()),
        })
    }

    /// How the pieces of `mark` move, or `None` while it has pieces left to place.
    fn movement_of(&self, mark: Mark) -> Option<Movement> {
        self.rules.movement().filter(|_| self.squares_with(Some(mark)).count() >= Rules::PIECES)
    }

    /// How many of `mark` follow the move's square in one direction.
    fn run_length(&self, played: Move, mark: Mark, columns: i32, rows: i32) -> usize {
        let start = self.rules.coordinates(played.square);
        iter::successors(Some(start), |(column, row)| Some((column + columns, row + rows)))
            .skip(1)
            .map_while(|(column, row)| self.rules.square_at(column, row))
            .take_while(|&square| self.get(square) == Some(mark) && Some(square) != played.from)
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

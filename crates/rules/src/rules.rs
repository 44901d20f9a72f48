use std::time::Duration;

use crate::{DIRECTIONS, Mark, Movement, Square, Variant};

/// The board, the length of a line that wins on it, and how marks are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    width: u8,
    height: u8,
    line_length: u8,
    variant: Variant,
}

/// Who moves first in the next game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Starter {
    Alternate,
    Loser,
}

/// What two players agree on for a series of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Terms {
    pub rules: Rules,
    pub starter: Starter,
    pub clock: Option<Clock>,
}

/// The time that each side has for a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clock {
    pub initial: Duration,
    /// Added to a side's time with each of its moves.
    pub increment: Duration,
}

/// Why [`Rules::new`] refused a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InvalidRules {
    Side,
    LineLength,
}

impl Rules {
    pub const CLASSIC: Self = Self { width: 3, height: 3, line_length: 3, variant: Variant::Free };
    pub const GRAVITY: Self =
        Self { width: 7, height: 6, line_length: 4, variant: Variant::Gravity };
    pub const ULTIMATE: Self =
        Self { width: 9, height: 9, line_length: 3, variant: Variant::Ultimate };
    pub const VANISHING: Self = Self { variant: Variant::Vanishing, ..Self::CLASSIC };

    pub const MAX_SIDE: u8 = 19;
    /// How many pieces a side has in the games whose marks move or vanish.
    pub const PIECES: usize = 3;
    pub const MIN_LENGTH: u8 = 3;

    /// Tic-tac-toe on any board. A side must be 3 to 19, and a line 3 up to the longer side.
    pub fn new(width: i32, height: i32, line_length: i32) -> Result<Self, InvalidRules> {
        let up_to = |max: u8, size: i32| {
            u8::try_from(size).ok().filter(|size| (Self::MIN_LENGTH..=max).contains(size))
        };
        let width = up_to(Self::MAX_SIDE, width).ok_or(InvalidRules::Side)?;
        let height = up_to(Self::MAX_SIDE, height).ok_or(InvalidRules::Side)?;
        let line_length = up_to(width.max(height), line_length).ok_or(InvalidRules::LineLength)?;
        Ok(Self { width, height, line_length, variant: Variant::Free })
    }

    /// The classic board, with three pieces each.
    pub const fn three_pieces(movement: Movement) -> Self {
        Self { variant: Variant::Pieces(movement), ..Self::CLASSIC }
    }

    /// The same board and line, with marks that fall.
    #[must_use]
    pub const fn with_gravity(self) -> Self {
        Self { variant: Variant::Gravity, ..self }
    }

    /// Such as `15x15/5`. Ratings and statistics are stored under it, so it must never change.
    pub fn key(self) -> String {
        format!("{}x{}/{}{}", self.width, self.height, self.line_length, self.variant.key())
    }

    pub fn from_key(key: &str) -> Option<Self> {
        let mut sizes = key.split(['x', '/', ' ']).map(|size| size.parse().ok());
        let board = Self::new(sizes.next()??, sizes.next()??, sizes.next()??).ok()?;
        let with_pieces = [Movement::Anywhere, Movement::Adjacent].map(Self::three_pieces);
        with_pieces
            .into_iter()
            .chain([board, board.with_gravity(), Self::ULTIMATE, Self::VANISHING])
            .find(|rules| rules.key() == key)
    }

    pub const fn width(self) -> u8 {
        self.width
    }

    pub const fn height(self) -> u8 {
        self.height
    }

    pub const fn line_length(self) -> u8 {
        self.line_length
    }

    pub const fn variant(self) -> Variant {
        self.variant
    }

    pub fn square_count(self) -> u16 {
        u16::from(self.width) * u16::from(self.height)
    }

    /// The square with that number, if it is on the board.
    pub fn square(self, number: i32) -> Option<Square> {
        Square::try_from(number).ok().filter(|&square| square < self.square_count())
    }

    /// A square's column and row, from 0.
    pub fn coordinates(self, square: Square) -> (i32, i32) {
        let (square, width) = (i32::from(square), i32::from(self.width));
        (square % width, square / width)
    }

    /// The square in that column and row, if it is on the board.
    pub fn square_at(self, column: i32, row: i32) -> Option<Square> {
        let width = i32::from(self.width);
        self.square(row * width + column).filter(|_| (0..width).contains(&column))
    }

    /// The squares of every possible winning line.
    pub fn lines(self) -> impl Iterator<Item = Vec<Square>> {
        (0..self.square_count()).flat_map(move |start| {
            let (column, row) = self.coordinates(start);
            DIRECTIONS.into_iter().filter_map(move |(columns, rows)| {
                (0..i32::from(self.line_length))
                    .map(|step| self.square_at(column + step * columns, row + step * rows))
                    .collect()
            })
        })
    }
}

impl Starter {
    /// Who starts after a game that `first` started and `winner` won.
    pub fn after(self, first: Mark, winner: Option<Mark>) -> Mark {
        winner.filter(|_| self == Self::Loser).unwrap_or(first).other()
    }
}

impl Terms {
    pub const CLASSIC: Self =
        Self { rules: Rules::CLASSIC, starter: Starter::Alternate, clock: None };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_keep_the_keys_that_ratings_are_stored_under() {
        for (key, rules) in [
            ("3x3/3", Rules::CLASSIC),
            ("7x6/4 gravity", Rules::GRAVITY),
            ("9x9/3 ultimate", Rules::ULTIMATE),
            ("3x3/3 vanish", Rules::VANISHING),
            ("19x7/5", Rules::new(19, 7, 5).unwrap()),
            ("3x3/3 anywhere", Rules::three_pieces(Movement::Anywhere)),
            ("3x3/3 adjacent", Rules::three_pieces(Movement::Adjacent)),
        ] {
            assert_eq!((&*rules.key(), Rules::from_key(key)), (key, Some(rules)));
        }
    }

    #[test]
    fn sizes_must_make_a_game() {
        assert_eq!(Rules::new(3, 3, 3), Ok(Rules::CLASSIC));
        assert!(Rules::new(19, 3, 19).is_ok());
        for (width, height) in [(2, 3), (3, 20), (0, 0), (-3, 3), (259, 3)] {
            assert_eq!(Rules::new(width, height, 3), Err(InvalidRules::Side));
        }
        for line_length in [2, 5, -1] {
            assert_eq!(Rules::new(4, 3, line_length), Err(InvalidRules::LineLength));
        }
    }

    #[test]
    fn the_loser_starts_and_after_a_draw_the_starter_alternates() {
        for first in Mark::BOTH {
            for winner in Mark::BOTH {
                assert_eq!(Starter::Loser.after(first, Some(winner)), winner.other());
                assert_eq!(Starter::Alternate.after(first, Some(winner)), first.other());
            }
            assert_eq!(Starter::Loser.after(first, None), first.other());
        }
    }
}

use crate::Square;

/// The size of the board, and the length of a line that wins on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rules {
    width: u8,
    height: u8,
    line_length: u8,
}

/// Sizes that make no game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidRules {
    #[error("A side of the board must be {} to {} squares.", Rules::SHORTEST, Rules::LONGEST)]
    Side,
    #[error("A line must be at least {} long, and fit on the board.", Rules::SHORTEST)]
    LineLength,
}

impl Rules {
    pub const CLASSIC: Self = Self { width: 3, height: 3, line_length: 3 };

    const SHORTEST: u8 = 3;
    const LONGEST: u8 = 19;

    /// # Errors
    /// If a side is not 3 to 19, or the line is not 3 up to the longer side.
    pub fn new(width: i32, height: i32, line_length: i32) -> Result<Self, InvalidRules> {
        let up_to = |longest: u8, size: i32| {
            u8::try_from(size).ok().filter(|size| (Self::SHORTEST..=longest).contains(size))
        };
        let width = up_to(Self::LONGEST, width).ok_or(InvalidRules::Side)?;
        let height = up_to(Self::LONGEST, height).ok_or(InvalidRules::Side)?;
        let line_length = up_to(width.max(height), line_length).ok_or(InvalidRules::LineLength)?;
        Ok(Self { width, height, line_length })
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

    pub fn square_count(self) -> u16 {
        u16::from(self.width) * u16::from(self.height)
    }

    /// The square with that number, if it is on the board.
    pub fn square(self, number: i32) -> Option<Square> {
        Square::try_from(number).ok().filter(|&square| square < self.square_count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}

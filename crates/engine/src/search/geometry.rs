//! How the squares of a board lie to each other, worked out before a search.

use noughts_rules::{DIRECTIONS, Rules, Square};

use super::{shape::FIRST_BIT, squares::Squares};

/// Room for the lines of one direction. There are most on the diagonals.
const LINES_EACH_WAY: i32 = 2 * Rules::LONGEST_SIDE as i32;
pub(super) const LINE_COUNT: usize = DIRECTIONS.len() * LINES_EACH_WAY as usize;

/// Where a square is on one of its four lines.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub line: u8,
    pub bit: u8,
    /// What to add to a square's number to get that of the next bit.
    pub step: i16,
}

/// One square.
pub(super) struct Place {
    pub crossings: [Crossing; 4],
    /// Where a move is worth a look once this square has a mark.
    pub near: Squares,
    /// The squares that could be in one winning line with this one.
    pub star: Squares,
    /// Least in the middle of the board.
    pub remoteness: i32,
}

impl Place {
    pub(super) fn of(square: Square, rules: Rules) -> Self {
        let (column, row) = rules.coordinates(square);
        let (width, height) = (i32::from(rules.width()), i32::from(rules.height()));
        let at = move |(columns, rows)| rules.square_at(column + columns, row + rows);
        let star = |reach: i32| {
            let ray = |(columns, rows)| (-reach..=reach).map(move |n| (n * columns, n * rows));
            DIRECTIONS.into_iter().flat_map(ray).filter_map(at).collect::<Squares>()
        };
        let block = (-2..=2).flat_map(|columns| (-2..=2).map(move |rows| (columns, rows)));
        let crossing = |direction: usize| {
            let (columns, rows) = DIRECTIONS[direction];
            // This is the same all along a line.
            let offset = (row * columns - column * rows).rem_euclid(LINES_EACH_WAY);
            Crossing {
                line: (direction as i32 * LINES_EACH_WAY + offset) as u8,
                bit: (FIRST_BIT as i32 + if columns == 0 { row } else { column }) as u8,
                step: (rows * width + columns) as i16,
            }
        };
        Self {
            crossings: std::array::from_fn(crossing),
            near: star(3) | block.filter_map(at).collect(),
            star: star(i32::from(rules.line_length()) - 1),
            remoteness: (2 * column + 1 - width).pow(2) + (2 * row + 1 - height).pow(2),
        }
    }
}

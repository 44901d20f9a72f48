//! Each square's lines and neighbours, computed once before a search.

use noughts_rules::{DIRECTIONS, Rules, Square};

use super::{bitboard::Bitboard, pattern::FIRST_BIT};

/// Slots for the lines of one direction. The diagonals need the most.
const LINES_PER_DIRECTION: i32 = 2 * Rules::MAX_SIDE as i32;
pub(super) const LINE_COUNT: usize = DIRECTIONS.len() * LINES_PER_DIRECTION as usize;

/// Where a square is on one of its four lines.
#[derive(Clone, Copy)]
pub(super) struct LinePosition {
    pub line: u8,
    pub bit: u8,
    /// What to add to a square's number to get that of the next bit.
    pub step: i16,
}

pub(super) struct SquareGeometry {
    /// Its column and row.
    pub place: [u8; 2],
    pub line_positions: [LinePosition; 4],
    /// The squares that become candidate moves once this one has a mark.
    pub near: Bitboard,
    /// The squares that could be in one winning line with this one.
    pub in_line: Bitboard,
    /// The squared distance from the middle of the board, in half squares.
    pub center_distance: i32,
}

impl SquareGeometry {
    pub(super) fn of(square: Square, rules: Rules) -> Self {
        let (column, row) = rules.coordinates(square);
        let (width, height) = (i32::from(rules.width()), i32::from(rules.height()));
        let at = move |(columns, rows)| rules.square_at(column + columns, row + rows);
        let star = |reach: i32| {
            let ray = |(columns, rows)| (-reach..=reach).map(move |n| (n * columns, n * rows));
            DIRECTIONS.into_iter().flat_map(ray).filter_map(at).collect::<Bitboard>()
        };
        let block = (-2..=2).flat_map(|columns| (-2..=2).map(move |rows| (columns, rows)));
        let on_line = |direction: usize| {
            let (columns, rows) = DIRECTIONS[direction];
            // The offset is the same for every square of a line, so it identifies the line.
            let offset = (row * columns - column * rows).rem_euclid(LINES_PER_DIRECTION);
            LinePosition {
                line: (direction as i32 * LINES_PER_DIRECTION + offset) as u8,
                bit: (FIRST_BIT as i32 + if columns == 0 { row } else { column }) as u8,
                step: (rows * width + columns) as i16,
            }
        };
        Self {
            place: [column as u8, row as u8],
            line_positions: std::array::from_fn(on_line),
            near: star(3) | block.filter_map(at).collect(),
            in_line: star(i32::from(rules.line_length()) - 1),
            center_distance: (2 * column + 1 - width).pow(2) + (2 * row + 1 - height).pow(2),
        }
    }
}

/// How one square lies to another: 1 to 4 steps along a line, 5 for a knight's move, or else 0.
#[inline]
pub(super) fn relation([column, row]: [u8; 2], [other_column, other_row]: [u8; 2]) -> usize {
    const BY_DISTANCES: [[u8; 6]; 6] = [
        [0, 1, 2, 3, 4, 0],
        [1, 1, 5, 0, 0, 0],
        [2, 5, 2, 0, 0, 0],
        [3, 0, 0, 3, 0, 0],
        [4, 0, 0, 0, 4, 0],
        [0, 0, 0, 0, 0, 0],
    ];
    let distance = |a: u8, b: u8| usize::from(a.abs_diff(b).min(5));
    BY_DISTANCES[distance(column, other_column)][distance(row, other_row)].into()
}

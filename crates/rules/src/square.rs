/// A square's number, counted row by row from 0 at the top left.
pub type Square = u16;

/// Steps of (columns, rows): along a row, a column and the two diagonals.
pub const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

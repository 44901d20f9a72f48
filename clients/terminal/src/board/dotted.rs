//! Any larger board: a dot for each square, with its rows and columns numbered.

use std::ops::Range;

use noughts_client::v1::Rules;
use ratatui::{
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::Board;

/// The width of the row numbers.
const MARGIN: u16 = 3;

/// The board's width in columns. It can exceed `offered`, if even narrow squares do not fit.
pub(super) fn width(rules: Rules, offered: u16) -> u16 {
    MARGIN + square_width(rules, offered) * rules.width as u16
}

/// As much of the board as fits, around the cursor or else the last move.
pub(super) fn lines(board: &Board, area: Rect) -> Vec<Line<'static>> {
    let Rules { width, height, .. } = board.rules;
    let square_width = square_width(board.rules, area.width);
    let focus = board.cursor.or(board.last_move.and_then(|last| last.square)).unwrap_or(0);
    let rows = visible_range(focus / width.max(1), height, area.height.saturating_sub(1));
    let columns_free = area.width.saturating_sub(MARGIN) / square_width;
    let columns = visible_range(focus % width.max(1), width, columns_free);

    let numbers = columns.clone().map(|column| match square_width {
        3 => format!("{:>2} ", column + 1),
        // Two digits fill a narrow square, so every other number is left out.
        _ if column % 2 == 0 => format!("{:<2}", column + 1),
        _ => "  ".into(),
    });
    let heading = Line::from(format!("   {}", String::from_iter(numbers))).dim();
    let row = |row: i32| {
        let squares = columns.clone().flat_map(|column| {
            let square = row * width + column;
            let is_last = board.last_move.is_some_and(|last| last.square == Some(square));
            let symbol = Some(board.symbol(square)).filter(|&symbol| symbol != '.').unwrap_or('·');
            let before = if square_width == 3 { " " } else { "" };
            [
                Span::styled(format!("{before}{symbol}"), board.style(square)),
                Span::from(if is_last { "<" } else { " " }),
            ]
        });
        Line::from_iter([format!("{:>2} ", row + 1).dim()].into_iter().chain(squares))
    };
    [heading].into_iter().chain(rows.map(row)).collect()
}

fn square_width(rules: Rules, offered: u16) -> u16 {
    if MARGIN + 3 * rules.width as u16 <= offered { 3 } else { 2 }
}

fn visible_range(focus: i32, total: i32, space: u16) -> Range<i32> {
    let shown = total.min(space.into());
    let first = (focus - shown / 2).clamp(0, total - shown);
    first..first + shown
}

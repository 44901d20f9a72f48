//! Any larger board: a dot for each square, with its rows and columns numbered.

use std::ops::Range;

use noughts_client::v1::Rules;
use ratatui::{
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::Board;

/// For the rows' numbers.
const MARGIN: u16 = 3;

/// How much the board takes of the columns that it is offered. It may need more.
pub(super) fn width(rules: Rules, offered: u16) -> u16 {
    MARGIN + square_width(rules, offered) * rules.width as u16
}

/// As much as fits, around the square that matters most.
pub(super) fn lines(board: &Board, area: Rect) -> Vec<Line<'static>> {
    let Rules { width, height, .. } = board.rules;
    let square_width = square_width(board.rules, area.width);
    let focus = board.cursor.or(board.last_move.and_then(|last| last.square)).unwrap_or(0);
    let rows = window(focus / width.max(1), height, area.height.saturating_sub(1));
    let columns =
        window(focus % width.max(1), width, area.width.saturating_sub(MARGIN) / square_width);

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
            let sign = Some(board.sign(square)).filter(|&sign| sign != '.').unwrap_or('·');
            let before = if square_width == 3 { " " } else { "" };
            [
                Span::styled(format!("{before}{sign}"), board.style(square)),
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

fn window(focus: i32, all: i32, room: u16) -> Range<i32> {
    let shown = all.min(room.into());
    let first = (focus - shown / 2).clamp(0, all - shown);
    first..first + shown
}

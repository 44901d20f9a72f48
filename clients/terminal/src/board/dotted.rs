//! Any larger board: a dot for each square, with its rows and columns numbered.

use std::ops::Range;

use noughts_client::v1::{Mark, Rules};
use ratatui::{
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::{Board, colour};

/// The width of the row numbers.
const MARGIN: u16 = 3;

/// The board's width in columns. It can exceed `offered`, if even narrow squares do not fit.
pub(super) fn width(rules: Rules, offered: u16) -> u16 {
    MARGIN + square_width(rules, offered) * rules.width as u16 + dividers(rules)
}

pub(super) fn height(rules: Rules) -> u16 {
    1 + rules.height as u16 + dividers(rules)
}

/// The lines between Ultimate's small boards, each way.
fn dividers(rules: Rules) -> u16 {
    if rules.ultimate { 2 } else { 0 }
}

/// As much of the board as fits, around the cursor or else the last move.
pub(super) fn lines(board: &Board, area: Rect) -> Vec<Line<'static>> {
    let Rules { width, height, .. } = board.rules;
    let square_width = square_width(board.rules, area.width);
    let focus = board.cursor.or(board.last_move.and_then(|last| last.square)).unwrap_or(0);
    let rows = visible_range(
        focus / width.max(1),
        height,
        area.height.saturating_sub(1 + dividers(board.rules)),
    );
    let columns_free = area.width.saturating_sub(MARGIN + dividers(board.rules)) / square_width;
    let columns = visible_range(focus % width.max(1), width, columns_free);

    // What comes before a row or a column that starts a small board.
    let divider = |index: i32, text: &'static str| {
        if board.rules.ultimate && index > 0 && index % 3 == 0 { text } else { "" }
    };
    let numbers = columns.clone().map(|column| match square_width {
        3 => format!("{}{:>2} ", divider(column, " "), column + 1),
        // Two digits fill a narrow square, so every other number is left out.
        _ if column % 2 == 0 => format!("{}{:<2}", divider(column, " "), column + 1),
        _ => format!("{}  ", divider(column, " ")),
    });
    let mut lines = vec![Line::from(format!("   {}", String::from_iter(numbers))).dim()];
    for row in rows {
        if !divider(row, "─").is_empty() {
            let rule = columns
                .clone()
                .map(|it| divider(it, "┼").to_owned() + &"─".repeat(square_width.into()));
            lines.push(Line::from(format!("   {}", String::from_iter(rule))).dim());
        }
        let squares = columns.clone().flat_map(|column| {
            let square = row * width + column;
            let is_last = board.last_move.is_some_and(|last| last.square == Some(square));
            let before = if square_width == 3 { " " } else { "" };
            let winner = board.small_boards.chars().nth(super::small_board_of(square));
            let (symbol, style) = match (board.symbol(square), winner) {
                (_, Some('X')) => ('X', board.style(square).fg(colour(Mark::X)).not_dim()),
                (_, Some('O')) => ('O', board.style(square).fg(colour(Mark::O)).not_dim()),
                ('.', _) if board.playable.contains(&square) => ('•', board.style(square)),
                ('.', _) => ('·', board.style(square)),
                (symbol, _) => (symbol, board.style(square)),
            };
            [
                divider(column, "│").dim(),
                Span::styled(format!("{before}{symbol}"), style),
                Span::from(if is_last { "<" } else { " " }),
            ]
        });
        lines.push(Line::from_iter([format!("{:>2} ", row + 1).dim()].into_iter().chain(squares)));
    }
    lines
}

fn square_width(rules: Rules, offered: u16) -> u16 {
    if MARGIN + 3 * rules.width as u16 + dividers(rules) <= offered { 3 } else { 2 }
}

fn visible_range(focus: i32, total: i32, space: u16) -> Range<i32> {
    let shown = total.min(space.into());
    let first = (focus - shown / 2).clamp(0, total - shown);
    first..first + shown
}

//! The 3×3 board, with lines between its squares.

use ratatui::{
    style::Stylize,
    text::{Line, Span},
};

use super::{Board, letter};

const LARGE_X: [&str; 3] = ["  ╲ ╱  ", "   X   ", "  ╱ ╲  "];
const LARGE_O: [&str; 3] = [" ╭───╮ ", " │ O │ ", " ╰───╯ "];

/// Uses large marks if they fit in `rows_free`.
pub(super) fn lines(board: &Board, rows_free: u16) -> Vec<Line<'static>> {
    let large = rows_free >= 11;
    let (square_height, square_width) = if large { (3, 9) } else { (1, 3) };
    let mut lines = Vec::new();
    for row in 0..3 {
        if row > 0 {
            lines.push(Line::from(vec!["─".repeat(square_width); 3].join("┼")).dim());
        }
        for part in 0..square_height {
            let spans = (3 * row..3 * row + 3).flat_map(|square| {
                let text = text(board, square, large.then_some(part));
                ["│".dim(), Span::styled(text, board.style(square))]
            });
            lines.push(spans.skip(1).collect());
        }
    }
    lines
}

/// The text of a small square, or of one row (`part`) of a large one.
fn text(board: &Board, square: i32, part: Option<usize>) -> String {
    let (symbol, key) = (board.symbol(square), char::from(b'1' + square as u8));
    let middle = match symbol {
        '.' if board.cursor.is_some() => key,
        '.' => ' ',
        _ => symbol,
    };
    let is_a_choice =
        board.choosing.map(letter) == Some(symbol) || symbol == '*' && board.cursor.is_some();
    let (left, right) = match part {
        _ if board.picked == Some(square) => ('[', ']'),
        None | Some(1) if board.fading == Some(square) => ('(', ')'),
        None | Some(0) if is_a_choice => (key, ' '),
        _ => (' ', ' '),
    };
    match (part, symbol) {
        (None, _) => format!("{left}{middle}{right}"),
        (Some(part), 'X') => format!("{left}{}{right}", LARGE_X[part]),
        (Some(part), 'O') => format!("{left}{}{right}", LARGE_O[part]),
        (Some(1), _) => format!("{middle:^9}"),
        (Some(_), _) => format!("{left:9}"),
    }
}

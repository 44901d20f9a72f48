//! Draws a board.

use noughts_client::v1::{Game, Mark};
use ratatui::{
    style::{Color, Style, Stylize},
    text::{Line, Span},
};

const LARGE_X: [&str; 3] = ["   ╲ ╱   ", "    X    ", "   ╱ ╲   "];
const LARGE_O: [&str; 3] = ["  ╭───╮  ", "  │ O │  ", "  ╰───╯  "];

pub(crate) fn colour(mark: Mark) -> Color {
    if mark == Mark::X { Color::LightRed } else { Color::LightCyan }
}

pub(crate) struct Board<'a> {
    pub game: &'a Game,
    pub width: usize,
    /// Set while the player can move; free squares then show their keys.
    pub cursor: Option<usize>,
}

impl Board<'_> {
    /// With large marks if they fit in `rows_free`.
    pub(crate) fn lines(&self, rows_free: usize) -> Vec<Line<'static>> {
        let rows = self.game.board.len() / self.width;
        let (square_height, square_width) = if rows * 4 <= rows_free + 1 { (3, 9) } else { (1, 3) };
        let mut lines = Vec::new();
        for row in 0..rows {
            if row > 0 {
                lines.push(Line::from(vec!["─".repeat(square_width); self.width].join("┼")).dim());
            }
            for part in 0..square_height {
                let squares = (row * self.width..).take(self.width);
                let spans = squares
                    .flat_map(|square| ["│".dim(), self.square(square, part, square_height > 1)]);
                lines.push(spans.skip(1).collect());
            }
        }
        lines
    }

    fn square(&self, square: usize, part: usize, large: bool) -> Span<'static> {
        let letter = self.game.board.as_bytes()[square];
        let label = match letter {
            b'.' if self.cursor.is_none() || (large && part != 1) => String::new(),
            b'.' => (square + 1).to_string(),
            _ => char::from(letter).into(),
        };
        let text = match letter {
            _ if !large => format!("{label:^3}"),
            b'X' => LARGE_X[part].into(),
            b'O' => LARGE_O[part].into(),
            _ => format!("{label:^9}"),
        };
        let style = match letter {
            b'X' => Style::new().fg(colour(Mark::X)).bold(),
            b'O' => Style::new().fg(colour(Mark::O)).bold(),
            _ => Style::new().dim(),
        };
        let wins =
            self.game.result.as_ref().is_some_and(|result| result.line.contains(&(square as i32)));
        Span::styled(
            text,
            if wins || self.cursor == Some(square) { style.reversed() } else { style },
        )
    }
}

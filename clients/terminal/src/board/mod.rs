//! Draws a board, with its heading and status lines.

mod classic;
mod dotted;

use noughts_client::v1::{Mark, Move, Movement, Rules};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Color, Style},
    text::{Line, Text},
};

use crate::layout::wrapped;

/// Reserved under the board, so that it keeps its size as status lines come and go.
const STATUS_ROWS: u16 = 4;
/// Reserved for the status lines beside a large board.
const STATUS_COLUMNS: u16 = 30;

pub(crate) fn colour(mark: Mark) -> Color {
    if mark == Mark::X { Color::LightRed } else { Color::LightCyan }
}

pub(crate) fn letter(mark: Mark) -> char {
    if mark == Mark::X { 'X' } else { 'O' }
}

/// Whether each square has a digit for its key.
pub(crate) fn has_keys(rules: Rules) -> bool {
    rules.width * rules.height == 9 && !rules.gravity
}

/// Which of Ultimate's nine small boards a square is in, row by row.
pub(crate) fn small_board_of(square: i32) -> usize {
    (square / 27 * 3 + square % 9 / 3) as usize
}

#[derive(Default)]
pub(crate) struct Board<'a> {
    pub rules: Rules,
    /// One of `X`, `O` and `.` for each square, as in `Game.board`.
    pub squares: &'a str,
    pub winning: &'a [i32],
    pub last_move: Option<Move>,
    /// The coach's move.
    pub suggested: Option<Move>,
    /// Set while the player can move; free squares then show their keys.
    pub cursor: Option<i32>,
    /// The side that is to choose one of its pieces, which then show their keys too.
    pub choosing: Option<Mark>,
    /// The piece that is about to move.
    pub picked: Option<i32>,
    /// The mark that the next move removes.
    pub fading: Option<i32>,
    /// As in `Game`.
    pub playable: &'a [i32],
    pub small_boards: &'a str,
}

impl Board<'_> {
    pub(crate) fn draw<'t>(
        &self,
        frame: &mut Frame,
        area: Rect,
        mut heading: Vec<Line<'t>>,
        status: Vec<Line<'t>>,
    ) {
        if has_keys(self.rules) {
            return self.draw_classic(frame, area, heading, status);
        }
        let beside = dotted::width(self.rules, area.width.saturating_sub(STATUS_COLUMNS));
        let [board, text] = if beside + STATUS_COLUMNS <= area.width {
            let widths = [Constraint::Length(beside), Constraint::Fill(1)];
            Layout::horizontal(widths).spacing(1).areas(area)
        } else {
            heading.clear();
            let rows = dotted::height(self.rules).min(area.height.saturating_sub(STATUS_ROWS));
            Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(area)
        };
        frame.render_widget(Text::from(dotted::lines(self, board)), board);
        heading.extend(status);
        frame.render_widget(wrapped(heading), text);
    }

    fn draw_classic(&self, frame: &mut Frame, area: Rect, heading: Vec<Line>, status: Vec<Line>) {
        let mut lines = heading;
        let rows_free = area.height.saturating_sub(lines.len() as u16 + 1 + STATUS_ROWS);
        lines.extend(classic::lines(self, rows_free));
        lines.push(Line::default());
        // In a short window, drop blank lines and then the heading, to keep the status in sight.
        if lines.len() >= area.height.into() {
            lines.retain(|line| line.width() > 0);
            lines.drain(..(lines.len() + 1).saturating_sub(area.height.into()).min(2));
        }
        lines.extend(status);
        frame.render_widget(wrapped(lines), area);
    }

    /// `X`, `O`, `*` where the coach would play, or else `.`.
    fn symbol(&self, square: i32) -> char {
        match self.squares.as_bytes().get(square as usize) {
            Some(b'X') => 'X',
            Some(b'O') => 'O',
            _ if self.suggested.is_some_and(|it| it.square == Some(square)) => '*',
            _ => '.',
        }
    }

    fn style(&self, square: i32) -> Style {
        let is_to_move = self.rules.movement() != Movement::Vanish
            && self.suggested.is_some_and(|it| it.from_square == Some(square));
        let style = match self.symbol(square) {
            symbol if symbol == '*' || is_to_move => Style::new().yellow().bold(),
            _ if self.fading == Some(square) => Style::new().dim(),
            'X' => Style::new().fg(colour(Mark::X)).bold(),
            'O' => Style::new().fg(colour(Mark::O)).bold(),
            _ if self.playable.contains(&square) => Style::new().green(),
            _ => Style::new().dim(),
        };
        let stands_out = self.winning.contains(&square) || self.cursor == Some(square);
        if stands_out { style.reversed() } else { style }
    }
}

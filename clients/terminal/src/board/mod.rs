//! Draws a board, with the words that go with it.

mod classic;
mod dotted;

use noughts_client::v1::{Mark, Move, Rules};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::{Color, Style},
    text::{Line, Text},
};

use crate::screens::wrapped;

/// Kept free under the board, so that it does not change size as they come and go.
const ROWS_OF_TALK: u16 = 4;
/// Beside a large board.
const COLUMNS_OF_TALK: u16 = 30;

pub(crate) fn colour(mark: Mark) -> Color {
    if mark == Mark::X { Color::LightRed } else { Color::LightCyan }
}

pub(crate) fn letter(mark: Mark) -> char {
    if mark == Mark::X { 'X' } else { 'O' }
}

/// Whether each square has a digit for its key.
pub(crate) fn has_keys(rules: Rules) -> bool {
    rules.width * rules.height == 9
}

#[derive(Default)]
pub(crate) struct Board<'a> {
    pub rules: Rules,
    /// As in `Game.board`.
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
}

impl Board<'_> {
    pub(crate) fn draw<'t>(
        &self,
        frame: &mut Frame,
        area: Rect,
        mut heading: Vec<Line<'t>>,
        talk: Vec<Line<'t>>,
    ) {
        if has_keys(self.rules) {
            return self.draw_between(frame, area, heading, talk);
        }
        let beside = dotted::width(self.rules, area.width.saturating_sub(COLUMNS_OF_TALK));
        let [board, words] = if beside + COLUMNS_OF_TALK <= area.width {
            Layout::horizontal([Constraint::Length(beside), Constraint::Fill(1)])
                .spacing(1)
                .areas(area)
        } else {
            heading.clear();
            let rows = (self.rules.height as u16 + 1).min(area.height.saturating_sub(ROWS_OF_TALK));
            Layout::vertical([Constraint::Length(rows), Constraint::Fill(1)]).areas(area)
        };
        frame.render_widget(Text::from(dotted::lines(self, board)), board);
        heading.extend(talk);
        frame.render_widget(wrapped(heading), words);
    }

    fn draw_between<'t>(
        &self,
        frame: &mut Frame,
        area: Rect,
        heading: Vec<Line<'t>>,
        talk: Vec<Line<'t>>,
    ) {
        let mut lines = heading;
        let rows_free = area.height.saturating_sub(lines.len() as u16 + 1 + ROWS_OF_TALK);
        lines.extend(classic::lines(self, rows_free));
        lines.push(Line::default());
        // In a short window the gaps go first, and then the heading, to keep the talk in sight.
        if lines.len() >= area.height.into() {
            lines.retain(|line| line.width() > 0);
            lines.drain(..(lines.len() + 1).saturating_sub(area.height.into()).min(2));
        }
        lines.extend(talk);
        frame.render_widget(wrapped(lines), area);
    }

    /// `X`, `O`, `*` where the coach would play, or else `.`.
    fn sign(&self, square: i32) -> char {
        match self.squares.as_bytes().get(square as usize) {
            Some(b'X') => 'X',
            Some(b'O') => 'O',
            _ if self.suggested.is_some_and(|it| it.square == Some(square)) => '*',
            _ => '.',
        }
    }

    fn style(&self, square: i32) -> Style {
        let is_to_move = self.suggested.is_some_and(|it| it.from_square == Some(square));
        let style = match self.sign(square) {
            sign if sign == '*' || is_to_move => Style::new().yellow().bold(),
            'X' => Style::new().fg(colour(Mark::X)).bold(),
            'O' => Style::new().fg(colour(Mark::O)).bold(),
            _ => Style::new().dim(),
        };
        let stands_out = self.winning.contains(&square) || self.cursor == Some(square);
        if stands_out { style.reversed() } else { style }
    }
}

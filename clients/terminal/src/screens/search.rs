//! The screen shown while searching for a stranger.

use std::time::Instant;

use crossterm::event::KeyEvent;
use noughts_client::v1::Rules;
use ratatui::{Frame, layout::Rect, style::Stylize, text::Line};

use super::Intent;
use crate::{
    calls::Call,
    durations::countdown,
    games::describe,
    layout::{draw_heading, wrapped},
};

pub(crate) struct Search {
    pub rules: Rules,
    rated: bool,
    /// `None` until the server confirms the search.
    started: Option<Instant>,
}

impl Search {
    pub(crate) fn new(rules: Rules, rated: bool) -> Self {
        Self { rules, rated, started: None }
    }

    pub(crate) fn on_searching(&mut self) {
        self.started.get_or_insert_with(Instant::now);
    }

    pub(super) fn on_key(key: KeyEvent) -> Option<Intent> {
        match key.code.as_char()?.to_ascii_lowercase() {
            'c' => Some(Intent::Call(Call::ListOpponents)),
            'q' => Some(Intent::Home),
            _ => None,
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        let kind = if self.rated { "Rated" } else { "Unrated" };
        let progress = match self.started {
            Some(started) => format!("Searching for {}…", countdown(started.elapsed())),
            None => "Joining the queue…".into(),
        };
        let lines = vec![
            Line::from(progress),
            format!("{kind}. {}", describe(self.rules)).dim().into(),
            Line::default(),
            "The game starts as soon as someone asks for the same one.".into(),
        ];
        let area = draw_heading(frame, area, "Looking for a stranger");
        frame.render_widget(wrapped(lines), area);
    }
}

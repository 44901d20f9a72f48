//! Chooses what new rooms play.

use crossterm::event::{KeyCode, KeyEvent};
use noughts_client::v1::{Movement, Rules, Starter};
use ratatui::{Frame, layout::Rect, style::Stylize, text::Line};

use super::{Intent, draw_heading, wrapped};
use crate::{
    games::{PRESETS, describe},
    session::Session,
};

const SHORTEST: i32 = 3;
const FIELDS: [Field; 5] = [Field::Game, Field::Width, Field::Height, Field::Line, Field::Starter];

#[derive(Clone, Copy)]
enum Field {
    Game,
    Width,
    Height,
    Line,
    Starter,
}

pub(crate) struct RulesForm {
    rules: Rules,
    longest_side: i32,
    focus: usize,
}

impl RulesForm {
    pub(crate) fn new(session: &Session) -> Self {
        Self { rules: session.rules, longest_side: session.longest_side, focus: 0 }
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        match key.code {
            KeyCode::Enter => return Some(Intent::PlayBy(self.rules)),
            KeyCode::Down | KeyCode::Tab | KeyCode::Char('j') => self.focus += 1,
            KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k') => self.focus += FIELDS.len() - 1,
            KeyCode::Left | KeyCode::Char('h' | '-') => self.turn(-1),
            KeyCode::Right | KeyCode::Char('l' | '+' | ' ') => self.turn(1),
            _ => {}
        }
        self.focus %= FIELDS.len();
        None
    }

    /// No step leads to rules that make no game.
    fn turn(&mut self, step: i32) {
        let (preset, rules) = (self.preset(), &mut self.rules);
        let resize = |size: &mut i32| *size = (*size + step).min(self.longest_side).max(SHORTEST);
        match FIELDS[self.focus] {
            Field::Game => {
                let next =
                    preset.map_or(0, |it| (it as i32 + step).rem_euclid(PRESETS.len() as i32));
                *rules = Rules { starter: rules.starter, ..PRESETS[next as usize].1 };
            }
            Field::Width => resize(&mut rules.width),
            Field::Height => resize(&mut rules.height),
            Field::Line => resize(&mut rules.line_length),
            Field::Starter if rules.starter() == Starter::Loser => {
                rules.set_starter(Starter::Alternate)
            }
            Field::Starter => rules.set_starter(Starter::Loser),
        }
        rules.line_length = rules.line_length.min(rules.width.max(rules.height));
        if rules.width.max(rules.height) > SHORTEST {
            rules.pieces = 0;
            rules.set_movement(Movement::Anywhere);
        }
    }

    fn preset(&self) -> Option<usize> {
        let is_chosen =
            |preset: Rules| Rules { starter: self.rules.starter, ..preset } == self.rules;
        PRESETS.iter().position(|&(_, preset)| is_chosen(preset))
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        let row = |(index, field)| {
            let (label, value) = match field {
                Field::Game => {
                    ("Game", self.preset().map_or("Your own", |it| PRESETS[it].0).into())
                }
                Field::Width => ("Columns", self.rules.width.to_string()),
                Field::Height => ("Rows", self.rules.height.to_string()),
                Field::Line => ("In a row to win", self.rules.line_length.to_string()),
                Field::Starter if self.rules.starter() == Starter::Loser => {
                    ("Who starts next", "The loser".into())
                }
                Field::Starter => ("Who starts next", "Take turns".into()),
            };
            let line = Line::from(format!(
                "{} {label:16}‹ {value} ›",
                if index == self.focus { '>' } else { ' ' }
            ));
            if index == self.focus { line.bold() } else { line }
        };
        let mut lines = Vec::from_iter(FIELDS.into_iter().enumerate().map(row));
        lines.extend([Line::default(), describe(self.rules).into()]);
        let area = draw_heading(frame, area, "Choose the game");
        frame.render_widget(wrapped(lines), area);
    }
}

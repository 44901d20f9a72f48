//! The form that chooses the rules for new rooms.

use crossterm::event::{KeyCode, KeyEvent};
use noughts_client::v1::{Movement, Rules, Starter};
use ratatui::{Frame, layout::Rect, style::Stylize, text::Line};

use super::Intent;
use crate::{
    games::{PRESETS, clocks, describe, describe_clock},
    layout::{draw_heading, wrapped},
    session::{InviteChoice, Session},
};

const MIN_LENGTH: i32 = 3;
const MAX_WINS: i32 = 10;

#[derive(Clone, Copy)]
enum Field {
    Game,
    Width,
    Height,
    Line,
    Starter,
    Clock,
    Series,
    Spectators,
}

pub(crate) struct RulesForm {
    rules: Rules,
    invite: InviteChoice,
    max_board_side: i32,
    fields: Vec<Field>,
    focus: usize,
}

impl RulesForm {
    pub(crate) fn new(session: &Session) -> Self {
        let &Session { rules, invite, max_board_side, features, .. } = session;
        let mut fields = vec![
            Field::Game,
            Field::Width,
            Field::Height,
            Field::Line,
            Field::Starter,
            Field::Clock,
        ];
        fields.extend(features.invites.then_some(Field::Series));
        fields.extend((features.invites && features.spectators).then_some(Field::Spectators));
        Self { rules, invite, max_board_side, fields, focus: 0 }
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        match key.code {
            KeyCode::Enter => return Some(Intent::SetRules(self.rules, self.invite)),
            KeyCode::Down | KeyCode::Tab | KeyCode::Char('j') => self.focus += 1,
            KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k') => {
                self.focus += self.fields.len() - 1
            }
            KeyCode::Left | KeyCode::Char('h' | '-') => self.adjust(-1),
            KeyCode::Right | KeyCode::Char('l' | '+' | ' ') => self.adjust(1),
            _ => {}
        }
        self.focus %= self.fields.len();
        None
    }

    /// Steps the focused field, and keeps the rules valid.
    fn adjust(&mut self, step: i32) {
        let (preset, rules) = (self.preset(), &mut self.rules);
        let loser_starts = rules.starter() == Starter::Loser;
        let resize =
            |size: &mut i32| *size = (*size + step).min(self.max_board_side).max(MIN_LENGTH);
        match self.fields[self.focus] {
            Field::Game => {
                let next =
                    preset.map_or(0, |it| (it as i32 + step).rem_euclid(PRESETS.len() as i32));
                *rules = apply_preset(PRESETS[next as usize].1, *rules);
            }
            Field::Width => resize(&mut rules.width),
            Field::Height => resize(&mut rules.height),
            Field::Line => resize(&mut rules.line_length),
            Field::Starter if loser_starts => rules.set_starter(Starter::Alternate),
            Field::Starter => rules.set_starter(Starter::Loser),
            Field::Series if self.invite.wins + step < 2 => {
                self.invite.wins = if step > 0 { 2 } else { 0 }
            }
            Field::Series => self.invite.wins = MAX_WINS.min(self.invite.wins + step),
            Field::Spectators => self.invite.is_private ^= true,
            Field::Clock => {
                let clocks = clocks();
                let chosen = clocks.iter().position(|&it| it == rules.clock).unwrap_or(0) as i32;
                rules.clock = clocks[(chosen + step).rem_euclid(clocks.len() as i32) as usize];
            }
        }
        rules.line_length = rules.line_length.min(rules.width.max(rules.height));
        rules.ultimate &= (rules.width, rules.height, rules.line_length) == (9, 9, 3);
        if rules.width.max(rules.height) > MIN_LENGTH {
            rules.pieces = 0;
            rules.set_movement(Movement::Anywhere);
        }
    }

    fn preset(&self) -> Option<usize> {
        PRESETS.iter().position(|&(_, preset)| apply_preset(preset, self.rules) == self.rules)
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        let loser_starts = self.rules.starter() == Starter::Loser;
        let row = |(index, field)| {
            let (label, value) = match field {
                Field::Game => {
                    ("Game", self.preset().map_or("Your own", |it| PRESETS[it].0).into())
                }
                Field::Width => ("Columns", self.rules.width.to_string()),
                Field::Height => ("Rows", self.rules.height.to_string()),
                Field::Line => ("In a row to win", self.rules.line_length.to_string()),
                Field::Starter if loser_starts => ("Who starts next", "The loser".into()),
                Field::Starter => ("Who starts next", "Take turns".into()),
                Field::Clock => ("Clock", self.rules.clock.map_or("None".into(), describe_clock)),
                Field::Series if self.invite.wins == 0 => {
                    ("With a friend", "As many games as you like".into())
                }
                Field::Series => ("With a friend", format!("First to {} wins", self.invite.wins)),
                Field::Spectators if self.invite.is_private => ("Who may watch", "Nobody".into()),
                Field::Spectators => ("Who may watch", "Anyone with the link".into()),
            };
            let pointer = if index == self.focus { '>' } else { ' ' };
            let line = Line::from(format!("{pointer} {label:16}‹ {value} ›"));
            if index == self.focus { line.bold() } else { line }
        };
        let mut lines = Vec::from_iter(self.fields.iter().copied().enumerate().map(row));
        lines.extend([Line::default(), describe(self.rules).into()]);
        if self.rules.clock.is_some() {
            lines.push("A clock runs only against a friend or a stranger.".dim().into());
        }
        let area = draw_heading(frame, area, "Choose the game");
        frame.render_widget(wrapped(lines), area);
    }
}

fn apply_preset(preset: Rules, rules: Rules) -> Rules {
    preset.with_starter(rules.starter()).with_clock(rules.clock)
}

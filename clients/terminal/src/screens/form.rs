//! Asks for a name and a character, for one seat or for two, or for the player's own name.

use crossterm::event::{Event, KeyCode};
use noughts_client::v1::{Character, PublicNames};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
};

use super::{Intent, Purpose, text_field::TextField};
use crate::{
    calls::{Call, SeatInput},
    layout::{draw_heading, wrapped},
    session::Session,
    wording::name_or_alias,
};

pub(crate) struct Form {
    purpose: Purpose,
    characters: Vec<Character>,
    seats: Vec<SeatFields>,
    /// The fields in focus order, each with the index of its seat.
    fields: Vec<(usize, Field)>,
    focus: usize,
    /// Tells the player who will see the name.
    note: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Name,
    Character,
}

struct SeatFields {
    whose: &'static str,
    name: TextField,
    character: usize,
}

impl Form {
    pub(crate) fn new(purpose: Purpose, session: &Session) -> Self {
        let uses_alias = session.public_names != PublicNames::Typed;
        let seat = |whose, name: &str, character| SeatFields {
            whose,
            name: TextField::new(name),
            character,
        };
        let name_for_friends = session.name_for_friends.as_ref().unwrap_or(&session.player.name);
        let seats = match purpose {
            Purpose::Invite | Purpose::Join(_) => vec![seat("Your", name_for_friends, 0)],
            Purpose::Search(_) if uses_alias => vec![seat("Your", "", 0)],
            Purpose::Search(_) | Purpose::Rename => vec![seat("Your", &session.player.name, 0)],
            Purpose::Share => vec![seat("X's", "", 0), seat("O's", "", 1)],
        };
        let both_fields = |seat| [(seat, Field::Name), (seat, Field::Character)];
        let fields = match purpose {
            Purpose::Share if session.player.name_locked => {
                vec![(0, Field::Character), (1, Field::Character)]
            }
            _ if session.player.name_locked => vec![(0, Field::Character)],
            Purpose::Search(_) if uses_alias => vec![(0, Field::Character)],
            Purpose::Rename => vec![(0, Field::Name)],
            _ => (0..seats.len()).flat_map(both_fields).collect(),
        };
        let characters = match &purpose {
            Purpose::Join(invite) => invite.available_characters.clone(),
            Purpose::Rename => Vec::new(),
            _ => session.characters.clone(),
        };
        Self { note: note(&purpose, session), purpose, characters, seats, fields, focus: 0 }
    }

    pub(super) fn on_event(&mut self, event: &Event) -> Option<Intent> {
        let (fields, characters) = (self.fields.len(), self.characters.len().max(1));
        let (seat, field) = self.fields[self.focus];
        let seat = &mut self.seats[seat];
        match event.as_key_press_event().map(|key| key.code) {
            Some(KeyCode::Enter) if self.focus == fields - 1 => {
                return Some(Intent::Call(self.call()));
            }
            Some(KeyCode::Enter | KeyCode::Down | KeyCode::Tab) => {
                self.focus = (self.focus + 1) % fields
            }
            Some(KeyCode::Up | KeyCode::BackTab) => self.focus = (self.focus + fields - 1) % fields,
            _ if field == Field::Name => seat.name.on_event(event),
            Some(KeyCode::Left) => seat.character = (seat.character + characters - 1) % characters,
            Some(KeyCode::Right | KeyCode::Char(' ')) => {
                seat.character = (seat.character + 1) % characters
            }
            _ => {}
        }
        None
    }

    fn character(&self, seat: &SeatFields) -> Character {
        self.characters.get(seat.character).cloned().unwrap_or_default()
    }

    fn call(&self) -> Call {
        let input = |index: usize| {
            let seat = &self.seats[index];
            SeatInput { name: seat.name.text().into(), character_id: self.character(seat).id }
        };
        match &self.purpose {
            Purpose::Invite => Call::Invite(input(0)),
            Purpose::Join(invite) => {
                Call::Join { room_id: invite.room.clone().unwrap_or_default().id, input: input(0) }
            }
            &Purpose::Search(options) => Call::Search { input: input(0), options },
            Purpose::Share => Call::PlayShared { x: input(0), o: input(1) },
            Purpose::Rename => Call::Rename(input(0).name),
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        let heading = match self.purpose {
            Purpose::Invite => "Invite a friend",
            Purpose::Join(_) => "Join the game",
            Purpose::Search(_) => "Play a stranger",
            Purpose::Share => "Two players on this keyboard",
            Purpose::Rename => "Your name",
        };
        let heights = [Constraint::Length(self.fields.len() as u16 + 1), Constraint::Fill(1)];
        let [rows, note] = Layout::vertical(heights).areas(draw_heading(frame, area, heading));
        frame.render_widget(wrapped(self.note.as_str().dim()), note);
        for ((index, &(seat, field)), row) in self.fields.iter().enumerate().zip(rows.rows()) {
            let (seat, focused) = (&self.seats[seat], index == self.focus);
            let [label_area, value] =
                Layout::horizontal([Constraint::Length(18), Constraint::Fill(1)]).areas(row);
            let character = self.character(seat).name;
            let what = if field == Field::Name {
                seat.name.draw(frame, value, &character, focused);
                "name"
            } else {
                frame.render_widget(format!("‹ {character} ›"), value);
                "character"
            };
            let label = format!("{} {} {what}", if focused { '>' } else { ' ' }, seat.whose);
            frame.render_widget(if focused { label.bold() } else { label.into() }, label_area);
        }
    }
}

fn note(purpose: &Purpose, session: &Session) -> String {
    const RENAME: &str = "New games start with this name. Leave it empty to have none.";
    let is_public = session.public_names == PublicNames::Typed;
    let alias = format!("Strangers see you as {}.", session.player.alias);
    match purpose {
        _ if session.player.name_locked => {
            format!("You play as {}.", name_or_alias(&session.player))
        }
        Purpose::Invite | Purpose::Join(_) => {
            "Only people who have this room's link see the name.".into()
        }
        Purpose::Search(_) if is_public => "A stranger will see this name.".into(),
        Purpose::Search(_) => alias,
        Purpose::Share => String::new(),
        Purpose::Rename if is_public => {
            format!("{RENAME} Strangers and the leaderboard see it too.")
        }
        Purpose::Rename => format!("{RENAME} {alias}"),
    }
}

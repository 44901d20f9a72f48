//! Asks for a name and a character, for one seat or for two.

use crossterm::event::{Event, KeyCode};
use noughts_client::v1::{Character, GetInviteResponse};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
};

use super::{Intent, draw_heading, text_field::TextField};
use crate::{
    calls::{Call, Sitter},
    session::Session,
};

pub(crate) struct Form {
    purpose: Purpose,
    characters: Vec<Character>,
    seats: Vec<SeatFields>,
    /// Counts each seat's name and then its character.
    focus: usize,
}

enum Purpose {
    Invite,
    Join { room_id: String },
    Search { rated: bool },
    Share,
}

struct SeatFields {
    whose: &'static str,
    name: TextField,
    character: usize,
}

impl Form {
    pub(crate) fn to_invite(session: &Session) -> Self {
        Self::new(Purpose::Invite, session.characters.clone(), &[("Your", &session.player.name)])
    }

    pub(crate) fn to_join(session: &Session, invite: GetInviteResponse) -> Self {
        let purpose = Purpose::Join { room_id: invite.room.unwrap_or_default().id };
        Self::new(purpose, invite.available_characters, &[("Your", &session.player.name)])
    }

    pub(crate) fn to_search(session: &Session, rated: bool) -> Self {
        Self::new(
            Purpose::Search { rated },
            session.characters.clone(),
            &[("Your", &session.player.name)],
        )
    }

    pub(crate) fn to_share(session: &Session) -> Self {
        Self::new(Purpose::Share, session.characters.clone(), &[("X's", ""), ("O's", "")])
    }

    fn new(purpose: Purpose, characters: Vec<Character>, seats: &[(&'static str, &str)]) -> Self {
        let fields = |(character, &(whose, name))| SeatFields {
            whose,
            name: TextField::new(name),
            character,
        };
        Self {
            purpose,
            characters,
            seats: seats.iter().enumerate().map(fields).collect(),
            focus: 0,
        }
    }

    pub(super) fn on_event(&mut self, event: &Event) -> Option<Intent> {
        let (fields, characters) = (2 * self.seats.len(), self.characters.len().max(1));
        let (seat, on_name) = (&mut self.seats[self.focus / 2], self.focus.is_multiple_of(2));
        match event.as_key_press_event().map(|key| key.code) {
            Some(KeyCode::Enter) if self.focus == fields - 1 => {
                return Some(Intent::Call(self.call()));
            }
            Some(KeyCode::Enter | KeyCode::Down | KeyCode::Tab) => {
                self.focus = (self.focus + 1) % fields
            }
            Some(KeyCode::Up | KeyCode::BackTab) => self.focus = (self.focus + fields - 1) % fields,
            _ if on_name => seat.name.on_event(event),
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
        let sitter = |index: usize| {
            let seat = &self.seats[index];
            Sitter { name: seat.name.text().into(), character_id: self.character(seat).id }
        };
        match &self.purpose {
            Purpose::Invite => Call::Invite(sitter(0)),
            Purpose::Join { room_id } => Call::Join { room_id: room_id.clone(), sitter: sitter(0) },
            &Purpose::Search { rated } => Call::Search { sitter: sitter(0), rated },
            Purpose::Share => Call::PlayShared { x: sitter(0), o: sitter(1) },
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        let heading = match self.purpose {
            Purpose::Invite => "Invite a friend",
            Purpose::Join { .. } => "Join the game",
            Purpose::Search { .. } => "Play a stranger",
            Purpose::Share => "Two players on this keyboard",
        };
        let rows = draw_heading(frame, area, heading).rows();
        for (field, row) in (0..2 * self.seats.len()).zip(rows) {
            let (seat, focused) = (&self.seats[field / 2], field == self.focus);
            let [label_area, value] =
                Layout::horizontal([Constraint::Length(18), Constraint::Fill(1)]).areas(row);
            let character = self.character(seat).name;
            let what = if field.is_multiple_of(2) {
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

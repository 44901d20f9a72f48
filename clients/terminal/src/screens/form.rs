//! Asks for a name and a character, for one seat or for two, or for the player's own name.

use crossterm::event::{Event, KeyCode};
use noughts_client::v1::{Character, GetInviteResponse, PublicNames};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
};

use super::{Intent, draw_heading, text_field::TextField, wrapped};
use crate::{
    calls::{Call, Sitter, Wish},
    session::Session,
};

pub(crate) struct Form {
    purpose: Purpose,
    characters: Vec<Character>,
    seats: Vec<SeatFields>,
    /// In order, each with the index of its seat.
    fields: Vec<(usize, Field)>,
    focus: usize,
    /// Who will see the name.
    note: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Name,
    Character,
}

enum Purpose {
    Invite,
    Join { room_id: String },
    Search(Wish),
    Share,
    Rename,
}

struct SeatFields {
    whose: &'static str,
    name: TextField,
    character: usize,
}

impl Form {
    pub(crate) fn to_invite(session: &Session) -> Self {
        Self::for_a_friend(Purpose::Invite, session.characters.clone(), session)
    }

    pub(crate) fn to_join(session: &Session, invite: GetInviteResponse) -> Self {
        let purpose = Purpose::Join { room_id: invite.room.unwrap_or_default().id };
        Self::for_a_friend(purpose, invite.available_characters, session)
    }

    pub(crate) fn to_search(session: &Session, wish: Wish) -> Self {
        let (purpose, characters) = (Purpose::Search(wish), session.characters.clone());
        if session.public_names == PublicNames::Typed {
            let note = "A stranger will see this name.".into();
            return Self {
                note,
                ..Self::new(purpose, characters, &[("Your", &session.player.name)])
            };
        }
        let note = format!("Strangers see you as {}.", session.player.alias);
        Self {
            note,
            fields: vec![(0, Field::Character)],
            ..Self::new(purpose, characters, &[("Your", "")])
        }
    }

    pub(crate) fn to_share(session: &Session) -> Self {
        Self::new(Purpose::Share, session.characters.clone(), &[("X's", ""), ("O's", "")])
    }

    pub(crate) fn to_rename(session: &Session) -> Self {
        let readers = match session.public_names {
            PublicNames::Typed => "Strangers and the leaderboard see it too.".into(),
            _ => format!("Strangers see you as {}.", session.player.alias),
        };
        let note =
            format!("New games start with this name. Leave it empty to have none. {readers}");
        let seats = [("Your", &*session.player.name)];
        Self {
            note,
            fields: vec![(0, Field::Name)],
            ..Self::new(Purpose::Rename, Vec::new(), &seats)
        }
    }

    fn for_a_friend(purpose: Purpose, characters: Vec<Character>, session: &Session) -> Self {
        let name = session.name_for_friends.as_ref().unwrap_or(&session.player.name);
        let note = "Only people who have this room's link see the name.".into();
        Self { note, ..Self::new(purpose, characters, &[("Your", name)]) }
    }

    fn new(purpose: Purpose, characters: Vec<Character>, seats: &[(&'static str, &str)]) -> Self {
        let seat = |(character, &(whose, name))| SeatFields {
            whose,
            name: TextField::new(name),
            character,
        };
        let fields =
            (0..seats.len()).flat_map(|seat| [(seat, Field::Name), (seat, Field::Character)]);
        Self {
            purpose,
            characters,
            seats: seats.iter().enumerate().map(seat).collect(),
            fields: fields.collect(),
            focus: 0,
            note: String::new(),
        }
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
        let sitter = |index: usize| {
            let seat = &self.seats[index];
            Sitter { name: seat.name.text().into(), character_id: self.character(seat).id }
        };
        match &self.purpose {
            Purpose::Invite => Call::Invite(sitter(0)),
            Purpose::Join { room_id } => Call::Join { room_id: room_id.clone(), sitter: sitter(0) },
            &Purpose::Search(wish) => Call::Search { sitter: sitter(0), wish },
            Purpose::Share => Call::PlayShared { x: sitter(0), o: sitter(1) },
            Purpose::Rename => Call::Rename(sitter(0).name),
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        let heading = match self.purpose {
            Purpose::Invite => "Invite a friend",
            Purpose::Join { .. } => "Join the game",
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

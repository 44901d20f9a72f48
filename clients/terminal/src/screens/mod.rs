//! Each screen turns keys into an [`Intent`] and draws itself. None of them calls the server.

mod form;
mod home;
mod intent;
mod leaderboard;
mod menu;
mod paste;
mod room;
mod rules;
mod search;
mod text_field;

use crossterm::event::{Event, KeyEvent, KeyModifiers};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    style::Stylize,
    text::Line,
};

pub(crate) use self::{
    form::Form,
    home::Home,
    intent::{Intent, Keys, Purpose},
    leaderboard::Leaderboard,
    menu::Menu,
    paste::Paste,
    room::RoomScreen,
    rules::RulesForm,
    search::Search,
};
use crate::{layout::wrapped, session::Session, wording::name_or_alias};

pub(crate) enum Screen {
    Menu(Menu),
    Form(Form),
    Paste(Paste),
    Rules(RulesForm),
    Search(Search),
    Leaderboard(Leaderboard),
    Room(Box<RoomScreen>),
}

impl Screen {
    pub(crate) fn on_event(&mut self, event: &Event) -> Option<Intent> {
        let key = plain_key(event);
        match self {
            Self::Room(room) => room.on_key(key?),
            _ if key.is_some_and(|key| key.code.is_esc()) => Some(Intent::Home),
            Self::Menu(menu) => menu.on_key(key?),
            Self::Rules(rules) => rules.on_key(key?),
            Self::Search(_) => Search::on_key(key?),
            Self::Leaderboard(leaderboard) => leaderboard.on_key(key?),
            Self::Form(form) => form.on_event(event),
            Self::Paste(paste) => paste.on_event(event),
        }
    }

    pub(crate) fn keys(&self) -> Keys {
        match self {
            Self::Menu(_) => vec![("↑↓", "choose"), ("Enter", "go"), ("Esc", "back")],
            Self::Form(_) => {
                vec![("↑↓", "field"), ("←→", "character"), ("Enter", "next"), ("Esc", "back")]
            }
            Self::Rules(_) => {
                vec![("↑↓", "field"), ("←→", "change"), ("Enter", "done"), ("Esc", "back")]
            }
            Self::Paste(_) => vec![("Enter", "open"), ("Esc", "back")],
            Self::Search(_) => vec![("c", "play the computer instead"), ("Esc", "cancel")],
            Self::Leaderboard(leaderboard) => leaderboard.keys(),
            Self::Room(room) => room.keys(),
        }
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame, area: Rect) {
        match self {
            Self::Menu(menu) => menu.draw(frame, area),
            Self::Form(form) => form.draw(frame, area),
            Self::Paste(paste) => paste.draw(frame, area),
            Self::Rules(rules) => rules.draw(frame, area),
            Self::Search(search) => search.draw(frame, area),
            Self::Leaderboard(leaderboard) => leaderboard.draw(frame, area),
            Self::Room(room) => room.draw(frame, area),
        }
    }
}

/// A key pressed without Ctrl or Alt, so that a habitual Ctrl-S does not close a room.
pub(crate) fn plain_key(event: &Event) -> Option<KeyEvent> {
    event
        .as_key_press_event()
        .filter(|key| !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT))
}

/// Draws the header and footer of every screen, and returns the area between them.
pub(crate) fn draw_chrome(
    frame: &mut Frame,
    session: &Session,
    notice: Option<&str>,
    keys: &Keys,
) -> Rect {
    let area = frame.area().inner(Margin::new(1, 0));
    let hints = keys.iter().flat_map(|&(key, action)| [key.bold(), format!(" {action}   ").into()]);
    let keys = Line::from_iter(hints);
    let notice = Line::from(notice.unwrap_or_default()).yellow();
    let height = |line: &Line| {
        Constraint::Length(line.width().div_ceil(area.width.max(1).into()).clamp(1, 3) as u16)
    };
    let heights = [Constraint::Length(2), Constraint::Fill(1), height(&notice), height(&keys)];
    let [header, body, notice_area, keys_area] = Layout::vertical(heights).areas(area);

    let location = format!("  {} at {}", name_or_alias(&session.player), session.client.address());
    frame.render_widget(Line::from(vec!["NOUGHTS".bold(), location.dim()]), header);
    frame.render_widget(wrapped(notice), notice_area);
    frame.render_widget(wrapped(keys), keys_area);
    body
}

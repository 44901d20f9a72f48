//! Each screen turns keys into an [`Intent`] and draws itself. None of them calls the server.

mod form;
mod home;
mod leaderboard;
mod menu;
mod paste;
mod rules;
mod search;
mod table;
mod text_field;

use crossterm::event::{Event, KeyEvent, KeyModifiers};
use noughts_client::v1::{GetInviteResponse, Room, Rules};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Margin, Rect},
    style::Stylize,
    text::Line,
    widgets::{Paragraph, Wrap},
};

pub(crate) use self::{
    form::Form,
    home::Home,
    leaderboard::Leaderboard,
    menu::Menu,
    paste::Paste,
    rules::RulesForm,
    search::Search,
    table::{Review, Table},
};
use crate::calls::{Call, Wish};

/// What the player wants next.
#[derive(Clone)]
pub(crate) enum Intent {
    Quit,
    Home,
    NameForm,
    InviteForm,
    SharedForm,
    JoinForm(Box<GetInviteResponse>),
    StrangersMenu,
    SearchForm(Wish),
    RulesForm,
    /// For the rooms that the player makes from now on.
    PlayBy(Rules),
    PasteLink,
    Enter(Box<Room>),
    Call(Call),
}

/// Keys, and what each does.
pub(crate) type Keys = Vec<(&'static str, &'static str)>;

pub(crate) enum Screen {
    Menu(Menu),
    Form(Form),
    Paste(Paste),
    Rules(RulesForm),
    Search(Search),
    Leaderboard(Leaderboard),
    Table(Box<Table>),
}

impl Screen {
    pub(crate) fn on_event(&mut self, event: &Event) -> Option<Intent> {
        let key = plain_key(event);
        match self {
            Self::Table(table) => table.on_key(key?),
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
            Self::Table(table) => table.keys(),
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
            Self::Table(table) => table.draw(frame, area),
        }
    }
}

/// A key pressed without Ctrl or Alt: a habit of Ctrl-S must not STOP a room.
pub(crate) fn plain_key(event: &Event) -> Option<KeyEvent> {
    event
        .as_key_press_event()
        .filter(|key| !key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT))
}

/// What stands around every screen.
pub(crate) struct Chrome<'a> {
    pub name: &'a str,
    pub server: &'a str,
    pub notice: Option<&'a str>,
    pub keys: Keys,
}

/// Gives the area left for the screen itself.
pub(crate) fn draw_chrome(
    frame: &mut Frame,
    Chrome { name, server, notice, keys }: &Chrome,
) -> Rect {
    let area = frame.area().inner(Margin::new(1, 0));
    let keys: Line = keys
        .iter()
        .flat_map(|&(key, action)| [key.bold(), format!(" {action}   ").into()])
        .collect();
    let notice = Line::from(notice.unwrap_or_default()).yellow();
    let height = |line: &Line| {
        Constraint::Length(line.width().div_ceil(area.width.max(1).into()).clamp(1, 3) as u16)
    };
    let [header, body, notice_area, keys_area] = Layout::vertical([
        Constraint::Length(2),
        Constraint::Fill(1),
        height(&notice),
        height(&keys),
    ])
    .areas(area);

    let place = format!("  {name} at {server}");
    frame.render_widget(Line::from(vec!["NOUGHTS".bold(), place.dim()]), header);
    frame.render_widget(wrapped(notice), notice_area);
    frame.render_widget(wrapped(keys), keys_area);
    body
}

pub(crate) fn wrapped<'a>(text: impl Into<ratatui::text::Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: false })
}

/// Draws a heading, and gives the area below it.
fn draw_heading(frame: &mut Frame, area: Rect, heading: &str) -> Rect {
    let [top, rest] = Layout::vertical([Constraint::Length(2), Constraint::Fill(1)]).areas(area);
    frame.render_widget(heading.bold(), top);
    rest
}

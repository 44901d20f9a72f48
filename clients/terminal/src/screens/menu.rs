//! A list to choose from.

use crossterm::event::{KeyCode, KeyEvent};
use noughts_client::v1::{Difficulty, GetInviteResponse, Opponent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Style,
    text::Text,
    widgets::{List, ListState},
};

use super::{Intent, Purpose};
use crate::{
    calls::{Call, SearchOptions},
    games::{default_clock, describe_clock, describe_room},
    layout::{draw_heading, wrapped},
    session::Session,
};

pub(crate) struct Menu {
    heading: String,
    items: Vec<Item>,
    cursor: Cursor,
}

struct Item {
    label: String,
    /// Shown while the item is chosen.
    detail: String,
    intent: Intent,
}

/// The chosen row of a list.
#[derive(Default)]
pub(super) struct Cursor {
    pub index: usize,
    scroll: ListState,
}

impl Menu {
    pub(crate) fn of_opponents(opponents: Vec<Opponent>) -> Self {
        let item = |opponent: Opponent| Item {
            label: match opponent.difficulty() {
                Difficulty::Easy => format!("{} (easy)", opponent.name),
                Difficulty::Medium => format!("{} (medium)", opponent.name),
                Difficulty::Hard => format!("{} (hard)", opponent.name),
                _ => opponent.name,
            },
            detail: opponent.description,
            intent: Intent::Call(Call::PlayComputer { opponent_id: opponent.id }),
        };
        let items = opponents.into_iter().map(item).collect();
        Self { heading: "Choose an opponent".into(), items, cursor: Cursor::default() }
    }

    pub(crate) fn of_invite(invite: Box<GetInviteResponse>) -> Self {
        let room = invite.room.clone().unwrap_or_default();
        let heading = format!("{} invites you to play", room.x.as_ref().map_or("", |it| &it.name));
        let game = format!("{} You will be O.", describe_room(&room));
        let mut items = vec![item("Join the game", &game, Intent::Form(Purpose::Join(invite)))];
        if !room.private {
            items.push(item(
                "Just watch",
                "The seat stays free for someone else.",
                Intent::Enter(room.into()),
            ));
        }
        Self { heading, items, cursor: Cursor::default() }
    }

    /// The default clock keeps a stranger who leaves from holding up the result for days.
    pub(crate) fn of_strangers(session: &Session) -> Self {
        const OWN_PACE: &str = "No clock: a move may take days.";
        let leaderboard = Intent::Call(Call::Leaderboard { page_token: String::new() });
        let clock = session.rules.clock.unwrap_or(default_clock());
        let search = |rated, clock| Intent::Form(Purpose::Search(SearchOptions { rated, clock }));
        let by_rating = format!("Against someone near your rating. {}.", describe_clock(clock));
        let by_wait = format!("Against whoever has waited longest. {}.", describe_clock(clock));
        let mut items = vec![
            item("Rated game", &by_rating, search(true, Some(clock))),
            item("Unrated game", &by_wait, search(false, Some(clock))),
            item("Leaderboard", "The best ratings on this kind of board.", leaderboard),
            item("Rated game at your own pace", OWN_PACE, search(true, None)),
            item("Unrated game at your own pace", OWN_PACE, search(false, None)),
        ];
        items.retain(|item| {
            session.features.leaderboard
                || !matches!(item.intent, Intent::Call(Call::Leaderboard { .. }))
        });
        Self { heading: "Play a stranger".into(), items, cursor: Cursor::default() }
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        Some(self.items.get(self.cursor.on_key(key, self.items.len())?)?.intent.clone())
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let rows = Constraint::Length(self.items.len() as u16 + 1);
        let area = draw_heading(frame, area, &self.heading);
        let [list, detail] = Layout::vertical([rows, Constraint::Fill(1)]).areas(area);
        let label = |(item, number): (&Item, _)| format!("{number}  {}", item.label).into();
        self.cursor.draw(frame, list, self.items.iter().zip(1..).map(label).collect());
        if let Some(item) = self.items.get(self.cursor.index) {
            frame.render_widget(wrapped(item.detail.as_str()), detail);
        }
    }
}

fn item(label: &str, detail: &str, intent: Intent) -> Item {
    Item { label: label.into(), detail: detail.into(), intent }
}

impl Cursor {
    /// Gives the row that the key picks, by Enter or by its number.
    pub(super) fn on_key(&mut self, key: KeyEvent, rows: usize) -> Option<usize> {
        match key.code {
            _ if rows == 0 => {}
            KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k') => {
                self.index = (self.index + rows - 1) % rows
            }
            KeyCode::Down | KeyCode::Tab | KeyCode::Char('j') => {
                self.index = (self.index + 1) % rows
            }
            KeyCode::Enter | KeyCode::Char(' ') => return Some(self.index),
            KeyCode::Char(digit @ '1'..='9') => {
                return Some(digit as usize - '1' as usize).filter(|&row| row < rows);
            }
            _ => {}
        }
        None
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, area: Rect, rows: Vec<Text>) {
        self.scroll.select(Some(self.index));
        let list = List::new(rows).highlight_symbol("> ").highlight_style(Style::new().bold());
        frame.render_stateful_widget(list, area, &mut self.scroll);
    }
}

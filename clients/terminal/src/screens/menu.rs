//! A list to choose from.

use crossterm::event::{KeyCode, KeyEvent};
use noughts_client::v1::{Clock, Difficulty, GetInviteResponse, Opponent};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Style,
    text::Text,
    widgets::{List, ListState},
};

use super::{Intent, draw_heading, wrapped};
use crate::{
    calls::{Call, Wish},
    games::{describe, describe_clock, generous_clock},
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

    pub(crate) fn of_invite(invite: GetInviteResponse) -> Self {
        let room = invite.room.clone().unwrap_or_default();
        let heading =
            format!("{} invites you to play", room.x.as_ref().map_or("", |host| &host.name));
        let game = describe(room.rules.unwrap_or_default());
        let items = vec![
            item(
                "Join the game",
                &format!("{game} You will be O."),
                Intent::JoinForm(invite.into()),
            ),
            item("Just watch", "The seat stays free for someone else.", Intent::Enter(room.into())),
        ];
        Self { heading, items, cursor: Cursor::default() }
    }

    /// With no clock chosen, a generous one keeps a stranger who leaves from holding the result up for days.
    pub(crate) fn of_strangers(chosen: Option<Clock>) -> Self {
        let leaderboard = Call::Leaderboard { page_token: String::new() };
        let clock = chosen.unwrap_or(generous_clock());
        let search = |rated, clock| Intent::SearchForm(Wish { rated, clock });
        let timed = |sentence| format!("{sentence} {}.", describe_clock(clock));
        const OWN_PACE: &str = "No clock: a move may take days.";
        let items = vec![
            item(
                "Rated game",
                &timed("Against someone near your rating."),
                search(true, Some(clock)),
            ),
            item(
                "Unrated game",
                &timed("Against whoever has waited longest."),
                search(false, Some(clock)),
            ),
            item(
                "Leaderboard",
                "The best ratings on this kind of board.",
                Intent::Call(leaderboard),
            ),
            item("Rated game at your own pace", OWN_PACE, search(true, None)),
            item("Unrated game at your own pace", OWN_PACE, search(false, None)),
        ];
        Self { heading: "Play a stranger".into(), items, cursor: Cursor::default() }
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        Some(self.items.get(self.cursor.on_key(key, self.items.len())?)?.intent.clone())
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let rows = Constraint::Length(self.items.len() as u16 + 1);
        let [list, detail] = Layout::vertical([rows, Constraint::Fill(1)]).areas(draw_heading(
            frame,
            area,
            &self.heading,
        ));
        let labels = self
            .items
            .iter()
            .zip(1..)
            .map(|(item, number)| format!("{number}  {}", item.label).into());
        self.cursor.draw(frame, list, labels.collect());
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

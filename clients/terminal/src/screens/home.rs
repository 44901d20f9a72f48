//! The first screen: the ways to start a game, and the player's open rooms.

use std::{cmp::Reverse, iter};

use crossterm::event::{KeyCode, KeyEvent};
use noughts_client::{
    Update,
    v1::{Room, RoomStatus, Rules, WatchInboxResponse},
};
use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::{Line, Span, Text},
};

use super::{Intent, Keys, Purpose, menu::Cursor};
use crate::{
    calls::Call,
    durations::{clock_face, countdown},
    games::sentences,
    server_time::{ServerTime, has_a_clock_running, is_live},
    wording::RoomView,
};

const START_ITEMS: [(&str, Intent); 5] = [
    ("Play the computer", Intent::Call(Call::ListOpponents)),
    ("Two players on this keyboard", Intent::Form(Purpose::Share)),
    ("Invite a friend", Intent::Form(Purpose::Invite)),
    ("Join or watch from a link", Intent::PasteLink),
    ("Play a stranger", Intent::StrangersMenu),
];

#[derive(Default)]
pub(crate) struct Home {
    player_id: String,
    /// Newest first.
    pub rooms: Vec<Room>,
    server_time: ServerTime,
    cursor: Cursor,
    pub is_disconnected: bool,
}

impl Home {
    pub(crate) fn new(player_id: &str) -> Self {
        Self { player_id: player_id.into(), ..Self::default() }
    }

    pub(crate) fn on_update(&mut self, update: Update<WatchInboxResponse>) {
        let Update::News(news) = update else {
            self.is_disconnected = true;
            return;
        };
        self.server_time = ServerTime::received(news.server_time);
        let chosen = self.room_at(self.cursor.index).map(|room| room.id.clone());
        let rooms = &mut self.rooms;
        // After an outage the message has the whole list.
        rooms.retain(|old| !self.is_disconnected && news.rooms.iter().all(|new| new.id != old.id));
        rooms.extend(news.rooms.into_iter().filter(|room| room.status() != RoomStatus::Closed));
        rooms.sort_by_key(|room| Reverse(room.create_time.map(|time| (time.seconds, time.nanos))));
        self.is_disconnected = false;
        if let Some(chosen) = chosen {
            let position = self.rooms.iter().position(|room| room.id == chosen);
            self.cursor.index = position.map_or(0, |position| START_ITEMS.len() + position);
        }
    }

    /// The games that the player would lose within the hour, or have called off, by not going back.
    pub(crate) fn live_games(&self) -> impl Iterator<Item = &Room> {
        self.rooms.iter().filter(|room| {
            (is_live(room) && has_a_clock_running(room))
                || self.server_time.until_called_off(room).is_some()
        })
    }

    /// A reminder of one of the `live_games`, to show on other screens.
    pub(crate) fn reminder_of(&self, room: &Room) -> String {
        let view = RoomView { room, player_id: &self.player_id };
        let left = match self.server_time.until_called_off(room) {
            Some(left) => format!("{} for the first move", countdown(left)),
            None => {
                let left = view.you().and_then(|you| self.server_time.time_left(room, you));
                format!("{} on your clock", clock_face(left.unwrap_or_default()))
            }
        };
        format!("{}, with {left}. {}", view.title(), view.status())
    }

    fn room_at(&self, row: usize) -> Option<&Room> {
        self.rooms.get(row.checked_sub(START_ITEMS.len())?)
    }

    pub(crate) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        match key.code {
            KeyCode::Char('q') => return Some(Intent::Quit),
            KeyCode::Char('g') => return Some(Intent::RulesForm),
            KeyCode::Char('n') => return Some(Intent::Form(Purpose::Rename)),
            _ => {}
        }
        let row = self.cursor.on_key(key, START_ITEMS.len() + self.rooms.len())?;
        match self.room_at(row) {
            Some(room) => Some(Intent::Enter(room.clone().into())),
            None => START_ITEMS.into_iter().nth(row).map(|(_, intent)| intent),
        }
    }

    pub(crate) fn keys() -> Keys {
        vec![
            ("↑↓", "choose"),
            ("Enter", "go"),
            ("g", "other games"),
            ("n", "your name"),
            ("q", "quit"),
        ]
    }

    pub(crate) fn draw(&mut self, frame: &mut Frame, area: Rect, rules: Rules) {
        let views = self.rooms.iter().map(|room| RoomView { room, player_id: &self.player_id });
        let widest = views.clone().map(|view| Span::from(view.title()).width()).max().unwrap_or(0);
        let rooms = views.map(|view| {
            let title = Span::from(view.title());
            let gap = Span::from(" ".repeat(widest - title.width() + 3));
            let status = view.offer().unwrap_or_else(|| view.status());
            let status = if view.needs_you() { status.green().bold() } else { status.dim() };
            let game = view.variation().map(|game| format!("   {game}")).unwrap_or_default();
            vec![title, gap, status, game.dim()]
        });
        let starts = START_ITEMS.map(|(label, _)| vec![Span::from(label)]);
        let numbered = starts.into_iter().chain(rooms).zip(1..).map(|(spans, number)| {
            let key = if number < 10 { format!("{number}  ") } else { "   ".into() };
            Text::from(Line::from_iter([key.into()].into_iter().chain(spans)))
        });
        let mut rows: Vec<_> = numbered.collect();
        let heading = if self.rooms.is_empty() {
            "Your games will be listed here. `noughts device` brings them from elsewhere.".dim()
        } else {
            "Your games".bold()
        };
        if rules != Rules::CLASSIC {
            let labels = ["New games:"].into_iter().chain(iter::repeat(""));
            let lines =
                labels.zip(sentences(rules)).map(|(label, it)| format!("   {label:10} {it}"));
            rows[START_ITEMS.len() - 1].extend(lines.map(|line| Line::from(line).yellow()));
        }
        rows[START_ITEMS.len() - 1].extend([Line::default(), heading.into()]);
        self.cursor.draw(frame, area, rows);
    }
}

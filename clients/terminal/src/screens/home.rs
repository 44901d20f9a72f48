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

use super::{Intent, Keys, menu::Cursor};
use crate::{
    calls::Call,
    games::sentences,
    server_time::{ServerTime, has_a_clock_running, is_live},
    wording::{View, clock_face, countdown},
};

const STARTS: [(&str, Intent); 5] = [
    ("Play the computer", Intent::Call(Call::ListOpponents)),
    ("Two players on this keyboard", Intent::SharedForm),
    ("Invite a friend", Intent::InviteForm),
    ("Join or watch from a link", Intent::PasteLink),
    ("Play a stranger", Intent::StrangersMenu),
];

pub(crate) struct Home {
    player_id: String,
    /// Newest first.
    rooms: Vec<Room>,
    server_time: ServerTime,
    cursor: Cursor,
    cut_off: bool,
}

impl Home {
    pub(crate) fn new(player_id: &str) -> Self {
        Self {
            player_id: player_id.into(),
            rooms: Vec::new(),
            server_time: ServerTime::default(),
            cursor: Cursor::default(),
            cut_off: false,
        }
    }

    pub(crate) fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    pub(crate) fn on_update(&mut self, update: Update<WatchInboxResponse>) {
        let Update::News(news) = update else {
            self.cut_off = true;
            return;
        };
        self.server_time = ServerTime::heard(news.server_time);
        let chosen = self.room_at(self.cursor.index).map(|room| room.id.clone());
        // After an outage the news is the whole list.
        self.rooms.retain(|old| !self.cut_off && news.rooms.iter().all(|new| new.id != old.id));
        self.rooms
            .extend(news.rooms.into_iter().filter(|room| room.status() != RoomStatus::Closed));
        self.rooms
            .sort_by_key(|room| Reverse(room.create_time.map(|time| (time.seconds, time.nanos))));
        self.cut_off = false;
        if let Some(chosen) = chosen {
            let position = self.rooms.iter().position(|room| room.id == chosen);
            self.cursor.index = position.map_or(0, |position| STARTS.len() + position);
        }
    }

    pub(crate) fn rooms(&self) -> &[Room] {
        &self.rooms
    }

    /// The games that the player would lose within the hour, or have called off, by not going back.
    pub(crate) fn live_games(&self) -> impl Iterator<Item = &Room> {
        self.rooms.iter().filter(|room| {
            (is_live(room) && has_a_clock_running(room))
                || self.server_time.until_called_off(room).is_some()
        })
    }

    /// How one of those stands, for any other screen.
    pub(crate) fn warning_of(&self, room: &Room) -> String {
        let view = View { room, player_id: &self.player_id };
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
        self.rooms.get(row.checked_sub(STARTS.len())?)
    }

    pub(crate) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        match key.code {
            KeyCode::Char('q') => return Some(Intent::Quit),
            KeyCode::Char('g') => return Some(Intent::RulesForm),
            KeyCode::Char('n') => return Some(Intent::NameForm),
            _ => {}
        }
        let row = self.cursor.on_key(key, STARTS.len() + self.rooms.len())?;
        match self.room_at(row) {
            Some(room) => Some(Intent::Enter(room.clone().into())),
            None => STARTS.into_iter().nth(row).map(|(_, intent)| intent),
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
        let views = self.rooms.iter().map(|room| View { room, player_id: &self.player_id });
        let widest = views.clone().map(|view| Span::from(view.title()).width()).max().unwrap_or(0);
        let rooms = views.map(|view| {
            let title = Span::from(view.title());
            let gap = Span::from(" ".repeat(widest - title.width() + 3));
            let status = view.offer().unwrap_or_else(|| view.status());
            let status = if view.needs_you() { status.green().bold() } else { status.dim() };
            let game = view.variation().map(|game| format!("   {game}")).unwrap_or_default();
            vec![title, gap, status, game.dim()]
        });
        let starts = STARTS.map(|(label, _)| vec![Span::from(label)]);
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
            rows[STARTS.len() - 1].extend(lines.map(|line| Line::from(line).yellow()));
        }
        rows[STARTS.len() - 1].extend([Line::default(), heading.into()]);
        self.cursor.draw(frame, area, rows);
    }
}

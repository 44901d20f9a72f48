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
    games::{invite_sentences, sentences},
    server_time::{ServerTime, has_a_clock_running, is_live},
    session::{InviteChoice, Session},
    wording::RoomView,
};

#[derive(Default)]
pub(crate) struct Home {
    player_id: String,
    /// The ways to start a game, which stand above the rooms.
    starts: Vec<(&'static str, Intent)>,
    can_rename: bool,
    /// Newest first.
    pub rooms: Vec<Room>,
    server_time: ServerTime,
    cursor: Cursor,
    pub is_disconnected: bool,
}

impl Home {
    pub(crate) fn new(Session { player, features, .. }: &Session) -> Self {
        let leaderboard = Intent::Call(Call::Leaderboard { page_token: String::new() });
        let starts = [
            (true, "Play the computer", Intent::Call(Call::ListOpponents)),
            (true, "Two players on this keyboard", Intent::Form(Purpose::Share)),
            (features.invites, "Invite a friend", Intent::Form(Purpose::Invite)),
            (true, "Join or watch from a link", Intent::PasteLink),
            (features.quick_match, "Play a stranger", Intent::StrangersMenu),
            (features.leaderboard && !features.quick_match, "Leaderboard", leaderboard),
        ];
        let starts = starts
            .into_iter()
            .filter_map(|(is_on, label, intent)| is_on.then_some((label, intent)))
            .collect();
        Self {
            player_id: player.id.clone(),
            starts,
            can_rename: !player.name_locked,
            ..Self::default()
        }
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
            self.cursor.index = position.map_or(0, |position| self.starts.len() + position);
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
        self.rooms.get(row.checked_sub(self.starts.len())?)
    }

    pub(crate) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        match key.code {
            KeyCode::Char('q') => return Some(Intent::Quit),
            KeyCode::Char('g') => return Some(Intent::RulesForm),
            KeyCode::Char('n') if self.can_rename => return Some(Intent::Form(Purpose::Rename)),
            _ => {}
        }
        let row = self.cursor.on_key(key, self.starts.len() + self.rooms.len())?;
        match self.room_at(row) {
            Some(room) => Some(Intent::Enter(room.clone().into())),
            None => self.starts.get(row).map(|(_, intent)| intent.clone()),
        }
    }

    pub(crate) fn keys(&self) -> Keys {
        let mut keys = vec![("↑↓", "choose"), ("Enter", "go"), ("g", "other games")];
        keys.extend(
            self.can_rename.then_some(("n", "your name")).into_iter().chain([("q", "quit")]),
        );
        keys
    }

    pub(crate) fn draw(
        &mut self,
        frame: &mut Frame,
        area: Rect,
        Session { rules, invite, .. }: &Session,
    ) {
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
        let starts = self.starts.iter().map(|&(label, _)| vec![Span::from(label)]);
        let numbered = starts.chain(rooms).zip(1..).map(|(spans, number)| {
            let key = if number < 10 { format!("{number}  ") } else { "   ".into() };
            Text::from(Line::from_iter([key.into()].into_iter().chain(spans)))
        });
        let mut rows: Vec<_> = numbered.collect();
        let heading = if self.rooms.is_empty() {
            "Your games will be listed here. `noughts device` brings them from elsewhere.".dim()
        } else {
            "Your games".bold()
        };
        if *rules != Rules::CLASSIC || *invite != InviteChoice::default() {
            let labels = ["New games:"].into_iter().chain(iter::repeat(""));
            let lines = labels
                .zip(sentences(*rules).into_iter().chain(invite_sentences(*invite)))
                .map(|(label, it)| format!("   {label:10} {it}"));
            rows[self.starts.len() - 1].extend(lines.map(|line| Line::from(line).yellow()));
        }
        rows[self.starts.len() - 1].extend([Line::default(), heading.into()]);
        self.cursor.draw(frame, area, rows);
    }
}

//! One room: what the player can do there, and the keys that do it.

mod draw;

use std::time::{Duration, Instant, SystemTime};

use crossterm::event::{KeyCode, KeyEvent};
use noughts_client::{
    Update,
    v1::{Character, Presence, Room, RoomStatus, WatchRoomResponse},
};

use super::{Intent, Keys};
use crate::{
    calls::{Call, Command},
    session::Session,
    wording::View,
};

pub(crate) struct Table {
    room: Room,
    player_id: String,
    characters: Vec<Character>,
    presence: Option<Presence>,
    /// The server's time, and when it was heard. This machine's own clock may be wrong.
    server_time: Option<(SystemTime, Instant)>,
    cursor: usize,
    /// A command that waits for a yes.
    confirming: Option<Command>,
    cut_off: bool,
}

impl Table {
    pub(crate) fn new(room: Room, session: &Session) -> Self {
        let rules = room.rules.unwrap_or_default();
        Self {
            player_id: session.player.id.clone(),
            characters: session.characters.clone(),
            presence: None,
            server_time: None,
            cursor: usize::try_from(rules.height / 2 * rules.width + rules.width / 2).unwrap_or(0),
            confirming: None,
            cut_off: false,
            room,
        }
    }

    pub(crate) fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    pub(crate) fn on_update(&mut self, update: Update<WatchRoomResponse>) {
        let Update::News(news) = update else {
            self.cut_off = true;
            return;
        };
        let has_resumed = std::mem::take(&mut self.cut_off);
        self.presence = news.presence.or(self.presence);
        self.server_time =
            news.server_time.and_then(|time| Some((time.try_into().ok()?, Instant::now())));
        match news.room {
            // The server may have been restored from a backup meanwhile.
            Some(room) if has_resumed && room.version < self.room.version => {
                (self.room, self.confirming) = (room, None);
            }
            Some(room) => self.on_room(room),
            None => {}
        }
    }

    /// Replies and the stream race, so the higher version wins.
    pub(crate) fn on_room(&mut self, room: Room) {
        if room.version > self.room.version {
            self.confirming = self.confirming.filter(|_| room.status == self.room.status);
            self.room = room;
        }
    }

    fn view(&self) -> View<'_> {
        View { room: &self.room, player_id: &self.player_id }
    }

    fn width(&self) -> usize {
        usize::try_from(self.room.rules.unwrap_or_default().width).unwrap_or(0).max(1)
    }

    /// How long until the player who waits can claim the win, where a claim applies.
    fn until_claim(&self) -> Option<Duration> {
        let claimable = SystemTime::try_from(self.room.game.as_ref()?.claimable_time?).ok()?;
        let (then, heard) = self.server_time?;
        Some(claimable.duration_since(then + heard.elapsed()).unwrap_or_default())
    }

    fn can_move(&self) -> bool {
        self.view().holds(self.view().turn())
    }

    /// The commands on offer besides moving, each with its key and label.
    fn commands(&self) -> Vec<(&'static str, &'static str, Command)> {
        let view = self.view();
        let stop = ("s", "STOP", Command::Stop);
        let play_again = ("p", "PLAY AGAIN", Command::OfferRematch);
        let resign = ("r", "resign", Command::Resign);
        let offered_by = self.room.rematch_offered_by();
        match self.room.status() {
            _ if !view.is_seated() => vec![],
            RoomStatus::Waiting => vec![("s", "cancel the invite", Command::Stop)],
            RoomStatus::Playing
                if !self.can_move() && self.until_claim() == Some(Duration::ZERO) =>
            {
                vec![("c", "claim the win", Command::Claim), resign]
            }
            RoomStatus::Playing if view.is_between_two_people() && self.has_moves() => vec![resign],
            RoomStatus::Playing => vec![resign, stop],
            RoomStatus::GameOver if view.holds(offered_by) => {
                vec![("w", "withdraw the offer", Command::WithdrawRematch), stop]
            }
            RoomStatus::GameOver if view.seat(offered_by).is_some() => {
                vec![play_again, ("n", "no thanks", Command::DeclineRematch), stop]
            }
            RoomStatus::GameOver => vec![play_again, stop],
            RoomStatus::Closed | RoomStatus::Unspecified => vec![],
        }
    }

    fn has_moves(&self) -> bool {
        self.room.game.as_ref().is_some_and(|game| !game.moves.is_empty())
    }

    pub(super) fn keys(&self) -> Keys {
        if self.confirming.is_some() {
            return vec![("y", "yes"), ("n", "no")];
        }
        let moving = self.can_move().then_some(("1-9 or arrows and Enter", "move"));
        let commands = self.commands().into_iter().map(|(key, label, _)| (key, label));
        moving.into_iter().chain(commands).chain([("Esc", "back")]).collect()
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        let code = key
            .code
            .as_char()
            .map_or(key.code, |letter| KeyCode::Char(letter.to_ascii_lowercase()));
        let command = match (self.confirming.take(), code) {
            (Some(command), KeyCode::Char('y')) => command,
            (Some(_), _) => return None,
            (None, KeyCode::Esc | KeyCode::Char('q')) => return Some(Intent::Home),
            (None, code) => {
                let command = self.on_board_key(code).or_else(|| self.on_command_key(code))?;
                let cuts_short =
                    command == Command::Stop && self.room.status() != RoomStatus::GameOver;
                if command == Command::Resign || cuts_short {
                    self.confirming = Some(command);
                    return None;
                }
                command
            }
        };
        Some(Intent::Call(Call::InRoom(self.room.clone().into(), command)))
    }

    fn on_command_key(&self, code: KeyCode) -> Option<Command> {
        let letter = code.as_char()?;
        self.commands()
            .into_iter()
            .find(|(key, ..)| key.starts_with(letter))
            .map(|(.., command)| command)
    }

    /// Whether a move is allowed is the server's to say, and it says so in words.
    fn on_board_key(&mut self, code: KeyCode) -> Option<Command> {
        let is_playing = self.view().is_seated() && self.room.status() == RoomStatus::Playing;
        let squares = self.room.game.as_ref().filter(|_| is_playing)?.board.len().max(1);
        let (width, column) = (self.width(), self.cursor % self.width());
        self.cursor = match code {
            KeyCode::Left | KeyCode::Char('h') if column > 0 => self.cursor - 1,
            KeyCode::Right | KeyCode::Char('l') if column + 1 < width => self.cursor + 1,
            KeyCode::Up | KeyCode::Char('k') if self.cursor >= width => self.cursor - width,
            KeyCode::Down | KeyCode::Char('j') if self.cursor + width < squares => {
                self.cursor + width
            }
            KeyCode::Char(digit @ '1'..='9') => digit as usize - '1' as usize,
            _ => self.cursor,
        };
        matches!(code, KeyCode::Enter | KeyCode::Char(' ' | '1'..='9'))
            .then_some(Command::Move(self.cursor as i32))
    }
}

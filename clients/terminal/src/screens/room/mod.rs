//! One room: what the player can do there, and the keys that do it.

mod draw;
mod move_picker;
mod review;

use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent};
use noughts_client::{
    Update,
    v1::{
        AnalyzeResponse, Character, EndReason, Game, Mark, MoveReview, Presence, RatingChange,
        Room, RoomMode, RoomStatus, WatchRoomResponse, room_event::Kind,
    },
};

use self::{move_picker::MovePicker, review::Review};
use super::{Intent, Keys};
use crate::{
    calls::{Call, Command},
    server_time::ServerTime,
    session::Session,
    wording::RoomView,
};

/// A key, its label, and the command that it sends.
type KeyBinding = (&'static str, &'static str, Command);

#[derive(Default)]
pub(crate) struct RoomScreen {
    room: Room,
    player_id: String,
    characters: Vec<Character>,
    has_coach: bool,
    presence: Option<Presence>,
    server_time: ServerTime,
    /// Time that the server refunded for an outage since the last move.
    time_given_back: Option<Duration>,
    picker: MovePicker,
    hint: Option<AnalyzeResponse>,
    /// X's change and O's, once the rated game has been counted.
    rating_changes: Option<[RatingChange; 2]>,
    /// Shown in place of the room, which is still watched meanwhile.
    review: Option<Review>,
    /// A command that waits for a yes.
    confirming: Option<Command>,
    pub is_disconnected: bool,
}

impl RoomScreen {
    pub(crate) fn new(room: Room, session: &Session) -> Self {
        Self {
            player_id: session.player.id.clone(),
            characters: session.characters.clone(),
            has_coach: session.features.coach,
            picker: MovePicker::new(&room),
            room,
            ..Self::default()
        }
    }

    pub(crate) fn room(&self) -> &Room {
        &self.room
    }

    pub(crate) fn on_update(&mut self, update: Update<WatchRoomResponse>) {
        let Update::News(news) = update else {
            self.is_disconnected = true;
            return;
        };
        let has_resumed = std::mem::take(&mut self.is_disconnected);
        self.presence = news.presence.or(self.presence);
        self.server_time = ServerTime::received(news.server_time);
        let last_event = news.room.as_ref().and_then(|room| room.last_event.as_ref());
        for event in news.events.iter().chain(last_event) {
            match event.kind {
                Some(Kind::TimeGivenBack(given)) => {
                    self.time_given_back = given.duration.and_then(|it| it.try_into().ok())
                }
                Some(Kind::GameStarted(_) | Kind::GameEnded(_)) => self.time_given_back = None,
                // A move delayed by the outage arrives along with the refund, so must not hide it.
                Some(Kind::MoveMade(_)) if !has_resumed => self.time_given_back = None,
                _ => {}
            }
        }
        match news.room {
            // The server may have been restored from a backup meanwhile.
            Some(room) if has_resumed && room.version < self.room.version => {
                self.confirming = None;
                self.show(room);
            }
            Some(room) => self.on_room(room),
            None => {}
        }
    }

    /// Replies and the stream race, so the higher version wins.
    pub(crate) fn on_room(&mut self, room: Room) {
        if room.version > self.room.version {
            self.confirming = self.confirming.filter(|_| room.status == self.room.status);
            self.show(room);
        }
    }

    fn show(&mut self, room: Room) {
        (self.room, self.hint, self.picker.picked) = (room, None, None);
        self.room.game.iter().for_each(|game| self.picker.follow(game));
        if self.is_playing() {
            self.review = None;
        }
    }

    /// Also moves the cursor to the suggested move, so that Enter plays it.
    pub(crate) fn on_hint(&mut self, version: i64, analysis: AnalyzeResponse) {
        let best = analysis.moves.first().and_then(|best| best.r#move);
        if let Some(best) = best.filter(|_| version == self.room.version) {
            let is_chosen =
                self.room.game.as_ref().is_some_and(|it| self.picker.choosing(it).is_some());
            (self.picker.cursor, self.picker.picked) =
                (best.square(), best.from_square.filter(|_| is_chosen));
            self.hint = Some(analysis);
        }
    }

    pub(crate) fn on_review(&mut self, game: Game, remarks: Vec<MoveReview>) {
        self.review =
            Some(Review::new(game, remarks, self.view().you())).filter(|_| !self.is_playing());
    }

    /// The room's id, if its rated game has ended and the rating changes are not known yet.
    pub(crate) fn awaiting_rating(&self) -> Option<&str> {
        let game = self
            .room
            .game
            .as_ref()
            .filter(|_| self.room.rated && !self.is_rematch() && !self.view().is_in_series())?;
        let counts = game.result.as_ref()?.reason() != EndReason::Abandoned;
        (counts && self.rating_changes.is_none()).then_some(&self.room.id)
    }

    /// A rematch is never rated. All of a match's games count towards its one rating.
    fn is_rematch(&self) -> bool {
        self.room.mode() != RoomMode::Match
            && self.room.game.as_ref().is_some_and(|game| game.number > 1)
    }

    pub(crate) fn on_rating(&mut self, changes: [RatingChange; 2]) {
        self.rating_changes = Some(changes);
    }

    fn view(&self) -> RoomView<'_> {
        RoomView { room: &self.room, player_id: &self.player_id }
    }

    fn is_playing(&self) -> bool {
        self.view().is_seated() && self.room.status() == RoomStatus::Playing
    }

    /// The time until the waiting player can claim the win, where a claim applies.
    fn until_claim(&self) -> Option<Duration> {
        self.server_time.until(self.room.game.as_ref()?.claimable_time?)
    }

    /// The time until this player can claim the win against one who has left.
    fn until_leaver_claim(&self) -> Option<Duration> {
        // Presence can lag a move by a second.
        let presence = self.presence.filter(|_| self.is_playing() && !self.can_move())?;
        self.server_time.until(presence.claimable_time?)
    }

    fn is_online(&self, mark: Mark) -> Option<bool> {
        self.presence.map(|it| if mark == Mark::X { it.x_online } else { it.o_online })
    }

    /// A quick match can be called off until the player's own first move.
    fn can_call_off(&self) -> bool {
        let moves = self.room.game.as_ref().map_or(0, |game| game.moves.len());
        self.room.mode() == RoomMode::QuickMatch && (moves == 0 || (moves == 1 && self.can_move()))
    }

    fn can_move(&self) -> bool {
        self.view().holds(self.view().turn())
    }

    /// The commands on offer besides moving.
    fn commands(&self) -> Vec<KeyBinding> {
        let coaching = match &self.room.game {
            _ if !self.has_coach => None,
            Some(game) if game.result.is_some() && self.has_moves() => {
                Some(("v", "review", Command::Review(game.number)))
            }
            _ if self.can_move() && !self.view().is_between_two_people() => {
                Some(("?", "hint", Command::Hint))
            }
            _ => None,
        };
        self.draw_commands().into_iter().chain(self.seat_commands()).chain(coaching).collect()
    }

    fn draw_commands(&self) -> Vec<KeyBinding> {
        let (view, offered_by) = (self.view(), self.view().draw_offered_by());
        let offers = self.room.game.as_ref().and_then(|game| game.draw_offers);
        let applies = self.is_playing() && view.is_between_two_people() && !view.holds(offered_by);
        match view.seat(offered_by) {
            _ if !applies => vec![],
            Some(_) => vec![
                ("d", "agree to a draw", Command::OfferDraw),
                ("n", "play on", Command::DeclineDraw),
            ],
            None if view.has_used_up(offers) => vec![],
            None => vec![("d", "offer a draw", Command::OfferDraw)],
        }
    }

    fn seat_commands(&self) -> Vec<KeyBinding> {
        let view = self.view();
        let stop = ("s", "STOP", Command::Stop);
        let play_again = ("p", "PLAY AGAIN", Command::OfferRematch);
        let resign = ("r", "resign", Command::Resign);
        let give_up = ("s", "give up the match", Command::ResignSeries);
        let claim = ("c", "claim the win", Command::Claim);
        let can_claim = !self.can_move()
            && [self.until_claim(), self.until_leaver_claim()].contains(&Some(Duration::ZERO));
        let offered_by = self.room.rematch_offered_by();
        match self.room.status() {
            _ if !view.is_seated() => vec![],
            RoomStatus::Waiting => vec![("s", "cancel the invite", Command::Stop)],
            RoomStatus::GameOver if view.is_in_series() && view.holds(offered_by) => vec![give_up],
            RoomStatus::GameOver if view.is_in_series() => {
                vec![("p", "NEXT GAME", Command::OfferRematch), give_up]
            }
            RoomStatus::Playing if can_claim => vec![claim, resign],
            RoomStatus::Playing
                if self.room.series.is_some_and(|it| it.max_games == 1 && !it.finished) =>
            {
                vec![resign]
            }
            RoomStatus::Playing if view.is_in_series() => vec![resign, give_up],
            RoomStatus::Playing if self.can_call_off() => {
                vec![resign, ("s", "call it off", Command::Stop)]
            }
            RoomStatus::Playing if view.is_between_two_people() && self.has_moves() => vec![resign],
            RoomStatus::Playing => vec![resign, stop],
            RoomStatus::GameOver if view.holds(offered_by) => {
                vec![("w", "withdraw the offer", Command::WithdrawRematch), stop]
            }
            RoomStatus::GameOver if view.seat(offered_by).is_some() => {
                vec![play_again, ("n", "no thanks", Command::DeclineRematch), stop]
            }
            RoomStatus::GameOver if view.has_used_up(self.room.rematch_offers) => vec![stop],
            RoomStatus::GameOver => vec![play_again, stop],
            _ => vec![],
        }
    }

    fn has_moves(&self) -> bool {
        self.room.game.as_ref().is_some_and(|game| !game.moves.is_empty())
    }

    pub(super) fn keys(&self) -> Keys {
        if self.confirming.is_some() {
            return vec![("y", "yes"), ("n", "no")];
        }
        if let Some(review) = &self.review {
            return review.keys();
        }
        let moving = self.can_move().then_some((self.picker.keys(), "move"));
        let commands = self.commands().into_iter().map(|(key, label, _)| (key, label));
        moving.into_iter().chain(commands).chain([("Esc", "back")]).collect()
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        let lowercase = key.code.as_char().map(|letter| letter.to_ascii_lowercase());
        let code = lowercase.map_or(key.code, KeyCode::Char);
        let command = match (self.confirming.take(), code) {
            (Some(command), KeyCode::Char('y')) => command,
            (Some(_), _) => return None,
            (None, KeyCode::Esc | KeyCode::Char('q')) => {
                return self.review.take().is_none().then_some(Intent::Home);
            }
            (None, code) if let Some(review) = &mut self.review => {
                review.on_key(code);
                Command::Review(review.earlier_game().filter(|_| code.is_char('g'))?)
            }
            (None, code) => {
                let command = self.on_board_key(code).or_else(|| self.on_command_key(code))?;
                let cuts_short =
                    command == Command::Stop && self.room.status() != RoomStatus::GameOver;
                if matches!(command, Command::Resign | Command::ResignSeries | Command::OfferDraw)
                    || cuts_short
                {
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
        let (.., command) =
            self.commands().into_iter().find(|(key, ..)| key.starts_with(letter))?;
        Some(command)
    }

    fn on_board_key(&mut self, code: KeyCode) -> Option<Command> {
        let game = self.room.game.as_ref().filter(|_| self.is_playing())?;
        self.picker.on_key(code, game).map(Command::Move)
    }
}

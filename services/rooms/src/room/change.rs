//! The steps that change a room. Each records its event, so no change goes without one. Whether a
//! step is allowed is for [`decide`](super::decide) to say.

use std::{sync::Arc, time::Duration};

use noughts_proto::RoomId;
use noughts_rules::{Mark, Move};

use super::{
    Clocks, Ending, Event, EventKind, Game, Life, Limits, Mode, Proposal, Refusal, Room, Seat,
    Setup, Tally, Time,
};

/// For each side of a quick match, so that nobody waits long for a stranger who has left.
const TIME_FOR_A_FIRST_MOVE: Duration = Duration::from_secs(30);

/// A room after one command, and how it got there.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub room: Room,
    pub events: Vec<Event>,
    /// The finished game that a new one has taken the place of.
    pub replaced_game: Option<Game>,
    pub limits: Limits,
}

impl Change {
    pub(super) fn to(room: &Room, now: Time, limits: Limits) -> Self {
        let room = Room { time: now.max(room.time), ..room.clone() };
        Self { room, events: Vec::new(), replaced_game: None, limits }
    }

    pub(super) fn create(id: RoomId, setup: Setup, now: Time, limits: Limits) -> Self {
        let room = Room {
            id,
            version: 0,
            time: now,
            mode: setup.mode,
            terms: setup.terms,
            x: Arc::new(setup.x),
            o: setup.o.map(Arc::new),
            game: None,
            tally: Tally::default(),
            rematch: None,
            create_time: now,
            life: Life::Open { expire_time: now + limits.close_after },
        };
        let mut change = Self { room, events: Vec::new(), replaced_game: None, limits };
        change.record(EventKind::RoomCreated);
        change
    }

    pub(super) fn seat(&mut self, o: Seat) {
        self.room.o = Some(Arc::new(o));
        self.record(EventKind::PlayerJoined(Mark::O));
    }

    pub(super) fn start_game(&mut self) {
        let first = self.room.game.as_ref().map_or(Mark::X, |last| {
            self.room.terms.starter.after(last.play.first(), last.ending().and_then(Ending::winner))
        });
        self.replaced_game = self.room.game.replace(Game {
            number: self.room.game_number() + 1,
            play: noughts_rules::Game::new(self.room.terms.rules, first),
            start_time: self.room.time,
            turn_start_time: self.room.time,
            claimable_time: None,
            clocks: self.room.terms.clock.map(Clocks::new),
            draw: None,
            end: None,
        });
        self.room.rematch = None;
        self.restart_timers();
        self.record(EventKind::GameStarted { first });
    }

    pub(super) fn play(&mut self, mark: Mark, played: Move) -> Result<(), Refusal> {
        let game = self.room.game.as_mut().ok_or(Refusal::GameNotStarted)?;
        game.play.play(played)?;
        if let Some((clocks, clock)) = game.clocks.as_mut().zip(self.room.terms.clock) {
            clocks.stop(mark, self.room.time, clock.increment);
        }
        game.draw.take_if(|draw| *draw == Proposal::OfferedBy(mark.other()));
        let ending = Ending::on_board(game.play.position());
        self.restart_timers();
        self.record(EventKind::MoveMade(mark, played));
        if let Some(ending) = ending {
            self.end_game(ending);
        }
        Ok(())
    }

    /// Does nothing if no game is in progress.
    pub(super) fn end_game(&mut self, ending: Ending) {
        let Some(game) = self.room.game.as_mut().filter(|game| game.end.is_none()) else { return };
        if let (Some(turn), Some(clocks)) = (game.turn(), &mut game.clocks) {
            clocks.stop(turn, self.room.time, Duration::ZERO);
        }
        game.draw.take_if(|draw| matches!(draw, Proposal::OfferedBy(_)));
        game.end = Some((ending.clone(), self.room.time));
        self.room.tally = self.room.tally.after(&ending);
        self.restart_timers();
        self.record(EventKind::GameEnded(ending));
    }

    pub(super) fn offer_draw(&mut self, mark: Mark) {
        self.room.game.iter_mut().for_each(|game| game.draw = Some(Proposal::OfferedBy(mark)));
        self.record(EventKind::DrawOffered(mark));
    }

    pub(super) fn decline_draw(&mut self, mark: Mark) {
        self.room.game.iter_mut().for_each(|game| game.draw = Some(Proposal::DeclinedBy(mark)));
        self.record(EventKind::DrawDeclined(mark));
    }

    pub(super) fn offer_rematch(&mut self, mark: Mark) {
        self.room.rematch = Some(Proposal::OfferedBy(mark));
        self.record(EventKind::RematchOffered(mark));
    }

    pub(super) fn decline_rematch(&mut self, mark: Mark) {
        self.room.rematch = Some(Proposal::DeclinedBy(mark));
        self.record(EventKind::RematchDeclined(mark));
    }

    pub(super) fn withdraw_rematch(&mut self, mark: Mark) {
        self.room.rematch = None;
        self.record(EventKind::RematchWithdrawn(mark));
    }

    /// As an event it raises the version, so no replica can write an older copy over it.
    pub(super) fn erase_name(&mut self, mark: Mark) {
        let seat = if mark == Mark::X { Some(&mut self.room.x) } else { self.room.o.as_mut() };
        seat.into_iter().for_each(|seat| Arc::make_mut(seat).name.clear());
        self.record(EventKind::PlayerDeleted(mark));
    }

    pub(super) fn close(&mut self, by: Option<Mark>) {
        self.end_with(EventKind::RoomClosed { by });
    }

    pub(super) fn shut(&mut self) {
        self.end_with(EventKind::RoomShut);
    }

    fn end_with(&mut self, last: EventKind) {
        self.end_game(Ending::Abandoned);
        self.room.life = Life::Closed { close_time: self.room.time };
        self.record(last);
    }

    fn restart_timers(&mut self) {
        let Room { time, mode, game, life, .. } = &mut self.room;
        let Some(game) = game else { return };
        game.turn_start_time = *time;
        let mut patience = self.limits.close_after;
        if matches!(mode, Mode::QuickMatch { .. }) && game.number == 1 && game.is_opening() {
            patience = patience.min(TIME_FOR_A_FIRST_MOVE);
        }
        *life = Life::Open { expire_time: *time + patience };

        let is_waited_for = mode.is_between_two_people() && game.turn().is_some();
        let clock_runs = is_waited_for && game.clocks.is_some() && !game.is_opening();
        if let Some(clocks) = &mut game.clocks {
            clocks.running_since = clock_runs.then_some(*time);
        }
        game.claimable_time =
            (is_waited_for && !clock_runs).then(|| *time + self.limits.claim_after);
    }

    fn record(&mut self, kind: EventKind) {
        self.room.version += 1;
        let Room { version, time, .. } = self.room;
        self.events.push(Event { version, time, game_number: self.room.game_number(), kind });
    }
}

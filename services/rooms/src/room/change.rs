//! The steps that change a room. Each records its event, so no change goes without one. Whether a
//! step is allowed is for [`decide`](super::decide) to say.

use std::{mem, sync::Arc, time::Duration};

use noughts_base::Time;
use noughts_proto::RoomId;
use noughts_rules::{Mark, Move};

use super::{
    Attendance, CallOff, Clocks, Context, Ending, Event, EventKind, Game, Lifecycle, MoveTiming,
    OfferId, Outage, Proposal, Refusal, Rematch, Room, Seat, Setup, Tally, Timeouts, Verdict,
    game::TurnTimer, series,
};

/// Each side's limit in a quick match, so that nobody waits long for a stranger who has left.
const FIRST_MOVE_TIMEOUT: Duration = Duration::from_secs(30);

/// A room after one command, and how it got there.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub room: Room,
    pub events: Vec<Event>,
    /// The finished game that a new one has replaced.
    pub replaced_game: Option<Game>,
    pub timeouts: Timeouts,
    attendance: Attendance,
}

/// What the end of a game settles.
#[derive(Clone, Copy)]
enum Stake {
    Game,
    Series,
}

impl Change {
    pub(super) fn to(room: &Room, time: Time, context: &Context) -> Self {
        Self::of(Room { time: time.max(room.time), ..room.clone() }, context)
    }

    pub(super) fn create(id: RoomId, setup: Setup, context: &Context) -> Self {
        let now = context.now;
        let resume_time = context.outages.last().map(|outage| outage.resume_time());
        let paused_until = resume_time.filter(|&time| time > now).unwrap_or_default();
        let room = Room {
            id,
            version: 0,
            time: now,
            origin: setup.origin,
            was_made_rated: setup.is_rated,
            terms: setup.terms,
            series: setup.series,
            options: Arc::new(setup.options),
            x: Arc::new(setup.x),
            o: setup.o.map(Arc::new),
            game: None,
            tally: Tally::default(),
            rematch: Rematch::default(),
            is_unplayed: false,
            call_off: None,
            create_time: now,
            paused_until,
            lifecycle: Lifecycle::Open {
                expire_time: now.max(paused_until) + context.timeouts.close_after,
            },
        };
        let mut change = Self::of(room, context);
        change.record(EventKind::RoomCreated);
        change
    }

    fn of(room: Room, &Context { timeouts, attendance, .. }: &Context) -> Self {
        let mut change =
            Self { room, events: Vec::new(), replaced_game: None, timeouts, attendance };
        change.note_watchers();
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
            forfeit_time: None,
            reminder_time: None,
            clocks: self.room.terms.clock.map(Clocks::new),
            draw: None,
            draw_offers: Default::default(),
            has_watched: [false; 2],
            end: None,
        });
        self.room.rematch = Rematch::default();
        self.note_watchers();
        self.restart_timers();
        self.record(EventKind::GameStarted { first });
    }

    pub(super) fn play(
        &mut self,
        mark: Mark,
        played: Move,
        timing: MoveTiming,
    ) -> Result<(), Refusal> {
        let game = self.room.game.as_mut().ok_or(Refusal::GameNotStarted)?;
        let played = game.play.play(played)?;
        if let Some((clocks, clock)) = game.clocks.as_mut().zip(self.room.terms.clock) {
            clocks.stop_for_move(mark, timing, clock);
        }
        game.draw.take_if(|draw| *draw == Proposal::OfferedBy(mark.other()));
        game.draw_offers.iter_mut().for_each(|offers| offers.count = 0);
        self.room.call_off.take_if(|_| !game.is_opening());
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
        let (is_ruling, loser) =
            (matches!(ending, Ending::Ruling { .. }), ending.winner().map(Mark::other));
        self.end_game_because_of(loser.filter(|_| !is_ruling), ending, Stake::Game);
    }

    /// Ends the game, and gives its winner any undecided series too.
    pub(super) fn forfeit(&mut self, ending: Ending) {
        self.start_game_if_between();
        self.end_game_because_of(ending.winner().map(Mark::other), ending, Stake::Series);
    }

    /// A series ends only with a game, so that the feed of results always tells of it.
    fn start_game_if_between(&mut self) {
        if self.room.next_game_time().is_some() {
            self.start_game();
        }
    }

    /// `quitter` is who called the match off, if this ends it unplayed.
    fn end_game_because_of(&mut self, quitter: Option<Mark>, ending: Ending, stake: Stake) {
        let (policy, time) = (self.room.policy(), self.room.time);
        let Some(game) = self.room.game.as_mut().filter(|game| game.end.is_none()) else { return };
        if policy.can_be_called_off && game.number == 1 && game.is_opening() {
            self.room.is_unplayed = true;
            self.room.call_off = quitter.map(|by| CallOff { by, time });
        } else if policy.ends_with_series {
            self.room.is_unplayed =
                !game.is_played() && (game.number == 1 || self.room.is_unplayed);
        }
        if let (Some(turn), Some(clocks)) = (game.turn(), &mut game.clocks) {
            clocks.stop(turn, time);
        }
        game.draw.take_if(|draw| matches!(draw, Proposal::OfferedBy(_)));
        game.end = Some((ending.clone(), time));
        self.room.tally = self.room.tally.after(&ending);
        if let Some(series) = self.room.series.as_mut().filter(|it| it.verdict.is_none()) {
            series.verdict = match stake {
                _ if ending == Ending::Abandoned => None,
                Stake::Game => series.verdict_by(self.room.tally, game.number),
                Stake::Series => Some(Verdict { last_game: game.number, winner: ending.winner() }),
            };
        }
        self.restart_timers();
        self.record(EventKind::GameEnded(ending));
        if policy.ends_with_series && !self.room.is_in_series() {
            self.close(None);
        }
    }

    pub(super) fn offer_draw(&mut self, mark: Mark, id: Option<OfferId>) {
        if let Some(game) = &mut self.room.game {
            game.draw = Some(Proposal::OfferedBy(mark));
            game.draw_offers[mark as usize].add(id);
        }
        self.record(EventKind::DrawOffered(mark));
    }

    pub(super) fn decline_draw(&mut self, mark: Mark) {
        self.room.game.iter_mut().for_each(|game| game.draw = Some(Proposal::DeclinedBy(mark)));
        self.record(EventKind::DrawDeclined(mark));
    }

    pub(super) fn offer_rematch(&mut self, mark: Mark, id: Option<OfferId>) {
        let rematch = &mut self.room.rematch;
        (rematch.proposal, rematch.both_declined) = (Some(Proposal::OfferedBy(mark)), false);
        rematch.offers[mark as usize].add(id);
        rematch.announced[mark as usize].get_or_insert(self.room.time);
        self.record(EventKind::RematchOffered(mark));
    }

    pub(super) fn decline_rematch(&mut self, mark: Mark) {
        let rematch = &mut self.room.rematch;
        rematch.both_declined = rematch.proposal == Some(Proposal::DeclinedBy(mark.other()));
        self.end_rematch_offer(Some(Proposal::DeclinedBy(mark)));
        self.record(EventKind::RematchDeclined(mark));
    }

    pub(super) fn withdraw_rematch(&mut self, mark: Mark) {
        self.end_rematch_offer(None);
        self.record(EventKind::RematchWithdrawn(mark));
    }

    /// If an offer ends before its notice is due, the side's next offer gets the notice.
    fn end_rematch_offer(&mut self, proposal: Option<Proposal>) {
        let Room { rematch, time, .. } = &mut self.room;
        if let Some(Proposal::OfferedBy(by)) = mem::replace(&mut rematch.proposal, proposal) {
            rematch.announced[by as usize]
                .take_if(|since| *time < *since + self.timeouts.notify_after);
        }
    }

    /// The event raises the version, so no replica can write an older copy over the erasure.
    pub(super) fn erase_name(&mut self, mark: Mark) {
        self.set_name(mark, "");
        Arc::make_mut(&mut self.room.options).metadata.clear();
        self.record(EventKind::PlayerDeleted(mark));
    }

    pub(super) fn rename(&mut self, mark: Mark, name: &str) {
        self.set_name(mark, name);
        self.record(EventKind::PlayerRenamed(mark));
    }

    fn set_name(&mut self, mark: Mark, name: &str) {
        let seat = if mark == Mark::X { Some(&mut self.room.x) } else { self.room.o.as_mut() };
        seat.into_iter().for_each(|seat| Arc::make_mut(seat).name = name.into());
    }

    /// `by` is `None` for an idle room, and then the side to move counts as the quitter.
    pub(super) fn close(&mut self, by: Option<Mark>) {
        let quitter = by.or(self.room.game.as_ref().and_then(Game::turn));
        self.end_with(quitter, EventKind::RoomClosed { by });
    }

    pub(super) fn close_as_operator(&mut self) {
        self.end_with(None, EventKind::OperatorClosed);
    }

    fn end_with(&mut self, quitter: Option<Mark>, last: EventKind) {
        self.start_game_if_between();
        self.end_game_because_of(quitter, Ending::Abandoned, Stake::Series);
        self.room.series.iter_mut().for_each(|series| series.next_game_time = None);
        self.room.lifecycle = Lifecycle::Closed { close_time: self.room.time };
        self.record(last);
    }

    /// Postpones each deadline that had not passed when the outage began, and returns by how much.
    /// [`announce_time_given_back`](Self::announce_time_given_back) must follow.
    pub(super) fn pause_for(&mut self, outage: Outage) -> Duration {
        let (from, until) = (outage.start.max(self.room.timers_start()), outage.resume_time());
        let postpone = |deadline: &mut Time| {
            if *deadline > from {
                *deadline = *deadline + from.until(until);
            }
        };
        if let Lifecycle::Open { expire_time } = &mut self.room.lifecycle {
            postpone(expire_time);
        }
        self.room.series.iter_mut().flat_map(|it| &mut it.next_game_time).for_each(postpone);
        if let Some(game) = &mut self.room.game {
            let times = [&mut game.claimable_time, &mut game.forfeit_time, &mut game.reminder_time];
            times.into_iter().flatten().for_each(postpone);
            if let (Some(turn), Some(clocks)) = (game.turn(), &mut game.clocks) {
                clocks.pause(turn, from, until);
            }
        }
        (self.room.paused_until, self.room.time) = (until, self.room.time.max(outage.end));
        from.until(until)
    }

    pub(super) fn announce_time_given_back(&mut self, duration: Duration) {
        self.record(EventKind::TimeGivenBack(duration));
    }

    /// Starts a clock that was held until its player came back.
    pub(super) fn start_clock(&mut self, mark: Mark) {
        let start = self.room.time.max(self.room.paused_until);
        self.room.game.iter_mut().for_each(|game| game.start_timers(start, Some(TurnTimer::Clock)));
        self.room.lifecycle = Lifecycle::Open { expire_time: start + self.timeouts.close_after };
        self.record(EventKind::ClockStarted(mark));
    }

    fn restart_timers(&mut self) {
        let (policy, is_live_match) = (self.room.policy(), self.room.is_live_match());
        let (has_two_players, is_in_series) =
            (self.room.has_two_players(), self.room.is_in_series());
        let Room { time, game, series, options, lifecycle, paused_until, .. } = &mut self.room;
        let Some(game) = game else { return };
        game.turn_start_time = *time;
        let start = (*time).max(*paused_until);

        let is_held = |turn| {
            policy.holds_first_clock
                && game.play.moves().len() == 2
                && game.has_left(turn, self.attendance)
        };
        let timer = game.turn().filter(|_| has_two_players).map(|turn| match options.turn_limit {
            _ if game.clocks.is_some() && !game.is_opening() && !is_held(turn) => TurnTimer::Clock,
            Some(limit) => TurnTimer::Limit(limit),
            None => TurnTimer::Claim(self.timeouts.claim_after),
        });
        game.start_timers(start, timer);
        let next_game_time = (is_in_series && game.end.is_some()).then(|| start + series::PAUSE);
        series.iter_mut().for_each(|series| series.next_game_time = next_game_time);

        let mut idle_limit = self.timeouts.close_after;
        let can_be_called_off = policy.can_be_called_off && game.number == 1;
        if game.is_opening() && (can_be_called_off || is_live_match) {
            idle_limit = idle_limit.min(FIRST_MOVE_TIMEOUT);
        }
        let idle_from = game.forfeit_time.or(next_game_time).unwrap_or(start);
        // Otherwise a player who is losing could wait for the room to close, in place of their clock.
        let clock_expiry = game.turn().and_then(|turn| game.clocks?.clock_expiry(turn));
        let expire_time = (idle_from + idle_limit).max(clock_expiry.unwrap_or_default());
        *lifecycle = Lifecycle::Open { expire_time };
    }

    /// Records who is watching, so that a stream that is already open needs no write of its own.
    fn note_watchers(&mut self) {
        if let Some(game) = self.room.game.as_mut().filter(|game| game.clocks.is_some()) {
            game.has_watched = Mark::BOTH.map(|mark| game.was_watched_by(mark, self.attendance));
        }
    }

    fn record(&mut self, kind: EventKind) {
        self.room.version += 1;
        let Room { version, time, .. } = self.room;
        self.events.push(Event { version, time, game_number: self.room.game_number(), kind });
    }
}

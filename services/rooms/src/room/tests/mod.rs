//! A room on a table, with a clock that the test winds.

mod examples;
mod fair_play;
mod notices;
mod outages;
pub(crate) mod properties;
mod timed;

use std::{sync::LazyLock, time::Duration};

use noughts_rules::{Draw, IllegalMove, Movement, Rules, Square, Starter};

use super::*;

pub(crate) const HOUR: Duration = Duration::from_hours(1);
pub(crate) const LIMITS: Limits = Limits {
    claim_after: Duration::from_hours(48),
    close_after: Duration::from_hours(7 * 24),
    notify_after: Duration::from_secs(10),
    outage_after: Duration::from_secs(2),
};
pub(crate) const START: Time = Time(1_800_000_000_000_000);

pub(crate) const OFFER_REMATCH: Action = Action::OfferRematch { id: None };

/// On a server that has never had an outage, with nobody watching.
pub(crate) fn at(now: Time) -> Context<'static> {
    Context {
        now,
        arrival: now,
        limits: LIMITS,
        outages: &[],
        alive_time: now,
        attendance: Attendance::default(),
    }
}

/// Whether a command changed the room, or why it was refused.
type Answer = Result<bool, Refusal>;

static PLAYERS: LazyLock<[PlayerId; 3]> = LazyLock::new(|| [(); 3].map(|()| PlayerId::random()));

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Who {
    Host,
    /// The friend, or the computer in its room.
    Other,
    Stranger,
}

impl Who {
    pub(crate) fn seat(self) -> Seat {
        let (player, character_id) = (PLAYERS[self as usize], format!("{self:?}"));
        Seat { name: format!("{self:?} ✨"), occupant: Occupant::Person { player, character_id } }
    }
}

pub(crate) fn setup(mode: Mode) -> Setup {
    let person =
        |player, character: &str| Occupant::Person { player, character_id: character.into() };
    let o = match mode {
        Mode::Invite => None,
        Mode::Computer => Some(Occupant::Computer { opponent_id: "nino".into() }),
        Mode::SharedDevice => Some(person(PLAYERS[0], "sibling")),
        Mode::QuickMatch { .. } => Some(Who::Other.seat().occupant),
    };
    let o = o.map(|occupant| Seat { name: "Oh".into(), occupant });
    Setup { mode, terms: Terms::CLASSIC, x: Who::Host.seat(), o }
}

pub(crate) struct Table {
    pub room: Room,
    pub now: Time,
    pub outages: Vec<Outage>,
    pub attendance: Attendance,
    pub events: Vec<Event>,
    pub earlier_games: Vec<Game>,
    /// What happened, in order, for tests of storage.
    pub changes: Vec<(Change, Time)>,
}

impl Table {
    pub(crate) fn new(mode: Mode) -> Self {
        Self::with_terms(mode, Terms::CLASSIC)
    }

    pub(crate) fn with_terms(mode: Mode, terms: Terms) -> Self {
        let setup = Setup { terms, ..setup(mode) };
        let change = Room::create(RoomId::random(), setup, &at(START)).unwrap();
        let (room, events) = (change.room.clone(), change.events.clone());
        let (outages, attendance, earlier_games) = Default::default();
        Self {
            room,
            now: START,
            outages,
            attendance,
            events,
            earlier_games,
            changes: vec![(change, START)],
        }
    }

    /// Time passes first, as it does in the service.
    fn apply(&mut self, command: &Command) -> Answer {
        while let Some(change) = self.room.pass_time(command, &self.context())? {
            self.keep(change);
        }
        let change = self.room.decide(command, &self.context())?;
        Ok(change.map(|change| self.keep(change)).is_some())
    }

    fn context(&self) -> Context<'_> {
        Context { outages: &self.outages, attendance: self.attendance, ..at(self.now) }
    }

    fn keep(&mut self, change: Change) {
        self.room = change.room.clone();
        self.events.extend(change.events.clone());
        self.earlier_games.extend(change.replaced_game.clone());
        self.changes.push((change, self.now));
    }

    /// Nobody looks at the room until the next command.
    pub(crate) fn outage(&mut self, duration: Duration) {
        self.outages.push(Outage { start: self.now, end: self.now + duration });
        self.now = self.now + duration;
    }

    pub(crate) fn set_online(&mut self, mark: Mark, is_online: bool) {
        self.attendance.is_online[mark as usize] = is_online;
        self.attendance.last_seen[mark as usize] = Some(self.now);
    }

    fn join(&mut self, who: Who) -> Answer {
        self.apply(&Command::Join(who.seat()))
    }

    fn actor(&self, who: Who) -> Actor {
        match (who, self.room.mode) {
            (Who::Other, Mode::Computer) => Actor::Computer,
            _ => Actor::Player(PLAYERS[who as usize]),
        }
    }

    fn ask(&mut self, who: Who, action: Action, game_number: Option<i32>) -> Answer {
        let earlier_game =
            self.earlier_games.iter().find(|game| Some(game.number) == game_number).cloned();
        self.apply(&Command::Act(Request {
            actor: self.actor(who),
            action,
            game_number,
            earlier_game: earlier_game.map(Box::new),
        }))
    }

    pub(crate) fn wait(&mut self, duration: Duration) {
        self.now = self.now + duration;
        self.apply(&Command::PassTime).unwrap();
    }

    fn who_is_to_move(&self) -> Who {
        match self.room.game.as_ref().and_then(Game::turn) {
            Some(Mark::O) if self.room.mode != Mode::SharedDevice => Who::Other,
            _ => Who::Host,
        }
    }
}

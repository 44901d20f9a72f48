//! A fixture for one room, with a clock that the test advances.

mod examples;
mod fair_play;
mod notices;
mod outages;
pub(crate) mod properties;
mod series;
mod timed;

use std::{sync::LazyLock, time::Duration};

pub(crate) use noughts_base::Time;
use noughts_proto::{PlayerId, RoomId};
use noughts_rules::{Draw, IllegalMove, Mark, Movement, Rules, Square, Starter, Terms};

use super::*;

pub(crate) const HOUR: Duration = Duration::from_hours(1);
pub(crate) const TIMEOUTS: Timeouts = Timeouts {
    claim_after: Duration::from_hours(48),
    close_after: Duration::from_hours(7 * 24),
    notify_after: Duration::from_secs(10),
    outage_after: Duration::from_secs(2),
};
pub(crate) const START: Time = Time(1_800_000_000_000_000);

pub(crate) const OFFER_REMATCH: Action = Action::OfferRematch { id: None };

pub(crate) fn moving(played: Option<noughts_rules::Move>, move_number: Option<i32>) -> Action {
    Action::Move { played, move_number, think_time: None }
}

/// A context with no outages and nobody watching.
pub(crate) fn at(now: Time) -> Context<'static> {
    let attendance = Attendance::default();
    Context { now, arrival: now, timeouts: TIMEOUTS, outages: &[], alive_time: now, attendance }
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

/// The kinds of room that the API can make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mode {
    Invite,
    Computer,
    SharedDevice,
    QuickMatch {
        rated: bool,
    },
    /// Rated and private, to two wins in three games, with an hour for a turn.
    Match,
}

pub(crate) fn setup(mode: Mode) -> Setup {
    let person =
        |player, character: &str| Occupant::Person { player, character_id: character.into() };
    let o = match mode {
        Mode::Invite => None,
        Mode::Computer => Some(Occupant::Computer { opponent_id: "nino".into() }),
        Mode::SharedDevice => Some(person(PLAYERS[0], "sibling")),
        Mode::QuickMatch { .. } | Mode::Match => Some(Who::Other.seat().occupant),
    };
    let o = o.map(|occupant| Seat { name: "Oh".into(), occupant });
    let origin = match mode {
        Mode::Invite => Origin::Invite,
        Mode::Computer | Mode::SharedDevice => Origin::Solo,
        Mode::QuickMatch { .. } => Origin::QuickMatch,
        Mode::Match => Origin::Match,
    };
    let is_rated = matches!(mode, Mode::QuickMatch { rated: true } | Mode::Match);
    let series = (mode == Mode::Match).then_some(Series::new(2, 3));
    let options = series.map_or(Options::default(), |_| Options {
        is_private: true,
        spectators: vec![PlayerId::BACKEND],
        turn_limit: Some(HOUR),
        metadata: [("league".into(), "7".into())].into(),
    });
    Setup { origin, is_rated, terms: Terms::CLASSIC, series, options, x: Who::Host.seat(), o }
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
        Self::with_setup(Setup { terms, ..setup(mode) })
    }

    fn with_setup(setup: Setup) -> Self {
        let change = Room::create(RoomId::random(), setup, &at(START)).unwrap();
        let (room, events) = (change.room.clone(), change.events.clone());
        let (outages, attendance, earlier_games) = Default::default();
        let changes = vec![(change, START)];
        Self { room, now: START, outages, attendance, events, earlier_games, changes }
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
        match (who, self.room.seating()) {
            (Who::Other, Seating::Computer) => Actor::Computer,
            _ => Actor::Player(PLAYERS[who as usize]),
        }
    }

    fn ask(&mut self, who: Who, action: Action, game_number: Option<i32>) -> Answer {
        let earlier_game = self.earlier_games.iter().find(|game| Some(game.number) == game_number);
        let earlier_game = earlier_game.cloned().map(Box::new);
        let request = Request { actor: self.actor(who), action, game_number, earlier_game };
        self.apply(&Command::Act(request))
    }

    pub(crate) fn wait(&mut self, duration: Duration) {
        self.now = self.now + duration;
        self.apply(&Command::PassTime).unwrap();
    }

    fn who_is_to_move(&self) -> Who {
        match self.room.game.as_ref().and_then(Game::turn) {
            Some(Mark::O) if self.room.seating() != Seating::SharedDevice => Who::Other,
            _ => Who::Host,
        }
    }
}

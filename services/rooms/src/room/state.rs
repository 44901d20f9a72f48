use std::sync::Arc;

use noughts_base::Time;
use noughts_proto::{PlayerId, RoomId};
use noughts_rules::{Mark, Terms};

use super::{
    Actor, Ending, Game, Occupant, Options, Origin, Policy, Rematch, Seat, Seating, Series, Tally,
    game::MAX_LIVE_CLOCK,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Room {
    pub id: RoomId,
    /// The number of the latest event.
    pub version: i64,
    /// The time of the latest event. It never decreases, whatever the wall clock does.
    pub time: Time,
    pub origin: Origin,
    /// Whether the room was created as rated. See [`is_rated`](Self::is_rated).
    pub was_made_rated: bool,
    pub terms: Terms,
    pub series: Option<Series>,
    pub options: Arc<Options>,
    pub x: Arc<Seat>,
    pub o: Option<Arc<Seat>>,
    /// The latest game; `None` until O is seated.
    pub game: Option<Game>,
    pub tally: Tally,
    pub rematch: Rematch,
    /// Game 1 of a quick match, or every game so far of a match, ended before both sides had moved.
    pub is_unplayed: bool,
    /// Who left the match unplayed. Cleared if the two go on to play a rematch.
    pub call_off: Option<CallOff>,
    pub create_time: Time,
    /// The deadlines allow for every outage up to this time, and do not run before it.
    pub paused_until: Time,
    pub lifecycle: Lifecycle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CallOff {
    pub by: Mark,
    pub time: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lifecycle {
    Open { expire_time: Time },
    Closed { close_time: Time },
}

impl Room {
    pub(crate) fn seat(&self, mark: Mark) -> Option<&Seat> {
        match mark {
            Mark::X => Some(&self.x),
            Mark::O => self.o.as_deref(),
        }
    }

    pub(crate) fn seating(&self) -> Seating {
        match self.o.as_deref().map(Seat::player) {
            Some(None) => Seating::Computer,
            Some(o) if o == self.x.player() => Seating::SharedDevice,
            _ => Seating::TwoPlayers,
        }
    }

    pub(super) fn has_two_players(&self) -> bool {
        self.seating() == Seating::TwoPlayers
    }

    pub(crate) fn policy(&self) -> Policy {
        self.origin.policy()
    }

    pub(crate) fn holds(&self, actor: Actor, mark: Mark) -> bool {
        self.seat(mark)
            .is_some_and(|seat| seat.player().map_or(Actor::Computer, Actor::Player) == actor)
    }

    /// The marks that `actor` plays: none for a spectator, and both on a shared device.
    pub(crate) fn marks_of(&self, actor: Actor) -> impl Iterator<Item = Mark> {
        Mark::BOTH.into_iter().filter(move |&mark| self.holds(actor, mark))
    }

    /// The people seated, each once.
    pub(crate) fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        let x = self.x.player();
        let o = self.o.as_deref().and_then(Seat::player).filter(|&o| Some(o) != x);
        x.into_iter().chain(o)
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self.lifecycle, Lifecycle::Closed { .. })
    }

    /// False once a rated match has gone unplayed.
    pub(crate) fn is_rated(&self) -> bool {
        self.was_made_rated && (!self.is_unplayed || self.is_in_series())
    }

    /// Whether a finished game is the one by which the room counts towards ratings.
    pub(crate) fn is_rated_by(&self, game: &Game) -> bool {
        let deciding = self.series.map_or(Some(1), |series| Some(series.verdict?.last_game));
        self.is_rated()
            && deciding == Some(game.number)
            && game.ending() != Some(&Ending::Abandoned)
    }

    /// Whether a series has begun, and is not decided.
    pub(super) fn is_in_series(&self) -> bool {
        self.game.is_some() && self.series.is_some_and(|series| series.verdict.is_none())
    }

    /// Whether this is a quick match with a clock short enough to be played at one sitting.
    pub(super) fn is_live_match(&self) -> bool {
        self.policy().requires_attendance
            && self.terms.clock.is_some_and(|clock| clock.initial <= MAX_LIVE_CLOCK)
    }

    /// Since when the present deadlines have been running without an outage.
    pub(super) fn timers_start(&self) -> Time {
        let start = self.game.as_ref().map_or(self.create_time, |game| game.turn_start_time);
        start.max(self.paused_until)
    }

    /// Whether both sides have moved in some game.
    pub(crate) fn has_been_played(&self) -> bool {
        self.game
            .as_ref()
            .is_some_and(|game| game.is_played() || (game.number > 1 && !self.is_unplayed))
    }

    /// 0 before the first game.
    pub(crate) fn game_number(&self) -> i32 {
        self.game.as_ref().map_or(0, |game| game.number)
    }

    /// The opponent whose turn it is, and the game that waits for it.
    pub(crate) fn computer_to_move(&self) -> Option<(&str, &Game)> {
        let game = self.game.as_ref()?;
        match &self.seat(game.turn()?)?.occupant {
            Occupant::Computer { opponent_id } => Some((opponent_id, game)),
            Occupant::Person { .. } => None,
        }
    }
}

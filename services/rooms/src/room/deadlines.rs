//! Timeouts, a series' next game and the idle close, and the time that does not count: outages and a held clock.

use std::time::Duration;

use noughts_base::Time;
use noughts_rules::Mark;

use super::{
    Action, Attendance, Change, Command, Context, Ending, Game, Lifecycle, MoveTiming, Outage,
    Refusal, Room,
};

/// How long a player may be away from a live match, on their own turn.
const MAX_ABSENCE: Duration = Duration::from_mins(1);

impl Room {
    /// The next change that time makes before `command` can be decided. Apply it and ask again,
    /// until there is none.
    pub(crate) fn pass_time(
        &self,
        command: &Command,
        context: &Context,
    ) -> Result<Option<Change>, Refusal> {
        if let Some(change) = self.allow_for_outages(context) {
            return Ok(Some(change));
        }
        let deadline = self.deadline_for(command, context.arrival);
        let passed = deadline.filter(|&deadline| deadline <= context.arrival);
        // A running clock must not be charged for an outage that has yet to be recorded.
        let charged = self.clock_expiry().map(|_| context.arrival - context.timeouts.outage_after);
        match passed.max(charged).filter(|&time| time > context.alive_time) {
            Some(_) if matches!(command, Command::OperatorClose | Command::Forget { .. }) => {
                Ok(None)
            }
            Some(time) => Err(Refusal::UptimeUnconfirmed(time)),
            None => Ok(match passed {
                Some(deadline) => Some(self.enforce(deadline, context)),
                None => self.start_held_clock(context),
            }),
        }
    }

    /// The room with its deadlines postponed for the outages, but at its present version. Only for
    /// display, while that change cannot be stored.
    pub(crate) fn adjusted_for_outages(&self, context: &Context) -> Option<Self> {
        let room = self.allow_for_outages(context)?.room;
        Some(Self { version: self.version, time: self.time, ..room })
    }

    /// When the room's next job is due; `None` once it is closed.
    pub(crate) fn due_time(&self) -> Option<Time> {
        if self.computer_to_move().is_some() { Some(self.time) } else { self.deadline() }
    }

    /// When time alone next changes the room: a turn runs out, a game starts, or it closes.
    pub(super) fn deadline(&self) -> Option<Time> {
        let Lifecycle::Open { expire_time } = self.lifecycle else { return None };
        let others = [self.clock_expiry(), self.forfeit_time(), self.next_game_time()];
        Some(others.into_iter().flatten().fold(expire_time, Time::min))
    }

    pub(crate) fn forfeit_time(&self) -> Option<Time> {
        self.game.as_ref()?.forfeit_time
    }

    pub(crate) fn next_game_time(&self) -> Option<Time> {
        self.series?.next_game_time
    }

    /// When the clock that is running ends the game.
    pub(crate) fn clock_expiry(&self) -> Option<Time> {
        let game = self.game.as_ref()?;
        game.clocks?.clock_expiry(game.turn()?)
    }

    /// The side that would lose by staying away: the one to move in a live match.
    pub(crate) fn must_attend(&self) -> Option<Mark> {
        self.game.as_ref().filter(|_| self.is_live_match())?.turn()
    }

    /// When the side to move, which has left a live match, can be claimed against.
    pub(crate) fn leaver_claimable_time(&self, attendance: Attendance) -> Option<Time> {
        let (game, turn) = (self.game.as_ref()?, self.must_attend()?);
        let since = [attendance.last_seen[turn as usize], attendance.known_since];
        let since = since.into_iter().flatten().fold(self.timers_start(), Time::max);
        game.has_left(turn, attendance).then(|| since + MAX_ABSENCE)
    }

    /// The side whose clock does not start until it is back.
    pub(crate) fn held_clock(&self) -> Option<Mark> {
        let game = self.game.as_ref().filter(|game| !game.is_opening())?;
        game.turn().filter(|_| game.clocks.is_some_and(|clocks| clocks.running_since.is_none()))
    }

    /// The room with `mark` recorded as having watched its timed game, or `None` if nothing
    /// changes. This adds no event and no version.
    pub(crate) fn watched_by(&self, mark: Mark) -> Option<Self> {
        let is_unwatched = |game: &Game| {
            game.clocks.is_some() && game.end.is_none() && !game.has_watched[mark as usize]
        };
        let mut room = self.game.as_ref().is_some_and(is_unwatched).then(|| self.clone())?;
        room.game.iter_mut().for_each(|game| game.has_watched[mark as usize] = true);
        Some(room)
    }

    /// A move that says how much of its turn was lag has a deadline of its own.
    fn deadline_for(&self, command: &Command, arrival: Time) -> Option<Time> {
        let of_the_move = || {
            let Command::Act(request) = command else { return None };
            let Action::Move { think_time, move_number, .. } = request.action else { return None };
            let game = self.game.as_ref()?;
            let turn = game.turn().filter(|&turn| self.holds(request.actor, turn))?;
            let is_this_move = move_number.is_none_or(|number| number == game.next_move_number())
                && request.game_number.is_none_or(|number| number == game.number);
            game.clocks
                .filter(|_| is_this_move)?
                .clock_expiry_for(turn, MoveTiming { arrival, think_time })
        };
        let deadline = self.deadline()?;
        Some(of_the_move().map_or(deadline, |time| time.min(deadline)))
    }

    fn allow_for_outages(&self, context: &Context) -> Option<Change> {
        let start = self.timers_start();
        let allowed_for = context.outages.partition_point(|outage| outage.resume_time() <= start);
        let outages = &context.outages[allowed_for..];
        outages.first().filter(|&&outage| self.was_interrupted_by(outage))?;

        let (mut change, mut total) = (Change::to(self, self.time, context), Duration::ZERO);
        for &outage in outages {
            if !change.room.was_interrupted_by(outage) {
                break;
            }
            total += change.pause_for(outage);
        }
        change.announce_time_given_back(total);
        Some(change)
    }

    /// False if a deadline passed before the outage, and so has to be enforced first.
    fn was_interrupted_by(&self, outage: Outage) -> bool {
        self.deadline().is_some_and(|deadline| deadline > outage.start)
    }

    /// The change is dated when it was due, however much later it is noticed.
    fn enforce(&self, deadline: Time, context: &Context) -> Change {
        let timeout = self.game.as_ref().and_then(|game| {
            let loser = game.turn()?;
            let zero_time = game.clocks?.zero_time(loser).filter(|&time| time <= deadline)?;
            Some((game.ending_on_time(loser), zero_time))
        });
        let mut change = Change::to(self, timeout.as_ref().map_or(deadline, |it| it.1), context);
        let absent =
            self.game.as_ref().filter(|game| game.forfeit_time.is_some()).and_then(Game::turn);
        match (timeout, absent) {
            (Some((ending, _)), _) => change.end_game(ending),
            (_, Some(loser)) => change.forfeit(Ending::NoShow { winner: loser.other() }),
            _ if self.next_game_time().is_some() => change.start_game(),
            _ => change.close(None),
        }
        change
    }

    fn start_held_clock(&self, context: &Context) -> Option<Change> {
        let turn = self.held_clock().filter(|&turn| context.attendance.is_online[turn as usize])?;
        let mut change = Change::to(self, context.now, context);
        change.start_clock(turn);
        Some(change)
    }
}

impl Game {
    fn ending_on_time(&self, loser: Mark) -> Ending {
        if self.play.position().can_still_win(loser.other()) {
            Ending::Timeout { winner: loser.other() }
        } else {
            Ending::TimeoutDraw
        }
    }
}

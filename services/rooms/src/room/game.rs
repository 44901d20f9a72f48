use std::time::Duration;

use noughts_base::Time;
use noughts_rules::{Draw, Mark, Move, Outcome, Position, Square};

use super::{Attendance, Clocks, Offers, Proposal};

/// With a longer clock, players go at their own pace and need not stay online.
pub(super) const MAX_LIVE_CLOCK: Duration = Duration::from_hours(1);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    pub number: i32,
    /// What has happened on the board.
    pub play: noughts_rules::Game,
    pub start_time: Time,
    /// When the current turn began or, once the game is over, when it ended.
    pub turn_start_time: Time,
    /// When the waiting side may claim a win; `None` where no claim applies.
    pub claimable_time: Option<Time>,
    /// When the side to move loses the game and its series; `None` where no turn limit applies.
    pub forfeit_time: Option<Time>,
    /// When to warn the side to move of the claim, or of the end of a long clock or turn limit.
    pub reminder_time: Option<Time>,
    pub clocks: Option<Clocks>,
    pub draw: Option<Proposal>,
    /// By mark, the draw offers since the last move.
    pub draw_offers: [Offers; 2],
    /// By mark, whether the player has had a stream open. Kept only in games with clocks.
    pub has_watched: [bool; 2],
    pub end: Option<(Ending, Time)>,
}

/// What bounds a turn on which someone waits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TurnTimer {
    Clock,
    Claim(Duration),
    Limit(Duration),
}

/// `TimeoutDraw` is a clock that ran out when the other side could no longer make a line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending {
    Line { winner: Mark, squares: Vec<Square> },
    Draw(Draw),
    Resignation { winner: Mark },
    NoShow { winner: Mark },
    Timeout { winner: Mark },
    TimeoutDraw,
    Agreement,
    Ruling { winner: Option<Mark> },
    Abandoned,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub x_wins: i32,
    pub o_wins: i32,
    pub draws: i32,
    pub x_streak: i32,
    pub o_streak: i32,
}

impl Game {
    /// The side to move; `None` once the game is over, on the board or otherwise.
    pub(crate) fn turn(&self) -> Option<Mark> {
        self.play.position().turn().filter(|_| self.end.is_none())
    }

    pub(crate) fn ending(&self) -> Option<&Ending> {
        self.end.as_ref().map(|(ending, _)| ending)
    }

    /// Whether a side has yet to make its first move.
    pub(super) fn is_opening(&self) -> bool {
        self.turn().is_some() && !self.is_played()
    }

    /// Whether both sides have moved.
    pub(crate) fn is_played(&self) -> bool {
        self.play.moves().len() >= 2
    }

    /// Whether a side has made a move.
    pub(super) fn has_moved(&self, mark: Mark) -> bool {
        self.play.moves().len() > usize::from(mark != self.play.first())
    }

    /// Whether a side watched this game and is now offline. A bot that never watches never leaves.
    pub(super) fn has_left(&self, mark: Mark, attendance: Attendance) -> bool {
        !attendance.is_online[mark as usize] && self.was_watched_by(mark, attendance)
    }

    pub(super) fn was_watched_by(&self, mark: Mark, attendance: Attendance) -> bool {
        let side = mark as usize;
        self.has_watched[side]
            || attendance.is_online[side]
            || attendance.last_seen[side].is_some_and(|time| time > self.start_time)
    }

    pub(super) fn start_timers(&mut self, start: Time, timer: Option<TurnTimer>) {
        (self.claimable_time, self.forfeit_time) = match timer {
            Some(TurnTimer::Claim(wait)) => (Some(start + wait), None),
            Some(TurnTimer::Limit(limit)) => (None, Some(start + limit)),
            Some(TurnTimer::Clock) | None => (None, None),
        };
        if let Some(clocks) = &mut self.clocks {
            clocks.running_since = (timer == Some(TurnTimer::Clock)).then_some(start);
        }
        self.reminder_time = self.reminder_time_from(start);
    }

    /// When a fifth is left of the time from `start` to the claim, or to a loss that is far off.
    pub(crate) fn reminder_time_from(&self, start: Time) -> Option<Time> {
        let loss = self.forfeit_time.or_else(|| self.clocks?.zero_time(self.turn()?));
        let allowed = (self.claimable_time.map(|time| start.until(time)))
            .or(loss.map(|time| start.until(time)).filter(|&left| left > MAX_LIVE_CLOCK))?;
        Some(start + allowed * 4 / 5)
    }

    pub(crate) fn next_move_number(&self) -> i32 {
        self.play.moves().len() as i32 + 1
    }

    /// Who made the move with that number, and what it was.
    pub(super) fn numbered_move(&self, number: i32) -> Option<(Mark, Move)> {
        let index = usize::try_from(number).ok()?.checked_sub(1)?;
        let first = self.play.first();
        let mark = if index % 2 == 0 { first } else { first.other() };
        Some((mark, *self.play.moves().get(index)?))
    }
}

impl Ending {
    /// The ending that the board itself shows, if any.
    pub(super) fn on_board(position: &Position) -> Option<Self> {
        position.outcome().map(|outcome| match outcome {
            Outcome::Win(winner) => {
                Self::Line { winner, squares: position.board().winning_squares(winner) }
            }
            Outcome::Draw(why) => Self::Draw(why),
        })
    }

    pub(crate) fn winner(&self) -> Option<Mark> {
        match *self {
            Self::Line { winner, .. }
            | Self::Resignation { winner }
            | Self::NoShow { winner }
            | Self::Timeout { winner } => Some(winner),
            Self::Ruling { winner } => winner,
            Self::Draw(_) | Self::TimeoutDraw | Self::Agreement | Self::Abandoned => None,
        }
    }

    pub(crate) fn line(&self) -> &[Square] {
        match self {
            Self::Line { squares, .. } => squares,
            _ => &[],
        }
    }
}

impl Tally {
    pub(super) fn after(self, ending: &Ending) -> Self {
        let Self { x_wins, o_wins, draws, x_streak, o_streak } = self;
        let no_streaks = Self { x_streak: 0, o_streak: 0, ..self };
        match ending.winner() {
            Some(Mark::X) => Self { x_wins: x_wins + 1, x_streak: x_streak + 1, ..no_streaks },
            Some(Mark::O) => Self { o_wins: o_wins + 1, o_streak: o_streak + 1, ..no_streaks },
            None if *ending == Ending::Abandoned => self,
            None => Self { draws: draws + 1, ..no_streaks },
        }
    }
}

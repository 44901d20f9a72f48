//! All that a decision depends on, apart from the room and the command.

use std::time::Duration;

use noughts_base::Time;

/// After an outage, the time that players get to reconnect.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Context<'a> {
    pub now: Time,
    /// When the command reached this service. Deadlines are checked against this, not `now`.
    pub arrival: Time,
    pub timeouts: Timeouts,
    /// Oldest first.
    pub outages: &'a [Outage],
    /// The latest heartbeat. An outage may have begun since, so no later deadline is enforced yet.
    pub alive_time: Time,
    pub attendance: Attendance,
}

/// How long a room waits. A deadline is fixed when it is set, so a change to these never moves one
/// that a player has been shown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    pub claim_after: Duration,
    pub close_after: Duration,
    pub notify_after: Duration,
    /// A longer stretch in which nobody could move is an outage.
    pub outage_after: Duration,
}

/// A stretch in which no player could have moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outage {
    pub start: Time,
    pub end: Time,
}

/// Which sides have the room open, by mark.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Attendance {
    pub is_online: [bool; 2],
    /// When a side that is offline last had it open, if that is known.
    pub last_seen: [Option<Time>; 2],
    /// Since when this replica has been counting the room's streams.
    pub known_since: Option<Time>,
}

impl Outage {
    /// When deadlines start to run again.
    pub(super) fn resume_time(self) -> Time {
        self.end + GRACE
    }
}

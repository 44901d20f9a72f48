use noughts_base::Time;
use noughts_rules::IllegalMove;

/// Why a room will not do something.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    /// The caller must not learn that the room exists.
    Private,
    NotSeated,
    /// With the id of the message that says how.
    Malformed(&'static str),
    Stale,
    Closed,
    Full,
    CharacterTaken,
    GameNotStarted,
    GameOver,
    GameInProgress,
    SeriesInProgress,
    NotYourTurn,
    Move(IllegalMove),
    ClaimNotAllowed,
    ClaimTooEarly,
    TooManyOffers,
    /// The decision needs a heartbeat at this time or later, to rule out an outage.
    UptimeUnconfirmed(Time),
}

impl From<IllegalMove> for Refusal {
    fn from(illegal: IllegalMove) -> Self {
        Self::Move(illegal)
    }
}

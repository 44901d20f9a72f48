use noughts_base::Time;
use noughts_rules::IllegalMove;

/// Why a room will not do something, in words fit to show a player.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("Only the room's players can do that.")]
    NotSeated,
    #[error("{0}")]
    Malformed(&'static str),
    #[error("The game has moved on since then. Look again.")]
    Stale,
    #[error("This room is closed.")]
    Closed,
    #[error("Both seats are taken, but you can watch.")]
    Full,
    #[error("The other player has that character. Choose another.")]
    CharacterTaken,
    #[error("The game starts when your friend joins.")]
    GameNotStarted,
    #[error("The game is over.")]
    GameOver,
    #[error("Finish or resign this game first.")]
    GameInProgress,
    #[error("It is not your turn.")]
    NotYourTurn,
    #[error(transparent)]
    Move(#[from] IllegalMove),
    #[error("You can claim a win only while you wait for another person to move.")]
    ClaimNotAllowed,
    #[error("The other player still has time to move.")]
    ClaimTooEarly,
    #[error("You have asked three times. Now it is up to the other player.")]
    TooManyOffers,
    /// The decision needs a heartbeat at this time or later, to rule out an outage.
    #[error("The server is catching up after a pause. Try again in a moment.")]
    UptimeUnconfirmed(Time),
}

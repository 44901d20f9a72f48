//! The rules that depend on where a room came from. A new kind of room is a new [`Origin`] with its
//! [`Policy`]; the other rules ask the policy, and never the origin.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// A player made the room, and a friend takes the other seat by its link.
    Invite,
    /// A player made the room with both seats filled: against the computer, or on one device.
    Solo,
    /// Matchmaking paired two strangers.
    QuickMatch,
}

#[derive(Clone, Copy)]
pub(crate) struct Policy {
    /// In game 1 each side has little time for its first move, and a game that ends before both
    /// have moved counts as unplayed.
    pub can_be_called_off: bool,
    /// With a short clock, a player who stays offline on their own turn can be claimed against.
    pub requires_attendance: bool,
    /// The first mover's clock waits until they are back, since they could not know when the other
    /// side would answer.
    pub holds_first_clock: bool,
    /// The host's first notice says that someone has joined.
    pub announces_join: bool,
    /// A player with too many open rooms is refused the seat.
    pub limits_open_rooms: bool,
    pub closing: Closing,
}

/// Until when a player may close the room during a game.
#[derive(Clone, Copy)]
pub(crate) enum Closing {
    Always,
    UntilAnyMove,
    UntilOwnMove,
}

impl Origin {
    pub(super) fn policy(self) -> Policy {
        const SOLO: Policy = Policy {
            can_be_called_off: false,
            requires_attendance: false,
            holds_first_clock: false,
            announces_join: false,
            limits_open_rooms: true,
            closing: Closing::Always,
        };
        match self {
            Self::Solo => SOLO,
            Self::Invite => Policy {
                holds_first_clock: true,
                announces_join: true,
                closing: Closing::UntilAnyMove,
                ..SOLO
            },
            Self::QuickMatch => Policy {
                can_be_called_off: true,
                requires_attendance: true,
                // Matchmaking checks the limit before it pairs, so that neither side loses the
                // match.
                limits_open_rooms: false,
                closing: Closing::UntilOwnMove,
                ..SOLO
            },
        }
    }
}

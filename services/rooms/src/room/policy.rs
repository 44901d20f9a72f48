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
    /// The operator's backend seated two players.
    Match,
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
    pub announcement: Announcement,
    /// The room is its series: it is rated by that, and closes once that is decided.
    pub ends_with_series: bool,
    /// A player with too many open rooms is refused the seat.
    pub limits_open_rooms: bool,
    pub closing: Closing,
}

/// Who is told that game 1 has begun, in place of the notice of X's first turn.
#[derive(Clone, Copy)]
pub(crate) enum Announcement {
    Nobody,
    /// The host, that someone has joined.
    Host,
    Both,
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
            announcement: Announcement::Nobody,
            ends_with_series: false,
            limits_open_rooms: true,
            closing: Closing::Always,
        };
        match self {
            Self::Solo => SOLO,
            Self::Invite => Policy {
                holds_first_clock: true,
                announcement: Announcement::Host,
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
            Self::Match => Policy {
                announcement: Announcement::Both,
                ends_with_series: true,
                // Both players are checked first, since a commit can check only one.
                limits_open_rooms: false,
                ..SOLO
            },
        }
    }
}

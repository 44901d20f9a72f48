use noughts_proto::PlayerId;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seat {
    /// Empty once its player has been deleted.
    pub name: String,
    pub occupant: Occupant,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Occupant {
    Person { player: PlayerId, character_id: String },
    Computer { opponent_id: String },
}

impl Seat {
    /// None for the computer.
    pub(crate) fn player(&self) -> Option<PlayerId> {
        match self.occupant {
            Occupant::Person { player, .. } => Some(player),
            Occupant::Computer { .. } => None,
        }
    }

    pub(crate) fn is_deleted(&self) -> bool {
        self.name.is_empty()
    }

    pub(super) fn character_id(&self) -> Option<&str> {
        match &self.occupant {
            Occupant::Person { character_id, .. } => Some(character_id),
            Occupant::Computer { .. } => None,
        }
    }
}

/// Who makes a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Actor {
    Player(PlayerId),
    Computer,
    /// Has no seat, and can only rule on a game.
    Moderator,
}

/// Who sits at the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Seating {
    /// The only seating in which a side waits for the other: for a move, a rematch or a game's end.
    TwoPlayers,
    Computer,
    /// One player holds both seats.
    SharedDevice,
}

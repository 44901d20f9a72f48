use noughts_proto::RoomId;
use noughts_store::StoreError;

/// What became of one write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Outcome {
    Stored,
    /// The room is no longer at the version that the write builds on.
    Conflict,
    /// The same `request_id` made this room.
    AlreadyCreated(RoomId),
    TooManyRooms,
}

#[derive(Debug)]
pub(crate) enum BatchError {
    /// Some room was not at the expected version. Nothing was stored.
    Conflict,
    /// The database refused some write. Nothing was stored, and the others may pass on their own.
    Rejected(StoreError),
    /// The database or the connection failed, and the commit may still have reached the disk.
    Unknown(StoreError),
}

impl From<StoreError> for BatchError {
    fn from(error: StoreError) -> Self {
        if error.is_rejection() { Self::Rejected(error) } else { Self::Unknown(error) }
    }
}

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
    /// Nothing was stored.
    Rejected(StoreError),
    /// The database or the way to it failed, and the commit may yet have reached the disk.
    Unknown(StoreError),
}

impl<E: Into<StoreError>> From<E> for BatchError {
    fn from(error: E) -> Self {
        Self::Rejected(error.into())
    }
}

//! Page sizes and tokens. A token names a place in the list, so new rooms shift nothing.

use noughts_proto::{RoomId, v1::ErrorReason};
use tonic::Status;

use crate::room::{Room, Time};

const USUAL_SIZE: u16 = 50;
const LARGEST_SIZE: u16 = 200;

pub(super) fn size(asked: i32) -> Result<u16, Status> {
    match asked {
        ..0 => Err(ErrorReason::InvalidRequest.status("A page size cannot be negative.")),
        0 => Ok(USUAL_SIZE),
        1.. => Ok(u16::try_from(asked).map_or(LARGEST_SIZE, |size| size.min(LARGEST_SIZE))),
    }
}

pub(super) fn after_room(room: &Room) -> String {
    after((room.create_time, room.id))
}

pub(super) fn after((Time(created), id): (Time, RoomId)) -> String {
    format!("r{created}-{id}")
}

/// The last room of the page before, if there was one.
pub(super) fn read_room(token: &str) -> Result<Option<(Time, RoomId)>, Status> {
    read(token, 'r', |place| {
        let (time, id) = place.split_once('-')?;
        Some((Time(time.parse().ok()?), id.parse().ok()?))
    })
}

pub(super) fn from_game(number: i32) -> String {
    format!("g{number}")
}

/// The number of the page's first game.
pub(super) fn read_game(token: &str) -> Result<i32, Status> {
    Ok(read(token, 'g', |place| place.parse().ok().filter(|&number| number > 0))?.unwrap_or(1))
}

fn read<T>(
    token: &str,
    kind: char,
    place: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, Status> {
    if token.is_empty() {
        return Ok(None);
    }
    let invalid = || ErrorReason::InvalidRequest.status("That page token is not from this list.");
    token.strip_prefix(kind).and_then(place).map(Some).ok_or_else(invalid)
}

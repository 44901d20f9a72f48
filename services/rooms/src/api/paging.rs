//! The page tokens of this service's lists.

pub(super) use noughts_proto::paging::size;
use noughts_proto::{RoomId, paging::read_token};
use tonic::Status;

use crate::room::{Room, Time};

pub(super) fn after_room(room: &Room) -> String {
    after((room.create_time, room.id))
}

pub(super) fn after((Time(created), id): (Time, RoomId)) -> String {
    format!("r{created}-{id}")
}

/// The last room of the page before, if there was one.
pub(super) fn read_room(token: &str) -> Result<Option<(Time, RoomId)>, Status> {
    read_token(token, 'r', |place| {
        let (time, id) = place.split_once('-')?;
        Some((Time(time.parse().ok()?), id.parse().ok()?))
    })
}

pub(super) fn from_game(number: i32) -> String {
    format!("g{number}")
}

/// The number of the page's first game.
pub(super) fn read_game(token: &str) -> Result<i32, Status> {
    Ok(read_token(token, 'g', |place| place.parse().ok().filter(|&number| number > 0))?
        .unwrap_or(1))
}

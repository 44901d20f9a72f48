//! Finds the room that an encoded request is about, without knowing the request's type.

use prost::encoding::{DecodeContext, decode_key, skip_field, string};

use crate::RoomId;

fn room_id_field(path: &str) -> Option<u32> {
    include!(concat!(env!("OUT_DIR"), "/room_id_field.rs"))
}

/// The `room_id` of a request to the method at `path`, however it is spelled.
pub fn room_named_in(path: &str, mut message: &[u8]) -> Option<RoomId> {
    let (wanted, mut room_id) = (room_id_field(path)?, String::new());
    // Read to the end, since the last of a repeated field is the one that counts.
    while !message.is_empty() {
        let (field, wire_type) = decode_key(&mut message).ok()?;
        let context = DecodeContext::default();
        if field == wanted {
            string::merge(wire_type, &mut room_id, &mut message, context).ok()?;
        } else {
            skip_field(wire_type, field, &mut message, context).ok()?;
        }
    }
    room_id.parse().ok()
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;
    use crate::{internal::v1::TakeSeatRequest, v1::MakeMoveRequest};

    #[test]
    fn every_spelling_of_a_room_is_found_as_the_service_would_find_it() {
        const MAKE_MOVE: &str = "/noughts.v1.RoomService/MakeMove";
        let (id, other) = (RoomId::random(), RoomId::random());
        let request = |room_id| {
            MakeMoveRequest { room_id, game_number: 7, ..Default::default() }.encode_to_vec()
        };
        let link = request(format!("https://example.com/r/{id}/").to_lowercase());
        assert_eq!(room_named_in(MAKE_MOVE, &link), Some(id));
        assert_eq!(
            room_named_in(MAKE_MOVE, &[request(other.to_string()), link.clone()].concat()),
            Some(id)
        );
        assert_eq!(room_named_in(MAKE_MOVE, &link[..link.len() - 1]), None);
        assert_eq!(room_named_in("/noughts.v1.RoomService/ListRooms", &link), None);

        let seat = TakeSeatRequest { room_id: id.to_string(), seat: None }.encode_to_vec();
        assert_eq!(room_named_in("/noughts.internal.v1.SeatingService/TakeSeat", &seat), Some(id));
    }
}

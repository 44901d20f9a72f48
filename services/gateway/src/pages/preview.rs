//! What a chat app shows of a link.

use noughts_locales::{Catalogue, Message, message};
use noughts_proto::{
    v1::{Clock, Room, RoomStatus, Seat},
    variants::{board_key, board_name},
};

pub(super) struct Preview {
    /// `None` for the site's own name.
    pub title: Option<String>,
    pub description: String,
}

impl Preview {
    pub(super) fn of_site(description: &str, language: &Catalogue) -> Self {
        Self { title: None, description: language.say(&message!(description)) }
    }

    pub(super) fn of_no_room(language: &Catalogue) -> Self {
        let title = Some(language.say(&message!("trouble-no-room")));
        Self { title, ..Self::of_site("trouble-check-link", language) }
    }

    pub(super) fn of_room(room: &Room, can_be_watched: bool, language: &Catalogue) -> Self {
        let name = |seat: &Seat| {
            if seat.deleted { language.say(&message!("seat-deleted")) } else { seat.name.clone() }
        };
        let (host, rules) =
            (room.x.as_ref().map(name).unwrap_or_default(), room.rules.unwrap_or_default());
        let (board, game) = (board_key(&rules), language.say(&board_name(&rules)));
        let title = match (room.status(), &room.o) {
            (RoomStatus::Waiting, _) => {
                message!("preview-invite", name = host, board = board, game = game)
            }
            (_, Some(other)) => message!("title-pair", x = host, o = name(other)),
            (_, None) => message!("preview-alone", name = host),
        };
        let terms = match rules.clock {
            Some(clock) => message!(
                "preview-timed-game",
                game = game,
                clock = language.say(&clock_name(clock))
            ),
            None => message!("preview-game", game = game),
        };
        let call = match room.status() {
            RoomStatus::Waiting => "preview-join",
            RoomStatus::Closed => "preview-closed",
            _ if can_be_watched => "preview-watch",
            _ => "preview-full",
        };
        Self {
            title: Some(language.say(&title)),
            description: language.say(&terms.then(message!(call))),
        }
    }
}

fn clock_name(Clock { initial, increment }: Clock) -> Message {
    let [initial, gain] = [initial, increment]
        .map(|time| time.map_or(0.0, |it| it.seconds as f64 + f64::from(it.nanos) / 1e9));
    let (unit, length) = [("hours", 3600.0), ("minutes", 60.0)]
        .into_iter()
        .find(|(_, length)| initial % length == 0.0)
        .unwrap_or(("seconds", 1.0));
    message!("clock-name", unit = unit, count = initial / length, gain = gain)
}

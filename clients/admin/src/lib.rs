//! `noughts admin`: look at a running server's rooms, close one, or delete a player.

mod server;
mod text;

use std::io::{self, Write};

use anyhow::{Result, ensure};
use clap::{Subcommand, ValueEnum, value_parser};
use noughts_proto::{
    ALL_DESCRIPTORS,
    internal::v1::*,
    v1::{Room, RoomMode, RoomStatus},
};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};

pub use self::server::Server;
use self::server::response;

#[derive(Subcommand)]
pub enum Action {
    /// Count players and rooms
    Totals,
    /// List rooms, newest first
    #[command(aliases = ["list", "search"])]
    Rooms {
        /// Part of a name, a player's id, or a room's id or link
        text: Option<String>,
        #[arg(long, ignore_case = true)]
        status: Option<Status>,
        #[arg(long, ignore_case = true)]
        mode: Option<Mode>,
        /// The most to list
        #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
        limit: u32,
    },
    /// Show a room, with its board and history
    Show {
        /// Its id or link
        room: String,
    },
    /// Close a room for good; a game in progress is abandoned, and a damaged room is deleted
    Close {
        /// Its id or link
        room: String,
    },
    /// Delete a player for good: resign their games, close their rooms and erase their name
    DeletePlayer {
        /// Their id, as `show` gives it
        player: String,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Status {
    Waiting = RoomStatus::Waiting as isize,
    Playing = RoomStatus::Playing as isize,
    GameOver = RoomStatus::GameOver as isize,
    Closed = RoomStatus::Closed as isize,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Mode {
    Invite = RoomMode::Invite as isize,
    Computer = RoomMode::Computer as isize,
    SharedDevice = RoomMode::SharedDevice as isize,
    QuickMatch = RoomMode::QuickMatch as isize,
}

/// Prints the answer as text, or as one JSON object.
pub async fn run(server: &Server, action: Action, json: bool) -> Result<()> {
    let (text, value) = execute(server, action).await?;
    Ok(writeln!(io::stdout(), "{}", if json { value.to_string() } else { text })?)
}

async fn execute(server: &Server, action: Action) -> Result<(String, Value)> {
    let mut admin = server.rooms().await?;
    Ok(match action {
        Action::Totals => {
            let CountRoomsResponse { rooms, open_rooms } =
                response(admin.count_rooms(CountRoomsRequest {}).await)?;
            let counted = server.matchmaking().await?.count_players(CountPlayersRequest {}).await;
            let players = response(counted)?.players;
            (
                format!("players     {players}\nrooms       {rooms}\nopen rooms  {open_rooms}"),
                json!({ "players": players, "rooms": rooms, "openRooms": open_rooms }),
            )
        }
        Action::Rooms { text, status, mode, limit } => {
            let mut request = SearchRoomsRequest {
                text: text.unwrap_or_default(),
                status: status.map_or(0, |status| status as i32),
                mode: mode.map_or(0, |mode| mode as i32),
                ..SearchRoomsRequest::default()
            };
            let mut rooms = Vec::<Room>::new();
            while let missing @ 1.. = (limit as usize).saturating_sub(rooms.len()) {
                request.page_size = missing.try_into().unwrap_or(i32::MAX);
                let page = response(admin.search_rooms(request.clone()).await)?;
                rooms.extend(page.rooms);
                request.page_token = page.next_page_token;
                if request.page_token.is_empty() {
                    break;
                }
            }
            let values = rooms.iter().map(|room| to_json("noughts.v1.Room", room));
            (text::list(&rooms), json!({ "rooms": values.collect::<Result<Vec<_>>>()? }))
        }
        Action::Show { room: room_id } => {
            let shown = response(admin.inspect_room(InspectRoomRequest { room_id }).await)?;
            let value = to_json("noughts.internal.v1.InspectRoomResponse", &shown)?;
            (text::room(&shown.room.unwrap_or_default(), &shown.events), value)
        }
        Action::Close { room: room_id } => {
            let closed = response(admin.shut_room(ShutRoomRequest { room_id }).await)?;
            let value = to_json("noughts.internal.v1.ShutRoomResponse", &closed)?;
            let state = if closed.deleted { "was damaged, and is deleted" } else { "is closed" };
            (format!("{} {state}", closed.room.unwrap_or_default().id), value)
        }
        Action::DeletePlayer { player } => {
            let request = DeletePlayerRequest { player_id: player.clone() };
            let reply = server.matchmaking().await?.delete_player(request).await;
            ensure!(
                response(reply)?.deleted,
                "no player has the id {player:?}; `noughts admin show ROOM` gives its players' ids"
            );
            let text = "the player is deleted, and their name goes within a minute";
            (text.into(), json!({ "deleted": true }))
        }
    })
}

/// A message in protobuf's canonical JSON, as the public API would give it.
fn to_json(type_name: &str, message: &impl Message) -> Result<Value> {
    static TYPES: std::sync::LazyLock<DescriptorPool> = std::sync::LazyLock::new(|| {
        DescriptorPool::decode(ALL_DESCRIPTORS).expect("they were compiled with this program")
    });
    let of_type = TYPES.get_message_by_name(type_name).expect("it is in the protos");
    Ok(serde_json::to_value(DynamicMessage::decode(of_type, &*message.encode_to_vec())?)?)
}

//! `noughts admin`: a running server's `ModerationService`, and its totals.

mod args;
mod players;
mod server;
mod text;

use std::{
    io::{self, Write},
    sync::LazyLock,
    time::SystemTime,
};

use anyhow::{Result, ensure};
use noughts_proto::{
    PUBLIC_DESCRIPTORS,
    internal::v1::{CountPlayersRequest, CountRoomsRequest, CountRoomsResponse},
    v1::*,
};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};

pub use self::{args::Action, server::Server};
use self::{
    args::{Limit, Who},
    server::response,
};

/// An answer as text, and as JSON.
type Output = (String, Value);

/// Prints the answer as text, or as one JSON object.
pub async fn run(server: &Server, action: Action, json: bool) -> Result<()> {
    let (text, value) = execute(server, action).await?;
    Ok(writeln!(io::stdout(), "{}", if json { value.to_string() } else { text })?)
}

async fn execute(server: &Server, action: Action) -> Result<Output> {
    let mut api = server.moderation().await?;
    match action {
        Action::Totals => totals(server).await,
        Action::Rooms { text, status, mode, limit } => {
            let (status, mode) = (status.map_or(0, |it| it as i32), mode.map_or(0, |it| it as i32));
            let rooms = pages(limit, async |page_size, page_token| {
                let request = SearchRoomsRequest {
                    text: text.clone().unwrap_or_default(),
                    status,
                    mode,
                    page_size,
                    page_token,
                };
                response(api.search_rooms(request).await)
                    .map(|page| (page.rooms, page.next_page_token))
            });
            let rooms = rooms.await?;
            Ok((text::list(&rooms), list_json("rooms", "Room", &rooms)?))
        }
        Action::Show { room: room_id } => {
            let shown = response(api.inspect_room(InspectRoomRequest { room_id }).await)?;
            let value = to_json("InspectRoomResponse", &shown)?;
            Ok((text::room(&shown.room.unwrap_or_default(), &shown.events), value))
        }
        Action::Close { room: room_id } => {
            let closed = response(api.force_close_room(ForceCloseRoomRequest { room_id }).await)?;
            let value = to_json("ForceCloseRoomResponse", &closed)?;
            let state = if closed.deleted { "was damaged, and is deleted" } else { "is closed" };
            Ok((format!("{} {state}", closed.room.unwrap_or_default().id), value))
        }
        Action::EndGame { room: room_id, winner } => {
            let ended = response(
                api.end_game(EndGameRequest { room_id, game_number: 0, winner: winner as i32 })
                    .await,
            )?;
            let value = to_json("EndGameResponse", &ended)?;
            Ok((text::room(&ended.room.unwrap_or_default(), &[]), value))
        }
        Action::Players { text, limit } => {
            let found = pages(limit, async |page_size, page_token| {
                let request = SearchPlayersRequest {
                    text: text.clone().unwrap_or_default(),
                    page_size,
                    page_token,
                };
                response(api.search_players(request).await)
                    .map(|page| (page.players, page.next_page_token))
            });
            let found = found.await?;
            Ok((players::list(&found), list_json("players", "ModeratedPlayer", &found)?))
        }
        Action::Player(Who { player: player_id }) => {
            show(response(api.get_player(GetPlayerRequest { player_id }).await)?.player)
        }
        Action::Rename { who, name, lock } => show(
            response(
                api.rename_player(RenamePlayerRequest { player_id: who.player, name, lock }).await,
            )?
            .player,
        ),
        Action::Suspend { who, duration, reason } => {
            let end_time = duration.map(|duration| (SystemTime::now() + duration).into());
            let request = SuspendPlayerRequest {
                player_id: who.player,
                end_time,
                reason: reason.unwrap_or_default(),
            };
            show(response(api.suspend_player(request).await)?.player)
        }
        Action::LiftSuspension(Who { player: player_id }) => {
            show(response(api.lift_suspension(LiftSuspensionRequest { player_id }).await)?.player)
        }
        Action::RevokeTokens(Who { player: player_id }) => {
            let (_, value) =
                show(response(api.revoke_tokens(RevokeTokensRequest { player_id }).await)?.player)?;
            Ok(("the player's tokens are revoked".into(), value))
        }
        Action::Recover(Who { player: player_id }) => {
            let code = response(
                api.recover_player(RecoverPlayerRequest { player_id, link_base: String::new() })
                    .await,
            )?;
            let text = format!(
                "{}\n{}\nit works once, for ten minutes; give it only to the player",
                code.code, code.url
            );
            Ok((text, to_json("RecoverPlayerResponse", &code)?))
        }
        Action::DeletePlayer(Who { player: player_id }) => {
            let deleted =
                response(api.delete_player(DeletePlayerRequest { player_id }).await)?.deleted;
            ensure!(deleted, "no player has that id any more; they have been deleted already");
            Ok((
                "the player is deleted, and their name goes within a minute".into(),
                json!({ "deleted": true }),
            ))
        }
        Action::Actions { player, limit } => {
            let actions = pages(limit, async |page_size, page_token| {
                let request = ListActionsRequest {
                    player_id: player.clone().unwrap_or_default(),
                    page_size,
                    page_token,
                };
                response(api.list_actions(request).await)
                    .map(|page| (page.actions, page.next_page_token))
            });
            let actions = actions.await?;
            Ok((players::actions(&actions), list_json("actions", "ModerationAction", &actions)?))
        }
    }
}

async fn totals(server: &Server) -> Result<Output> {
    let CountRoomsResponse { rooms, open_rooms } =
        response(server.rooms().await?.count_rooms(CountRoomsRequest {}).await)?;
    let players =
        response(server.matchmaking().await?.count_players(CountPlayersRequest {}).await)?.players;
    Ok((
        format!("players     {players}\nrooms       {rooms}\nopen rooms  {open_rooms}"),
        json!({ "players": players, "rooms": rooms, "openRooms": open_rooms }),
    ))
}

fn show(player: Option<ModeratedPlayer>) -> Result<Output> {
    let player = player.unwrap_or_default();
    Ok((players::details(&player), to_json("ModeratedPlayer", &player)?))
}

/// Reads pages up to the limit. `fetch` takes a size and a token, and returns items and the next token.
async fn pages<T>(
    Limit { limit }: Limit,
    mut fetch: impl AsyncFnMut(i32, String) -> Result<(Vec<T>, String)>,
) -> Result<Vec<T>> {
    let (mut all, mut token) = (Vec::new(), String::new());
    while let missing @ 1.. = (limit as usize).saturating_sub(all.len()) {
        let items;
        (items, token) = fetch(missing.try_into().unwrap_or(i32::MAX), token).await?;
        all.extend(items);
        if token.is_empty() {
            break;
        }
    }
    Ok(all)
}

fn list_json(key: &str, type_name: &str, items: &[impl Message]) -> Result<Value> {
    let values = items.iter().map(|item| to_json(type_name, item));
    Ok(json!({ key: values.collect::<Result<Vec<_>>>()? }))
}

/// A message in protobuf's canonical JSON, as the public API would give it.
fn to_json(type_name: &str, message: &impl Message) -> Result<Value> {
    static TYPES: LazyLock<DescriptorPool> = LazyLock::new(|| {
        DescriptorPool::decode(PUBLIC_DESCRIPTORS).expect("they were compiled with this program")
    });
    let of_type =
        TYPES.get_message_by_name(&format!("noughts.v1.{type_name}")).expect("it is in the protos");
    Ok(serde_json::to_value(DynamicMessage::decode(of_type, &*message.encode_to_vec())?)?)
}

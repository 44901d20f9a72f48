//! Reading rooms and playing in them.
//!
//! A command takes the room as the player saw it. A move or a draw applies only to that board, and
//! the other commands only to that game. A command that is too late is refused as `StaleRequest`.

use noughts_proto::v1::{room_service_client::RoomServiceClient, *};

use crate::{
    Client, Error,
    client::{by_play, rpc},
    error::required,
    lobby::request_id,
};

pub(crate) const PAGE_SIZE: i32 = 200;
/// Less than one attempt may take.
pub(crate) const LONG_POLL: prost_types::Duration = prost_types::Duration { seconds: 10, nanos: 0 };

/// Sends a command by `Play` or as a call, and gives the room in its response.
macro_rules! command {
    ($client:expr, $method:ident, $name:ident, $request:expr) => {
        required(
            rpc!($client, RoomServiceClient::$method, $request, Some(by_play!($name))).await?.room,
        )
        .inspect(|room| $client.turns_seen.record(room))
    };
}

impl Client {
    /// The room with this link or id, and this player's seats in it.
    pub async fn room(&self, link: &str) -> Result<GetRoomResponse, Error> {
        let request = GetRoomRequest { room_id: link.into() };
        let found = rpc!(self, RoomServiceClient::get_room, request).await?;
        found.room.iter().for_each(|room| self.turns_seen.record(room));
        Ok(found)
    }

    /// The room as soon as it is past `after_version`, or else after 10 seconds. This is for a
    /// program that cannot keep a [`watch_room`](Self::watch_room) open between its steps.
    pub async fn wait_room(
        &self,
        link: &str,
        after_version: i64,
    ) -> Result<WaitRoomResponse, Error> {
        let request = WaitRoomRequest {
            room_id: link.into(),
            after_version: Some(after_version),
            wait: Some(LONG_POLL),
        };
        let news = rpc!(self, RoomServiceClient::wait_room, request).await?;
        news.room.iter().for_each(|room| self.turns_seen.record(room));
        Ok(news)
    }

    /// All of this player's rooms, newest first.
    pub async fn rooms(&self, include_closed: bool) -> Result<Vec<Room>, Error> {
        all_pages(|page_token| async move {
            let request = ListRoomsRequest { include_closed, page_size: PAGE_SIZE, page_token };
            let page = rpc!(self, RoomServiceClient::list_rooms, request).await?;
            Ok((page.rooms, page.next_page_token))
        })
        .await
    }

    /// All of a room's games, oldest first.
    pub async fn games(&self, link: &str) -> Result<Vec<Game>, Error> {
        all_pages(|page_token| async move {
            let request =
                ListGamesRequest { room_id: link.into(), page_size: PAGE_SIZE, page_token };
            let page = rpc!(self, RoomServiceClient::list_games, request).await?;
            Ok((page.games, page.next_page_token))
        })
        .await
    }

    /// Plays the next move in `seen`, the room as the player saw it, or fails with `StaleRequest`
    /// if the game has moved on. In a timed game the client reports how long ago it received the
    /// turn, so that the server can refund network lag.
    pub async fn make_move(&self, seen: &Room, square: i32) -> Result<Room, Error> {
        self.play(seen, Move::place(square)).await
    }

    /// Like [`make_move`](Self::make_move), but takes any [`Move`], such as a slide in a
    /// three-piece game or a move that the server suggested.
    pub async fn play(&self, seen: &Room, played: Move) -> Result<Room, Error> {
        let (room_id, game_number, game) = current_game(seen)?;
        let (r#move, move_number) = (Some(played), next_move_number(game));
        let think_time = self.turns_seen.think_time(seen).and_then(|time| time.try_into().ok());
        let request = MakeMoveRequest { room_id, r#move, game_number, move_number, think_time };
        command!(self, make_move, MakeMove, request)
    }

    /// Gives up the game in `seen`; on a shared device, for the side to move there.
    pub async fn resign(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, game) = current_game(seen)?;
        let is_shared = seen.mode() == RoomMode::SharedDevice;
        let mark = if is_shared { game.turn } else { Mark::Unspecified.into() };
        command!(
            self,
            resign,
            Resign,
            ResignRequest { room_id, game_number, mark, whole_series: false }
        )
    }

    /// Gives up the undecided series in `seen`, during a game or between two.
    pub async fn resign_series(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, _) = current_game(seen)?;
        let request =
            ResignRequest { room_id, game_number, whole_series: true, ..Default::default() };
        command!(self, resign, Resign, request)
    }

    /// Takes the win once the `claimable_time` of the game, or of the room's presence, has passed.
    pub async fn claim_win(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, _) = current_game(seen)?;
        command!(self, claim_win, ClaimWin, ClaimWinRequest { room_id, game_number })
    }

    /// Proposes a draw on the board in `seen`, or agrees to the other player's offer.
    pub async fn offer_draw(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, game) = current_game(seen)?;
        let move_number = next_move_number(game);
        let request =
            OfferDrawRequest { room_id, game_number, move_number, request_id: request_id() };
        command!(self, offer_draw, OfferDraw, request)
    }

    /// Says no to the other player's offer of a draw.
    pub async fn decline_draw(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, game) = current_game(seen)?;
        let request =
            DeclineDrawRequest { room_id, game_number, move_number: next_move_number(game) };
        command!(self, decline_draw, DeclineDraw, request)
    }

    /// Offers to play again, or takes up the other's offer.
    pub async fn offer_rematch(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, _) = current_game(seen)?;
        let request = OfferRematchRequest { room_id, game_number, request_id: request_id() };
        command!(self, offer_rematch, OfferRematch, request)
    }

    /// Says no to playing again.
    pub async fn decline_rematch(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, _) = current_game(seen)?;
        let request = DeclineRematchRequest { room_id, game_number };
        command!(self, decline_rematch, DeclineRematch, request)
    }

    /// Takes back this player's offer to play again.
    pub async fn withdraw_rematch(&self, seen: &Room) -> Result<Room, Error> {
        let (room_id, game_number, _) = current_game(seen)?;
        let request = WithdrawRematchRequest { room_id, game_number };
        command!(self, withdraw_rematch, WithdrawRematch, request)
    }

    /// Closes the room for good, and returns it with its final tally. Before this player's first
    /// move in a quick match, this calls the match off.
    pub async fn close_room(&self, link: &str) -> Result<Room, Error> {
        command!(self, close_room, CloseRoom, CloseRoomRequest { room_id: link.into() })
    }
}

/// Refuses a room with no game: a request without a game number is not safe to retry.
fn current_game(seen: &Room) -> Result<(String, i32, &Game), Error> {
    let game = seen.game.as_ref().ok_or_else(|| {
        let (reason, message) = match seen.status() {
            RoomStatus::Closed => (ErrorReason::RoomClosed, "This room is closed."),
            _ => (ErrorReason::GameNotStarted, "The game has not started yet."),
        };
        Error::Refused { reason, message: message.into() }
    })?;
    Ok((seen.id.clone(), game.number, game))
}

fn next_move_number(game: &Game) -> i32 {
    game.moves.len() as i32 + 1
}

async fn all_pages<T, F>(page: impl Fn(String) -> F) -> Result<Vec<T>, Error>
where
    F: Future<Output = Result<(Vec<T>, String), Error>>,
{
    let (mut all, mut token) = page(String::new()).await?;
    while !token.is_empty() {
        let (more, next_token) = page(token).await?;
        all.extend(more);
        token = next_token;
    }
    Ok(all)
}

//! Looking after players and rooms, with a moderator's key or an API key. Lists take an empty token
//! for their first page.

use std::time::SystemTime;

use noughts_proto::v1::{moderation_service_client::ModerationServiceClient, *};

use crate::{Client, Error, client::rpc, error::required};

impl Client {
    /// Finds players by part of a name or alias, or by a whole id or external id.
    pub async fn search_players(
        &self,
        text: &str,
        page_token: &str,
    ) -> Result<SearchPlayersResponse, Error> {
        let request =
            SearchPlayersRequest { text: text.into(), page_size: 0, page_token: page_token.into() };
        rpc!(self, ModerationServiceClient::search_players, request).await
    }

    /// One player, as a moderator sees them.
    pub async fn player(&self, player_id: &str) -> Result<ModeratedPlayer, Error> {
        let request = GetPlayerRequest { player_id: player_id.into() };
        required(rpc!(self, ModerationServiceClient::get_player, request).await?.player)
    }

    /// Renames a player, in their seats too. Without `lock` they can change the name back.
    pub async fn rename_player(
        &self,
        player_id: &str,
        name: &str,
        lock: bool,
    ) -> Result<ModeratedPlayer, Error> {
        let request = RenamePlayerRequest { player_id: player_id.into(), name: name.into(), lock };
        required(rpc!(self, ModerationServiceClient::rename_player, request).await?.player)
    }

    /// Refuses all of a player's calls until `end_time`, or else for good.
    pub async fn suspend_player(
        &self,
        player_id: &str,
        end_time: Option<SystemTime>,
        reason: &str,
    ) -> Result<ModeratedPlayer, Error> {
        let request = SuspendPlayerRequest {
            player_id: player_id.into(),
            end_time: end_time.map(Into::into),
            reason: reason.into(),
        };
        required(rpc!(self, ModerationServiceClient::suspend_player, request).await?.player)
    }

    /// Ends a player's suspension early.
    pub async fn lift_suspension(&self, player_id: &str) -> Result<ModeratedPlayer, Error> {
        let request = LiftSuspensionRequest { player_id: player_id.into() };
        required(rpc!(self, ModerationServiceClient::lift_suspension, request).await?.player)
    }

    /// Ends every token that a player has had.
    pub async fn revoke_tokens(&self, player_id: &str) -> Result<ModeratedPlayer, Error> {
        let request = RevokeTokensRequest { player_id: player_id.into() };
        required(rpc!(self, ModerationServiceClient::revoke_tokens, request).await?.player)
    }

    /// A device code for a player who has lost their token. Needs an API key.
    pub async fn recover_player(&self, player_id: &str) -> Result<RecoverPlayerResponse, Error> {
        let request = RecoverPlayerRequest { player_id: player_id.into(), ..Default::default() };
        rpc!(self, ModerationServiceClient::recover_player, request).await
    }

    /// Deletes a player for good, and resigns their games.
    pub async fn delete_player(&self, player_id: &str) -> Result<(), Error> {
        let request = DeletePlayerRequest { player_id: player_id.into() };
        rpc!(self, ModerationServiceClient::delete_player, request).await.map(drop)
    }

    /// Finds rooms, private ones too, by part of a seat's name, a player's id or a room's link.
    pub async fn search_rooms(
        &self,
        text: &str,
        page_token: &str,
    ) -> Result<SearchRoomsResponse, Error> {
        let request = SearchRoomsRequest {
            text: text.into(),
            page_token: page_token.into(),
            ..Default::default()
        };
        rpc!(self, ModerationServiceClient::search_rooms, request).await
    }

    /// A room with its latest events.
    pub async fn inspect_room(&self, link: &str) -> Result<InspectRoomResponse, Error> {
        rpc!(
            self,
            ModerationServiceClient::inspect_room,
            InspectRoomRequest { room_id: link.into() }
        )
        .await
    }

    /// Gives a game in progress to one side, or with `None` makes it a draw.
    pub async fn end_game(
        &self,
        link: &str,
        game_number: i32,
        winner: Option<Mark>,
    ) -> Result<Room, Error> {
        let request = EndGameRequest {
            room_id: link.into(),
            game_number,
            winner: winner.unwrap_or_default().into(),
        };
        required(rpc!(self, ModerationServiceClient::end_game, request).await?.room)
    }

    /// Closes any room, which cancels a match.
    pub async fn force_close_room(&self, link: &str) -> Result<Room, Error> {
        let request = ForceCloseRoomRequest { room_id: link.into() };
        required(rpc!(self, ModerationServiceClient::force_close_room, request).await?.room)
    }

    /// What moderators have done to one player, or with `None` to all, newest first.
    pub async fn actions(
        &self,
        player_id: Option<&str>,
        page_token: &str,
    ) -> Result<ListActionsResponse, Error> {
        let request = ListActionsRequest {
            player_id: player_id.unwrap_or_default().into(),
            page_size: 0,
            page_token: page_token.into(),
        };
        rpc!(self, ModerationServiceClient::list_actions, request).await
    }
}

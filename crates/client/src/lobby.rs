//! Getting players seated.

use noughts_proto::v1::{
    info_service_client::InfoServiceClient, matchmaking_service_client::MatchmakingServiceClient,
    opponent_service_client::OpponentServiceClient, *,
};

use crate::{
    Client, Error,
    client::{required, rpc},
};

/// How a player wants to appear in a room. What is left out, the server chooses.
///
/// ```
/// let choice = noughts_client::SeatChoice::default().name("Ana").character("odo");
/// ```
#[derive(Clone, Debug, Default)]
pub struct SeatChoice {
    pub(crate) name: Option<String>,
    pub(crate) character_id: String,
}

impl SeatChoice {
    /// Otherwise the player's own name, or the character's.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Otherwise the first character that is free.
    #[must_use]
    pub fn character(self, id: impl Into<String>) -> Self {
        Self { character_id: id.into(), ..self }
    }
}

impl Client {
    /// The server's version and settings.
    pub async fn server_info(&self) -> Result<GetServerInfoResponse, Error> {
        rpc!(self, InfoServiceClient::get_server_info, GetServerInfoRequest {}).await
    }

    /// Who a player can be.
    pub async fn characters(&self) -> Result<Vec<Character>, Error> {
        Ok(rpc!(self, MatchmakingServiceClient::list_characters, ListCharactersRequest {})
            .await?
            .characters)
    }

    /// The computer players, easiest first.
    pub async fn opponents(&self) -> Result<Vec<Opponent>, Error> {
        Ok(rpc!(self, OpponentServiceClient::list_opponents, ListOpponentsRequest {})
            .await?
            .opponents)
    }

    /// Makes a room that waits for a friend. Send them its `url`. No rules means classic.
    pub async fn create_invite(
        &self,
        seat: SeatChoice,
        rules: Option<Rules>,
    ) -> Result<Room, Error> {
        let SeatChoice { name, character_id } = seat;
        let request = CreateInviteRequest { name, character_id, rules, request_id: request_id() };
        required(rpc!(self, MatchmakingServiceClient::create_invite, request).await?.room)
    }

    /// What this player can do with a room's link or id. Changes nothing.
    pub async fn invite(&self, link: &str) -> Result<GetInviteResponse, Error> {
        rpc!(self, MatchmakingServiceClient::get_invite, GetInviteRequest { room_id: link.into() })
            .await
    }

    /// Takes the free seat in the room with this link or id.
    pub async fn accept_invite(&self, link: &str, seat: SeatChoice) -> Result<Room, Error> {
        let SeatChoice { name, character_id } = seat;
        let request = AcceptInviteRequest { room_id: link.into(), name, character_id };
        required(rpc!(self, MatchmakingServiceClient::accept_invite, request).await?.room)
    }

    /// Starts a game against the computer, whose moves arrive on [`watch_room`](Self::watch_room).
    pub async fn start_computer_game(
        &self,
        opponent_id: &str,
        seat: SeatChoice,
        rules: Option<Rules>,
    ) -> Result<Room, Error> {
        let (SeatChoice { name, character_id }, opponent_id) = (seat, opponent_id.into());
        let request = StartComputerGameRequest {
            opponent_id,
            name,
            character_id,
            rules,
            request_id: request_id(),
        };
        required(rpc!(self, MatchmakingServiceClient::start_computer_game, request).await?.room)
    }

    /// Starts a game in which this player holds both seats.
    pub async fn start_shared_game(
        &self,
        x: SeatChoice,
        o: SeatChoice,
        rules: Option<Rules>,
    ) -> Result<Room, Error> {
        let request = StartSharedGameRequest {
            x_name: x.name,
            o_name: o.name,
            x_character_id: x.character_id,
            o_character_id: o.character_id,
            rules,
            request_id: request_id(),
        };
        required(rpc!(self, MatchmakingServiceClient::start_shared_game, request).await?.room)
    }
}

pub(crate) fn request_id() -> String {
    format!("{:032x}", rand::random::<u128>())
}

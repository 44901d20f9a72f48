//! Creating and joining rooms.

use noughts_proto::v1::{
    info_service_client::InfoServiceClient, matchmaking_service_client::MatchmakingServiceClient,
    opponent_service_client::OpponentServiceClient, *,
};

use crate::{Client, Error, client::rpc, error::required};

/// How a player wants to appear in a room. The server chooses whatever is left out.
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
    /// Sets the seat's name. The default is the player's own name, or else the character's.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Sets the character. The default is the first one that is free.
    #[must_use]
    pub fn character(self, id: impl Into<String>) -> Self {
        Self { character_id: id.into(), ..self }
    }
}

/// What an invite asks for besides its rules.
///
/// ```
/// use noughts_client::{InviteOptions, v1::Series};
///
/// let options = InviteOptions::default().series(Series::first_to(3)).private();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct InviteOptions {
    series: Option<Series>,
    private: bool,
}

impl InviteOptions {
    /// Plays until one side has won enough games.
    #[must_use]
    pub fn series(self, series: Series) -> Self {
        Self { series: Some(series), ..self }
    }

    /// Lets nobody watch once the friend has joined.
    #[must_use]
    pub fn private(self) -> Self {
        Self { private: true, ..self }
    }
}

impl Client {
    /// The server's version and settings.
    pub async fn server_info(&self) -> Result<GetServerInfoResponse, Error> {
        rpc!(self, InfoServiceClient::get_server_info, GetServerInfoRequest {}).await
    }

    /// The characters that a player can appear as.
    pub async fn characters(&self) -> Result<Vec<Character>, Error> {
        let request = ListCharactersRequest {};
        Ok(rpc!(self, MatchmakingServiceClient::list_characters, request).await?.characters)
    }

    /// The games to offer, classic first, with their names in the client's language.
    pub async fn variants(&self) -> Result<Vec<Variant>, Error> {
        let request = ListVariantsRequest {};
        Ok(rpc!(self, MatchmakingServiceClient::list_variants, request).await?.variants)
    }

    /// The computer players, easiest first.
    pub async fn opponents(&self) -> Result<Vec<Opponent>, Error> {
        let request = ListOpponentsRequest {};
        Ok(rpc!(self, OpponentServiceClient::list_opponents, request).await?.opponents)
    }

    /// Makes a room that waits for a friend, who joins by its `url`. The default rules are classic.
    pub async fn create_invite(
        &self,
        seat: SeatChoice,
        rules: Option<Rules>,
    ) -> Result<Room, Error> {
        self.create_invite_with(seat, rules, InviteOptions::default()).await
    }

    /// Like [`create_invite`](Self::create_invite), for a series or a private room.
    pub async fn create_invite_with(
        &self,
        seat: SeatChoice,
        rules: Option<Rules>,
        options: InviteOptions,
    ) -> Result<Room, Error> {
        let (SeatChoice { name, character_id }, InviteOptions { series, private }) =
            (seat, options);
        let request = CreateInviteRequest {
            name,
            character_id,
            rules,
            request_id: request_id(),
            series,
            private,
        };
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
        let SeatChoice { name, character_id } = seat;
        let (opponent_id, request_id) = (opponent_id.into(), request_id());
        let request =
            StartComputerGameRequest { opponent_id, name, character_id, rules, request_id };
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

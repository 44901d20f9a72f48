//! Checks what a player asks for, in the order in which the API ranks its errors, and has the rooms
//! service seat them. Who gets a contested seat is decided there, in the room's own commit.

use std::sync::Arc;

use noughts_proto::{
    internal::v1::{
        CreateRoomRequest, GetOpponentRequest, TakeSeatRequest,
        roster_service_client::RosterServiceClient, seating_service_client::SeatingServiceClient,
    },
    v1::{
        self, matchmaking_service_server::MatchmakingService,
        room_service_client::RoomServiceClient, *,
    },
};
use noughts_roster::Identity;
use noughts_rules::Terms;
use noughts_service::{CallerExt, LIMITED, Link, Reply, Settings};
use tonic::{Request, Response, Status, codegen::BoxStream};

use crate::{
    choices::{self, first_free, seat},
    leaderboard,
    quick_match::QuickMatch,
    store::{Player, Store},
};

pub(crate) struct Matchmaker {
    pub store: Arc<Store>,
    pub quick_match: QuickMatch,
    pub rooms: Link,
    pub opponent: Link,
    pub settings: Settings,
}

#[tonic::async_trait]
impl MatchmakingService for Matchmaker {
    async fn list_characters(
        &self,
        _: Request<ListCharactersRequest>,
    ) -> Reply<ListCharactersResponse> {
        Ok(Response::new(ListCharactersResponse { characters: self.characters().collect() }))
    }

    async fn create_invite(
        &self,
        request: Request<CreateInviteRequest>,
    ) -> Reply<CreateInviteResponse> {
        let player = self.store.player(request.caller()?).await?;
        let CreateInviteRequest { name, character_id, rules, request_id } = request.into_inner();
        let x = self.own_seat(player, name.as_deref(), &character_id, None)?;
        let room = self.create_room(RoomMode::Invite, x, None, rules, request_id).await?;
        Ok(Response::new(CreateInviteResponse { room }))
    }

    async fn get_invite(&self, request: Request<GetInviteRequest>) -> Reply<GetInviteResponse> {
        let caller = request.optional_caller();
        let room = self.room(request.into_inner().room_id).await?;
        let is_mine = |seat: &Seat| caller.is_some_and(|caller| seat.player_id == caller.as_str());
        let seats = [(Mark::X, &room.x), (Mark::O, &room.o)].into_iter();
        let my_marks: Vec<_> = seats
            .filter(|(_, seat)| seat.as_ref().is_some_and(is_mine))
            .map(|(mark, _)| mark.into())
            .collect();
        let is_waiting = room.status() == RoomStatus::Waiting;
        let is_free =
            |character: &v1::Character| is_waiting && hosts_character(&room) != Some(&character.id);
        Ok(Response::new(GetInviteResponse {
            joinable: is_waiting && my_marks.is_empty(),
            available_characters: self.characters().filter(is_free).collect(),
            my_marks,
            room: Some(room),
        }))
    }

    async fn accept_invite(
        &self,
        request: Request<AcceptInviteRequest>,
    ) -> Reply<AcceptInviteResponse> {
        let player = self.store.player(request.caller()?).await?;
        let AcceptInviteRequest { room_id, name, character_id } = request.into_inner();
        let room = self.room(room_id).await?;
        let seat = self.own_seat(player, name.as_deref(), &character_id, hosts_character(&room))?;
        let take_seat = TakeSeatRequest { room_id: room.id, seat: Some(seat) };
        let room = self.seating().take_seat(take_seat).await?.into_inner().room;
        Ok(Response::new(AcceptInviteResponse { room }))
    }

    async fn start_computer_game(
        &self,
        request: Request<StartComputerGameRequest>,
    ) -> Reply<StartComputerGameResponse> {
        let player = self.store.player(request.caller()?).await?;
        let StartComputerGameRequest { opponent_id, name, character_id, rules, request_id } =
            request.into_inner();
        let mut roster = RosterServiceClient::new(self.opponent.clone());
        let found = roster.get_opponent(GetOpponentRequest { opponent_id }).await?.into_inner();
        let o =
            found.opponent.map(|it| Seat { opponent_id: it.id, name: it.name, ..Seat::default() });
        let x = self.own_seat(player, name.as_deref(), &character_id, None)?;
        let room = self.create_room(RoomMode::Computer, x, o, rules, request_id).await?;
        Ok(Response::new(StartComputerGameResponse { room }))
    }

    async fn start_shared_game(
        &self,
        request: Request<StartSharedGameRequest>,
    ) -> Reply<StartSharedGameResponse> {
        let player = self.store.player(request.caller()?).await?.id;
        let request = request.into_inner();
        let roster = &self.settings.roster;
        let x_character = choices::character(roster, &request.x_character_id)?;
        let o_character = choices::character(roster, &request.o_character_id)?;
        let [x_character, o_character] = choices::two_characters(roster, x_character, o_character);
        let x =
            seat(player, choices::name(request.x_name.as_deref())?.map(String::from), x_character);
        let o =
            seat(player, choices::name(request.o_name.as_deref())?.map(String::from), o_character);
        let room = self
            .create_room(RoomMode::SharedDevice, x, Some(o), request.rules, request.request_id)
            .await?;
        Ok(Response::new(StartSharedGameResponse { room }))
    }

    type FindMatchStream = BoxStream<FindMatchResponse>;

    async fn find_match(&self, request: Request<FindMatchRequest>) -> Reply<Self::FindMatchStream> {
        let is_limited = request.metadata().contains_key(LIMITED);
        self.quick_match
            .find(request.caller()?, request.into_inner(), is_limited)
            .await
            .map(Response::new)
    }

    async fn get_leaderboard(
        &self,
        request: Request<GetLeaderboardRequest>,
    ) -> Reply<GetLeaderboardResponse> {
        let caller = request.optional_caller();
        leaderboard::page(&self.store, request.into_inner(), caller, self.settings.public_names)
            .await
            .map(Response::new)
    }

    async fn get_rating_changes(
        &self,
        request: Request<GetRatingChangesRequest>,
    ) -> Reply<GetRatingChangesResponse> {
        let [x, o] = self.store.rating_changes(request.get_ref().room_id.parse()?).await?;
        Ok(Response::new(GetRatingChangesResponse { x, o }))
    }
}

impl Matchmaker {
    fn characters(&self) -> impl Iterator<Item = v1::Character> {
        self.settings.roster.characters().map(|Identity { id, name, .. }| v1::Character {
            id: id.clone(),
            name: name.clone(),
            image_url: self.settings.portrait_url(id),
        })
    }

    /// The seat that a player asks for, with what they left out filled in.
    fn own_seat(
        &self,
        player: Player,
        name: Option<&str>,
        character_id: &str,
        taken_id: Option<&str>,
    ) -> Result<Seat, Status> {
        let roster = &self.settings.roster;
        let character =
            choices::character(roster, character_id)?.unwrap_or(first_free(roster, taken_id));
        Ok(seat(player.id, choices::name(name)?.map(String::from).or(player.name), character))
    }

    fn seating(&self) -> SeatingServiceClient<Link> {
        SeatingServiceClient::new(self.rooms.clone())
    }

    async fn room(&self, room_id: String) -> Result<Room, Status> {
        let found =
            RoomServiceClient::new(self.rooms.clone()).get_room(GetRoomRequest { room_id }).await?;
        Ok(found.into_inner().room.unwrap_or_default())
    }

    async fn create_room(
        &self,
        mode: RoomMode,
        x: Seat,
        o: Option<Seat>,
        rules: Option<Rules>,
        request_id: String,
    ) -> Result<Option<Room>, Status> {
        let terms = Terms::try_from(rules.unwrap_or_default())?;
        if terms.clock.is_some() && mode != RoomMode::Invite {
            return Err(
                ErrorReason::InvalidRules.status("Clocks are only for games between two people.")
            );
        }
        choices::check_request_id(&request_id)?;
        let (mode, rules, x) = (mode.into(), Some(terms.into()), Some(x));
        let request = CreateRoomRequest { mode, rules, x, o, request_id, ..Default::default() };
        Ok(self.seating().create_room(request).await?.into_inner().room)
    }
}

fn hosts_character(room: &Room) -> Option<&str> {
    room.x.as_ref().map(|host| host.character_id.as_str())
}

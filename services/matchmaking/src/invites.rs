//! Rooms made without the queue: an invite, or a game against the computer or on one device.
//!
//! The checks run in the order in which the API ranks its errors. An invite is only a waiting room,
//! and nothing is stored here, so the race for its seat is settled in the room's own commit.

use noughts_locales::message;
use noughts_proto::{
    internal::v1::{
        CreateRoomRequest, GetOpponentRequest, TakeSeatRequest,
        roster_service_client::RosterServiceClient, seating_service_client::SeatingServiceClient,
    },
    v1::{self, room_service_client::RoomServiceClient, *},
};
use noughts_roster::Identity;
use noughts_rules::Terms;
use noughts_service::{CallerExt, Deployment, Link, on_behalf_of};
use tonic::{Request, Status};

use crate::{
    matches,
    players::Player,
    seats::{self, first_free, seat},
    validation::check_request_id,
};

pub(crate) struct Invites {
    pub rooms: Link,
    pub opponent: Link,
    pub deployment: Deployment,
}

impl Invites {
    pub(crate) async fn create(
        &self,
        player: Player,
        request: CreateInviteRequest,
    ) -> Result<Option<Room>, Status> {
        let x = self.own_seat(player, request.name.as_deref(), &request.character_id, None)?;
        let series = request.series.map(matches::read_series).transpose()?;
        let room = CreateRoomRequest {
            series,
            private: request.private,
            ..with_seats(RoomMode::Invite, x, None)
        };
        self.create_room(room, request.rules, request.request_id).await
    }

    pub(crate) async fn get(
        &self,
        call: Request<GetInviteRequest>,
    ) -> Result<GetInviteResponse, Status> {
        let (caller, room_id) = (call.optional_caller(), call.get_ref().room_id.clone());
        let room = self.room(call.pass_on(GetRoomRequest { room_id })).await?;
        let is_mine = |seat: &Seat| caller.is_some_and(|caller| seat.player_id == caller.as_str());
        let seats = [(Mark::X, &room.x), (Mark::O, &room.o)].into_iter();
        let my_seats = seats.filter(|(_, seat)| seat.as_ref().is_some_and(is_mine));
        let my_marks = Vec::from_iter(my_seats.map(|(mark, _)| mark.into()));
        let is_waiting = room.status() == RoomStatus::Waiting;
        let is_free =
            |character: &v1::Character| is_waiting && hosts_character(&room) != Some(&character.id);
        Ok(GetInviteResponse {
            joinable: is_waiting && my_marks.is_empty(),
            available_characters: self.characters().filter(is_free).collect(),
            my_marks,
            room: Some(room),
        })
    }

    pub(crate) async fn accept(
        &self,
        player: Player,
        request: AcceptInviteRequest,
    ) -> Result<Option<Room>, Status> {
        let room =
            self.room(on_behalf_of(player.id, GetRoomRequest { room_id: request.room_id })).await?;
        let taken = hosts_character(&room);
        let seat = self.own_seat(player, request.name.as_deref(), &request.character_id, taken)?;
        let take_seat = TakeSeatRequest { room_id: room.id, seat: Some(seat) };
        Ok(self.seating().take_seat(take_seat).await?.into_inner().room)
    }

    pub(crate) async fn start_computer_game(
        &self,
        player: Player,
        request: StartComputerGameRequest,
    ) -> Result<Option<Room>, Status> {
        let mut roster = RosterServiceClient::new(self.opponent.clone());
        let get_opponent = GetOpponentRequest { opponent_id: request.opponent_id };
        let opponent = roster.get_opponent(get_opponent).await?.into_inner().opponent;
        let o = opponent.map(|it| Seat { opponent_id: it.id, name: it.name, ..Seat::default() });
        let x = self.own_seat(player, request.name.as_deref(), &request.character_id, None)?;
        self.create_room(with_seats(RoomMode::Computer, x, o), request.rules, request.request_id)
            .await
    }

    pub(crate) async fn start_shared_game(
        &self,
        player: Player,
        request: StartSharedGameRequest,
    ) -> Result<Option<Room>, Status> {
        let roster = &self.deployment.roster;
        let x_character = seats::character(roster, &request.x_character_id)?;
        let o_character = seats::character(roster, &request.o_character_id)?;
        let [x_character, o_character] = seats::two_characters(roster, x_character, o_character);
        let x = seat(
            player.id,
            seats::chosen_name(roster, &player, "x_name", request.x_name.as_deref())?,
            x_character,
        );
        let o = seat(
            player.id,
            seats::chosen_name(roster, &player, "o_name", request.o_name.as_deref())?,
            o_character,
        );
        self.create_room(
            with_seats(RoomMode::SharedDevice, x, Some(o)),
            request.rules,
            request.request_id,
        )
        .await
    }

    pub(crate) fn characters(&self) -> impl Iterator<Item = v1::Character> {
        self.deployment.roster.characters().map(|Identity { id, name, .. }| v1::Character {
            id: id.clone(),
            name: name.clone(),
            image_url: self.deployment.portrait_url(id),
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
        let roster = &self.deployment.roster;
        let character =
            seats::character(roster, character_id)?.unwrap_or(first_free(roster, taken_id));
        Ok(seat(
            player.id,
            seats::chosen_name(roster, &player, "name", name)?.or(player.name),
            character,
        ))
    }

    fn seating(&self) -> SeatingServiceClient<Link> {
        SeatingServiceClient::new(self.rooms.clone())
    }

    async fn room(&self, request: Request<GetRoomRequest>) -> Result<Room, Status> {
        let found = RoomServiceClient::new(self.rooms.clone()).get_room(request).await?;
        Ok(found.into_inner().room.unwrap_or_default())
    }

    async fn create_room(
        &self,
        room: CreateRoomRequest,
        rules: Option<Rules>,
        request_id: String,
    ) -> Result<Option<Room>, Status> {
        let terms = Terms::try_from(rules.unwrap_or_default())?;
        if terms.clock.is_some() && room.mode() != RoomMode::Invite {
            let why = message!("error-clock-mode");
            return Err(ErrorReason::InvalidRules.status(why));
        }
        check_request_id(&request_id)?;
        let request = CreateRoomRequest { rules: Some(terms.into()), request_id, ..room };
        Ok(self.seating().create_room(request).await?.into_inner().room)
    }
}

fn with_seats(mode: RoomMode, x: Seat, o: Option<Seat>) -> CreateRoomRequest {
    CreateRoomRequest { mode: mode.into(), x: Some(x), o, ..Default::default() }
}

fn hosts_character(room: &Room) -> Option<&str> {
    room.x.as_ref().map(|host| host.character_id.as_str())
}

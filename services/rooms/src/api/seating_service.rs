use futures_util::future::join_all;
use noughts_base::Time;
use noughts_locales::message;
use noughts_proto::{
    PlayerId,
    internal::v1::{seating_service_server::SeatingService, *},
    paging::{AfterRoom, PageCursor},
    read_duration,
    v1::{self, ErrorReason},
};
use noughts_service::CallerExt;
use tonic::{Request, Response, Status};

use super::{Api, Reply};
use crate::{
    room::{self, Command, Occupant, Options, Origin, Room, Seat, Series, Setup},
    rooms::is_gone,
    write::RequestId,
};

const SEATS_PER_PAGE: u32 = 100;
const REQUEST_PAGE_SIZE: u32 = 200;

#[tonic::async_trait]
impl SeatingService for Api {
    async fn create_room(&self, request: Request<CreateRoomRequest>) -> Reply<CreateRoomResponse> {
        let (call, request) = (request.pass_on(()), request.into_inner());
        let asked_mode = request.mode();
        let (creator, x) = person(request.x)?;
        let (origin, o) = match asked_mode {
            v1::RoomMode::Invite => (Origin::Invite, None),
            v1::RoomMode::Computer => (Origin::Solo, Some(computer(request.o)?)),
            v1::RoomMode::SharedDevice => (Origin::Solo, Some(person(request.o)?.1)),
            v1::RoomMode::QuickMatch => (Origin::QuickMatch, Some(person(request.o)?.1)),
            v1::RoomMode::Match => (Origin::Match, Some(person(request.o)?.1)),
            v1::RoomMode::Unspecified => return Err(malformed("a mode")),
        };
        let terms = request.rules.unwrap_or_default().try_into()?;
        let series = request.series.map(|it| Series::new(it.wins, it.max_games));
        let options = Options {
            is_private: request.private || self.makes_all_private,
            spectators: request
                .spectator_ids
                .iter()
                .map(|id| player(id))
                .collect::<Result<_, _>>()?,
            turn_limit: request.turn_limit.and_then(read_duration),
            metadata: request.metadata,
        };
        let setup = Setup { origin, is_rated: request.rated, terms, series, options, x, o };
        let owner = if origin == Origin::Match { PlayerId::BACKEND } else { creator };
        let request_id =
            Some(RequestId { owner, id: request.request_id }).filter(|it| !it.id.is_empty());
        let record = match origin {
            Origin::QuickMatch => {
                self.rooms.create_with_id(request.room_id.parse()?, setup).await?
            }
            _ => self.rooms.create(request_id, setup).await?,
        };
        Ok(Response::new(CreateRoomResponse { room: self.show_to(&call, &record) }))
    }

    async fn find_requested_match(
        &self,
        call: Request<FindRequestedMatchRequest>,
    ) -> Reply<FindRequestedMatchResponse> {
        let made = self.rooms.store.room_made_by(PlayerId::BACKEND, &call.get_ref().request_id);
        let room = match made.await? {
            Some(id) => self.show_to(&call, &*self.rooms.read(id).await?),
            None => None,
        };
        Ok(Response::new(FindRequestedMatchResponse { room }))
    }

    async fn take_seat(&self, request: Request<TakeSeatRequest>) -> Reply<TakeSeatResponse> {
        let TakeSeatRequest { room_id, seat } = request.into_inner();
        let record = self.rooms.execute(room_id.parse()?, Command::Join(person(seat)?.1)).await?;
        Ok(Response::new(TakeSeatResponse { room: self.show(&record) }))
    }

    async fn check_room_count(
        &self,
        request: Request<CheckRoomCountRequest>,
    ) -> Reply<CheckRoomCountResponse> {
        self.rooms.check_room_count(player(&request.get_ref().player_id)?).await?;
        Ok(Response::new(CheckRoomCountResponse {}))
    }

    async fn list_openings(
        &self,
        request: Request<ListOpeningsRequest>,
    ) -> Reply<ListOpeningsResponse> {
        let mut openings = Vec::new();
        for id in &request.get_ref().room_ids {
            // A room that is damaged or gone must not keep its players from searching.
            let room = self.rooms.store.room(id.parse()?).await.ok().flatten();
            openings.extend(room.and_then(|record| opening(&record.room, self.rooms.now())));
        }
        Ok(Response::new(ListOpeningsResponse { openings }))
    }

    async fn forget_player(
        &self,
        request: Request<ForgetPlayerRequest>,
    ) -> Reply<ForgetPlayerResponse> {
        let ForgetPlayerRequest { player_id, page_token, by_operator } = request.into_inner();
        let (player, before) = (player(&player_id)?, AfterRoom::from_token(&page_token)?);
        let seats = self.rooms.store.seats_of(player, before, SEATS_PER_PAGE).await?;
        if seats.is_empty() && before.is_some() {
            self.rooms.store.delete_requests(player).await?;
        }
        let forgetting = seats.iter().map(|seat| {
            self.rooms.execute_or_delete(seat.1, Command::Forget { player, by_operator })
        });
        let start = self.rooms.now();
        let forgotten = join_all(forgetting).await;
        let just_now = start..=self.rooms.now();
        Ok(Response::new(ForgetPlayerResponse {
            incomplete: forgotten.iter().any(|outcome| match outcome {
                Ok(record) => record.as_ref().is_some_and(|it| just_now.contains(&it.room.time)),
                Err(_) => true,
            }),
            next_page_token: seats.last().map(PageCursor::token).unwrap_or_default(),
        }))
    }

    async fn rename_seats(
        &self,
        request: Request<RenameSeatsRequest>,
    ) -> Reply<RenameSeatsResponse> {
        let RenameSeatsRequest { player_id, page_token, name, except_name } = request.into_inner();
        let (player, before) = (player(&player_id)?, AfterRoom::from_token(&page_token)?);
        let seats = self.rooms.store.seats_of(player, before, SEATS_PER_PAGE).await?;
        let command = Command::Rename { player, name, except_name };
        let renamed =
            join_all(seats.iter().map(|seat| self.rooms.execute(seat.1, command.clone())));
        if let Some(failure) =
            renamed.await.into_iter().filter_map(Result::err).find(|it| !is_gone(it))
        {
            return Err(failure);
        }
        let next_page_token = seats.last().map(PageCursor::token).unwrap_or_default();
        Ok(Response::new(RenameSeatsResponse { next_page_token }))
    }

    async fn find_seated(&self, request: Request<FindSeatedRequest>) -> Reply<FindSeatedResponse> {
        self.wait_for_first_sweep().await;
        let mut player_ids = Vec::new();
        for id in request.into_inner().player_ids {
            let seats = self.rooms.store.seats_of(player(&id)?, None, 1).await?;
            player_ids.extend((!seats.is_empty()).then_some(id));
        }
        Ok(Response::new(FindSeatedResponse { player_ids }))
    }

    async fn find_deleted_rooms(
        &self,
        request: Request<FindDeletedRoomsRequest>,
    ) -> Reply<FindDeletedRoomsResponse> {
        self.wait_for_first_sweep().await;
        let room_ids = self.rooms.store.missing_rooms(&request.get_ref().room_ids).await?;
        Ok(Response::new(FindDeletedRoomsResponse { room_ids }))
    }

    async fn list_requests(
        &self,
        request: Request<ListRequestsRequest>,
    ) -> Reply<ListRequestsResponse> {
        let ListRequestsRequest { player_id, after_request_id } = request.into_inner();
        let listed =
            self.rooms.store.requests_of(player(&player_id)?, &after_request_id, REQUEST_PAGE_SIZE);
        let show = |(request_id, room_id)| {
            Some(v1::RoomRequest { request_id: String::from_utf8(request_id).ok()?, room_id })
        };
        let requests = listed.await?.into_iter().filter_map(show).collect();
        Ok(Response::new(ListRequestsResponse { requests }))
    }
}

fn opening(room: &Room, now: Time) -> Option<Opening> {
    let Some(room::CallOff { by, time }) = room.call_off else {
        return room.has_been_played().then(Opening::default);
    };
    let id = |mark| Some(room.seat(mark)?.player()?.to_string());
    let call_off = CallOff {
        player_id: id(by)?,
        other_player_id: id(by.other())?,
        age: time.until(now).as_micros() as i64,
    };
    Some(Opening { call_off: Some(call_off) })
}

pub(super) fn player(id: &str) -> Result<PlayerId, Status> {
    PlayerId::parse(id).ok_or_else(|| malformed("a player"))
}

fn person(seat: Option<v1::Seat>) -> Result<(PlayerId, Seat), Status> {
    let v1::Seat { player_id, name, character_id, .. } = seat.unwrap_or_default();
    let player = player(&player_id)?;
    Ok((player, Seat { name, occupant: Occupant::Person { player, character_id } }))
}

fn computer(seat: Option<v1::Seat>) -> Result<Seat, Status> {
    let v1::Seat { name, opponent_id, .. } =
        seat.filter(|seat| !seat.opponent_id.is_empty()).ok_or_else(|| malformed("an opponent"))?;
    Ok(Seat { name, occupant: Occupant::Computer { opponent_id } })
}

fn malformed(missing: &str) -> Status {
    ErrorReason::InvalidRequest.status(message!("error-room-incomplete", detail = missing))
}

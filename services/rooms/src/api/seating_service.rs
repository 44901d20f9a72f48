use noughts_proto::{
    PlayerId,
    internal::v1::{
        CheckRoomCountRequest, CheckRoomCountResponse, CreateRoomRequest, CreateRoomResponse,
        TakeSeatRequest, TakeSeatResponse, seating_service_server::SeatingService,
    },
    v1::{self, ErrorReason},
};
use tonic::{Request, Response, Status};

use super::Api;
use crate::room::{Command, Mode, Occupant, Seat, Setup};

#[tonic::async_trait]
impl SeatingService for Api {
    async fn create_room(
        &self,
        request: Request<CreateRoomRequest>,
    ) -> Result<Response<CreateRoomResponse>, Status> {
        let request = request.into_inner();
        let asked_mode = request.mode();
        let (creator, x) = person(request.x)?;
        let (mode, o) = match asked_mode {
            v1::RoomMode::Invite => (Mode::Invite, None),
            v1::RoomMode::Computer => (Mode::Computer, Some(computer(request.o)?)),
            v1::RoomMode::SharedDevice => (Mode::SharedDevice, Some(person(request.o)?.1)),
            v1::RoomMode::QuickMatch => {
                (Mode::QuickMatch { rated: request.rated }, Some(person(request.o)?.1))
            }
            v1::RoomMode::Unspecified => return Err(malformed("a mode")),
        };
        let setup = Setup { mode, terms: request.rules.unwrap_or_default().try_into()?, x, o };
        let request_id = Some(request.request_id).filter(|id| !id.is_empty());
        let record = match mode {
            Mode::QuickMatch { .. } => {
                self.rooms.create_as(request.room_id.parse()?, setup).await?
            }
            _ => self.rooms.create(creator, request_id, setup).await?,
        };
        Ok(Response::new(CreateRoomResponse { room: self.show(&record) }))
    }

    async fn take_seat(
        &self,
        request: Request<TakeSeatRequest>,
    ) -> Result<Response<TakeSeatResponse>, Status> {
        let TakeSeatRequest { room_id, seat } = request.into_inner();
        let record = self.rooms.execute(room_id.parse()?, Command::Join(person(seat)?.1)).await?;
        Ok(Response::new(TakeSeatResponse { room: self.show(&record) }))
    }

    async fn check_room_count(
        &self,
        request: Request<CheckRoomCountRequest>,
    ) -> Result<Response<CheckRoomCountResponse>, Status> {
        let player = PlayerId::parse(&request.get_ref().player_id);
        self.rooms.check_room_count(player.ok_or_else(|| malformed("a player"))?).await?;
        Ok(Response::new(CheckRoomCountResponse {}))
    }
}

fn person(seat: Option<v1::Seat>) -> Result<(PlayerId, Seat), Status> {
    let v1::Seat { player_id, name, character_id, .. } = seat.unwrap_or_default();
    let player = PlayerId::parse(&player_id).ok_or_else(|| malformed("a player"))?;
    Ok((player, Seat { name, occupant: Occupant::Person { player, character_id } }))
}

fn computer(seat: Option<v1::Seat>) -> Result<Seat, Status> {
    let v1::Seat { name, opponent_id, .. } =
        seat.filter(|seat| !seat.opponent_id.is_empty()).ok_or_else(|| malformed("an opponent"))?;
    Ok(Seat { name, occupant: Occupant::Computer { opponent_id } })
}

fn malformed(missing: &str) -> Status {
    ErrorReason::InvalidRequest.status(format!("The room needs {missing}."))
}

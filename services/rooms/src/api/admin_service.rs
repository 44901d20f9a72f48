use noughts_proto::{
    RoomId,
    internal::v1::{admin_service_server::AdminService, *},
    paging::{self, AfterRoom, PageBudget, PageCursor},
    v1,
};
use prost::Message;
use tonic::{Request, Response};

use super::{Api, Reply, messages};
use crate::room::Command;

/// Names are inside each room's state, so a search has to scan rooms.
const MAX_SEATS_PER_SEARCH: u32 = 2000;

#[tonic::async_trait]
impl AdminService for Api {
    async fn count_rooms(&self, _: Request<CountRoomsRequest>) -> Reply<CountRoomsResponse> {
        let open_rooms = self.rooms.store.count_open_rooms().await?;
        let rooms = self.rooms.store.count_rooms().await?;
        Ok(Response::new(CountRoomsResponse { rooms, open_rooms }))
    }

    async fn search_rooms(
        &self,
        request: Request<SearchRoomsRequest>,
    ) -> Reply<SearchRoomsResponse> {
        let request = request.into_inner();
        let size = paging::size(request.page_size)?;
        let before = AfterRoom::from_token(&request.page_token)?;
        let text = request.text.trim().to_lowercase();
        let id = request.text.parse::<RoomId>().ok();
        let is_wanted = |room: &v1::Room| {
            let mut seats = [&room.x, &room.o].into_iter().flatten();
            let has_text = id.is_some_and(|id| id.as_str() == room.id)
                || seats.any(|seat| {
                    seat.name.to_lowercase().contains(&text)
                        || seat.player_id.eq_ignore_ascii_case(&text)
                });
            has_text
                && [0, room.status].contains(&request.status)
                && [0, room.mode].contains(&request.mode)
        };

        let mut page = SearchRoomsResponse::default();
        let mut budget = PageBudget::new(size);
        for listed in self.rooms.store.newest_rooms(before, MAX_SEATS_PER_SEARCH).await? {
            if let Some(room) = listed.record().and_then(|it| self.show(&it)).filter(is_wanted) {
                budget.spend(room.encoded_len());
                page.rooms.push(room);
            }
            page.next_page_token = listed.cursor.token();
            if budget.is_spent() {
                break;
            }
        }
        Ok(Response::new(page))
    }

    async fn inspect_room(
        &self,
        request: Request<InspectRoomRequest>,
    ) -> Reply<InspectRoomResponse> {
        let record = self.rooms.read(request.get_ref().room_id.parse()?).await?;
        let events = self.rooms.missed(&record, 0).await?.events;
        let events = events.iter().map(messages::event).collect();
        Ok(Response::new(InspectRoomResponse { room: self.show(&record), events }))
    }

    async fn shut_room(&self, request: Request<ShutRoomRequest>) -> Reply<ShutRoomResponse> {
        let id = request.get_ref().room_id.parse()?;
        let Some(record) = self.rooms.execute_or_delete(id, Command::OperatorClose).await? else {
            let room = Some(v1::Room { id: id.to_string(), ..Default::default() });
            return Ok(Response::new(ShutRoomResponse { room, deleted: true }));
        };
        tracing::info!(room = %id, "an operator closed a room");
        Ok(Response::new(ShutRoomResponse { room: self.show(&record), deleted: false }))
    }
}

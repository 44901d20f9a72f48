use noughts_proto::{
    PlayerId, RoomId,
    internal::v1::{admin_service_server::AdminService, *},
    paging::{self, AfterRoom, PageBudget, PageCursor},
    v1,
};
use noughts_roster::fold;
use prost::Message;
use tonic::{Request, Response};

use super::{Api, Reply, messages, room_service::non_zero};
use crate::{
    room::{self, Action, Actor, Command},
    rooms::is_gone,
    store::RoomQuery,
};

/// Names are inside each room's state, so a search has to scan rooms.
const MAX_SEATS_PER_SEARCH: u32 = 2000;

#[tonic::async_trait]
impl AdminService for Api {
    async fn count_rooms(&self, _: Request<CountRoomsRequest>) -> Reply<CountRoomsResponse> {
        let open_rooms = self.rooms.store.count_open_rooms().await?;
        let rooms = self.rooms.store.count_rooms().await?;
        Ok(Response::new(CountRoomsResponse { rooms, open_rooms }))
    }

    async fn find_rooms(&self, call: Request<FindRoomsRequest>) -> Reply<FindRoomsResponse> {
        let search = call.get_ref().search.clone().unwrap_or_default();
        let mut budget = PageBudget::new(paging::size(search.page_size)?);
        let before = AfterRoom::from_token(&search.page_token)?;
        let is_of_the_kind = |room: &v1::Room| {
            [0, room.status].contains(&search.status) && [0, room.mode].contains(&search.mode)
        };
        let mut page = v1::SearchRoomsResponse::default();
        // Twelve letters may be a name too, so the search goes on if no room has that id.
        if let Ok(id) = search.text.parse::<RoomId>() {
            match self.rooms.read(id).await {
                Err(status) if is_gone(&status) => {}
                record => {
                    page.rooms.extend(self.show_to(&call, &*record?).filter(is_of_the_kind));
                    return Ok(Response::new(FindRoomsResponse { page: Some(page) }));
                }
            }
        }

        let (store, limit) = (&self.rooms.store, MAX_SEATS_PER_SEARCH);
        let (text, player) = (fold(search.text.trim()), PlayerId::parse(&search.text));
        let listed = match player {
            Some(player) => {
                store.rooms_of(&RoomQuery { player, include_closed: true, before, limit }).await?
            }
            None => store.newest_rooms(before, limit).await?,
        };
        // A room has one or two seats, so a list this short has reached the oldest room.
        let has_older = listed.len() >= limit as usize / 2;
        let has_the_text = |room: &v1::Room| {
            let mut seats = [&room.x, &room.o].into_iter().flatten();
            let named = &call.get_ref().named_player_ids;
            player.is_some()
                || seats
                    .any(|seat| fold(&seat.name).contains(&text) || named.contains(&seat.player_id))
        };
        let mut listed = listed.iter().peekable();
        while let Some(next) = listed.next_if(|_| !budget.is_spent()) {
            let room = next.record().and_then(|record| self.show_to(&call, &record));
            if let Some(room) = room.filter(is_of_the_kind).filter(has_the_text) {
                budget.spend(room.encoded_len());
                page.rooms.push(room);
            }
            page.next_page_token = next.cursor.token();
        }
        if listed.peek().is_none() && !has_older {
            page.next_page_token.clear();
        }
        Ok(Response::new(FindRoomsResponse { page: Some(page) }))
    }

    async fn read_room(&self, call: Request<ReadRoomRequest>) -> Reply<ReadRoomResponse> {
        let record = self.rooms.read(call.get_ref().room_id.parse()?).await?;
        let events = self.rooms.missed(&record, 0).await?.events;
        let events = events.iter().map(messages::event).collect();
        let inspected =
            Some(v1::InspectRoomResponse { room: self.show_to(&call, &record), events });
        Ok(Response::new(ReadRoomResponse { inspected }))
    }

    async fn rule_on_game(&self, call: Request<RuleOnGameRequest>) -> Reply<RuleOnGameResponse> {
        let RuleOnGameRequest { ref room_id, game_number, winner } = *call.get_ref();
        let action = match v1::Mark::try_from(winner) {
            Ok(winner) => Action::Rule { winner: winner.into() },
            Err(_) => Action::Malformed("error-mark"),
        };
        let request = room::Request::new(Actor::Moderator, action, non_zero(game_number));
        let record = self.rooms.execute(room_id.parse()?, Command::Act(request)).await?;
        Ok(Response::new(RuleOnGameResponse { room: self.show_to(&call, &record) }))
    }

    async fn cancel_room(&self, call: Request<CancelRoomRequest>) -> Reply<CancelRoomResponse> {
        let id = call.get_ref().room_id.parse()?;
        let record = self.rooms.execute_or_delete(id, Command::OperatorClose).await?;
        let room = match &record {
            Some(record) => self.show_to(&call, record),
            None => Some(v1::Room { id: id.to_string(), ..Default::default() }),
        };
        let closed = Some(v1::ForceCloseRoomResponse { room, deleted: record.is_none() });
        Ok(Response::new(CancelRoomResponse { closed }))
    }
}

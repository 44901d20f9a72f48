use std::{future::ready, sync::Arc};

use futures_util::{StreamExt, stream};
use noughts_base::Time;
use noughts_proto::{
    Encoded, MAX_WAIT,
    paging::{self, AfterRoom, FromGame, PageBudget, PageCursor},
    read_duration, read_wait, timestamp,
    v1::{self, room_service_server::RoomService, *},
};
use noughts_service::{BRIEF_REPLY, CallerExt};
use prost::Message;
use ring::digest::{SHA256, digest};
use tonic::{Request, Response, codegen::BoxStream};

use super::{
    Api, messages,
    news::{self, Recipient},
    onlooker,
};
use crate::{
    inbox::Inbox,
    record::Record,
    room::{self, Action, Actor, Command, OfferId},
    store::RoomQuery,
    watch::Watcher,
};

type Reply<T> = super::Reply<Encoded<T>>;

#[tonic::async_trait]
impl RoomService for Api {
    async fn get_room(&self, request: Request<GetRoomRequest>) -> Reply<GetRoomResponse> {
        let record = self.read_for(&request, &request.get_ref().room_id).await?;
        let my_marks = messages::my_marks(&record.room, request.optional_caller());
        Ok(Response::new(Encoded::of(&GetRoomResponse {
            room: self.show_to(&request, &record),
            my_marks,
        })))
    }

    async fn list_rooms(&self, request: Request<ListRoomsRequest>) -> Reply<ListRoomsResponse> {
        let ListRoomsRequest { include_closed, page_size, ref page_token } = *request.get_ref();
        let (player, size) = (request.caller()?, paging::size(page_size)?);
        // One extra row shows whether another page follows.
        let limit = u32::from(size) + 1;
        let query =
            RoomQuery { player, include_closed, before: AfterRoom::from_token(page_token)?, limit };
        let mut listed = self.rooms.store.rooms_of(&query).await?.into_iter().peekable();
        let (mut budget, mut records, mut last) = (PageBudget::new(size), Vec::new(), None);
        // A damaged room counts towards the page too, so that the extra row stays unread.
        while let Some(room) = listed.next_if(|_| !budget.is_spent()) {
            let record = room.record();
            let encoded = record.as_ref().map(|it| messages::room_field(it, &self.link_form));
            budget.spend(encoded.map_or(0, |bytes| bytes.len()));
            records.extend(record);
            last = Some(room.cursor);
        }
        let next_page_token = listed.peek().and(last).map(|last| last.token()).unwrap_or_default();
        let records = self.rooms.all_up_to_date(records, include_closed).await;
        let rooms = records.iter().filter_map(|record| self.show_to(&request, record)).collect();
        Ok(Response::new(Encoded::of(&ListRoomsResponse { rooms, next_page_token })))
    }

    async fn list_games(&self, request: Request<ListGamesRequest>) -> Reply<ListGamesResponse> {
        let ListGamesRequest { ref room_id, page_size, ref page_token } = *request.get_ref();
        let room = &self.read_for(&request, room_id).await?.room;
        let first = FromGame::from_token(page_token)?.map_or(1, |cursor| cursor.0);
        let size = paging::size(page_size)?;
        let numbers = first..first.saturating_add(size.into());
        let earlier = self.rooms.store.earlier_games(room, numbers.clone()).await?;
        let latest = room.game.iter().filter(|game| numbers.contains(&game.number)).cloned();
        let (mut budget, mut games, mut next) = (PageBudget::new(size), Vec::new(), numbers.end);
        for game in earlier.chain(latest) {
            let shown = messages::game(&game);
            budget.spend(shown.encoded_len());
            games.push(shown);
            if budget.is_spent() {
                next = game.number + 1;
                break;
            }
        }
        let has_more = next <= room.game_number();
        let next_page_token = if has_more { FromGame(next).token() } else { String::new() };
        Ok(Response::new(Encoded::of(&ListGamesResponse { games, next_page_token })))
    }

    async fn make_move(&self, request: Request<MakeMoveRequest>) -> Reply<MakeMoveResponse> {
        let MakeMoveRequest { ref room_id, r#move, game_number, move_number, think_time } =
            *request.get_ref();
        let played = r#move.and_then(|played| played.try_into().ok());
        let action = match think_time.map(read_duration) {
            Some(None) => Action::Malformed("error-think-time"),
            think_time => Action::Move {
                played,
                move_number: non_zero(move_number),
                think_time: think_time.flatten(),
            },
        };
        self.act(&request, room_id, game_number, action).await
    }

    async fn resign(&self, request: Request<ResignRequest>) -> Reply<ResignResponse> {
        let ResignRequest { ref room_id, game_number, mark, whole_series } = *request.get_ref();
        let action = match v1::Mark::try_from(mark) {
            Ok(mark) => Action::Resign { mark: mark.into(), whole_series },
            Err(_) => Action::Malformed("error-mark"),
        };
        self.act(&request, room_id, game_number, action).await
    }

    async fn claim_win(&self, request: Request<ClaimWinRequest>) -> Reply<ClaimWinResponse> {
        let ClaimWinRequest { room_id, game_number } = request.get_ref();
        self.act(&request, room_id, *game_number, Action::ClaimWin).await
    }

    async fn offer_draw(&self, request: Request<OfferDrawRequest>) -> Reply<OfferDrawResponse> {
        let OfferDrawRequest { ref room_id, game_number, move_number, ref request_id } =
            *request.get_ref();
        let action =
            Action::OfferDraw { move_number: non_zero(move_number), id: offer_id(request_id) };
        self.act(&request, room_id, game_number, action).await
    }

    async fn decline_draw(
        &self,
        request: Request<DeclineDrawRequest>,
    ) -> Reply<DeclineDrawResponse> {
        let DeclineDrawRequest { ref room_id, game_number, move_number } = *request.get_ref();
        let action = Action::DeclineDraw { move_number: non_zero(move_number) };
        self.act(&request, room_id, game_number, action).await
    }

    async fn offer_rematch(
        &self,
        request: Request<OfferRematchRequest>,
    ) -> Reply<OfferRematchResponse> {
        let OfferRematchRequest { ref room_id, game_number, ref request_id } = *request.get_ref();
        let action = Action::OfferRematch { id: offer_id(request_id) };
        self.act(&request, room_id, game_number, action).await
    }

    async fn decline_rematch(
        &self,
        request: Request<DeclineRematchRequest>,
    ) -> Reply<DeclineRematchResponse> {
        let DeclineRematchRequest { room_id, game_number } = request.get_ref();
        self.act(&request, room_id, *game_number, Action::DeclineRematch).await
    }

    async fn withdraw_rematch(
        &self,
        request: Request<WithdrawRematchRequest>,
    ) -> Reply<WithdrawRematchResponse> {
        let WithdrawRematchRequest { room_id, game_number } = request.get_ref();
        self.act(&request, room_id, *game_number, Action::WithdrawRematch).await
    }

    async fn close_room(&self, request: Request<CloseRoomRequest>) -> Reply<CloseRoomResponse> {
        self.act(&request, &request.get_ref().room_id, 0, Action::Close).await
    }

    type WatchRoomStream = BoxStream<Encoded<WatchRoomResponse>>;

    async fn watch_room(
        &self,
        request: Request<WatchRoomRequest>,
    ) -> super::Reply<Self::WatchRoomStream> {
        let WatchRoomRequest { ref room_id, after_version, brief } = *request.get_ref();
        let (id, player) = (room_id.parse()?, request.optional_caller());
        let opening = Watcher::open(
            self.rooms.clone(),
            id,
            onlooker(&request),
            after_version,
            self.max_spectators,
        );

        let state = Box::new((opening.await?, self.link_form.clone()));
        let messages = stream::try_unfold(state, move |mut state| async move {
            let (watcher, link_form) = &mut *state;
            let update = watcher.next().await?;
            let recipient = Recipient { player, is_brief: brief, link_form };
            let message = update.map(|it| news::watch_message(it, &recipient, watcher.now()));
            Ok(message.map(|message| (message, state)))
        });
        Ok(Response::new(Box::pin(messages)))
    }

    async fn wait_room(&self, request: Request<WaitRoomRequest>) -> Reply<WaitRoomResponse> {
        let WaitRoomRequest { ref room_id, after_version, wait } = *request.get_ref();
        let (id, player) = (room_id.parse()?, request.optional_caller());
        let wait = wait.map_or(Ok(MAX_WAIT), read_wait)?;
        let update = self.long_polls.wait((id, onlooker(&request)), after_version, wait).await?;
        let recipient = Recipient { player, is_brief: false, link_form: &self.link_form };
        Ok(Response::new(news::wait_message(update, &recipient, self.rooms.now())))
    }

    type WatchInboxStream = BoxStream<Encoded<WatchInboxResponse>>;

    async fn watch_inbox(
        &self,
        request: Request<WatchInboxRequest>,
    ) -> super::Reply<Self::WatchInboxStream> {
        let (inbox, open) =
            Inbox::open(self.rooms.clone(), self.inboxes.clone(), request.caller()?).await?;
        let later =
            stream::try_unfold(inbox, |mut inbox| async { Ok(Some((inbox.next().await?, inbox))) });
        let (link_form, clock) = (self.link_form.clone(), self.rooms.uptime.clock.clone());
        let messages = stream::once(ready(Ok(open))).chain(later).map(move |records| {
            records.map(|records| inbox_message(&records, &link_form, clock.now()))
        });
        Ok(Response::new(Box::pin(messages)))
    }
}

impl Api {
    async fn act<T: Sync, R: Message>(
        &self,
        call: &Request<T>,
        room_id: &str,
        game_number: i32,
        action: Action,
    ) -> Reply<R> {
        let request =
            room::Request::new(Actor::Player(call.caller()?), action, non_zero(game_number));
        let record = self.rooms.execute(room_id.parse()?, Command::Act(request)).await?;
        let room = match call.metadata().as_ref().contains_key(BRIEF_REPLY) {
            true => messages::brief_room_field(&record.room),
            false => messages::room_field(&record, &self.link_form),
        };
        Ok(Response::new(Encoded::of_fields(room)))
    }
}

/// Numbers start at 1, so 0 is one that was left out.
pub(super) fn non_zero(number: i32) -> Option<i32> {
    (number != 0).then_some(number)
}

/// Only a digest is kept, so that a room stays small and holds none of the caller's text.
fn offer_id(request_id: &str) -> Option<OfferId> {
    let digest = (!request_id.is_empty()).then(|| digest(&SHA256, request_id.as_bytes()))?;
    OfferId::new(u64::from_be_bytes(*digest.as_ref().first_chunk()?))
}

fn inbox_message(
    records: &[Arc<Record>],
    link_form: &str,
    now: Time,
) -> Encoded<WatchInboxResponse> {
    Encoded::of(&WatchInboxResponse {
        rooms: records.iter().map(|record| messages::room(record, link_form)).collect(),
        server_time: timestamp(now),
    })
}

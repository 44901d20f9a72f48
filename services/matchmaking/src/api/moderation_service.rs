use noughts_base::wall_time;
use noughts_locales::message;
use noughts_proto::{
    DeviceCode,
    internal::v1::{
        CancelRoomRequest, FindRoomsRequest, ReadRoomRequest, RuleOnGameRequest,
        admin_service_client::AdminServiceClient,
    },
    paging::{self, AfterAction, PageCursor},
    read_time, timestamp,
    v1::{moderation_service_server::ModerationService, *},
};
use noughts_service::{ADMIN, CallerExt, Link, Reply, storage::StorageError};
use tonic::{Request, Response, Status};

use super::Api;
use crate::{
    moderation::{Change, actions, search_players},
    players::{PlayerRef, device_link},
    seats,
    validation::require,
};

const MAX_REASON_BYTES: usize = 1000;

#[tonic::async_trait]
impl ModerationService for Api {
    async fn search_players(
        &self,
        call: Request<SearchPlayersRequest>,
    ) -> Reply<SearchPlayersResponse> {
        search_players(&self.players, call.into_inner()).await.map(Response::new)
    }

    async fn get_player(&self, call: Request<GetPlayerRequest>) -> Reply<GetPlayerResponse> {
        let player = Some(self.players.named(&call.get_ref().player_id).await?.into());
        Ok(Response::new(GetPlayerResponse { player }))
    }

    async fn rename_player(
        &self,
        call: Request<RenamePlayerRequest>,
    ) -> Reply<RenamePlayerResponse> {
        let RenamePlayerRequest { player_id, name, lock } = call.get_ref();
        let mut change = self.change(&call, player_id, ActionKind::RenamePlayer).await?;
        let name = seats::name(&self.deployment.roster, "name", Some(name))?;
        change.rename(name.unwrap_or_default(), *lock).await?;
        Ok(Response::new(RenamePlayerResponse { player: change.commit().await? }))
    }

    async fn suspend_player(
        &self,
        call: Request<SuspendPlayerRequest>,
    ) -> Reply<SuspendPlayerResponse> {
        let SuspendPlayerRequest { player_id, end_time, reason } = call.get_ref();
        let mut change = self.change(&call, player_id, ActionKind::SuspendPlayer).await?;
        let end_time = read_time("end_time", *end_time)?;
        require(end_time.is_none_or(|time| time > wall_time()), || {
            message!("error-time-past", field = "end_time")
        })?;
        change.suspend(end_time, read_reason(reason)?).await?;
        Ok(Response::new(SuspendPlayerResponse { player: change.commit().await? }))
    }

    async fn lift_suspension(
        &self,
        call: Request<LiftSuspensionRequest>,
    ) -> Reply<LiftSuspensionResponse> {
        let mut change =
            self.change(&call, &call.get_ref().player_id, ActionKind::LiftSuspension).await?;
        change.lift_suspension().await?;
        Ok(Response::new(LiftSuspensionResponse { player: change.commit().await? }))
    }

    async fn revoke_tokens(
        &self,
        call: Request<RevokeTokensRequest>,
    ) -> Reply<RevokeTokensResponse> {
        let mut change =
            self.change(&call, &call.get_ref().player_id, ActionKind::RevokeTokens).await?;
        change.revoke_tokens().await?;
        Ok(Response::new(RevokeTokensResponse { player: change.commit().await? }))
    }

    async fn recover_player(
        &self,
        call: Request<RecoverPlayerRequest>,
    ) -> Reply<RecoverPlayerResponse> {
        let (RecoverPlayerRequest { player_id, link_base }, code) =
            (call.get_ref(), DeviceCode::random());
        let mut change = self.change(&call, player_id, ActionKind::RecoverPlayer).await?;
        let url = device_link::url(link_base, &self.deployment.link_base, code)?;
        let expire_time = timestamp(change.recover(code).await?);
        change.commit().await?;
        let (code, qr_code) = (code.to_string(), device_link::qr_code(&url));
        Ok(Response::new(RecoverPlayerResponse { code, expire_time, url, qr_code }))
    }

    async fn delete_player(
        &self,
        call: Request<DeletePlayerRequest>,
    ) -> Reply<DeletePlayerResponse> {
        let who = PlayerRef::parse(&call.get_ref().player_id)?;
        let deleted = self.eraser.delete_as_moderator(who, actor(&call)).await?;
        Ok(Response::new(DeletePlayerResponse { deleted }))
    }

    async fn search_rooms(&self, call: Request<SearchRoomsRequest>) -> Reply<SearchRoomsResponse> {
        let (mut search, mut named_player_ids) = (call.get_ref().clone(), Vec::new());
        match PlayerRef::parse(&search.text) {
            Ok(who) => search.text = self.players.id_of(who).await?.to_string(),
            Err(_) if search.text.trim().is_empty() || search.text.contains("://") => {}
            Err(_) => {
                let (text, page_size) = (search.text.clone(), i32::MAX);
                let request = SearchPlayersRequest { text, page_size, ..Default::default() };
                let named = search_players(&self.players, request).await?.players;
                named_player_ids.extend(named.into_iter().filter_map(|it| Some(it.player?.id)));
            }
        }
        let found = self
            .admin()
            .find_rooms(call.pass_on(FindRoomsRequest { search: Some(search), named_player_ids }))
            .await?;
        Ok(Response::new(found.into_inner().page.unwrap_or_default()))
    }

    async fn inspect_room(&self, call: Request<InspectRoomRequest>) -> Reply<InspectRoomResponse> {
        let request = ReadRoomRequest { room_id: call.get_ref().room_id.clone() };
        let read = self.admin().read_room(call.pass_on(request)).await?;
        Ok(Response::new(read.into_inner().inspected.unwrap_or_default()))
    }

    async fn end_game(&self, call: Request<EndGameRequest>) -> Reply<EndGameResponse> {
        let EndGameRequest { room_id, game_number, winner } = call.get_ref().clone();
        let request = call.pass_on(RuleOnGameRequest { room_id, game_number, winner });
        let room = self.admin().rule_on_game(request).await?.into_inner().room;
        let latest =
            room.as_ref().and_then(|room| room.game.as_ref()).map_or(0, |game| game.number);
        let ended = if game_number == 0 { latest } else { game_number };
        self.record_on_room(&call, ActionKind::EndGame, &room, (ended, winner)).await?;
        Ok(Response::new(EndGameResponse { room }))
    }

    async fn force_close_room(
        &self,
        call: Request<ForceCloseRoomRequest>,
    ) -> Reply<ForceCloseRoomResponse> {
        let request = call.pass_on(CancelRoomRequest { room_id: call.get_ref().room_id.clone() });
        let closed =
            self.admin().cancel_room(request).await?.into_inner().closed.unwrap_or_default();
        let last = closed.room.as_ref().and_then(|room| room.last_event.as_ref()?.kind.as_ref());
        let had_closed = matches!(last, Some(room_event::Kind::RoomClosed(it)) if !it.by_operator);
        if !had_closed {
            self.record_on_room(&call, ActionKind::ForceCloseRoom, &closed.room, (0, 0)).await?;
        }
        Ok(Response::new(closed))
    }

    async fn list_actions(&self, call: Request<ListActionsRequest>) -> Reply<ListActionsResponse> {
        let ListActionsRequest { player_id, page_size, page_token } = call.get_ref();
        let player = match &**player_id {
            "" => None,
            text => Some(self.players.id_of(PlayerRef::parse(text)?).await?),
        };
        let (size, before) = (paging::size(*page_size)?, AfterAction::from_token(page_token)?);
        // One extra row shows whether another page follows.
        let mut listed = actions::list(
            &self.players.database,
            player,
            before.map(|it| it.0),
            u32::from(size) + 1,
        )
        .await?;
        let has_more = listed.len() > size.into();
        listed.truncate(size.into());
        let next_page_token =
            listed.last().filter(|_| has_more).map(|last| AfterAction(last.0).token());
        let actions = listed.into_iter().map(|numbered| numbered.1).collect();
        Ok(Response::new(ListActionsResponse {
            actions,
            next_page_token: next_page_token.unwrap_or_default(),
        }))
    }
}

impl Api {
    fn admin(&self) -> AdminServiceClient<Link> {
        AdminServiceClient::new(self.rooms.clone())
    }

    async fn change<T: Sync>(
        &self,
        call: &Request<T>,
        player: &str,
        kind: ActionKind,
    ) -> Result<Change<'_>, Status> {
        Change::begin(&self.players, PlayerRef::parse(player)?, actor(call), kind).await
    }

    /// Rooms has made the change by now. If this fails, so does the call, and its retry records it.
    async fn record_on_room<T: Sync>(
        &self,
        call: &Request<T>,
        kind: ActionKind,
        room: &Option<Room>,
        (game_number, winner): (i32, i32),
    ) -> Result<(), StorageError> {
        let room_id = room.as_ref().map(|room| room.id.clone()).unwrap_or_default();
        let action = ModerationAction {
            actor: actor(call).into(),
            kind: kind.into(),
            room_id,
            winner,
            game_number,
            ..Default::default()
        };
        let seats =
            room.as_ref().map(|room| [room.x.as_ref(), room.o.as_ref()]).unwrap_or_default();
        let players =
            seats.map(|seat| seat.map(|it| it.player_id.as_str()).filter(|id| !id.is_empty()));
        let mut transaction = self.players.begin().await?;
        actions::record(&mut transaction, &action, players).await?;
        Ok(transaction.commit().await?)
    }
}

fn actor<T>(call: &Request<T>) -> &str {
    call.key_holder().unwrap_or(ADMIN)
}

fn read_reason(text: &str) -> Result<String, Status> {
    let reason = text.trim().replace("\r\n", "\n").replace('\t', " ");
    let is_valid = reason.len() <= MAX_REASON_BYTES
        && !reason.contains(|it: char| it.is_control() && it != '\n');
    require(is_valid, || message!("error-reason", max = MAX_REASON_BYTES)).map(|()| reason)
}

use std::{sync::Arc, time::Duration};

use noughts_base::wall_time;
use noughts_locales::message;
use noughts_proto::{
    DeviceCode, PlayerId,
    internal::v1::{player_admin_service_server::PlayerAdminService, *},
    v1::{self, player_service_server::PlayerService, *},
};
use noughts_service::{CallerExt, Reply, Tokens};
use tonic::{Request, Response, Status, codegen::BoxStream};

use crate::{
    personal_data::{Eraser, Exporter},
    players::{PlayerStore, Provider, device_link},
    seats,
};

const DEVICE_CODE_LIFETIME: Duration = Duration::from_mins(10);

pub(crate) struct PlayerApi {
    pub players: PlayerStore,
    pub tokens: Tokens,
    pub provider: Option<Provider>,
    pub eraser: Arc<Eraser>,
    pub exporter: Exporter,
    pub link_base: String,
}

#[tonic::async_trait]
impl PlayerService for PlayerApi {
    async fn create_guest(
        &self,
        request: Request<CreateGuestRequest>,
    ) -> Reply<CreateGuestResponse> {
        let name = seats::name("name", request.get_ref().name.as_deref())?;
        let player = self.players.create(name).await?;
        let token = self.tokens.issue(player.id);
        Ok(Response::new(CreateGuestResponse { token, player: Some(player.into()) }))
    }

    async fn get_me(&self, request: Request<GetMeRequest>) -> Reply<GetMeResponse> {
        let (player, token) = self.with_token(request.caller()?).await?;
        let expiry = self.players.unused_code_expiry(request.caller()?).await?;
        let device_code_expire_time = expiry.map(|time| time.system_time().into());
        Ok(Response::new(GetMeResponse { player, token, device_code_expire_time }))
    }

    async fn update_me(&self, request: Request<UpdateMeRequest>) -> Reply<UpdateMeResponse> {
        let mut player = self.players.get(request.caller()?).await?;
        let UpdateMeRequest { name, clear_name } = request.into_inner();
        let name = seats::name("name", name.as_deref())?;
        if name.is_some() && clear_name {
            return Err(ErrorReason::InvalidRequest.status(message!("error-name-and-clear")));
        }
        if name.is_some() || clear_name {
            self.players.rename(player.id, name.clone()).await?;
            player.name = name;
        }
        Ok(Response::new(UpdateMeResponse { player: Some(player.into()) }))
    }

    async fn create_device_code(
        &self,
        request: Request<CreateDeviceCodeRequest>,
    ) -> Reply<CreateDeviceCodeResponse> {
        let player = self.players.get(request.caller()?).await?.id;
        let (code, expire_time) = (DeviceCode::random(), wall_time() + DEVICE_CODE_LIFETIME);
        let url = match &*request.get_ref().link_base {
            "" => device_link::url(&format!("{}/", self.link_base), code)?,
            base => device_link::url(base, code)?,
        };
        self.players.store_code(player, code, expire_time).await?;
        Ok(Response::new(CreateDeviceCodeResponse {
            code: code.to_string(),
            expire_time: Some(expire_time.system_time().into()),
            qr_code: device_link::qr_code(&url),
            url,
        }))
    }

    async fn redeem_device_code(
        &self,
        request: Request<RedeemDeviceCodeRequest>,
    ) -> Reply<RedeemDeviceCodeResponse> {
        let RedeemDeviceCodeRequest { code, request_id } = request.get_ref();
        seats::check_request_id(request_id)?;
        let owner = self.players.redeem_code(code.parse()?, request_id).await?;
        let (player, token) = self.with_token(owner.ok_or_else(DeviceCode::not_found)?).await?;
        Ok(Response::new(RedeemDeviceCodeResponse { player, token }))
    }

    async fn sign_in(&self, request: Request<SignInRequest>) -> Reply<SignInResponse> {
        let provider = (self.provider.as_ref())
            .ok_or_else(|| Status::unimplemented("This server has no accounts to sign in to."))?;
        let caller = request.optional_caller();
        if let Some(caller) = caller {
            self.players.get(caller).await?;
        }
        let account = provider.verify(request.get_ref().id_token.trim()).await?;
        let (player, token) = self.with_token(self.players.sign_in(account, caller).await?).await?;
        Ok(Response::new(SignInResponse { player, token }))
    }

    type ExportMyDataStream = BoxStream<ExportMyDataResponse>;

    async fn export_my_data(
        &self,
        request: Request<ExportMyDataRequest>,
    ) -> Reply<Self::ExportMyDataStream> {
        self.exporter.export(request.caller()?).await.map(Response::new)
    }

    async fn delete_me(&self, request: Request<DeleteMeRequest>) -> Reply<DeleteMeResponse> {
        self.eraser.delete(request.caller()?, false).await?;
        Ok(Response::new(DeleteMeResponse {}))
    }
}

#[tonic::async_trait]
impl PlayerAdminService for PlayerApi {
    async fn count_players(&self, _: Request<CountPlayersRequest>) -> Reply<CountPlayersResponse> {
        Ok(Response::new(CountPlayersResponse { players: self.players.count().await? }))
    }

    async fn delete_player(
        &self,
        request: Request<DeletePlayerRequest>,
    ) -> Reply<DeletePlayerResponse> {
        let id = request.get_ref().player_id.trim().to_uppercase();
        let deleted = match PlayerId::parse(&id) {
            Some(player) => self.eraser.delete(player, true).await?,
            None => false,
        };
        if deleted {
            tracing::info!(player = id, "an operator deleted a player");
        }
        Ok(Response::new(DeletePlayerResponse { deleted }))
    }
}

impl PlayerApi {
    /// The player, with a token signed with the current secret.
    async fn with_token(&self, id: PlayerId) -> Result<(Option<v1::Player>, String), Status> {
        Ok((Some(self.players.get(id).await?.into()), self.tokens.issue(id)))
    }
}

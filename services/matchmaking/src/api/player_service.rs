use futures_util::TryStreamExt;
use noughts_locales::message;
use noughts_proto::{
    DeviceCode, PlayerId,
    internal::v1::{
        CountPlayersRequest, CountPlayersResponse, WatchRevocationsRequest,
        WatchRevocationsResponse, player_admin_service_server::PlayerAdminService,
        revocation_service_server::RevocationService,
    },
    timestamp,
    v1::{self, player_service_server::PlayerService, *},
};
use noughts_service::{CallerExt, Claims, Reply};
use tonic::{Request, Response, Status, codegen::BoxStream};

use super::Api;
use crate::{
    players::{PlayerRef, device_link, player_not_found},
    seats,
    validation::{check_request_id, require},
};

#[tonic::async_trait]
impl PlayerService for Api {
    async fn create_guest(
        &self,
        request: Request<CreateGuestRequest>,
    ) -> Reply<CreateGuestResponse> {
        let name = seats::name(&self.deployment.roster, "name", request.get_ref().name.as_deref())?;
        let player = self.players.create(name).await?;
        let token = self.tokens.issue(Claims::non_expiring(player.id, 0));
        Ok(Response::new(CreateGuestResponse { token, player: Some(player.into()) }))
    }

    async fn get_me(&self, request: Request<GetMeRequest>) -> Reply<GetMeResponse> {
        let claims = request.claims()?;
        let player = Some(self.players.caller(claims).await?.player.into());
        let device_code_expire_time =
            self.players.unused_code_expiry(claims.player).await?.and_then(timestamp);
        Ok(Response::new(GetMeResponse {
            player,
            token: self.tokens.issue(claims),
            device_code_expire_time,
        }))
    }

    async fn update_me(&self, request: Request<UpdateMeRequest>) -> Reply<UpdateMeResponse> {
        let mut player = self.players.caller(request.claims()?).await?.player;
        let UpdateMeRequest { name, clear_name } = request.into_inner();
        let name = seats::well_formed_name("name", name.as_deref())?;
        require(name.is_none() || !clear_name, || message!("error-name-and-clear"))?;
        if (name.is_some() || clear_name) && name != player.name {
            if player.is_name_locked {
                return Err(ErrorReason::NotAllowed.status(message!("error-name-locked")));
            }
            name.iter().try_for_each(|name| {
                seats::check_not_blocked(&self.deployment.roster, "name", name)
            })?;
            self.players.rename(player.id, name.clone()).await?;
            player.name = name;
        }
        Ok(Response::new(UpdateMeResponse { player: Some(player.into()) }))
    }

    async fn create_device_code(
        &self,
        request: Request<CreateDeviceCodeRequest>,
    ) -> Reply<CreateDeviceCodeResponse> {
        let (caller, code) = (request.claims()?, DeviceCode::random());
        self.players.caller(caller).await?;
        let url = device_link::url(&request.get_ref().link_base, &self.deployment.link_base, code)?;
        let expire_time = timestamp(self.players.store_code(caller, code).await?);
        let (code, qr_code) = (code.to_string(), device_link::qr_code(&url));
        Ok(Response::new(CreateDeviceCodeResponse { code, expire_time, url, qr_code }))
    }

    async fn redeem_device_code(
        &self,
        request: Request<RedeemDeviceCodeRequest>,
    ) -> Reply<RedeemDeviceCodeResponse> {
        let RedeemDeviceCodeRequest { code, request_id } = request.get_ref();
        check_request_id(request_id)?;
        let owner = self.players.redeem_code(code.parse()?, request_id).await?;
        let (player, token) = self.with_new_token(owner.ok_or_else(DeviceCode::not_found)?).await?;
        Ok(Response::new(RedeemDeviceCodeResponse { player, token }))
    }

    async fn sign_in(&self, request: Request<SignInRequest>) -> Reply<SignInResponse> {
        let provider = (self.provider.as_ref())
            .ok_or_else(|| Status::unimplemented("This server has no accounts to sign in to."))?;
        let caller = request.optional_claims();
        if let Some(caller) = caller {
            self.players.caller(caller).await?;
        }
        let account = provider.verify(request.get_ref().id_token.trim()).await?;
        let id =
            self.players.sign_in(account, caller, self.deployment.settings.has("guests")).await?;
        let (player, token) = self.with_new_token(id).await?;
        Ok(Response::new(SignInResponse { player, token }))
    }

    async fn sign_out_everywhere(
        &self,
        request: Request<SignOutEverywhereRequest>,
    ) -> Reply<SignOutEverywhereResponse> {
        let request_id = &request.get_ref().request_id;
        check_request_id(request_id)?;
        let claims = self.players.sign_out(request.claims()?, request_id).await?;
        Ok(Response::new(SignOutEverywhereResponse { token: self.tokens.issue(claims) }))
    }

    type ExportMyDataStream = BoxStream<ExportMyDataResponse>;

    async fn export_my_data(
        &self,
        request: Request<ExportMyDataRequest>,
    ) -> Reply<Self::ExportMyDataStream> {
        let parts = self.exporter.export(self.players.caller(request.claims()?).await?).await?;
        Ok(Response::new(Box::pin(parts.map_ok(|part| ExportMyDataResponse { part: Some(part) }))))
    }

    async fn delete_me(&self, request: Request<DeleteMeRequest>) -> Reply<DeleteMeResponse> {
        self.eraser.delete_caller(request.claims()?).await?;
        Ok(Response::new(DeleteMeResponse {}))
    }
}

#[tonic::async_trait]
impl PlayerAdminService for Api {
    async fn count_players(&self, _: Request<CountPlayersRequest>) -> Reply<CountPlayersResponse> {
        Ok(Response::new(CountPlayersResponse { players: self.players.count().await? }))
    }
}

#[tonic::async_trait]
impl RevocationService for Api {
    type WatchRevocationsStream = BoxStream<WatchRevocationsResponse>;

    async fn watch_revocations(
        &self,
        _: Request<WatchRevocationsRequest>,
    ) -> Reply<Self::WatchRevocationsStream> {
        Ok(Response::new(self.players.watch_revocations()))
    }
}

impl Api {
    async fn with_new_token(&self, id: PlayerId) -> Result<(Option<v1::Player>, String), Status> {
        let claims = self
            .players
            .find(PlayerRef::Id(id))
            .await?
            .ok_or_else(player_not_found)?
            .new_claims()?;
        Ok((Some(self.players.caller(claims).await?.player.into()), self.tokens.issue(claims)))
    }
}

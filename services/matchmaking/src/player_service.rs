use std::{sync::Arc, time::Duration};

use noughts_proto::{
    DeviceCode, PlayerId,
    v1::{self, player_service_server::PlayerService, *},
};
use noughts_service::{CallerExt, Link, Reply, Tokens};
use tonic::{Request, Response, Status, codegen::BoxStream};

use crate::{Provider, choices, clock, device_link, eraser::Eraser, export, store::Store};

const CODE_LASTS: Duration = Duration::from_mins(10);

pub(crate) struct Registrar {
    pub store: Arc<Store>,
    pub tokens: Tokens,
    pub provider: Option<Provider>,
    pub eraser: Arc<Eraser>,
    pub rooms: Link,
    pub notifier: Option<Link>,
    pub public_url: String,
}

#[tonic::async_trait]
impl PlayerService for Registrar {
    async fn create_guest(
        &self,
        request: Request<CreateGuestRequest>,
    ) -> Reply<CreateGuestResponse> {
        let name = choices::name(request.get_ref().name.as_deref())?;
        let player = self.store.create_player(name).await?;
        Ok(Response::new(CreateGuestResponse {
            token: self.tokens.issue(player.id),
            player: Some(player.into()),
        }))
    }

    async fn get_me(&self, request: Request<GetMeRequest>) -> Reply<GetMeResponse> {
        let (player, token) = self.admit(request.caller()?).await?;
        Ok(Response::new(GetMeResponse { player, token }))
    }

    async fn update_me(&self, request: Request<UpdateMeRequest>) -> Reply<UpdateMeResponse> {
        let mut player = self.store.player(request.caller()?).await?;
        let UpdateMeRequest { name, clear_name } = request.into_inner();
        let name = choices::name(name.as_deref())?;
        if name.is_some() && clear_name {
            return Err(ErrorReason::InvalidRequest.status("Give a name or clear it, not both."));
        }
        if name.is_some() || clear_name {
            self.store.rename(&mut player, name).await?;
        }
        Ok(Response::new(UpdateMeResponse { player: Some(player.into()) }))
    }

    async fn create_device_code(
        &self,
        request: Request<CreateDeviceCodeRequest>,
    ) -> Reply<CreateDeviceCodeResponse> {
        let player = self.store.player(request.caller()?).await?.id;
        let (code, expire_time) = (DeviceCode::random(), clock::now() + clock::micros(CODE_LASTS));
        let url = match &*request.get_ref().link_base {
            "" => device_link::url(&format!("{}/", self.public_url), code)?,
            base => device_link::url(base, code)?,
        };
        self.store.clone().keep_code(player, code, expire_time).await?;
        Ok(Response::new(CreateDeviceCodeResponse {
            code: code.to_string(),
            expire_time: Some(clock::system_time(expire_time).into()),
            qr_code: device_link::qr_code(&url),
            url,
        }))
    }

    async fn redeem_device_code(
        &self,
        request: Request<RedeemDeviceCodeRequest>,
    ) -> Reply<RedeemDeviceCodeResponse> {
        let owner = self.store.clone().spend_code(request.get_ref().code.parse()?).await?;
        let (player, token) = self.admit(owner.ok_or_else(DeviceCode::not_found)?).await?;
        Ok(Response::new(RedeemDeviceCodeResponse { player, token }))
    }

    async fn sign_in(&self, request: Request<SignInRequest>) -> Reply<SignInResponse> {
        let provider = (self.provider.as_ref())
            .ok_or_else(|| Status::unimplemented("This server has no accounts to sign in to."))?;
        let caller = request.optional_caller();
        if let Some(caller) = caller {
            self.store.player(caller).await?;
        }
        let account = provider.verify(request.get_ref().id_token.trim()).await?;
        let (player, token) =
            self.admit(self.store.clone().sign_in(account, caller).await?).await?;
        Ok(Response::new(SignInResponse { player, token }))
    }

    type ExportMyDataStream = BoxStream<ExportMyDataResponse>;

    async fn export_my_data(
        &self,
        request: Request<ExportMyDataRequest>,
    ) -> Reply<Self::ExportMyDataStream> {
        let (rooms, notifier) = (self.rooms.clone(), self.notifier.clone());
        export::everything(request.caller()?, self.store.clone(), rooms, notifier)
            .await
            .map(Response::new)
    }

    async fn delete_me(&self, request: Request<DeleteMeRequest>) -> Reply<DeleteMeResponse> {
        self.eraser.delete(request.caller()?, false).await?;
        Ok(Response::new(DeleteMeResponse {}))
    }
}

impl Registrar {
    /// The player, with a token signed with today's secret.
    async fn admit(&self, id: PlayerId) -> Result<(Option<v1::Player>, String), Status> {
        Ok((Some(self.store.player(id).await?.into()), self.tokens.issue(id)))
    }
}

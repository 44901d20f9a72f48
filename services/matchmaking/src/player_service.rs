use std::sync::Arc;

use noughts_proto::v1::{
    CreateGuestRequest, CreateGuestResponse, GetMeRequest, GetMeResponse, UpdateMeRequest,
    UpdateMeResponse, player_service_server::PlayerService,
};
use noughts_service::{CallerExt, Tokens};
use tonic::{Request, Response, Status};

use crate::{choices, store::Store};

pub(crate) struct Registrar {
    pub store: Arc<Store>,
    pub tokens: Tokens,
}

#[tonic::async_trait]
impl PlayerService for Registrar {
    async fn create_guest(
        &self,
        request: Request<CreateGuestRequest>,
    ) -> Result<Response<CreateGuestResponse>, Status> {
        let name = choices::name(request.get_ref().name.as_deref())?;
        let player = self.store.create_player(name).await?;
        Ok(Response::new(CreateGuestResponse {
            token: self.tokens.issue(player.id),
            player: Some(player.into()),
        }))
    }

    async fn get_me(
        &self,
        request: Request<GetMeRequest>,
    ) -> Result<Response<GetMeResponse>, Status> {
        let player = self.store.player(request.caller()?).await?;
        Ok(Response::new(GetMeResponse {
            token: self.tokens.issue(player.id),
            player: Some(player.into()),
        }))
    }

    async fn update_me(
        &self,
        request: Request<UpdateMeRequest>,
    ) -> Result<Response<UpdateMeResponse>, Status> {
        let mut player = self.store.player(request.caller()?).await?;
        if let Some(name) = choices::name(request.get_ref().name.as_deref())? {
            self.store.rename(&mut player, name).await?;
        }
        Ok(Response::new(UpdateMeResponse { player: Some(player.into()) }))
    }
}

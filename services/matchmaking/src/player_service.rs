use std::sync::Arc;

use noughts_proto::v1::{
    self, CreateGuestRequest, CreateGuestResponse, GetMeRequest, GetMeResponse, UpdateMeRequest,
    UpdateMeResponse, player_service_server::PlayerService,
};
use noughts_service::{CallerExt, Tokens};
use tonic::{Request, Response, Status};

use crate::{
    choices,
    players::{Player, Players},
};

pub(crate) struct Registrar {
    pub players: Arc<Players>,
    pub tokens: Tokens,
}

#[tonic::async_trait]
impl PlayerService for Registrar {
    async fn create_guest(
        &self,
        request: Request<CreateGuestRequest>,
    ) -> Result<Response<CreateGuestResponse>, Status> {
        let name = choices::name(request.get_ref().name.as_deref())?;
        let player = self.players.create(name).await?;
        Ok(Response::new(CreateGuestResponse {
            token: self.tokens.issue(player.id),
            player: show(player),
        }))
    }

    async fn get_me(
        &self,
        request: Request<GetMeRequest>,
    ) -> Result<Response<GetMeResponse>, Status> {
        let player = self.players.get(request.caller()?).await?;
        Ok(Response::new(GetMeResponse {
            token: self.tokens.issue(player.id),
            player: show(player),
        }))
    }

    async fn update_me(
        &self,
        request: Request<UpdateMeRequest>,
    ) -> Result<Response<UpdateMeResponse>, Status> {
        let mut player = self.players.get(request.caller()?).await?;
        if let Some(name) = choices::name(request.get_ref().name.as_deref())? {
            self.players.rename(&mut player, name).await?;
        }
        Ok(Response::new(UpdateMeResponse { player: show(player) }))
    }
}

fn show(Player { id, name }: Player) -> Option<v1::Player> {
    Some(v1::Player { id: id.to_string(), name: name.unwrap_or_default() })
}

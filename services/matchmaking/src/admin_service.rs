use noughts_proto::{
    PlayerId,
    internal::v1::{player_admin_service_server::PlayerAdminService, *},
};
use tonic::{Request, Response, Status};

use crate::player_service::Registrar;

#[tonic::async_trait]
impl PlayerAdminService for Registrar {
    async fn count_players(
        &self,
        _: Request<CountPlayersRequest>,
    ) -> Result<Response<CountPlayersResponse>, Status> {
        Ok(Response::new(CountPlayersResponse { players: self.store.count_players().await? }))
    }

    async fn delete_player(
        &self,
        request: Request<DeletePlayerRequest>,
    ) -> Result<Response<DeletePlayerResponse>, Status> {
        let deleted = match PlayerId::parse(&request.get_ref().player_id.trim().to_uppercase()) {
            Some(player) => self.eraser.delete(player).await?,
            None => false,
        };
        if deleted {
            tracing::info!("an operator deleted a player");
        }
        Ok(Response::new(DeletePlayerResponse { deleted }))
    }
}

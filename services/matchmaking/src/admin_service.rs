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

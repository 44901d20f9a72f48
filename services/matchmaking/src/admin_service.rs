use noughts_proto::internal::v1::{
    CountPlayersRequest, CountPlayersResponse, player_admin_service_server::PlayerAdminService,
};
use tonic::{Request, Response, Status};

use crate::store::Store;

#[tonic::async_trait]
impl PlayerAdminService for Store {
    async fn count_players(
        &self,
        _: Request<CountPlayersRequest>,
    ) -> Result<Response<CountPlayersResponse>, Status> {
        Ok(Response::new(CountPlayersResponse { players: Store::count_players(self).await? }))
    }
}

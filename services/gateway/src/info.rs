use std::time::SystemTime;

use noughts_proto::{
    MAX_BOARD_SIDE,
    v1::{GetServerInfoRequest, GetServerInfoResponse, info_service_server::InfoService},
};
use noughts_service::Settings;
use tonic::{Request, Response, Status};

/// The gateway answers this itself, since a deployment has one set of settings.
pub(crate) struct Info(pub Settings);

#[tonic::async_trait]
impl InfoService for Info {
    async fn get_server_info(
        &self,
        _: Request<GetServerInfoRequest>,
    ) -> Result<Response<GetServerInfoResponse>, Status> {
        Ok(Response::new(GetServerInfoResponse {
            version: env!("CARGO_PKG_VERSION").into(),
            claim_after: self.0.claim_after.try_into().ok(),
            close_after: self.0.close_after.try_into().ok(),
            public_names: self.0.public_names.into(),
            max_spectators: self.0.max_spectators.into(),
            max_board_side: MAX_BOARD_SIDE,
            server_time: Some(SystemTime::now().into()),
            public_url: if self.0.public_url_is_set {
                self.0.public_url.clone()
            } else {
                String::new()
            },
        }))
    }
}

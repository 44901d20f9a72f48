use std::time::SystemTime;

use noughts_proto::{
    MAX_BOARD_SIDE,
    v1::{GetServerInfoRequest, GetServerInfoResponse, info_service_server::InfoService},
};
use noughts_service::{Deployment, Reply};
use tonic::{Request, Response};

/// The gateway answers this itself, since a deployment has one set of settings.
pub(crate) struct Info(pub Deployment);

#[tonic::async_trait]
impl InfoService for Info {
    async fn get_server_info(
        &self,
        _: Request<GetServerInfoRequest>,
    ) -> Reply<GetServerInfoResponse> {
        let settings = &self.0.settings;
        Ok(Response::new(GetServerInfoResponse {
            version: env!("CARGO_PKG_VERSION").into(),
            claim_after: settings.claim_after.try_into().ok(),
            close_after: settings.close_after.try_into().ok(),
            public_names: settings.public_names.into(),
            max_spectators: settings.max_spectators.into(),
            features: settings.features(),
            private_rooms: settings.private_rooms,
            room_link: settings.room_link.clone().unwrap_or_default(),
            max_board_side: MAX_BOARD_SIDE,
            server_time: Some(SystemTime::now().into()),
            public_url: settings.public_url.clone().unwrap_or_default(),
            languages: self.0.locales.all().iter().map(|it| it.tag.clone()).collect(),
        }))
    }
}

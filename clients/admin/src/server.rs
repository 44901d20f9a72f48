//! Connects to the services that have the admin API.

use std::time::Duration;

use anyhow::{Error, Result, anyhow};
use http::Uri;
use noughts_proto::{
    internal::v1::{
        admin_service_client::AdminServiceClient,
        player_admin_service_client::PlayerAdminServiceClient,
    },
    v1::{ErrorReason, moderation_service_client::ModerationServiceClient},
};
use noughts_service::{Secrets, ServiceKeys};
use tonic::{
    Code, Response, Status,
    service::interceptor::InterceptedService,
    transport::{Channel, ClientTlsConfig, Endpoint},
};

/// Where the admin API is. For each service, the first URL that accepts a connection is used.
pub struct Server {
    pub rooms: Vec<Uri>,
    pub matchmaking: Vec<Uri>,
    pub secrets: Secrets,
}

type Connection = InterceptedService<Channel, ServiceKeys>;

impl Server {
    pub(crate) async fn rooms(&self) -> Result<AdminServiceClient<Connection>> {
        Ok(AdminServiceClient::new(self.connect("rooms", &self.rooms).await?))
    }

    pub(crate) async fn matchmaking(&self) -> Result<PlayerAdminServiceClient<Connection>> {
        Ok(PlayerAdminServiceClient::new(self.connect("matchmaking", &self.matchmaking).await?))
    }

    pub(crate) async fn moderation(&self) -> Result<ModerationServiceClient<Connection>> {
        Ok(ModerationServiceClient::new(self.connect("matchmaking", &self.matchmaking).await?))
    }

    async fn connect(&self, service: &str, urls: &[Uri]) -> Result<Connection> {
        let mut failure = anyhow!("this asks {service} too; give its URL with --{service}");
        for url in urls {
            let mut endpoint = Endpoint::from(url.clone())
                .connect_timeout(Duration::from_secs(3))
                .timeout(Duration::from_secs(30));
            if url.scheme_str() == Some("https") {
                endpoint = endpoint.tls_config(ClientTlsConfig::new().with_native_roots())?;
            }
            match endpoint.connect().await {
                Ok(channel) => {
                    return Ok(InterceptedService::new(channel, ServiceKeys::new(&self.secrets)));
                }
                Err(error) => {
                    failure = anyhow!(
                        "cannot reach {url}: {}; check that the server runs, with this --admin-listen or --{service}",
                        Error::from(error).root_cause()
                    );
                }
            }
        }
        Err(failure)
    }
}

/// A call's response, or else an error that tells the operator what to do.
pub(crate) fn response<T>(result: Result<Response<T>, Status>) -> Result<T> {
    result.map(Response::into_inner).map_err(explain)
}

fn explain(status: Status) -> Error {
    match (status.code(), ErrorReason::of(&status)) {
        (Code::Unauthenticated, _) => {
            anyhow!("the server has another secret; give its --secret, --config or --data-dir")
        }
        (Code::Unimplemented, _) => anyhow!(
            "that port has no admin API; give the server's --admin-listen, not its public port"
        ),
        (_, Some(ErrorReason::PlayerNotFound)) => {
            anyhow!("no player has that id; `noughts admin players NAME` finds a player's id")
        }
        (_, Some(_)) => anyhow!("{}", status.message()),
        (_, None) => anyhow!("the call failed: {}", status.message()),
    }
}

//! Both ends of the admin API's wiring: its port in a server, and where `noughts admin` calls.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use anyhow::{Result, ensure};
use http::Uri;
use noughts_admin::{Action, Server};
use noughts_service::{Handler, Request, handler};
use tonic::Status;

use crate::{config::Config, secret_file};

/// Only the admin methods of the two services, which check the caller's key themselves.
pub(crate) fn api(rooms: Handler, matchmaking: Handler) -> Handler {
    handler(move |request: Request| {
        let service = match request.uri().path().split('/').nth(1) {
            Some("noughts.internal.v1.AdminService") => Ok(rooms.clone()),
            Some("noughts.internal.v1.PlayerAdminService" | "noughts.v1.ModerationService") => {
                Ok(matchmaking.clone())
            }
            _ => Err(Status::unimplemented("This port has only the admin API.")),
        };
        async move { Ok(service?.answer(request).await) }
    })
}

pub(crate) async fn run(config: Config, action: Action, json: bool) -> Result<()> {
    let one_process = config.admin_listen.map(url_of).transpose()?;
    let urls = |apart: &Option<Vec<Uri>>| {
        one_process.iter().chain(apart.iter().flatten()).cloned().collect()
    };
    let (rooms, matchmaking): (Vec<_>, Vec<_>) = (urls(&config.rooms), urls(&config.matchmaking));
    ensure!(
        !rooms.is_empty() || !matchmaking.is_empty(),
        "there is no server to ask; start it with --admin-listen 127.0.0.1:8090 and give that here \
         too, or for services that run apart give --rooms and --matchmaking"
    );
    let secrets = secret_file::of_running_server(&config)?;
    noughts_admin::run(&Server { rooms, matchmaking, secrets }, action, json).await
}

fn url_of(mut listening: SocketAddr) -> Result<Uri> {
    match listening {
        _ if !listening.ip().is_unspecified() => {}
        SocketAddr::V4(_) => listening.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => listening.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    Ok(format!("http://{listening}").parse()?)
}

//! Everything on the public port that is not a call: the web app, and the probes.

mod assets;
mod boot;
mod manifest;
mod preview;
mod qr;
mod response;
mod shell;

use std::sync::Arc;

use http::{
    Method, StatusCode,
    header::{ACCEPT, ALLOW},
    request::Parts,
};
use noughts_base::Shutdown;
use noughts_connect::Schema;
use noughts_service::{
    Deployment, Handler, Link, Request, Response, ResponseExt, handler, language_of,
};

pub(crate) use self::response::refusal;
use self::{assets::Assets, manifest::manifest, response::text, shell::Shell};
use crate::backends::Backends;

pub(crate) const QR_CODE: &str = "/qr.svg";

pub(crate) struct Pages {
    shell: Shell,
    assets: Arc<Assets>,
    deployment: Deployment,
    matchmaking: Link,
    shutdown: Shutdown,
}

impl Pages {
    pub(crate) fn new(
        deployment: &Deployment,
        backends: &Backends,
        schema: Arc<Schema>,
        shutdown: Shutdown,
    ) -> Self {
        let assets = Arc::new(Assets::new(deployment));
        let shell = Shell::new(deployment, assets.clone(), backends.rooms.clone(), schema);
        let matchmaking = backends.matchmaking.clone();
        Self { shell, assets, deployment: deployment.clone(), matchmaking, shutdown }
    }

    pub(crate) fn into_handler(self) -> Handler {
        let pages = Arc::new(self);
        handler(move |request: Request| {
            let (pages, (head, _)) = (pages.clone(), request.into_parts());
            async move { Ok(pages.answer(&head).await) }
        })
    }

    async fn answer(&self, request: &Parts) -> Response {
        if !matches!(request.method, Method::GET | Method::HEAD) {
            let response = text(StatusCode::METHOD_NOT_ALLOWED, "Pages are read with GET.\n");
            return response.with_header(ALLOW, "GET, HEAD");
        }
        let path = request.uri.path();
        match path {
            "/readyz" if self.shutdown.is_cancelled() => {
                text(StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
            }
            "/readyz" if self.matchmaking.rejects_our_service_key() => text(
                StatusCode::SERVICE_UNAVAILABLE,
                "this gateway has another secret than matchmaking\n",
            ),
            "/healthz" | "/readyz" => text(StatusCode::OK, "ok\n"),
            "/" | "/index.html" => self.shell.home(request),
            "/app.webmanifest" => {
                let language = language_of(&request.headers, self.deployment.locales);
                manifest(&self.deployment.roster.site, &self.assets, language)
            }
            QR_CODE => qr::of_link(request.uri.query().unwrap_or_default()),
            _ if is_room(path) => self.shell.room(request).await,
            _ => match self.assets.get(path, &request.headers) {
                Some(asset) => asset,
                None if wants_html(request) => self.shell.no_such_page(request),
                None => text(StatusCode::NOT_FOUND, "There is no such page.\n"),
            },
        }
    }
}

fn wants_html(request: &Parts) -> bool {
    request
        .headers
        .get(ACCEPT)
        .is_some_and(|accepted| accepted.as_bytes().starts_with(b"text/html"))
}

pub(crate) fn is_room(path: &str) -> bool {
    path.starts_with("/r/") || path.starts_with("/R/")
}

//! Everything on the public port that is not a call: the web app, the console, `/openapi.json` and
//! the probes.

mod assets;
mod boot;
mod manifest;
mod preview;
mod qr;
mod response;
mod shell;

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use http::{
    Method, StatusCode,
    header::{ACCEPT, ALLOW},
    request::Parts,
};
use noughts_connect::Schema;
use noughts_service::{
    Deployment, Handler, Link, Request, Response, ResponseExt, gzip, handler, language_of,
};

pub(crate) use self::response::refusal;
use self::{
    assets::Assets,
    manifest::manifest,
    response::{page, text, zipped_if_accepted},
    shell::Shell,
};
use crate::backends::Backends;

pub(crate) const QR_CODE: &str = "/qr.svg";

pub(crate) struct Pages {
    shell: Shell,
    assets: Arc<Assets>,
    schema: Arc<Schema>,
    /// The API's description, and the same zipped. It is made when it is first asked for.
    openapi: OnceLock<[Bytes; 2]>,
    deployment: Deployment,
    has_console: bool,
    matchmaking: Link,
}

impl Pages {
    pub(crate) fn new(
        deployment: &Deployment,
        has_console: bool,
        backends: &Backends,
        schema: Arc<Schema>,
    ) -> Self {
        let assets = Arc::new(Assets::new(deployment, has_console));
        let shell = Shell::new(deployment, assets.clone(), backends.rooms.clone(), schema.clone());
        let matchmaking = backends.matchmaking.clone();
        let (openapi, deployment) = (OnceLock::new(), deployment.clone());
        Self { shell, assets, schema, openapi, deployment, has_console, matchmaking }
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
        let (path, has_app) = (request.uri.path(), self.deployment.settings.has("web-app"));
        match path {
            "/readyz" if self.matchmaking.rejects_our_service_key() => text(
                StatusCode::SERVICE_UNAVAILABLE,
                "this gateway has another secret than matchmaking\n",
            ),
            "/healthz" | "/readyz" => text(StatusCode::OK, "ok\n"),
            "/" | "/index.html" if has_app => self.shell.home(request),
            "/console" | "/console/" if self.has_console => self.shell.console(request),
            "/app.webmanifest" if has_app => {
                let language = language_of(&request.headers, self.deployment.locales);
                manifest(&self.deployment.roster.site, &self.assets, language)
            }
            "/openapi.json" => self.openapi(request),
            QR_CODE => qr::of_link(request.uri.query().unwrap_or_default()),
            _ if has_app && is_room(path) => self.shell.room(request).await,
            _ => match self.assets.get(path, &request.headers) {
                Some(asset) => asset,
                None if has_app && wants_html(request) => self.shell.no_such_page(request),
                None => text(StatusCode::NOT_FOUND, "There is no such page.\n"),
            },
        }
    }

    fn openapi(&self, request: &Parts) -> Response {
        let [json, zipped] = self.openapi.get_or_init(|| {
            let json = self.schema.openapi(&self.deployment.link_base).to_string();
            let zipped = gzip::zip(json.as_bytes());
            [json.into(), zipped.into()]
        });
        let response = page(StatusCode::OK, "application/json", json.clone());
        zipped_if_accepted(response, &request.headers, || zipped.clone())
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

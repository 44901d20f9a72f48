//! Everything on the public port that is not a call: the web app, and the probes.

mod files;
mod qr;
mod response;
mod shell;

use std::{collections::HashMap, sync::Arc};

use http::{
    Method, StatusCode,
    header::{ALLOW, CONTENT_SECURITY_POLICY},
    request::Parts,
};
use noughts_base::Shutdown;
use noughts_service::{Deployment, Handler, Link, Request, Response, ResponseExt, handler};
use noughts_web::File;

pub(crate) use self::response::refusal;
use self::{files::Files, response::text, shell::Shell};
use crate::backends::Backends;

/// A drawing program's SVG has inline styles and pictures, and maybe a script, which must not run.
const PORTRAIT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

pub(crate) const QR_CODE: &str = "/qr.svg";

pub(crate) struct Pages {
    shell: Shell,
    files: Files,
    /// By id.
    portraits: HashMap<String, File>,
    matchmaking: Link,
    shutdown: Shutdown,
}

impl Pages {
    pub(crate) fn new(deployment: &Deployment, backends: &Backends, shutdown: Shutdown) -> Self {
        let portraits = deployment.roster.portraits();
        let portraits = portraits.map(|(id, svg)| (id.to_owned(), File::svg(svg))).collect();
        let shell = Shell::new(deployment, backends.rooms.clone());
        let matchmaking = backends.matchmaking.clone();
        Self { shell, files: Files::default(), portraits, matchmaking, shutdown }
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
            "/" | "/index.html" => self.shell.home(),
            QR_CODE => qr::of_link(request.uri.query().unwrap_or_default()),
            _ if is_room(path) => self.shell.room(path).await,
            _ => (self
                .portrait(request)
                .or_else(|| self.files.get(request, noughts_web::file(path.strip_prefix('/')?)?)))
            .unwrap_or_else(|| text(StatusCode::NOT_FOUND, "There is no such page.\n")),
        }
    }

    /// A portrait from the operator's roster file.
    fn portrait(&self, request: &Parts) -> Option<Response> {
        let id = request.uri.path().strip_prefix("/art/")?.strip_suffix(".svg")?;
        let response = self.files.get(request, self.portraits.get(id)?.clone())?;
        Some(response.with_header(CONTENT_SECURITY_POLICY, PORTRAIT_POLICY))
    }
}

pub(crate) fn is_room(path: &str) -> bool {
    path.starts_with("/r/") || path.starts_with("/R/")
}

//! Everything on the public port that is not a call: the web app, and the probes.

mod files;
mod qr;
mod shell;

use std::{collections::HashMap, sync::Arc, time::Duration};

use bytes::Bytes;
use http::{
    HeaderValue, Method, StatusCode,
    header::{
        ALLOW, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, RETRY_AFTER,
        X_CONTENT_TYPE_OPTIONS,
    },
    request::Parts,
};
use http_body_util::Full;
use noughts_service::{Handler, Link, Request, Response, Settings, Shutdown, handler};
use noughts_web::File;
use tonic::body::Body;

use self::{files::Files, shell::Shell};
use crate::Backends;

/// Nothing inline, nothing from another host, and no string ever parsed as HTML.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    worker-src 'self'; manifest-src 'self'; base-uri 'self'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";
/// A drawing program's SVG has inline styles and pictures. It may have a script too, which must not run.
const PORTRAIT_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

pub(crate) const QR_CODE: &str = "/qr.svg";

/// On a request whose address may look up no room for this long.
#[derive(Clone, Copy)]
pub(crate) struct Barred(pub Duration);

pub(crate) struct Pages {
    shell: Shell,
    files: Files,
    /// By id.
    portraits: HashMap<String, File>,
    matchmaking: Link,
    shutdown: Shutdown,
}

impl Pages {
    pub(crate) fn new(settings: &Settings, backends: &Backends, shutdown: Shutdown) -> Self {
        let portraits = settings.roster.portraits();
        let portraits = portraits.map(|(id, svg)| (id.to_owned(), File::svg(svg))).collect();
        let (shell, matchmaking) =
            (Shell::new(settings, backends.rooms.clone()), backends.matchmaking.clone());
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
            let mut response = text(StatusCode::METHOD_NOT_ALLOWED, "Pages are read with GET.\n");
            response.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
            return response;
        }
        let path = request.uri.path();
        match path {
            "/readyz" if self.shutdown.is_cancelled() => {
                text(StatusCode::SERVICE_UNAVAILABLE, "stopping\n")
            }
            "/readyz" if self.matchmaking.has_another_secret() => text(
                StatusCode::SERVICE_UNAVAILABLE,
                "this gateway has another secret than matchmaking\n",
            ),
            "/healthz" | "/readyz" => text(StatusCode::OK, "ok\n"),
            "/" | "/index.html" => self.shell.plain("/"),
            QR_CODE => qr::of_link(request.uri.query().unwrap_or_default()),
            _ if is_a_room(path) => match request.extensions.get() {
                // The app still loads, and asks with a token: the room may be the player's own.
                Some(&Barred(wait)) => refused(self.shell.plain(path), wait),
                None => self.shell.room(path).await,
            },
            _ => (self
                .portrait(request)
                .or_else(|| self.files.get(request, noughts_web::file(path.strip_prefix('/')?)?)))
            .unwrap_or_else(|| text(StatusCode::NOT_FOUND, "There is no such page.\n")),
        }
    }

    /// One of the operator's own.
    fn portrait(&self, request: &Parts) -> Option<Response> {
        let id = request.uri.path().strip_prefix("/art/")?.strip_suffix(".svg")?;
        let mut response = self.files.get(request, self.portraits.get(id)?.clone())?;
        response
            .headers_mut()
            .insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(PORTRAIT_POLICY));
        Some(response)
    }
}

pub(crate) fn is_a_room(path: &str) -> bool {
    path.starts_with("/r/") || path.starts_with("/R/")
}

pub(crate) fn refusal(sentence: &str, wait: Duration) -> Response {
    refused(text(StatusCode::OK, format!("{sentence}\n")), wait)
}

fn refused(mut response: Response, wait: Duration) -> Response {
    *response.status_mut() = StatusCode::TOO_MANY_REQUESTS;
    response.headers_mut().insert(RETRY_AFTER, (wait.as_secs_f64().ceil() as u64).into());
    response
}

fn text(status: StatusCode, text: impl Into<Bytes>) -> Response {
    page(status, "text/plain; charset=utf-8", text.into())
}

fn page(status: StatusCode, content_type: &'static str, content: Bytes) -> Response {
    let mut response = Response::new(Body::new(Full::new(content)));
    *response.status_mut() = status;
    let headers = [
        (CONTENT_TYPE, content_type),
        // Kept, but checked each time, so that the app's modules are never of two releases.
        (CACHE_CONTROL, "no-cache"),
        (CONTENT_SECURITY_POLICY, POLICY),
        // A room's address is its invitation.
        (REFERRER_POLICY, "no-referrer"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

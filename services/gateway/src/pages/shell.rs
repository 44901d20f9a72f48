//! The app's one HTML page, with a preview and the first screen's data for the link that it was
//! opened by, and the console's. A private room is not found here, since a page has no token.
//!
//! Chat apps fetch a link as soon as it is pasted, so this only reads.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use html_escape::encode_double_quoted_attribute as escape;
use http::{StatusCode, header::VARY, request::Parts};
use noughts_connect::Schema;
use noughts_locales::{Catalogue, message};
use noughts_proto::v1::{
    ErrorReason, GetRoomRequest, Room, room_service_client::RoomServiceClient,
};
use noughts_service::{Deployment, Link, Response, ResponseExt, gzip, language_of};
use percent_encoding::percent_decode_str;
use prost::Message;
use serde_json::Value;

use super::{
    assets::{self, Assets, CONSOLE_SCRIPT, CONSOLE_STYLES, LOGO, SCRIPT, STYLES},
    boot,
    manifest::PAPER,
    preview::Preview,
    response::{page, zipped_if_accepted},
};

/// Short, because the page is blank meanwhile, and the app can wait for the room by itself.
const GET_ROOM_TIMEOUT: Duration = Duration::from_secs(2);
const DARK_PAPER: &str = "#201925";

pub(super) struct Shell {
    deployment: Deployment,
    assets: Arc<Assets>,
    rooms: Link,
    schema: Arc<Schema>,
    boot: Value,
}

impl Shell {
    pub(super) fn new(
        deployment: &Deployment,
        assets: Arc<Assets>,
        rooms: Link,
        schema: Arc<Schema>,
    ) -> Self {
        let boot = boot::data(deployment, &assets, logo_or(deployment, "icon.svg"));
        Self {
            deployment: deployment.clone(),
            assets,
            rooms: rooms.with_timeout(GET_ROOM_TIMEOUT),
            schema,
            boot,
        }
    }

    pub(super) fn home(&self, request: &Parts) -> Response {
        let language = language_of(&request.headers, self.deployment.locales);
        self.render(request, StatusCode::OK, Preview::of_site("preview-home", language), None)
    }

    pub(super) fn console(&self, request: &Parts) -> Response {
        let language = language_of(&request.headers, self.deployment.locales);
        let preview = Preview::of_site("console-title", language);
        self.render_page(noughts_web::CONSOLE_PAGE, request, StatusCode::OK, preview, None)
    }

    pub(super) fn no_such_page(&self, request: &Parts) -> Response {
        let language = language_of(&request.headers, self.deployment.locales);
        self.render(
            request,
            StatusCode::NOT_FOUND,
            Preview::of_site("trouble-no-page", language),
            None,
        )
    }

    pub(super) async fn room(&self, request: &Parts) -> Response {
        let language = language_of(&request.headers, self.deployment.locales);
        let room_id = percent_decode_str(request.uri.path()).decode_utf8_lossy().into();
        let found =
            RoomServiceClient::new(self.rooms.clone()).get_room(GetRoomRequest { room_id }).await;
        let (status, preview, room) = match found {
            Ok(found) => {
                let room = found.into_inner().room.unwrap_or_default();
                let can_be_watched = self.deployment.settings.max_spectators > 0;
                (StatusCode::OK, Preview::of_room(&room, can_be_watched, language), Some(room))
            }
            Err(status) if ErrorReason::of(&status) == Some(ErrorReason::RoomNotFound) => {
                (StatusCode::NOT_FOUND, Preview::of_no_room(language), None)
            }
            Err(_) => (
                StatusCode::SERVICE_UNAVAILABLE,
                Preview::of_site("preview-unknown", language),
                None,
            ),
        };
        self.render(request, status, preview, room).with_header("x-robots-tag", "noindex")
    }

    fn render(
        &self,
        request: &Parts,
        status: StatusCode,
        preview: Preview,
        room: Option<Room>,
    ) -> Response {
        self.render_page(noughts_web::PAGE, request, status, preview, room)
    }

    fn render_page(
        &self,
        template: &str,
        request: &Parts,
        status: StatusCode,
        preview: Preview,
        room: Option<Room>,
    ) -> Response {
        let language = language_of(&request.headers, self.deployment.locales);
        let accent = self.deployment.roster.site.accent.as_ref().map(|accent| &*accent.color);
        let value = |placeholder: &str| match placeholder {
            "language" => language.tag.clone(),
            "direction" => language.direction().into(),
            "light-color" => accent.unwrap_or(PAPER).into(),
            "dark-color" => accent.unwrap_or(DARK_PAPER).into(),
            "logo" => self.assets.url(logo_or(&self.deployment, "icon.svg")),
            "touch-icon" => self.assets.url(logo_or(&self.deployment, "icons/apple-touch.png")),
            "words" => self.assets.url(&assets::words(language)),
            "styles" => self.assets.url(STYLES),
            "script" => self.assets.url(SCRIPT),
            "console-words" => self.assets.url(&assets::console_words(language)),
            "console-styles" => self.assets.url(CONSOLE_STYLES),
            "console-script" => self.assets.url(CONSOLE_SCRIPT),
            id => language.say(&message!(id)),
        };
        // One pass, so that a name which looks like a placeholder stays a name.
        let mut html = String::new();
        for piece in template.split("{{") {
            match piece.split_once("}}") {
                Some(("head", rest)) => {
                    html.extend([&self.head(request.uri.path(), &preview), rest])
                }
                Some(("boot", rest)) => {
                    html.extend([&self.boot_json(language, room.as_ref()), rest])
                }
                Some((placeholder, rest)) => html.extend([&*escape(&value(placeholder)), rest]),
                None => html.push_str(piece),
            }
        }
        let html = Bytes::from(html);
        let response = page(status, "text/html; charset=utf-8", html.clone())
            .with_header(VARY, "accept-language");
        zipped_if_accepted(response, &request.headers, || gzip::zip(&html).into())
    }

    fn head(&self, path: &str, Preview { title, description }: &Preview) -> String {
        let site_name = self.deployment.roster.site.name();
        let title = title.as_deref().unwrap_or(site_name);
        // Relative, so that the app also works under a proxy's path prefix.
        let base = format!("./{}", "../".repeat(path.matches('/').count() - 1));
        let mut tags =
            vec![format!(r#"<base href="{base}" />"#), format!("<title>{}</title>", escape(title))];
        let mut meta = |key, name, content: &str| {
            tags.push(format!(r#"<meta {key}="{name}" content="{}" />"#, escape(content)))
        };
        meta("name", "description", description);
        meta("property", "og:type", "website");
        meta("property", "og:site_name", site_name);
        meta("property", "og:title", title);
        meta("property", "og:description", description);
        // Previews need a whole URL, so there is no picture unless the operator has given its base.
        if let Some(url) = &self.deployment.settings.public_url {
            meta(
                "property",
                "og:image",
                &format!("{url}/{}", logo_or(&self.deployment, "preview.png")),
            );
        }
        if path != "/" {
            meta("name", "robots", "noindex");
        }
        tags.push(format!("<script>{}</script>", noughts_web::LOAD_FAILURE));
        tags.join("\n    ")
    }

    fn boot_json(&self, language: &Catalogue, room: Option<&Room>) -> String {
        let mut boot = self.boot.clone();
        boot["language"] = language.tag.clone().into();
        if let Some(room) =
            room.and_then(|it| self.schema.to_json("noughts.v1.Room", &it.encode_to_vec()))
        {
            boot["room"] = room;
        }
        // No name can then end the script element that this goes in.
        boot.to_string().replace('<', "\\u003c")
    }
}

/// The name of the operator's logo among the assets, or else that of a built-in picture.
fn logo_or(deployment: &Deployment, built_in: &'static str) -> &'static str {
    if deployment.roster.site.logo.is_some() { LOGO } else { built_in }
}

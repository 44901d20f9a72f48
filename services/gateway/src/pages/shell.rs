//! The app's one HTML page, with a title and a preview for the link that it was opened by.
//!
//! Chat apps fetch a link as soon as it is pasted, so this only reads.

use std::time::Duration;

use html_escape::encode_double_quoted_attribute as escape;
use http::StatusCode;
use noughts_proto::v1::{
    ErrorReason, GetRoomRequest, Room, RoomStatus, Seat, room_service_client::RoomServiceClient,
};
use noughts_service::{Deployment, Link, Response, ResponseExt};
use percent_encoding::percent_decode_str;

use super::response::page;

const PLACEHOLDER: &str =
    "<!-- The gateway puts the base URL, the title and the link preview here. -->";
/// Short, because the page is blank meanwhile, and the app can wait for the room by itself.
const GET_ROOM_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Shell {
    rooms: Link,
    /// Previews need a whole URL, so there is none unless the operator has given its base.
    picture_url: Option<String>,
}

impl Shell {
    pub(super) fn new(deployment: &Deployment, rooms: Link) -> Self {
        let picture_url =
            deployment.settings.public_url.as_ref().map(|url| format!("{url}/preview.png"));
        Self { rooms: rooms.with_timeout(GET_ROOM_TIMEOUT), picture_url }
    }

    pub(super) fn home(&self) -> Response {
        let description = "Tic-tac-toe with a friend, at your own pace, or against the computer.";
        self.render(StatusCode::OK, "/", "Noughts", description)
    }

    pub(super) async fn room(&self, path: &str) -> Response {
        let request =
            GetRoomRequest { room_id: percent_decode_str(path).decode_utf8_lossy().into() };
        let found = RoomServiceClient::new(self.rooms.clone()).get_room(request).await;
        let (status, title, description) = match found {
            Ok(found) => {
                let (title, description) = preview(&found.into_inner().room.unwrap_or_default());
                (StatusCode::OK, title, description)
            }
            Err(status) if ErrorReason::of(&status) == Some(ErrorReason::RoomNotFound) => (
                StatusCode::NOT_FOUND,
                "There is no such room".into(),
                "Check that the link is whole, or start a game of your own.",
            ),
            Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "Noughts".into(), "A game of tic-tac-toe."),
        };
        self.render(status, path, &title, description).with_header("x-robots-tag", "noindex")
    }

    fn render(&self, status: StatusCode, path: &str, title: &str, description: &str) -> Response {
        // Relative, so that the app also works under a proxy's path prefix.
        let base = format!("./{}", "../".repeat(path.matches('/').count() - 1));
        let mut tags =
            vec![format!(r#"<base href="{base}" />"#), format!("<title>{}</title>", escape(title))];
        let mut meta = |key, name, content: &str| {
            tags.push(format!(r#"<meta {key}="{name}" content="{}" />"#, escape(content)))
        };
        meta("name", "description", description);
        meta("property", "og:type", "website");
        meta("property", "og:site_name", "Noughts");
        meta("property", "og:title", title);
        meta("property", "og:description", description);
        if let Some(url) = &self.picture_url {
            meta("property", "og:image", url);
        }
        if path != "/" {
            meta("name", "robots", "noindex");
        }
        let index = noughts_web::file("index.html").expect("the app has its page");
        let html =
            String::from_utf8_lossy(&index.content).replacen(PLACEHOLDER, &tags.join("\n    "), 1);
        page(status, index.content_type, html.into())
    }
}

fn preview(room: &Room) -> (String, &'static str) {
    let name = |seat: &Option<Seat>| seat.as_ref().map(|seat| seat.name.clone());
    let host = name(&room.x).unwrap_or_default();
    let players = name(&room.o)
        .map_or_else(|| format!("{host}'s game"), |other| format!("{host} against {other}"));
    match room.status() {
        RoomStatus::Waiting => (
            format!("{host} invites you to tic-tac-toe"),
            "Pick a character and play. No account is needed.",
        ),
        RoomStatus::Closed => {
            (players, "This room is closed. See how its games of tic-tac-toe went.")
        }
        _ => (players, "Watch this game of tic-tac-toe."),
    }
}

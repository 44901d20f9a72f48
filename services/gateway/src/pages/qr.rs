//! A room's link as a QR code, so that no frontend needs a library for one.

use http::StatusCode;
use noughts_proto::RoomId;
use noughts_service::Response;
use qrcode::{QrCode, render::svg};

use super::response::{page, text};

const MAX_LINK_BYTES: usize = 300;

/// The link comes from the caller, who knows better than the server at what address it was reached.
pub(super) fn of_link(query: &str) -> Response {
    let mut parameters = url::form_urlencoded::parse(query.as_bytes());
    let link = parameters.find(|(name, _)| name == "link").unwrap_or_default().1;
    let is_valid =
        link.len() <= MAX_LINK_BYTES && link.starts_with("http") && link.parse::<RoomId>().is_ok();
    let code = is_valid.then(|| QrCode::new(link.as_bytes()).ok()).flatten();
    match code {
        Some(code) => {
            page(StatusCode::OK, "image/svg+xml", code.render::<svg::Color>().build().into())
        }
        None => text(StatusCode::BAD_REQUEST, "Give a room's link, as /qr.svg?link=LINK.\n"),
    }
}

//! A device code as a link and a QR code. No server is sent the link, so it reaches no log.

use noughts_locales::message;
use noughts_proto::{DeviceCode, v1::ErrorReason};
use qrcode::QrCode;
use tonic::Status;
use url::Url;

const MAX_BASE_BYTES: usize = 200;

/// An empty `base` stands for the web app at `own_base`.
pub(crate) fn url(base: &str, own_base: &str, code: DeviceCode) -> Result<String, Status> {
    let base = if base.is_empty() { &format!("{own_base}/") } else { base };
    let is_valid = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_BASE_BYTES
    };
    let mut url = Url::parse(base).ok().filter(is_valid).ok_or_else(|| {
        ErrorReason::InvalidRequest.status(message!(
            "error-link-base",
            field = "link_base",
            max = MAX_BASE_BYTES
        ))
    })?;
    url.set_fragment(None);
    Ok(format!("{url}{}{code}", DeviceCode::IN_A_LINK))
}

pub(crate) fn qr_code(url: &str) -> Vec<String> {
    let code = QrCode::new(url).expect("a link this short fits");
    let image = code.render().dark_color('#').light_color('.').quiet_zone(false).build();
    image.lines().map(Into::into).collect()
}

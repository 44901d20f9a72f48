//! Makes an SVG of any picture, since that is what the API promises frontends.

use base64::{Engine, prelude::BASE64_STANDARD};
use unicode_segmentation::UnicodeSegmentation;

const MAX_KIB: usize = 1024;
const SVG: &str = "image/svg+xml";
const NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// An operator's image file.
#[derive(Clone, Debug)]
pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// The content decides the kind, whatever the file is called.
    pub(crate) fn read(bytes: Vec<u8>) -> Result<Self, String> {
        let media_type = match infer::get(&bytes).map(|kind| kind.mime_type()) {
            _ if bytes.len() > MAX_KIB * 1024 => {
                return Err(format!(
                    "its image is over {MAX_KIB} KiB; 256 pixels a side is plenty"
                ));
            }
            Some(raster @ ("image/png" | "image/jpeg" | "image/gif" | "image/webp")) => raster,
            // A browser draws no SVG that lacks the namespace.
            _ if String::from_utf8_lossy(&bytes).contains(NAMESPACE) => SVG,
            _ => {
                return Err(
                    "its image is not an SVG (with an xmlns), PNG, JPEG, GIF or WebP file".into()
                );
            }
        };
        Ok(Self { media_type, bytes })
    }
}

pub(crate) fn of_file(bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    Ok(match Picture::read(bytes)? {
        Picture { media_type: SVG, bytes } => bytes,
        Picture { media_type, bytes } => square(&format!(
            r#"<image width="128" height="128" preserveAspectRatio="xMidYMid slice" href="data:{media_type};base64,{}"/>"#,
            BASE64_STANDARD.encode(bytes)
        )),
    })
}

/// For a name that comes with no picture.
pub(crate) fn of_initial(name: &str) -> Vec<u8> {
    let initial = html_escape::encode_text(name.graphemes(true).next().unwrap_or_default());
    let hue = name.bytes().fold(0, |hue, byte| (hue * 31 + u32::from(byte)) % 360);
    square(&format!(
        r#"<circle cx="64" cy="64" r="64" fill="hsl({hue},55%,80%)"/><text x="64" y="88" text-anchor="middle" font-family="sans-serif" font-size="68" font-weight="bold" fill="hsl({hue},55%,20%)">{initial}</text>"#
    ))
}

fn square(content: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="{NAMESPACE}" viewBox="0 0 128 128">{content}</svg>"#).into()
}

//! The web app's files, built into the binary as they are. Nothing is bundled or compiled.

use std::{
    borrow::Cow,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

#[derive(rust_embed::Embed)]
#[folder = "public"]
struct Public;

/// One file of the app.
#[derive(Clone)]
pub struct File {
    pub content: Cow<'static, [u8]>,
    pub content_type: &'static str,
    /// A hash of the content.
    pub fingerprint: u64,
}

const SVG: &str = "image/svg+xml";

impl File {
    /// An SVG that is supplied at run time, rather than built in.
    pub fn svg(content: &[u8]) -> Self {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::new().hash_one(content);
        Self { content: content.to_owned().into(), content_type: SVG, fingerprint }
    }
}

/// The file at a path such as `art/pip.svg`.
pub fn file(path: &str) -> Option<File> {
    let content_type = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "webmanifest" => "application/manifest+json",
        "svg" => SVG,
        "png" => "image/png",
        _ => return None,
    };
    let file = Public::get(path)?;
    let fingerprint = u64::from_be_bytes(*file.metadata.sha256_hash().first_chunk()?);
    Some(File { content: file.data, content_type, fingerprint })
}

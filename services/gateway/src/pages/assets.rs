//! The app's script, styles, words and pictures: the built-in ones, and the operator's.
//!
//! Each is at `/NAME`, and at `/assets/FINGERPRINT/NAME`, which browsers may cache for ever. The page
//! names only the second kind, so it never mixes the files of two releases.

use std::{
    collections::{BTreeMap, HashMap},
    sync::OnceLock,
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use bytes::Bytes;
use http::{
    HeaderMap, StatusCode,
    header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, ETAG, IF_NONE_MATCH},
};
use noughts_locales::Catalogue;
use noughts_roster::Accent;
use noughts_service::{Deployment, Response, ResponseExt, gzip};
use ring::digest::{SHA256, digest};

use super::response::{page, zipped_if_accepted};

pub(super) const SCRIPT: &str = "app.js";
pub(super) const STYLES: &str = "app.css";
pub(super) const CONSOLE_SCRIPT: &str = "console.js";
pub(super) const CONSOLE_STYLES: &str = "console.css";
/// The operator's, if there is one.
pub(super) const LOGO: &str = "logo";

const SVG: &str = "image/svg+xml";
/// A drawing program's SVG has inline styles and pictures, and maybe a script, which must not run.
const PICTURE_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

/// By name, such as `art/pip.svg`.
pub(super) struct Assets(HashMap<String, Asset>);

struct Asset {
    content: Bytes,
    content_type: &'static str,
    fingerprint: String,
    /// Made when it is first asked for.
    zipped: OnceLock<Bytes>,
}

pub(super) fn words(language: &Catalogue) -> String {
    format!("words/{}.json", language.tag)
}

pub(super) fn console_words(language: &Catalogue) -> String {
    format!("console/{}", words(language))
}

impl Assets {
    pub(super) fn new(
        Deployment { roster, locales, settings, .. }: &Deployment,
        has_console: bool,
    ) -> Self {
        let mut assets = Self(HashMap::new());
        for (name, content) in noughts_web::public_files() {
            assets.add(&name, content_type(&name), Bytes::from_owner(content));
        }
        assets.add(SCRIPT, content_type(SCRIPT), noughts_web::SCRIPT);
        let accent = roster.site.accent.as_ref().map(|Accent { color, text_color }| {
            format!(":root{{--accent:{color};--on-accent:{text_color}}}")
        });
        assets.add(
            STYLES,
            content_type(STYLES),
            [noughts_web::STYLES, &accent.unwrap_or_default()].concat(),
        );
        for language in locales.all() {
            let json = serde_json::to_vec(&language.for_the_web_app()).expect("its keys are text");
            assets.add(&words(language), "application/json", json);
        }
        if has_console {
            assets.add(CONSOLE_SCRIPT, content_type(CONSOLE_SCRIPT), noughts_web::CONSOLE_SCRIPT);
            assets.add(CONSOLE_STYLES, content_type(CONSOLE_STYLES), noughts_web::CONSOLE_STYLES);
            for language in locales.all() {
                let json =
                    serde_json::to_vec(&language.for_the_console()).expect("its keys are text");
                assets.add(&console_words(language), "application/json", json);
            }
        }
        if !settings.has("web-app") {
            assets.0.retain(|name, _| {
                ![SCRIPT, "service-worker.js"].contains(&&**name) && !name.starts_with("words/")
            });
        }
        for (id, svg) in roster.portraits() {
            assets.add(&format!("art/{id}.svg"), SVG, svg.to_vec());
        }
        if let Some(logo) = &roster.site.logo {
            assets.add(LOGO, logo.media_type, logo.bytes.clone());
        }
        assets
    }

    fn add(&mut self, name: &str, content_type: &'static str, content: impl Into<Bytes>) {
        let content = content.into();
        let fingerprint = BASE64_URL_SAFE_NO_PAD.encode(&digest(&SHA256, &content).as_ref()[..6]);
        self.0.insert(
            name.into(),
            Asset { content, content_type, fingerprint, zipped: OnceLock::new() },
        );
    }

    /// The fingerprinted address of an asset, relative to the app's.
    pub(super) fn url(&self, name: &str) -> String {
        self.0.get(name).map_or(name.into(), |it| format!("assets/{}/{name}", it.fingerprint))
    }

    /// Those of the assets that the app's script asks for, by name.
    pub(super) fn fingerprints(&self) -> BTreeMap<&str, &str> {
        let is_asked_for =
            |name: &str| name == LOGO || name.ends_with(".svg") || name.ends_with(".json");
        let all = self.0.iter().map(|(name, asset)| (&**name, &*asset.fingerprint));
        all.filter(|(name, _)| is_asked_for(name)).collect()
    }

    pub(super) fn get(&self, path: &str, request: &HeaderMap) -> Option<Response> {
        let fingerprinted = path.strip_prefix("/assets/").and_then(|rest| rest.split_once('/'));
        let Some((fingerprint, name)) = fingerprinted else {
            return self.0.get(path.strip_prefix('/')?)?.response(request);
        };
        let asset = self.0.get(name)?;
        if fingerprint == asset.fingerprint {
            let for_ever = "public, max-age=31536000, immutable";
            return Some(asset.response(request)?.with_header(CACHE_CONTROL, for_ever));
        }
        // A page from before an upgrade can do with a newer picture, but not with newer code or words.
        asset.is_picture().then(|| asset.response(request))?
    }
}

impl Asset {
    fn is_picture(&self) -> bool {
        self.content_type.starts_with("image/")
    }

    fn response(&self, request: &HeaderMap) -> Option<Response> {
        // A weak ETag, because it stands for the file whether zipped or not.
        let tag = format!("W/\"{}\"", self.fingerprint);
        let known = request.get(IF_NONE_MATCH).and_then(|known| known.to_str().ok());
        let mut response = if known.is_some_and(|known| known.contains(&tag)) {
            page(StatusCode::NOT_MODIFIED, self.content_type, Bytes::new())
        } else {
            let zip = || self.zipped.get_or_init(|| gzip::zip(&self.content).into()).clone();
            zipped_if_accepted(
                page(StatusCode::OK, self.content_type, self.content.clone()),
                request,
                zip,
            )
        };
        response.headers_mut().insert(ETAG, tag.try_into().ok()?);
        Some(if self.is_picture() {
            response.with_header(CONTENT_SECURITY_POLICY, PICTURE_POLICY)
        } else {
            response
        })
    }
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => SVG,
        Some("png") => "image/png",
        _ => "text/plain; charset=utf-8",
    }
}

//! The app's scripts, styles and pictures.

use std::collections::HashMap;

use bytes::Bytes;
use http::{
    StatusCode,
    header::{ACCEPT_ENCODING, CONTENT_ENCODING, ETAG, IF_NONE_MATCH, VARY},
    request::Parts,
};
use noughts_service::{Response, ResponseExt, gzip};
use noughts_web::File;
use parking_lot::Mutex;

use super::response::page;

#[derive(Default)]
pub(super) struct Files {
    /// By fingerprint. Each file is zipped once, when it is first asked for.
    zipped: Mutex<HashMap<u64, Bytes>>,
}

impl Files {
    pub(super) fn get(&self, request: &Parts, file: File) -> Option<Response> {
        // A weak ETag, because it stands for the file whether zipped or not.
        let tag = format!("W/\"{:016x}\"", file.fingerprint);
        let known = request.headers.get(IF_NONE_MATCH).and_then(|known| known.to_str().ok());

        let mut response = if known.is_some_and(|known| known.contains(&tag)) {
            page(StatusCode::NOT_MODIFIED, file.content_type, Bytes::new())
        } else if gzip::is_accepted(request.headers.get(ACCEPT_ENCODING)) {
            page(StatusCode::OK, file.content_type, self.zipped(&file))
                .with_header(CONTENT_ENCODING, "gzip")
        } else {
            page(StatusCode::OK, file.content_type, Bytes::from_owner(file.content))
        };
        response.headers_mut().insert(ETAG, tag.try_into().ok()?);
        response.headers_mut().insert(VARY, ACCEPT_ENCODING.into());
        Some(response)
    }

    fn zipped(&self, file: &File) -> Bytes {
        let zip = || gzip::zip(&file.content).into();
        self.zipped.lock().entry(file.fingerprint).or_insert_with(zip).clone()
    }
}

//! gzip, the only compression that the server supports. gRPC compresses each message by itself, and
//! pages are compressed once at startup, so a layer that compresses bodies would serve neither.

use std::io::{self, Read, Write};

use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use http::HeaderValue;

/// Whether a list such as `accept-encoding` allows gzip.
pub fn is_accepted(list: Option<&HeaderValue>) -> bool {
    let offers = list.and_then(|list| list.to_str().ok()).unwrap_or_default().split(',');
    offers.map(|offer| offer.split_once(';').unwrap_or((offer, ""))).any(|(name, weight)| {
        let weight = weight.trim().strip_prefix("q=").and_then(|weight| weight.parse::<f32>().ok());
        name.trim().eq_ignore_ascii_case("gzip") && weight != Some(0.0)
    })
}

pub fn zip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

/// Stops after `max_bytes` bytes, however many more there are.
pub(crate) fn unzip(bytes: &[u8], max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut unzipped = Vec::new();
    MultiGzDecoder::new(bytes).take(max_bytes as u64).read_to_end(&mut unzipped)?;
    Ok(unzipped)
}

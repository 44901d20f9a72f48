//! A call's deadline, which travels with every call that is made to answer it.

use std::time::Duration;

use http::{HeaderMap, HeaderName};
use tokio::time::Instant;

const HEADER: HeaderName = HeaderName::from_static("grpc-timeout");
/// The header has room for eight digits.
const MAX_HEADER_VALUE: u128 = 99_999_999;

tokio::task_local! {
    /// The deadline of the call being answered.
    pub(crate) static CURRENT: Option<Instant>;
}

/// The deadline that a request's headers ask for.
pub(crate) fn from_headers(headers: &HeaderMap) -> Option<Instant> {
    let text = headers.get(HEADER)?.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    Instant::now().checked_add(unit.checked_mul(count.parse().ok()?)?)
}

pub(crate) fn current() -> Option<Instant> {
    CURRENT.try_with(|&deadline| deadline).ok().flatten()
}

/// Gives an outgoing call the time that is left of the one being answered.
pub(crate) fn pass_on(headers: &mut HeaderMap) {
    let Some(deadline) = current() else { return };
    let left = deadline.saturating_duration_since(Instant::now());
    // Rounded up, so that the nearer service is the one to say that time has run out.
    let text = match left.as_millis() + 1 {
        millis @ ..=MAX_HEADER_VALUE => format!("{millis}m"),
        millis => format!("{}S", millis.div_ceil(1000).min(MAX_HEADER_VALUE)),
    };
    headers.insert(HEADER, text.try_into().expect("it is digits and a letter"));
}

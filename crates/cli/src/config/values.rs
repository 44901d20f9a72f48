//! Reads each kind of value. An error says what would be right.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use http::Uri;
use noughts_proto::v1::PublicNames;
use noughts_rooms::NatsUrls;
use noughts_service::{SecretTooShort, Secrets};
use url::Url;

use super::literal::LITERAL;

const LONGEST_DURATION: Duration = Duration::from_hours(100 * 366 * 24);

pub(super) fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok(([127, 0, 0, 1], port).into());
    }
    // `localhost` may also be ::1, where clients that use the default address would not find it.
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or(format!("{text:?} is not an address; write one like 127.0.0.1:8080, or 0.0.0.0:8080 to let others in"))
}

pub(super) fn path(text: &str) -> Result<PathBuf, String> {
    // No shell expands a `~` in a file, or after `--flag=`.
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        _ if text.is_empty() => Err("the path is empty; give one".into()),
        _ if text.contains(char::is_control) => Err(format!(
            "{text:?} has a control character, as when \\n or \\t is read as one; put a path with \
             backslashes in 'single quotes'"
        )),
        _ if text.contains("://") => {
            Err("that is a URL; give a path, or for PostgreSQL use --database-url".into())
        }
        _ if text.starts_with(['"', '\'']) || text.contains(" # ") => Err(format!(
            "{text:?} has a quote or a comment in it, which nothing has taken off; remove that"
        )),
        (Some(rest), Some(home)) => Ok(home.join(rest)),
        _ if text.starts_with('~') => {
            Err(format!("{text:?} would be a folder named with a ~; write the path in full"))
        }
        _ => Ok(text.into()),
    }
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        return Err(format!("{text:?} could mean minutes or months; write m or months"));
    }
    match humantime::parse_duration(&text.to_lowercase()) {
        Ok(duration) if duration <= LONGEST_DURATION => Ok(duration),
        Ok(_) => Err(format!("{text:?} is too long; the most is 100years")),
        Err(_) => Err(format!("{text:?} is not a duration; write one like 2d, 36h, 90s or 500ms")),
    }
}

pub(super) fn lifetime(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|duration| !duration.is_zero())
        .ok_or("every room would close at once; give a longer time, such as 7d".into())
}

/// Rooms writes a heartbeat each second, so a shorter gap between two shows nothing.
pub(super) const SHORTEST_OUTAGE: Duration = Duration::from_secs(2);

pub(super) fn outage(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|&duration| duration >= SHORTEST_OUTAGE)
        .ok_or("so short an outage cannot be told from none; give 2s or more".into())
}

/// None for never. A slip of the unit must not delete everything.
pub(super) fn retention(text: &str) -> Result<Option<Duration>, String> {
    if ["never", "off"].contains(&&*text.to_lowercase()) {
        return Ok(None);
    }
    match duration(text)? {
        long if long >= Duration::from_hours(24) => Ok(Some(long)),
        _ => Err(format!("{text:?} is less than a day; write one like 90d, or never")),
    }
}

pub(super) fn names(text: &str) -> Result<Vec<String>, String> {
    let names =
        Vec::from_iter(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into));
    if names.is_empty() { Err("it is empty; give one or more".into()) } else { Ok(names) }
}

pub(super) fn count(text: &str) -> Result<u16, String> {
    text.parse().map_err(|_| {
        format!("{text:?} is not a count; write a whole number from 0 to {}", u16::MAX)
    })
}

pub(super) fn switch(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Ok(true),
        "off" | "false" | "no" | "0" => Ok(false),
        _ => Err(format!("{text:?} is not a switch; write on or off")),
    }
}

pub(super) fn secrets(text: &str) -> Result<Secrets, String> {
    let mut secrets = Vec::new();
    for secret in text.split(',').map(str::trim) {
        let parts = secret.split(|it: char| it.is_whitespace() || it == ';');
        match secret.strip_prefix(LITERAL) {
            None if parts.filter(|part| part.parse::<Secrets>().is_ok()).count() > 1 => {
                return Err(
                    "that is several secrets with no comma between them; write NEW,OLD".into()
                );
            }
            literal => secrets.push(literal.unwrap_or(secret)),
        }
    }
    secrets.join(",").parse().map_err(|error: SecretTooShort| error.to_string())
}

pub(super) fn public_names(text: &str) -> Result<PublicNames, String> {
    match text.to_lowercase().as_str() {
        "generated" => Ok(PublicNames::Generated),
        "typed" => Ok(PublicNames::Typed),
        _ => Err(format!("{text:?} is not a kind of name; write generated or typed")),
    }
}

pub(super) fn public_url(text: &str) -> Result<String, String> {
    let is_a_wildcard = |url: &Url| matches!(url.host_str(), Some("0.0.0.0" | "[::]"));
    let url = web_url(text)
        .filter(|url| !is_a_wildcard(url))
        .ok_or(format!("{text:?} is not a base for links; write one like https://example.com"))?;
    Ok(url.as_str().trim_end_matches('/').into())
}

pub(super) fn service_urls(text: &str) -> Result<Vec<Uri>, String> {
    let service_url = |text: &str| {
        let url =
            if text.contains("://") { web_url(text) } else { web_url(&format!("http://{text}")) };
        url.filter(|url| url.path() == "/")
            .and_then(|url| url.as_str().parse().ok())
            .ok_or(format!("{text:?} is not a service's URL; write one like http://127.0.0.1:8081"))
    };
    text.trim_end_matches(',').split(',').map(str::trim).map(service_url).collect()
}

/// An error does not quote it, since such a URL may be a credential.
pub(super) fn webhook_url(text: &str) -> Result<Url, String> {
    match Url::parse(text) {
        Ok(url) if !url.username().is_empty() => {
            Err("it cannot have a user or password; have the receiver check the signature".into())
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err("that is not a URL; write one like https://example.com/notices".into()),
    }
}

pub(super) fn nats_urls(text: &str) -> Result<NatsUrls, String> {
    text.parse()
}

fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| {
        let is_plain =
            url.query().is_none() && url.fragment().is_none() && url.username().is_empty();
        is_plain && matches!(url.scheme(), "http" | "https")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_write_them() {
        for (text, millis) in [
            ("2d", 172_800_000),
            ("2 days", 172_800_000),
            ("36H", 129_600_000),
            ("1h 30m", 5_400_000),
            ("1.5h", 5_400_000),
            ("90s", 90_000),
            ("500ms", 500),
        ] {
            assert_eq!(duration(text), Ok(Duration::from_millis(millis)), "{text}");
        }
        for text in
            ["", "2", "d", "-2d", "2 dyas", "5M", "1,5h", "101years", "99999999999999999999d"]
        {
            assert!(duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn addresses_and_urls_are_read_as_people_write_them() {
        for text in ["8080", "localhost:8080", "127.0.0.1:8080"] {
            assert_eq!(address(text).unwrap().to_string(), "127.0.0.1:8080");
        }
        assert_eq!(public_url("HTTPS://Example.com/games/").unwrap(), "https://example.com/games");
        assert_eq!(service_urls("a:1, https://b/,").unwrap(), ["http://a:1/", "https://b/"]);
        for text in ["", "example.com", "ftp://example.com", "http://example.com/?a"] {
            assert!(public_url(text).is_err(), "{text}");
        }
        assert!(service_urls("http://a:1,,http://b:2").is_err());
    }
}

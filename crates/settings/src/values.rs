//! Parsers for the common kinds of setting. Each error says what would be right.

use std::{
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use http::Uri;
use url::Url;

/// One comma-separated value. The alias stops clap from reading the `Vec` as a flag that repeats.
pub type List<T> = Vec<T>;

const MAX_DURATION: Duration = Duration::from_hours(100 * 366 * 24);

pub fn address(text: &str) -> Result<SocketAddr, String> {
    if let Ok(port) = text.parse() {
        return Ok(([127, 0, 0, 1], port).into());
    }
    // `localhost` may also be ::1, where clients that use the default address would not find it.
    let found = text.to_socket_addrs().ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    found.ok_or(format!("{text:?} is not an address; write one like 127.0.0.1:8080, or 0.0.0.0:8080 to let others in"))
}

pub fn path(text: &str) -> Result<PathBuf, String> {
    // No shell expands a `~` in a file, or after `--flag=`.
    match shellexpand::tilde(text) {
        _ if text.is_empty() => Err("the path is empty; give one".into()),
        // The other messages quote the text, and this one is a private key.
        _ if text.contains("-----BEGIN") => Err("that is a file's content; give its path".into()),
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
        expanded if expanded.starts_with('~') => {
            Err(format!("{text:?} would be a folder named with a ~; write the path in full"))
        }
        expanded => Ok(PathBuf::from(&*expanded)),
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        return Err(format!("{text:?} could mean minutes or months; write m or months"));
    }
    match humantime::parse_duration(&text.to_lowercase()) {
        Ok(duration) if duration <= MAX_DURATION => Ok(duration),
        Ok(_) => Err(format!("{text:?} is too long; the most is 100years")),
        Err(_) => Err(format!("{text:?} is not a duration; write one like 2d, 36h, 90s or 500ms")),
    }
}

pub fn list(text: &str) -> Result<List<String>, String> {
    let names =
        Vec::from_iter(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into));
    if names.is_empty() { Err("it is empty; give one or more".into()) } else { Ok(names) }
}

pub fn count(text: &str) -> Result<u16, String> {
    text.parse().map_err(|_| {
        format!("{text:?} is not a count; write a whole number from 0 to {}", u16::MAX)
    })
}

pub fn switch(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Ok(true),
        "off" | "false" | "no" | "0" => Ok(false),
        _ => Err(format!("{text:?} is not a switch; write on or off")),
    }
}

pub fn public_url(text: &str) -> Result<String, String> {
    let is_a_wildcard = |url: &Url| matches!(url.host_str(), Some("0.0.0.0" | "[::]"));
    let url = web_url(text).filter(|url| !is_a_wildcard(url)).ok_or(format!(
        "{} is not a base for links; write one like https://example.com",
        quoted_url(text)
    ))?;
    Ok(url.as_str().trim_end_matches('/').into())
}

pub fn service_urls(text: &str) -> Result<List<Uri>, String> {
    let service_url = |text: &str| {
        let url =
            if text.contains("://") { web_url(text) } else { web_url(&format!("http://{text}")) };
        url.filter(|url| url.path() == "/").and_then(|url| url.as_str().parse().ok()).ok_or(
            format!(
                "{} is not a service's URL; write one like http://127.0.0.1:8081",
                quoted_url(text)
            ),
        )
    };
    text.trim_end_matches(',').split(',').map(str::trim).map(service_url).collect()
}

fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| {
        let is_plain =
            url.query().is_none() && url.fragment().is_none() && !url.authority().contains('@');
        is_plain && matches!(url.scheme(), "http" | "https")
    })
}

/// For a message, which must not repeat a password.
fn quoted_url(text: &str) -> String {
    if text.contains('@') { "a URL with a user or a password".into() } else { format!("{text:?}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_with_a_password_is_refused_and_not_repeated() {
        for text in ["https://:hunter2@example.com", "https://me:hunter2@example.com"] {
            for why in [public_url(text).unwrap_err(), service_urls(text).unwrap_err()] {
                assert!(why.starts_with("a URL with a user or a password is not"), "{why}");
            }
        }
    }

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

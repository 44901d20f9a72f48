use std::str::FromStr;

use noughts_proto::{DeviceCode, RoomId};

use crate::Error;

/// A room's link or bare id, as a person pasted it.
///
/// ```
/// let link: noughts_client::RoomLink = "Come and play? https://example.com/r/01ab-23cd-45ef?from=chat :)".parse()?;
/// assert_eq!(link.server.as_deref(), Some("https://example.com"));
/// assert_eq!(link.room_id, "01AB23CD45EF");
/// # Ok::<(), noughts_client::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoomLink {
    /// The address to give [`Client::new`](crate::Client::new). `None` for a bare id.
    pub server: Option<String>,
    /// The id in canonical form: upper case, with no separators.
    pub room_id: String,
}

impl FromStr for RoomLink {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let id: RoomId = text.parse().map_err(|_| {
            Error::Invalid(
                "That is not one room's link. One ends in /r/ and 12 letters and digits.".into(),
            )
        })?;
        let server =
            RoomId::links_in(text).last().and_then(|(before, _)| address_at_the_end_of(before));
        Ok(Self { server, room_id: id.to_string() })
    }
}

/// The server's address in a device code's link, as a person pasted it. `None` for a bare code.
///
/// ```
/// let server = noughts_client::server_of_device_link("Here: [https://example.com/#device=7K2M9-QX4TD]");
/// assert_eq!(server.as_deref(), Some("https://example.com/"));
/// ```
pub fn server_of_device_link(text: &str) -> Option<String> {
    let (base, _) = text.rsplit_once(DeviceCode::IN_A_LINK)?;
    address_at_the_end_of(base.rsplit_once("/?").map_or(base, |(without_query, _)| without_query))
}

/// A link may follow words, brackets or quotes, with or without a space.
fn address_at_the_end_of(text: &str) -> Option<String> {
    let is_in_a_url = |it: char| it.is_alphanumeric() || "-._~:/%[]".contains(it);
    let word = text.rsplit(|it| !is_in_a_url(it)).next()?;
    let lowercase = word.to_ascii_lowercase();
    let address = match lowercase.rfind("https://").max(lowercase.rfind("http://")) {
        Some(start) => &word[start..],
        // The brackets of an IPv6 address come in pairs.
        None if word.contains(']') => word,
        None => word.trim_start_matches(|it: char| !it.is_alphanumeric()),
    };
    (!address.is_empty()).then(|| address.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_links_server_is_found_whatever_stands_around_it() {
        for (text, server) in [
            ("[https://example.com/r/01AB23CD45EF]", Some("https://example.com")),
            ("[example.com/games/r/01AB23CD45EF]", Some("example.com/games")),
            ("来てhttps://example.com/r/01AB23CD45EF。", Some("https://example.com")),
            ("play:http://[::1]:8080/r/01AB23CD45EF now", Some("http://[::1]:8080")),
            ("[a game](https://example.com/r/01AB23CD45EF)", Some("https://example.com")),
            ("/r/01AB23CD45EF", None),
            ("01ab 23cd 45ef", None),
        ] {
            let link: RoomLink = text.parse().unwrap();
            assert_eq!(link.server.as_deref(), server, "{text}");
            assert_eq!(link.room_id, "01AB23CD45EF", "{text}");
        }
    }
}

use std::str::FromStr;

use noughts_proto::RoomId;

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
    /// The address to give [`Client::new`](crate::Client::new). None for a bare id.
    pub server: Option<String>,
    /// In its usual spelling.
    pub room_id: String,
}

impl FromStr for RoomLink {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The link may come with the rest of its message.
        let is_link = |word: &&str| word.contains('/') && word.parse::<RoomId>().is_ok();
        let text = text.split_whitespace().find(is_link).unwrap_or(text);
        let id: RoomId = text.parse().map_err(|_| {
            Error::Invalid(
                "That is not a room's link. One ends in /r/ and 12 letters and digits.".into(),
            )
        })?;
        let path = text.split(['?', '#']).next().unwrap_or_default();
        let server = (path.to_ascii_lowercase().rfind("/r/"))
            .map(|end| {
                path[..end].trim_start_matches(|c: char| c.is_whitespace() || "<(\"'".contains(c))
            })
            .filter(|server| !server.is_empty());
        Ok(Self { server: server.map(String::from), room_id: id.to_string() })
    }
}

//! Ids of rooms and players, and device codes: random text in Crockford's base 32.

use std::{fmt, str::FromStr};

use noughts_locales::message;
use rand::RngExt;
use tonic::Status;

use crate::v1::ErrorReason;

const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

fn is_in_alphabet(letter: u8) -> bool {
    matches!(letter, b'0'..=b'9' | b'A'..=b'Z') && !matches!(letter, b'I' | b'L' | b'O' | b'U')
}

/// Names a room. Knowing it is what lets someone join or watch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RoomId(Code<12>);

/// Names a player. It is public, and never a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerId(Code<16>);

/// Carries a player to another device, so it is a credential while it lasts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DeviceCode(Code<10>);

impl RoomId {
    pub fn random() -> Self {
        Self(Code::random())
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Each `/r/ID` in a text, with all that comes before it.
    pub fn links_in(text: &str) -> impl Iterator<Item = (&str, Self)> {
        text.match_indices('/').filter_map(|(start, _)| {
            let (before, link) = text.split_at(start);
            let rest = link.strip_prefix("/r/").or_else(|| link.strip_prefix("/R/"))?;
            Some((before, Self(Code::parse_leading(rest)?)))
        })
    }

    /// The error for a room that does not exist.
    pub fn not_found() -> Status {
        ErrorReason::RoomNotFound.status(message!("error-no-such-room"))
    }
}

/// Reads an id as people type or paste it: loosely, or as a link in the rest of its message.
impl FromStr for RoomId {
    type Err = Status;

    fn from_str(text: &str) -> Result<Self, Status> {
        // Nearly every request has the id as the server gave it.
        if let Some(code) = Code::parse_exact(text) {
            return Ok(Self(code));
        }
        let mut linked = Self::links_in(text).map(|(_, id)| id);
        match linked.next() {
            Some(id) if linked.all(|other| other == id) => Ok(id),
            Some(_) => Err(ErrorReason::RoomNotFound.status(message!("error-several-rooms"))),
            None => {
                let path = text.split(['?', '#']).next().unwrap_or_default();
                let bare = path.trim_start().trim_start_matches("r/");
                let code = Code::parse_wrapped(bare).or_else(|| Code::find_in_url(text));
                code.map(Self).ok_or_else(Self::not_found)
            }
        }
    }
}

impl PlayerId {
    /// Stands for all API keys, as the owner of their request ids.
    pub const BACKEND: Self = Self(Code([b'0'; 16]));

    pub fn random() -> Self {
        Self(Code::random())
    }

    /// Reads exactly what [`as_str`](Self::as_str) gives.
    pub fn parse(text: &str) -> Option<Self> {
        Code::parse_exact(text).map(Self)
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl DeviceCode {
    /// What comes before the code in its link.
    pub const IN_A_LINK: &str = "#device=";

    pub fn random() -> Self {
        Self(Code::random())
    }

    pub fn not_found() -> Status {
        ErrorReason::CodeNotFound.status(message!("error-no-such-code"))
    }
}

/// Reads a code as people type or paste it: loosely, or as the whole link.
impl FromStr for DeviceCode {
    type Err = Status;

    fn from_str(text: &str) -> Result<Self, Status> {
        let code = match text.rsplit_once(Self::IN_A_LINK) {
            Some((_, rest)) => Code::parse_leading(rest),
            None => Code::parse_wrapped(text),
        };
        code.map(Self).ok_or_else(Self::not_found)
    }
}

impl fmt::Display for DeviceCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second) = self.0.as_str().split_at(5);
        write!(f, "{first}-{second}")
    }
}

impl fmt::Display for RoomId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Code<const LENGTH: usize>([u8; LENGTH]);

impl<const LENGTH: usize> Code<LENGTH> {
    fn random() -> Self {
        let bytes: [u8; LENGTH] = rand::rng().random();
        Self(bytes.map(|byte| ALPHABET[usize::from(byte) % ALPHABET.len()]))
    }

    fn parse_exact(text: &str) -> Option<Self> {
        let letters: [u8; LENGTH] = text.as_bytes().try_into().ok()?;
        letters.iter().all(|&letter| is_in_alphabet(letter)).then_some(Self(letters))
    }

    /// Reads a code with nothing around it but brackets, quotes and punctuation.
    fn parse_wrapped(text: &str) -> Option<Self> {
        let (code, rest) = Self::split(text.trim_matches(|it: char| !it.is_alphanumeric()))?;
        rest.is_empty().then_some(code)
    }

    /// Finds a code anywhere after a URL's host, as `--room-link` may place it. A word in another
    /// case counts only if none is exact.
    fn find_in_url(text: &str) -> Option<Self> {
        let url = text.split_once("://")?.1.split_whitespace().next()?;
        let (_, after_host) = url.split_once(['/', '?', '#'])?;
        let words = || after_host.split(|it: char| !it.is_ascii_alphanumeric());
        (words().find_map(Self::parse_exact))
            .or_else(|| words().find_map(|word| Self::parse_exact(&word.to_ascii_uppercase())))
    }

    /// Reads the code that ends a link. Anything may follow it but more of the same word.
    fn parse_leading(text: &str) -> Option<Self> {
        let (code, rest) = Self::split(text)?;
        // Chinese and Japanese put no space between a link and the next word.
        let goes_on = rest.starts_with(|it: char| it.is_alphanumeric() && it < '\u{3000}');
        (!goes_on).then_some(code)
    }

    /// Reads a code loosely from the start of a text, and gives what follows it too.
    fn split(text: &str) -> Option<(Self, &str)> {
        // Editors turn a typed hyphen into one of the dashes.
        let is_separator = |letter: char| {
            letter.is_whitespace() || matches!(letter, '-' | '\u{2010}'..='\u{2015}')
        };
        let (mut code, mut letters) = ([0; LENGTH], text.chars());
        for slot in &mut code {
            let letter = letters.find(|&letter| !is_separator(letter))?;
            *slot = match u8::try_from(letter).ok()?.to_ascii_uppercase() {
                b'O' => b'0',
                b'I' | b'L' => b'1',
                letter if is_in_alphabet(letter) => letter,
                _ => return None,
            };
        }
        Some((Self(code), letters.as_str()))
    }

    fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("the alphabet is ASCII")
    }
}

impl<const LENGTH: usize> fmt::Debug for Code<LENGTH> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn room_ids_are_read_as_people_type_and_paste_them() {
        for typed in [
            "01AB23CD45EF",
            "01ab23cd45ef",
            "OlAB23CD45EF",
            "oIAB23CD45EF",
            " 01AB-23CD 45EF\r\n",
            "01AB\u{2013}23CD\u{a0}45EF",
            "http://127.0.0.1:8080/r/01AB23CD45EF",
            "HTTP://EXAMPLE.COM/R/01AB23CD45EF",
            "https://example.com/games/r/01ab23cd45ef/",
            "example.com/r/01AB23CD45EF/?from=chat/app#top",
            "/r/01AB23CD45EF#a?b",
            "<https://example.com/r/01AB23CD45EF>.",
            "[https://example.com/r/01AB23CD45EF]",
            "https://example.com/r/01AB23CD45EF。",
            "https://example.com/r/01AB23CD45EF一緒に遊ぼう",
            "Game? https://example.com/r/01AB23CD45EF come and play!",
            "[example.com/r/01AB23CD45EF](https://example.com/r/01AB23CD45EF)",
            "“01AB23CD45EF”",
            "https://site.example/achievements/01AB23CD45EF/play",
            "Look: https://site.example/?game=01ab23cd45ef&from=chat.",
            "myapp://room#01AB23CD45EF",
        ] {
            assert_eq!(typed.parse::<RoomId>().unwrap().as_str(), "01AB23CD45EF", "{typed}");
        }
    }

    #[test]
    fn other_text_names_no_room() {
        for text in [
            "",
            "01AB23CD45E",
            "01AB23CD45EFG",
            "01AB23CD45EU",
            "01AB23CD45Eé",
            "a/01AB23CD45EF",
            "https://01AB23CD45EF.example/championship",
            "a/r/01AB23CD45EFG",
            "a/r/01AB23CD45EF or a/r/01AB23CD45EG",
        ] {
            let status = text.parse::<RoomId>().unwrap_err();
            assert_eq!(ErrorReason::of(&status), Some(ErrorReason::RoomNotFound), "{text}");
        }
    }

    #[test]
    fn device_codes_are_read_as_people_type_and_paste_them() {
        for typed in [
            "01AB2-3CD45",
            " olab2 3cd45.\n",
            "<https://example.com/#device=01AB2-3CD45>",
            "example.com/#device=01AB2-3CD45?from=chat",
            "Here: [example.com/#device=01AB2-3CD45] be quick。",
        ] {
            assert_eq!(typed.parse::<DeviceCode>().unwrap().to_string(), "01AB2-3CD45", "{typed}");
        }
        assert!("01AB23CD45EF".parse::<DeviceCode>().is_err());
    }

    #[test]
    fn random_ids_read_back() {
        let (room, player) = (RoomId::random(), PlayerId::random());
        assert_eq!(room.as_str().parse::<RoomId>().unwrap(), room);
        assert_eq!(PlayerId::parse(player.as_str()), Some(player));
        assert_eq!(PlayerId::parse(room.as_str()), None);
    }
}

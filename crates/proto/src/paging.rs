//! Page sizes and tokens. A token names a position in its list, so new items shift nothing.

use noughts_locales::message;
use tonic::Status;

use crate::{PlayerId, RoomId, v1::ErrorReason};

const DEFAULT_PAGE_SIZE: u16 = 50;
const MAX_PAGE_SIZE: u16 = 200;
/// As JSON a page is up to five times as long.
const FULL_PAGE_BYTES: usize = 128 * 1024;

/// What a page still has room for. It ends with the item that fills it, by count or by bytes.
pub struct PageBudget {
    items: u16,
    bytes: usize,
}

impl PageBudget {
    pub fn new(size: u16) -> Self {
        Self { items: size, bytes: FULL_PAGE_BYTES }
    }

    /// Counts one item of this encoded length.
    pub fn spend(&mut self, bytes: usize) {
        (self.items, self.bytes) = (self.items.saturating_sub(1), self.bytes.saturating_sub(bytes));
    }

    pub fn is_spent(&self) -> bool {
        self.items == 0 || self.bytes == 0
    }
}

pub fn size(asked: i32) -> Result<u16, Status> {
    match asked {
        ..0 => {
            Err(ErrorReason::InvalidRequest
                .status(message!("error-page-size", field = "page_size")))
        }
        0 => Ok(DEFAULT_PAGE_SIZE),
        1.. => Ok(u16::try_from(asked).map_or(MAX_PAGE_SIZE, |size| size.min(MAX_PAGE_SIZE))),
    }
}

/// What a page token holds.
pub trait PageCursor: Sized {
    /// The token's first letter, which tells one list's from another's.
    const LIST: char;
    /// The request's field for the token.
    const FIELD: &str = "page_token";

    fn write(&self) -> String;

    fn read(text: &str) -> Option<Self>;

    fn token(&self) -> String {
        format!("{}{}", Self::LIST, self.write())
    }

    /// `None` for the first page.
    fn from_token(token: &str) -> Result<Option<Self>, Status> {
        if token.is_empty() {
            return Ok(None);
        }
        let invalid = || {
            ErrorReason::InvalidRequest.status(message!("error-page-token", field = Self::FIELD))
        };
        token.strip_prefix(Self::LIST).and_then(Self::read).map(Some).ok_or_else(invalid)
    }
}

/// The last room of the page before, with its creation time in microseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AfterRoom(pub i64, pub RoomId);

/// The number of the page's first game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FromGame(pub i32);

/// The last entry of the page before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AfterRating {
    pub is_ranked: bool,
    pub rating: f64,
    pub player: PlayerId,
}

impl PageCursor for AfterRoom {
    const LIST: char = 'r';

    fn write(&self) -> String {
        format!("{}-{}", self.0, self.1)
    }

    fn read(text: &str) -> Option<Self> {
        let (time, id) = text.split_once('-')?;
        Some(Self(time.parse().ok()?, id.parse().ok()?))
    }
}

impl PageCursor for FromGame {
    const LIST: char = 'g';

    fn write(&self) -> String {
        self.0.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok().filter(|&number| number > 0).map(Self)
    }
}

impl PageCursor for AfterRating {
    const LIST: char = 'l';

    fn write(&self) -> String {
        let ranked = if self.is_ranked { "r" } else { "" };
        format!("{ranked}{:x}-{}", self.rating.to_bits(), self.player)
    }

    fn read(text: &str) -> Option<Self> {
        let ranked = text.strip_prefix('r');
        let (bits, player) = ranked.unwrap_or(text).split_once('-')?;
        let rating = f64::from_bits(u64::from_str_radix(bits, 16).ok()?);
        let (is_ranked, player) = (ranked.is_some(), PlayerId::parse(player)?);
        rating.is_finite().then_some(Self { is_ranked, rating, player })
    }
}

/// The last game of the page before: its end time in microseconds, its room and its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AfterGame(pub AfterRoom, pub i32);

impl PageCursor for AfterGame {
    const LIST: char = 'h';

    fn write(&self) -> String {
        format!("{}-{}", self.0.write(), self.1)
    }

    fn read(text: &str) -> Option<Self> {
        let (room, number) = text.rsplit_once('-')?;
        Some(Self(AfterRoom::read(room)?, number.parse().ok()?))
    }
}

/// The last result that a reader of the feed has had. `time` is when it got its number, which tells
/// it from one that got the same number after a restore.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AfterResult {
    pub number: i64,
    pub time: i64,
}

impl PageCursor for AfterResult {
    const LIST: char = 'f';
    const FIELD: &str = "after_cursor";

    fn write(&self) -> String {
        format!("{}-{}", self.number, self.time)
    }

    fn read(text: &str) -> Option<Self> {
        let (number, time) = text.split_once('-')?;
        Some(Self { number: number.parse().ok()?, time: time.parse().ok()? })
    }
}

/// The last player that the page before looked at, with their seen time in microseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AfterPlayer(pub i64, pub PlayerId);

impl PageCursor for AfterPlayer {
    const LIST: char = 'p';

    fn write(&self) -> String {
        format!("{}-{}", self.0, self.1)
    }

    fn read(text: &str) -> Option<Self> {
        let (time, id) = text.split_once('-')?;
        Some(Self(time.parse().ok()?, PlayerId::parse(id)?))
    }
}

/// The number of the last action of the page before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AfterAction(pub i64);

impl PageCursor for AfterAction {
    const LIST: char = 'a';

    fn write(&self) -> String {
        self.0.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }
}

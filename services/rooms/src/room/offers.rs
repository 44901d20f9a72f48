//! Offers of a draw and of a rematch, and how many each side has made.

use std::num::NonZeroU64;

use noughts_rules::Mark;

use super::Time;

/// For each side: of a draw between two moves, and of a rematch after a game.
const MAX_OFFERS: u8 = 3;

/// A digest of the request id that an offer came with.
pub(crate) type OfferId = NonZeroU64;

/// The offers that one side has made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Offers {
    /// Those that count towards the limit.
    pub count: u8,
    /// Of the latest, newest first. They outlast a move, since a retry can.
    pub ids: [Option<OfferId>; MAX_OFFERS as usize],
}

/// The last word on a rematch, or on a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Proposal {
    OfferedBy(Mark),
    DeclinedBy(Mark),
}

/// What has been said about a rematch since the latest game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rematch {
    pub last_word: Option<Proposal>,
    /// By mark.
    pub offers: [Offers; 2],
    /// By mark, the time of the one offer that the other side gets a notice of: the first that is not
    /// answered or withdrawn before its notice is due.
    pub announced: [Option<Time>; 2],
    /// Both have said no since the last offer, so a further no changes nothing.
    pub both_declined: bool,
}

impl Offers {
    pub(super) fn are_used_up(&self) -> bool {
        self.count >= MAX_OFFERS
    }

    pub(super) fn include(&self, id: Option<OfferId>) -> bool {
        id.is_some() && self.ids.contains(&id)
    }

    /// One that agrees to the other side's may be a fourth, and is not counted.
    pub(super) fn add(&mut self, id: Option<OfferId>) {
        self.count += u8::from(!self.are_used_up());
        self.ids.rotate_right(1);
        self.ids[0] = id;
    }
}

impl Proposal {
    /// Whose offer stands, and whose decline.
    pub(crate) fn marks(last_word: Option<Self>) -> (Option<Mark>, Option<Mark>) {
        match last_word {
            Some(Self::OfferedBy(mark)) => (Some(mark), None),
            Some(Self::DeclinedBy(mark)) => (None, Some(mark)),
            None => (None, None),
        }
    }
}

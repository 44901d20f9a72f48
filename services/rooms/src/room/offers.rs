//! Offers of a draw and of a rematch, and how many each side has made.

use std::num::NonZeroU64;

use noughts_base::Time;
use noughts_rules::Mark;

/// Each side's limit on draw offers between two moves, and on rematch offers after a game.
const MAX_OFFERS: u8 = 3;

/// A digest of the request id that an offer came with.
pub(crate) type OfferId = NonZeroU64;

/// The offers that one side has made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Offers {
    /// How many offers count towards the limit.
    pub count: u8,
    /// The ids of the latest offers, newest first. They outlast a move, since a retry can.
    pub ids: [Option<OfferId>; MAX_OFFERS as usize],
}

/// The latest offer or decline of a rematch or a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Proposal {
    OfferedBy(Mark),
    DeclinedBy(Mark),
}

/// The offers and declines of a rematch since the latest game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rematch {
    pub proposal: Option<Proposal>,
    /// By mark.
    pub offers: [Offers; 2],
    /// By mark, the time of the one offer that the other side gets a notice of: the first that is
    /// not answered or withdrawn before its notice is due.
    pub announced: [Option<Time>; 2],
    /// Both have declined since the last offer, so a further decline changes nothing.
    pub both_declined: bool,
}

impl Offers {
    pub(super) fn are_used_up(&self) -> bool {
        self.count >= MAX_OFFERS
    }

    pub(super) fn include(&self, id: Option<OfferId>) -> bool {
        id.is_some() && self.ids.contains(&id)
    }

    /// An offer that accepts the other side's may exceed the limit, and is then not counted.
    pub(super) fn add(&mut self, id: Option<OfferId>) {
        self.count += u8::from(!self.are_used_up());
        self.ids.rotate_right(1);
        self.ids[0] = id;
    }
}

impl Proposal {
    /// Splits a proposal into `(offered_by, declined_by)`.
    pub(crate) fn marks(proposal: Option<Self>) -> (Option<Mark>, Option<Mark>) {
        match proposal {
            Some(Self::OfferedBy(mark)) => (Some(mark), None),
            Some(Self::DeclinedBy(mark)) => (None, Some(mark)),
            None => (None, None),
        }
    }
}

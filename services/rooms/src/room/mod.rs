//! How a room behaves, as a pure function: a room, a command and its context go in, and events or a
//! refusal come out. Nothing here does I/O, reads a clock or knows of protobuf.

mod change;
mod clocks;
mod command;
mod context;
mod deadlines;
mod decide;
mod event;
mod game;
mod notices;
mod offers;
mod options;
mod policy;
mod refusal;
mod retries;
mod seat;
mod series;
mod state;
#[cfg(test)]
pub(crate) mod tests;
mod visibility;

pub(crate) use self::{
    change::Change,
    clocks::{Clocks, Lag},
    command::{Action, Command, Request, Setup},
    context::{Attendance, Context, Outage, Timeouts},
    event::{Event, EventKind},
    game::{Ending, Game, Tally},
    notices::{Notice, NoticeKind},
    offers::{OfferId, Offers, Proposal, Rematch},
    options::Options,
    policy::Origin,
    refusal::Refusal,
    seat::{Actor, Occupant, Seat, Seating},
    series::{Series, Verdict},
    state::{CallOff, Lifecycle, Room},
    visibility::Onlooker,
};
use self::{
    clocks::MoveTiming,
    policy::{Announcement, Closing, Policy},
};

use noughts_base::Time;
use noughts_proto::PlayerId;

use noughts_store::Value;

use super::outcome::Outcome;
use crate::{
    store::{format, new_results},
    write::{Precondition, Schedule, Write},
};

/// What one write puts into each table, for either database.
pub(super) struct WriteRows<'a> {
    pub id: &'a str,
    pub create_time: Time,
    /// `None` for a new room.
    pub expected_version: Option<i64>,
    pub version: i64,
    pub state: Vec<u8>,
    /// Whether the stored due time and notice time stay, in place of the two below.
    pub keeps_times: bool,
    pub due_time: Option<Time>,
    pub notice_time: Option<Time>,
    /// For `event_pages`, with its last version.
    pub page: Option<(i64, Vec<u8>)>,
    /// For `games`, with its number.
    pub game: Option<(i32, Vec<u8>)>,
    /// The row for `new_results`.
    pub result: Option<Vec<Value>>,
    /// The players who get a row in `seats`.
    pub seated: Vec<PlayerId>,
    /// The players whose row in `seats` is marked as closed.
    pub closed: Vec<PlayerId>,
    /// Whose limit on rooms and `request_id` have to be checked: a seated player, or the backend.
    pub newcomer: Option<PlayerId>,
    pub request_id: Option<&'a [u8]>,
    /// `Stored`, until a check or the database refuses the write.
    pub outcome: Outcome,
}

impl<'a> WriteRows<'a> {
    pub(super) fn of(write: &'a Write) -> Self {
        let room = &write.record.room;
        let (expected_version, request) = match &write.precondition {
            Precondition::New { request } => (None, request.as_ref()),
            &Precondition::Version(version) => (Some(version), None),
        };
        let is_new = expected_version.is_none();
        let page = write.event_page.as_ref();
        let (due_time, notice_time) = match write.schedule {
            Schedule::Set { due_time, notice_time } => (due_time, notice_time),
            Schedule::Keep => (None, None),
        };
        Self {
            id: room.id.as_str(),
            create_time: room.create_time,
            expected_version,
            version: room.version,
            state: format::encode_record(&write.record),
            keeps_times: write.schedule == Schedule::Keep,
            due_time,
            notice_time,
            page: page.and_then(|page| Some((page.last()?.version, format::encode_page(page)))),
            game: write.replaced_game.as_ref().map(|game| (game.number, format::encode_game(game))),
            result: write.ended_game().and_then(|game| new_results::row(&write.record, game, true)),
            seated: if is_new { room.players().collect() } else { Vec::from_iter(write.newcomer) },
            closed: room.players().filter(|_| room.is_closed()).collect(),
            newcomer: write.newcomer.or(request.map(|it| it.owner)),
            request_id: request.map(|it| it.id.as_bytes()),
            outcome: Outcome::Stored,
        }
    }

    pub(super) fn is_accepted(&self) -> bool {
        self.outcome == Outcome::Stored
    }

    /// Whether the write changes an existing room's own row and nothing else, as most moves do.
    pub(super) fn is_one_update(&self) -> bool {
        self.expected_version.is_some()
            && (self.page.is_none() && self.game.is_none() && self.result.is_none())
            && (self.seated.is_empty() && self.closed.is_empty())
    }
}

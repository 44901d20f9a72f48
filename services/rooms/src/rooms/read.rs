//! Reads rooms for display, with the deadlines and outages that have passed applied to them.

use std::sync::Arc;

use futures_util::future::join_all;
use noughts_proto::RoomId;
use noughts_service::storage::StorageError;
use tonic::Status;

use super::Rooms;
use crate::{
    record::Record,
    room::{Command, Event, Room},
};

const MAX_EVENTS: i64 = 1000;

pub(crate) struct MissedEvents {
    pub events: Vec<Event>,
    pub truncated: bool,
}

impl Rooms {
    /// The current room, for display.
    pub(crate) async fn read(&self, id: RoomId) -> Result<Arc<Record>, Status> {
        Ok(self.for_display(self.read_stored(id).await?))
    }

    /// The stored room, after applying any deadline or outage that is pending.
    pub(crate) async fn read_stored(&self, id: RoomId) -> Result<Arc<Record>, Status> {
        let record = self.store.room(id).await?.ok_or_else(RoomId::not_found)?;
        Ok(self.up_to_date(Arc::new(record)).await)
    }

    /// Brings listed rooms up to date. That may close some, so closed ones are filtered again.
    pub(crate) async fn all_up_to_date(
        &self,
        listed: Vec<Record>,
        include_closed: bool,
    ) -> Vec<Arc<Record>> {
        let updating = listed.into_iter().map(|record| self.up_to_date(Arc::new(record)));
        let mut records = join_all(updating).await;
        records.retain(|record| include_closed || !record.room.is_closed());
        records.into_iter().map(|record| self.for_display(record)).collect()
    }

    /// Whether a deadline or an outage has yet to be applied to the room, or may have.
    pub(crate) fn has_unapplied_deadline(&self, room: &Room) -> bool {
        let uptime = self.uptime.known();
        let context = self.context(&uptime, self.now());
        !matches!(room.pass_time(&Command::PassTime, &context), Ok(None))
    }

    /// Applies pending deadlines and outages. If that write fails, the room is returned as stored.
    pub(crate) async fn up_to_date(&self, record: Arc<Record>) -> Arc<Record> {
        if !record.room.is_closed() {
            self.uptime.catch_up(self.now()).await;
        }
        if !self.has_unapplied_deadline(&record.room) {
            return record;
        }
        Box::pin(self.execute(record.room.id, Command::PassTime)).await.unwrap_or(record)
    }

    /// Postpones deadlines for outages that the stored room lacks, as while the disk is full. The
    /// result is only for display and must not be cached.
    pub(crate) fn for_display(&self, record: Arc<Record>) -> Arc<Record> {
        let (mut uptime, now) = (self.uptime.known(), self.now());
        if let Some(open) = self.uptime.open_outage(now) {
            uptime.outages = uptime.outages.iter().copied().chain([open]).collect();
        }
        let adjusted = record.room.adjusted_for_outages(&self.context(&uptime, now));
        adjusted.map(|room| record.with_room(room)).unwrap_or(record)
    }

    /// The events after a version, truncated to the latest [`MAX_EVENTS`].
    pub(crate) async fn missed(
        &self,
        record: &Record,
        version: i64,
    ) -> Result<MissedEvents, Status> {
        let after = version.max(record.room.version - MAX_EVENTS);
        let last_paged = record.room.version - record.recent_events.len() as i64;
        let mut events = if after < last_paged {
            match Box::pin(self.store.paged_events(record.room.id, after, last_paged)).await {
                // The game can go on without its older events.
                Err(StorageError::DamagedRoom(_)) => {
                    let events = record.recent_events.clone();
                    return Ok(MissedEvents { events, truncated: true });
                }
                events => events?,
            }
        } else {
            Vec::new()
        };
        events.extend(record.recent_events.iter().filter(|event| event.version > after).cloned());
        Ok(MissedEvents { events, truncated: after > version })
    }
}

//! The limits that depend on the caller and the method.

use std::time::Duration;

use noughts_proto::{Method, v1::Limit};
use tokio::sync::OwnedSemaphorePermit;
use tonic::Status;

use super::{
    address::Address,
    concurrency::Permit,
    refusal::{Caller, Key, Name, Refusal},
    table::Limits,
};

/// With this many calls unanswered, the services are not keeping up.
const MAX_BACKLOG: u32 = 512;
const OVERLOAD_RETRY_DELAY: Duration = Duration::from_secs(2);

/// What the limits need to know of a method.
#[derive(Clone, Copy)]
pub(crate) struct MethodLimits {
    pub limit: Limit,
    service: &'static str,
    stays_open: bool,
    /// Whether an unanswered call shows that the services which games need are behind.
    joins_backlog: bool,
}

impl MethodLimits {
    /// `is_needed_for_play` says whether games depend on the method's service.
    pub(crate) fn new(method: &Method, is_needed_for_play: bool) -> Self {
        let Method { limit, service, .. } = *method;
        // These are slow by design, and analysis has its own queue.
        let joins_backlog =
            is_needed_for_play && !matches!(limit, Limit::Analysis | Limit::LongPolls);
        Self { limit, service, stays_open: method.stays_open(), joins_backlog }
    }

    fn has_large_replies(self) -> bool {
        use Limit::*;
        matches!(self.limit, CostlyRequests | Inbox | Analysis | Exports)
    }
}

impl Limits {
    /// Makes a call unless it is over a limit. The permit counts a stream among its player's.
    pub(crate) async fn call_within_limits<T, F: Future<Output = Result<T, Status>>>(
        &self,
        method: MethodLimits,
        caller: Caller,
        call: impl FnOnce() -> F,
    ) -> Result<(T, Option<Permit>), Status> {
        let refuse = |refusal| self.refuse(refusal);
        self.charge(method, caller).map_err(refuse)?;
        let streams =
            if method.limit == Limit::Inbox { &self.inboxes } else { &self.player_streams };
        let permit =
            caller.player.filter(|_| method.stays_open).map(|it| streams.take(Key::Player(it)));
        let permit = permit.transpose().map_err(refuse)?;
        // Boxed, so that a move's future is no larger for it.
        let _queue_permit = match caller.address.filter(|_| method.has_large_replies()) {
            Some(address) => {
                Box::pin(self.wait_in_costly_queue(method, address)).await.map_err(refuse)?
            }
            None => None,
        };
        let share = caller.address.map(|it| self.backlog_share.take(Key::Address(it))).transpose();
        let share = share.ok().filter(|_| method.joins_backlog);
        let _in_backlog = share.map(|share| (share, self.backlog.enter()));
        Ok((call().await?, permit))
    }

    async fn wait_in_costly_queue(
        &self,
        method: MethodLimits,
        address: Address,
    ) -> Result<Option<OwnedSemaphorePermit>, Refusal> {
        // Analysis has a queue of its own, in which a search gives way to those behind it.
        let permit = match method.limit {
            Limit::Analysis => None,
            _ => self.costly_queue.wait(address, method.service).await,
        };
        self.unread_replies.check(address).map(|()| permit)
    }

    fn charge(&self, method: MethodLimits, caller: Caller) -> Result<(), Refusal> {
        self.calls.take(caller)?;

        let rate = match method.limit {
            Limit::NewPlayers => &self.guests,
            Limit::DeviceCodes => &self.codes,
            Limit::NewRooms => &self.rooms,
            Limit::PlayerChanges => &self.player_changes,
            Limit::CostlyRequests => &self.costly,
            Limit::Analysis => &self.analysis,
            Limit::Exports => &self.exports,
            Limit::Inbox => return self.costly.take(caller),
            Limit::Play | Limit::LongPolls => return Ok(()),
            Limit::Unspecified => unreachable!("a method without a limit fails the build"),
        };
        if self.backlog.count() >= MAX_BACKLOG {
            let wait = OVERLOAD_RETRY_DELAY;
            return Err(Refusal { limit: Name::Overload, key: Key::Everyone, wait });
        }
        rate.take(caller)
    }
}

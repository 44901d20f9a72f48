//! Bounds the memory in replies that have been made but not read, for each address and in all.
//!
//! Past half of a bound, calls with large replies are refused. Past the bound, the connection with
//! the oldest unread bytes is closed, since nothing else frees them. A stalled one is closed too.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use noughts_base::Shutdown;
use parking_lot::Mutex;

use super::{
    address::Address,
    concurrency::SUGGESTED_WAIT,
    guarded_body::guard_bytes,
    refusal::{Key, Name, Refusal},
};

const MAX_ADDRESS_BYTES: usize = 32 << 20;
const MAX_TOTAL_BYTES: usize = 128 << 20;
const STALL_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(super) struct UnreadReplies(Arc<Mutex<State>>);

/// One request's caller, and the connection that the reply leaves by.
pub(super) struct Reader {
    address: Address,
    abort: Shutdown,
    /// A proxy's connection carries other people's calls too, so only the total bound closes it.
    is_shared: bool,
    /// When the caller last read a frame.
    last_read: Mutex<Instant>,
}

/// Counts one request's unread replies. It travels in the request's extensions.
#[derive(Clone)]
pub(crate) struct ReplyMeter {
    pub(super) replies: UnreadReplies,
    pub(super) reader: Arc<Reader>,
}

/// A guard that counts one frame of a reply as unread until it is dropped.
pub(super) struct Unread {
    replies: UnreadReplies,
    id: FrameId,
}

/// An address's frames sort oldest first.
type FrameId = (Address, u64);

#[derive(Default)]
struct State {
    frames: BTreeMap<FrameId, Frame>,
    bytes_of: HashMap<Address, usize>,
    bytes: usize,
    last_serial: u64,
}

struct Frame {
    bytes: usize,
    since: Instant,
    reader: Arc<Reader>,
}

impl UnreadReplies {
    /// Whether there is room for another large reply.
    pub(super) fn check(&self, address: Address) -> Result<(), Refusal> {
        let state = self.0.lock();
        let (limit, key) = if state.bytes_of(address) > MAX_ADDRESS_BYTES / 2 {
            (Name::UnreadReplies, Key::Address(address))
        } else if state.bytes > MAX_TOTAL_BYTES / 2 && state.bytes_of(address) > 0 {
            (Name::Overload, Key::Everyone)
        } else {
            return Ok(());
        };
        Err(Refusal { limit, key, wait: SUGGESTED_WAIT })
    }

    fn add(&self, reader: &Arc<Reader>, bytes: usize) -> Unread {
        let (mut state, address) = (self.0.lock(), reader.address);
        state.last_serial += 1;
        let id = (address, state.last_serial);
        state.frames.insert(id, Frame { bytes, since: Instant::now(), reader: reader.clone() });
        *state.bytes_of.entry(address).or_default() += bytes;
        state.bytes += bytes;
        while !reader.is_shared && state.bytes_of(address) > MAX_ADDRESS_BYTES {
            state.abort_oldest_of(address);
        }
        while state.bytes > MAX_TOTAL_BYTES
            && let Some((&largest, _)) = state.bytes_of.iter().max_by_key(|&(_, bytes)| bytes)
        {
            state.abort_oldest_of(largest);
        }
        Unread { replies: self.clone(), id }
    }

    pub(super) fn abort_stalled(&self, now: Instant) {
        let state = self.0.lock();
        let is_stalled =
            |frame: &&Frame| frame.since.max(*frame.reader.last_read.lock()) + STALL_TIMEOUT < now;
        let unshared = state.frames.values().filter(|frame| !frame.reader.is_shared);
        unshared.filter(is_stalled).for_each(|frame| frame.reader.abort.cancel());
    }
}

impl Reader {
    pub(super) fn new(address: Address, abort: Shutdown, is_shared: bool) -> Arc<Self> {
        Arc::new(Self { address, abort, is_shared, last_read: Mutex::new(Instant::now()) })
    }
}

impl ReplyMeter {
    pub(super) fn add(&self, bytes: usize) -> Unread {
        self.replies.add(&self.reader, bytes)
    }

    /// For a reply that waits in a queue before it joins the response's body.
    pub(crate) fn count_while_held(&self, reply: Bytes) -> Bytes {
        let unread = self.add(reply.len());
        guard_bytes(reply, unread)
    }
}

impl State {
    fn bytes_of(&self, address: Address) -> usize {
        self.bytes_of.get(&address).copied().unwrap_or(0)
    }

    /// The address must have some bytes unread.
    fn abort_oldest_of(&mut self, address: Address) {
        if let Some((&id, frame)) = self.frames.range((address, 0)..=(address, u64::MAX)).next() {
            frame.reader.abort.cancel();
            self.remove(id);
        }
    }

    fn remove(&mut self, id @ (address, _): FrameId) {
        let Some(Frame { bytes, reader, .. }) = self.frames.remove(&id) else { return };
        *reader.last_read.lock() = Instant::now();
        self.bytes -= bytes;
        match self.bytes_of(address) - bytes {
            0 => self.bytes_of.remove(&address),
            left => self.bytes_of.insert(address, left),
        };
    }
}

impl Drop for Unread {
    fn drop(&mut self) {
        self.replies.0.lock().remove(self.id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Addresses;

    const MIB: usize = 1 << 20;

    fn reader(host: u8, is_shared: bool) -> Arc<Reader> {
        let address = Addresses::default().limited([192, 0, 2, host].into()).unwrap();
        Reader::new(address, Shutdown::new(), is_shared)
    }

    #[test]
    fn an_address_is_refused_at_half_its_bound_and_loses_its_stalest_connection_at_the_bound() {
        let replies = UnreadReplies::default();
        let (stalled, neighbour) = (reader(1, false), reader(1, false));
        let unread = replies.add(&stalled, 17 * MIB);
        assert!(replies.check(stalled.address).is_err());
        assert!(replies.check(reader(2, false).address).is_ok());
        assert!(!stalled.abort.is_cancelled());
        drop((replies.add(&neighbour, 16 * MIB), unread));
        assert!(stalled.abort.is_cancelled() && !neighbour.abort.is_cancelled());
        let state = replies.0.lock();
        assert!(state.frames.is_empty() && state.bytes_of.is_empty() && state.bytes == 0);
    }

    #[test]
    fn at_the_bound_in_all_the_greediest_address_loses_a_connection() {
        let replies = UnreadReplies::default();
        let readers = [1, 2, 3, 4, 5].map(|host| reader(host, true));
        let _unread = Vec::from_iter(
            readers.iter().zip([20, 40, 30, 30, 9]).map(|(it, size)| replies.add(it, size * MIB)),
        );
        let aborted = readers.each_ref().map(|it| it.abort.is_cancelled());
        assert_eq!(aborted, [false, true, false, false, false]);
        assert!(replies.check(readers[4].address).is_err());
        assert!(replies.check(reader(6, false).address).is_ok());
    }

    #[test]
    fn a_reply_that_stays_unread_closes_its_connection_unless_that_is_a_proxys() {
        let replies = UnreadReplies::default();
        let readers = [reader(1, false), reader(1, true), reader(1, false)];
        let _unread = [replies.add(&readers[0], 9), replies.add(&readers[1], 9)];
        drop(replies.add(&readers[2], 9));
        replies.abort_stalled(Instant::now());
        assert!(!readers[0].abort.is_cancelled());
        replies.abort_stalled(Instant::now() + 2 * STALL_TIMEOUT);
        assert_eq!(readers.map(|it| it.abort.is_cancelled()), [true, false, false]);
    }

    #[test]
    fn a_slow_reader_keeps_its_connection_for_as_long_as_it_takes_frames() {
        let (replies, slow) = (UnreadReplies::default(), reader(1, false));
        let [first, _second] = [9, 9].map(|bytes| replies.add(&slow, bytes));
        let made = Instant::now();
        while Instant::now() == made {}
        drop(first);
        replies.abort_stalled(made + STALL_TIMEOUT + Duration::from_nanos(1));
        assert!(!slow.abort.is_cancelled());
    }
}

//! The Noughts API as Rust types: the generated messages, clients and servers, with the ids, error
//! reasons and conversions that go with them.

mod change;
mod codec;
mod construct;
#[cfg(feature = "server")]
mod convert;
mod encoded;
mod error;
mod id;
pub mod paging;
#[cfg(feature = "server")]
mod raw;
mod routing;
#[cfg(feature = "server")]
mod time;
pub mod variants;

#[cfg(feature = "server")]
pub use convert::explain_illegal_move;
pub use encoded::Encoded;
pub use error::{TRACE_ID, error_metadata, retry_delay, translate, with_trace_id};
pub use id::{DeviceCode, PlayerId, RoomId};
#[cfg(feature = "server")]
pub use raw::RawReply;
pub use routing::room_named_in;
#[cfg(feature = "server")]
pub use time::{read_duration, read_time, read_wait, timestamp};

/// The most squares on a side of a board.
#[cfg(feature = "server")]
pub const MAX_BOARD_SIDE: i32 = noughts_rules::Rules::MAX_SIDE as i32;

/// The largest request that a server takes, in bytes.
pub const MAX_REQUEST_BYTES: usize = 64 * 1024;

/// The name in a deleted player's seat.
pub const DELETED_NAME: &str = "Deleted player";

/// The longest that a long poll waits.
pub const MAX_WAIT: std::time::Duration = std::time::Duration::from_secs(25);

/// The public API, `noughts.v1`.
#[allow(clippy::all, rustdoc::all)]
pub mod v1 {
    tonic::include_proto!("noughts.v1");
}

/// What the services ask of each other. Not served by the gateway.
#[allow(clippy::all, rustdoc::all)]
pub mod internal {
    pub mod v1 {
        tonic::include_proto!("noughts.internal.v1");
    }
}

/// The public protos with their comments, as an encoded `FileDescriptorSet`.
pub const PUBLIC_DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/public.binpb"));

/// The public and the internal protos, as an encoded `FileDescriptorSet`.
pub const ALL_DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/all.binpb"));

/// Such as `noughts.v1.RoomService/MakeMove`, for the path of any public or internal method.
pub fn method_name(path: &str) -> Option<&'static str> {
    include!(concat!(env!("OUT_DIR"), "/method_name.rs"))
}

/// Every public method, as the protos declare it.
pub const METHODS: &[Method] = include!(concat!(env!("OUT_DIR"), "/methods.rs"));

/// What the gateway needs to know about a method to forward it.
#[derive(Debug)]
pub struct Method {
    /// Such as `/noughts.v1.RoomService/MakeMove`.
    pub path: &'static str,
    /// Such as `noughts.v1.RoomService`.
    pub service: &'static str,
    /// Whether the method works without a token.
    pub open: bool,
    /// Which tokens and keys may call it.
    pub access: v1::Access,
    /// The name by which `--disable` turns it off.
    pub feature: Option<&'static str>,
    /// Never `Unspecified`.
    pub limit: v1::Limit,
    /// Whether the method replies with a stream.
    pub streams: bool,
    /// The number of its field in `PlayRequest` and in `PlayResponse`, if `Play` carries it.
    pub command: Option<u32>,
}

impl Method {
    pub fn at(path: &str) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.path == path)
    }

    /// Whether it is a unary call that waits for news.
    pub fn is_long_poll(&self) -> bool {
        self.limit == v1::Limit::LongPolls
    }

    /// Whether a call lasts, and so counts as an open stream.
    pub fn stays_open(&self) -> bool {
        self.streams || self.is_long_poll()
    }
}

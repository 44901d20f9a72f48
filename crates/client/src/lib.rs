//! A client for frontends and backends of a Noughts server.
//!
//! The client fills in game numbers, move numbers and request ids, so that every call is safe to
//! retry, and retries while the server is unreachable or asks for a pause. Streams resume by
//! themselves, with no event missed or repeated. A player's moves and watches share one `Play`
//! stream.
//!
//! ```no_run
//! use noughts_client::{Client, SeatChoice, Update};
//!
//! # async fn play() -> Result<(), noughts_client::Error> {
//! let visitor = Client::new("http://127.0.0.1:8080")?;
//! let guest = visitor.create_guest(Some("Ana")).await?;
//! let ana = visitor.with_token(&guest.token)?; // Keep the token: it is Ana.
//!
//! let room = ana.start_computer_game("nino", SeatChoice::default(), None).await?;
//! let mut watch = ana.watch_room(&room.id, None);
//! while let Some(update) = watch.next().await? {
//!     let Update::News(news) = update else { continue };
//!     let Some(room) = &news.room else { continue };
//!     let Some(game) = &room.game else { continue };
//!     println!("{}", game.board);
//!     if game.result.is_some() {
//!         ana.close_room(&room.id).await?; // The stream ends once it has shown this.
//!     } else if news.my_marks.contains(&game.turn) {
//!         let first_free = game.board.find('.').unwrap_or_default();
//!         ana.make_move(room, first_free as i32).await?;
//!     }
//! }
//! # Ok(())
//! # }
//! ```
//!
//! A backend gives its key to [`Client::with_token`], and starts at [`Client::ensure_player`].
//!
//! A program written against one release compiles with every later one. The types in [`v1`] can
//! gain fields and values, so match them with `..` and `_`, and build them with their constructors.

#![warn(missing_docs)]

mod backend;
mod client;
mod coach;
mod connection;
mod error;
mod link;
mod lobby;
mod moderation;
mod play;
mod play_stream;
mod player;
mod ratings;
mod results;
mod retry;
mod think_time;
mod token;
pub mod v1;
mod watch;
mod websocket;

pub use backend::{Member, NewMatch};
pub use client::Client;
pub use error::Error;
pub use link::{RoomLink, server_of_device_link};
pub use lobby::{InviteOptions, SeatChoice};
pub use results::ResultFilter;
pub use watch::{Update, Watch};

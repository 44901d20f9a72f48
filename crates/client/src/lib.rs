//! A client for frontends of a Noughts server.
//!
//! It fills in game numbers, move numbers and request ids, so that every call is safe to send again,
//! and does send it again while the server is out of reach or asks for a pause. Its streams resume by
//! themselves, with no event missed or repeated. A player's moves and watches share one `Play` stream.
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
//! A program written against one release compiles with every later one. So the types in [`v1`] can gain fields
//! and values: match them with `..` and `_`, and make them with their constructors.

#![warn(missing_docs)]

mod client;
mod coach;
mod error;
mod line;
mod link;
mod lobby;
mod play;
mod player;
mod ratings;
mod retry;
mod think_time;
pub mod v1;
mod watch;

pub use client::Client;
pub use error::Error;
pub use link::{RoomLink, server_of_device_link};
pub use lobby::SeatChoice;
pub use watch::{Update, Watch};

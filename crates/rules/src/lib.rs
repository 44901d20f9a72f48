//! Boards, moves and outcomes of tic-tac-toe and its bigger cousins. No I/O, async or protobuf.
//!
//! ```
//! use noughts_rules::{Mark, Move, Outcome, Position, Rules};
//!
//! let mut position = Position::new(Rules::CLASSIC, Mark::X);
//! for square in [0, 3, 1, 4, 2] {
//!     position.play(Move::to(square))?;
//! }
//! assert_eq!(position.board().to_string(), "XXXOO....");
//! assert_eq!(position.outcome(), Some(Outcome::Win(Mark::X)));
//! # Ok::<(), noughts_rules::IllegalMove>(())
//! ```

mod board;
mod game;
mod invalid_position;
mod mark;
mod moves;
mod position;
mod rules;
mod square;
mod variant;

pub use board::Board;
pub use game::Game;
pub use invalid_position::InvalidPosition;
pub use mark::Mark;
pub use moves::{IllegalMove, Move};
pub use position::{Draw, Outcome, Position};
pub use rules::{Clock, InvalidRules, Rules, Starter, Terms};
pub use square::{DIRECTIONS, Square};
pub use variant::{Choices, Movement, Variant, ultimate};

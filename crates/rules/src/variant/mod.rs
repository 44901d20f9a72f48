//! The kinds of game. Each is one module here, which implements [`Play`] where it differs from
//! tic-tac-toe. Nothing outside this folder knows a rule.

mod free;
mod gravity;
mod kind;
mod pieces;
mod play;
pub mod ultimate;
mod vanishing;

use self::play::Play;
pub use self::{
    kind::{Movement, Variant},
    play::Choices,
};
use crate::{Board, Mark, Move, Square};

impl Board {
    pub(crate) fn play(&self) -> &'static dyn Play {
        match self.rules().variant() {
            Variant::Free => &free::Free,
            Variant::Gravity => &gravity::Gravity,
            Variant::Ultimate => &ultimate::Ultimate,
            Variant::Pieces(Movement::Anywhere) => &Movement::Anywhere,
            Variant::Pieces(Movement::Adjacent) => &Movement::Adjacent,
            Variant::Vanishing => &vanishing::Vanishing,
        }
    }

    /// The squares on which `mark` could win if it were to move, ascending.
    pub fn threats(&self, mark: Mark) -> Vec<Square> {
        let winning =
            self.play().moves(self, mark).into_iter().filter(|&next| self.wins(next, mark));
        let mut squares: Vec<_> = winning.map(|next| next.square).collect();
        squares.dedup();
        squares
    }

    /// Whether the move wins the game for `mark`.
    pub fn wins(&self, played: Move, mark: Mark) -> bool {
        self.play().wins(self, played, mark)
    }

    /// Every square of every winning line of `mark`, ascending.
    pub fn winning_squares(&self, mark: Mark) -> Vec<Square> {
        self.play().winning_squares(self, mark)
    }

    /// In Ultimate, for each small board its winner's letter, `=` if it is full, or else `.`.
    pub fn small_boards(&self) -> String {
        self.play().small_boards(self)
    }
}

//! Turns keys into a move. The server checks whether it is legal, and explains if it is not.

use crossterm::event::KeyCode;
use noughts_client::v1::{Game, Mark, Move, Rules};

use crate::board::{has_keys, letter};

#[derive(Default)]
pub(super) struct MovePicker {
    rules: Rules,
    pub cursor: i32,
    /// The piece that is about to move.
    pub picked: Option<i32>,
}

impl MovePicker {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, cursor: rules.height / 2 * rules.width + rules.width / 2, picked: None }
    }

    /// The side to move, if all its pieces are placed, so that it must choose one to move.
    pub(super) fn choosing(&self, game: &Game) -> Option<Mark> {
        let down = game.board.matches(letter(game.turn())).count();
        (self.rules.pieces > 0 && down == self.rules.pieces as usize).then_some(game.turn())
    }

    pub(super) fn keys(&self) -> &'static str {
        if has_keys(self.rules) { "1-9 or arrows and Enter" } else { "arrows and Enter" }
    }

    /// The cursor's row and column, counted from 1 as the coach does.
    pub(super) fn row_and_column(&self) -> (i32, i32) {
        let width = self.rules.width.max(1);
        (self.cursor / width + 1, self.cursor % width + 1)
    }

    pub(super) fn on_key(&mut self, code: KeyCode, game: &Game) -> Option<Move> {
        let (Rules { width, height, .. }, (row, column)) = (self.rules, self.row_and_column());
        match code {
            KeyCode::Left | KeyCode::Char('h') if column > 1 => self.cursor -= 1,
            KeyCode::Right | KeyCode::Char('l') if column < width => self.cursor += 1,
            KeyCode::Up | KeyCode::Char('k') if row > 1 => self.cursor -= width,
            KeyCode::Down | KeyCode::Char('j') if row < height => self.cursor += width,
            KeyCode::Char(digit @ '1'..='9') if has_keys(self.rules) => {
                self.cursor = digit as i32 - '1' as i32;
                return self.choose(game);
            }
            KeyCode::Enter | KeyCode::Char(' ') => return self.choose(game),
            _ => {}
        }
        None
    }

    fn choose(&mut self, game: &Game) -> Option<Move> {
        let here = game.board.chars().nth(self.cursor as usize);
        if self.choosing(game).is_some_and(|mark| here == Some(letter(mark))) {
            self.picked = Some(self.cursor).filter(|&square| self.picked != Some(square));
            return None;
        }
        Some(self.picked.map_or(Move::place(self.cursor), |from| Move::slide(from, self.cursor)))
    }
}

//! Turns keys into a move. The server checks whether it is legal, and explains if it is not.

use crossterm::event::KeyCode;
use noughts_client::v1::{Game, Mark, Move, Movement, Room, Rules};

use crate::board::{has_keys, letter};

#[derive(Default)]
pub(super) struct MovePicker {
    rules: Rules,
    pub cursor: i32,
    /// The piece that is about to move.
    pub picked: Option<i32>,
}

impl MovePicker {
    pub(super) fn new(room: &Room) -> Self {
        let rules = room.rules.unwrap_or_default();
        let mut picker =
            Self { rules, cursor: rules.height / 2 * rules.width + rules.width / 2, picked: None };
        room.game.iter().for_each(|game| picker.follow(game));
        picker
    }

    /// The side to move, if it must choose one of its pieces to move.
    pub(super) fn choosing(&self, game: &Game) -> Option<Mark> {
        (!game.legal_moves.is_empty() && self.fading(game).is_none()).then_some(game.turn())
    }

    /// The mark that the next move removes.
    pub(super) fn fading(&self, game: &Game) -> Option<i32> {
        game.legal_moves.first()?.from_square.filter(|_| self.rules.movement() == Movement::Vanish)
    }

    /// Keeps the cursor on a square that can be played, if the game lists those.
    pub(super) fn follow(&mut self, game: &Game) {
        let nearest =
            game.playable_squares.iter().min_by_key(|&&it| self.offset_to(it).map(i32::abs));
        self.cursor = nearest.copied().unwrap_or(self.cursor);
    }

    /// Columns and rows from the cursor.
    fn offset_to(&self, square: i32) -> [i32; 2] {
        let width = self.rules.width.max(1);
        [square % width - self.cursor % width, square / width - self.cursor / width]
    }

    /// Goes along an axis: 0 for columns, 1 for rows. With gravity, only to where a mark would land.
    fn step(&mut self, axis: usize, sign: i32, game: &Game) {
        let all = Vec::from_iter(0..self.rules.width * self.rules.height);
        let squares = if self.rules.gravity { &game.playable_squares } else { &all };
        let ahead = squares
            .iter()
            .map(|&it| (self.offset_to(it), it))
            .filter(|(to, _)| to[axis].signum() == sign);
        let nearest = ahead.min_by_key(|(to, _)| (to[axis].abs(), to[1 - axis].abs()));
        self.cursor = nearest.map_or(self.cursor, |(_, square)| square);
    }

    pub(super) fn keys(&self) -> &'static str {
        match self.rules {
            rules if rules.gravity => "a column's number, or ←→ and Enter",
            rules if has_keys(rules) => "1-9 or arrows and Enter",
            _ => "arrows and Enter",
        }
    }

    /// The cursor's row and column, counted from 1 as the coach does.
    pub(super) fn row_and_column(&self) -> (i32, i32) {
        let width = self.rules.width.max(1);
        (self.cursor / width + 1, self.cursor % width + 1)
    }

    pub(super) fn on_key(&mut self, code: KeyCode, game: &Game) -> Option<Move> {
        match code {
            KeyCode::Left | KeyCode::Char('h') => self.step(0, -1, game),
            KeyCode::Right | KeyCode::Char('l') => self.step(0, 1, game),
            KeyCode::Up | KeyCode::Char('k') if !self.rules.gravity => self.step(1, -1, game),
            KeyCode::Down | KeyCode::Char('j') if !self.rules.gravity => self.step(1, 1, game),
            KeyCode::Char(digit @ '1'..='9') if self.rules.gravity => {
                let is_in_column =
                    |&&square: &&i32| square % self.rules.width == digit as i32 - '1' as i32;
                self.cursor = *game.playable_squares.iter().find(is_in_column)?;
                return self.choose(game);
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_reach_every_playable_square_of_ultimate() {
        let rules = Rules { width: 9, height: 9, ultimate: true, ..Rules::default() };
        let game = Game { playable_squares: vec![33, 34, 35, 42, 51, 53], ..Game::default() };
        let mut reached = vec![42];
        for index in 0..81 {
            let Some(&cursor) = reached.get(index) else { break };
            for key in [KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down] {
                let mut picker = MovePicker { rules, cursor, picked: None };
                picker.on_key(key, &game);
                reached.extend(Some(picker.cursor).filter(|it| !reached.contains(it)));
            }
        }
        assert!(game.playable_squares.iter().all(|square| reached.contains(square)));
    }
}

//! A finished game, move by move, with what the coach says of each.

use crossterm::event::KeyCode;
use noughts_client::v1::{Game, Mark, MoveReview, Outcome};
use ratatui::{Frame, layout::Rect, style::Stylize, text::Line};

use crate::{
    board::{Board, letter},
    screens::Keys,
    wording::{RoomView, other},
};

pub(super) struct Review {
    game: Game,
    move_reviews: Vec<MoveReview>,
    /// The move on show, from 0.
    index: usize,
}

impl Review {
    pub(super) fn new(game: Game, move_reviews: Vec<MoveReview>) -> Self {
        Self { game, move_reviews, index: 0 }
    }

    /// The number of the game before, if there was one.
    pub(super) fn earlier_game(&self) -> Option<i32> {
        Some(self.game.number - 1).filter(|&number| number > 0)
    }

    pub(super) fn keys(&self) -> Keys {
        let mistake = self.mistakes().next().map(|_| ("m", "next mistake"));
        let earlier = self.earlier_game().map(|_| ("g", "the game before"));
        let keys = [Some(("←→", "step")), mistake, earlier, Some(("Esc", "back"))];
        keys.into_iter().flatten().collect()
    }

    pub(super) fn on_key(&mut self, code: KeyCode) {
        let last = self.move_reviews.len().saturating_sub(1);
        self.index = match code {
            KeyCode::Left | KeyCode::Char('h') => self.index.saturating_sub(1),
            KeyCode::Right | KeyCode::Enter | KeyCode::Char('l' | ' ') => last.min(self.index + 1),
            KeyCode::Home => 0,
            KeyCode::End => last,
            KeyCode::Char('m') => {
                let next = self.mistakes().find(|&index| index > self.index);
                next.or(self.mistakes().next()).unwrap_or(self.index)
            }
            _ => self.index,
        };
    }

    fn mistakes(&self) -> impl Iterator<Item = usize> {
        (0..self.move_reviews.len()).filter(|&index| !self.move_reviews[index].mistakes.is_empty())
    }

    fn mover(&self, index: usize) -> Mark {
        if index.is_multiple_of(2) { self.game.first_mark() } else { other(self.game.first_mark()) }
    }

    fn squares(&self) -> String {
        let mut squares = vec!['.'; self.game.board.len()];
        for (index, played) in self.game.moves.iter().enumerate().take(self.index + 1) {
            let mark = letter(self.mover(index));
            for (square, symbol) in [(played.from_square, '.'), (played.square, mark)] {
                if let Some(square) = square.and_then(|square| squares.get_mut(square as usize)) {
                    *square = symbol;
                }
            }
        }
        squares.into_iter().collect()
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, view: RoomView) {
        let found = match self.mistakes().count() {
            0 if self.move_reviews.iter().any(|it| it.outcome() == Outcome::Unspecified) => {
                "The coach found no mistake. On a board this big, it can miss some.".into()
            }
            0 => "The coach found no mistake.".into(),
            1 => "The coach found 1 mistake.".into(),
            count => format!("The coach found {count} mistakes."),
        };
        let title = format!("Review of game {}", self.game.number).bold();
        let heading = vec![title.into(), Line::from(found), Line::default()];
        let Some(reviewed) = self.move_reviews.get(self.index) else {
            return frame.render_widget(format!("Game {} had no move.", self.game.number), area);
        };

        let (mover, count) = (self.mover(self.index), self.move_reviews.len());
        let who =
            format!("Move {} of {count}: {} ({})", self.index + 1, view.name(mover), letter(mover));
        let mut status = vec![Line::from(who.bold()), Line::from(reviewed.explanation.as_str())];
        status.extend(reviewed.better_move.map(|_| "* marks the better move.".yellow().into()));
        let result = self.game.result.as_ref().filter(|_| self.index + 1 == count);
        let board = Board {
            rules: view.room.rules.unwrap_or_default(),
            squares: &self.squares(),
            winning: result.map_or(&[], |result| &result.line),
            last_move: reviewed.r#move,
            suggested: reviewed.better_move,
            ..Board::default()
        };
        board.draw(frame, area, heading, status);
    }
}

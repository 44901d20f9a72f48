//! A finished game, move by move, with what the coach says of each.

use crossterm::event::KeyCode;
use noughts_client::v1::{Game, Mark, MoveReview, Outcome};
use ratatui::{Frame, layout::Rect, style::Stylize, text::Line};

use crate::{
    board::{Board, letter},
    screens::Keys,
    wording::{View, other},
};

pub(crate) struct Review {
    game: Game,
    remarks: Vec<MoveReview>,
    /// The move on show, from 0.
    index: usize,
}

impl Review {
    pub(crate) fn new(game: Game, remarks: Vec<MoveReview>) -> Self {
        Self { game, remarks, index: 0 }
    }

    /// The number of the game before, if there was one.
    pub(super) fn earlier_game(&self) -> Option<i32> {
        Some(self.game.number - 1).filter(|&number| number > 0)
    }

    pub(super) fn keys(&self) -> Keys {
        let mistake = self.mistakes().next().map(|_| ("m", "next mistake"));
        let earlier = self.earlier_game().map(|_| ("g", "the game before"));
        [Some(("←→", "step")), mistake, earlier, Some(("Esc", "back"))]
            .into_iter()
            .flatten()
            .collect()
    }

    pub(super) fn on_key(&mut self, code: KeyCode) {
        let last = self.remarks.len().saturating_sub(1);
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
        (0..self.remarks.len()).filter(|&index| !self.remarks[index].mistakes.is_empty())
    }

    fn mover(&self, index: usize) -> Mark {
        if index.is_multiple_of(2) { self.game.first_mark() } else { other(self.game.first_mark()) }
    }

    fn squares(&self) -> String {
        let mut squares = vec!['.'; self.game.board.len()];
        for (index, played) in self.game.moves.iter().enumerate().take(self.index + 1) {
            for (square, sign) in
                [(played.from_square, '.'), (played.square, letter(self.mover(index)))]
            {
                if let Some(square) = square.and_then(|square| squares.get_mut(square as usize)) {
                    *square = sign;
                }
            }
        }
        squares.into_iter().collect()
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, view: View) {
        let found = match self.mistakes().count() {
            0 if self.remarks.iter().any(|it| it.outcome() == Outcome::Unspecified) => {
                "The coach found no mistake. On a board this big, it can miss some.".into()
            }
            0 => "The coach found no mistake.".into(),
            1 => "The coach found 1 mistake.".into(),
            count => format!("The coach found {count} mistakes."),
        };
        let title = format!("Review of game {}", self.game.number).bold();
        let heading = vec![title.into(), Line::from(found), Line::default()];
        let Some(remark) = self.remarks.get(self.index) else {
            return frame.render_widget(format!("Game {} had no move.", self.game.number), area);
        };

        let (mover, count) = (self.mover(self.index), self.remarks.len());
        let who =
            format!("Move {} of {count}: {} ({})", self.index + 1, view.name(mover), letter(mover));
        let mut talk = vec![Line::from(who.bold()), Line::from(remark.explanation.as_str())];
        talk.extend(remark.better_move.map(|_| "* marks the better move.".yellow().into()));
        let result = self.game.result.as_ref().filter(|_| self.index + 1 == count);
        let board = Board {
            rules: view.room.rules.unwrap_or_default(),
            squares: &self.squares(),
            winning: result.map_or(&[], |result| &result.line),
            last_move: remark.r#move,
            suggested: remark.better_move,
            ..Board::default()
        };
        board.draw(frame, area, heading, talk);
    }
}

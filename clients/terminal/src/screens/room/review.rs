//! A finished game, move by move, with what the coach says of each.

use crossterm::event::KeyCode;
use noughts_client::v1::{Game, Mark, Mistake, MoveReview, Movement, Outcome};
use ratatui::{Frame, layout::Rect, style::Stylize, text::Line};

use crate::{
    board::{Board, letter, small_board_of},
    screens::Keys,
    wording::{RoomView, other},
};

pub(super) struct Review {
    game: Game,
    move_reviews: Vec<MoveReview>,
    /// Whose moves it is about. `None` for a spectator, or two at one terminal.
    learner: Option<Mark>,
    /// The move on show, from 0.
    index: usize,
}

impl Review {
    /// Opens on the move that lost the game, or else on the first mistake.
    pub(super) fn new(game: Game, move_reviews: Vec<MoveReview>, learner: Option<Mark>) -> Self {
        let winner = game.result.as_ref().map(|result| result.winner());
        let mut review = Self { game, move_reviews, learner, index: 0 };
        let has_lost = |&index: &usize| {
            winner == Some(other(review.mover(index)))
                && review.move_reviews[index].mistakes().any(|it| it == Mistake::LosingMove)
        };
        let first_shown = review.mistakes().filter(has_lost).last().or(review.mistakes().next());
        review.index = first_shown.unwrap_or(0);
        review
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
        let own = (0..self.move_reviews.len())
            .filter(|&index| self.learner.is_none_or(|it| it == self.mover(index)));
        own.filter(|&index| !self.move_reviews[index].mistakes.is_empty())
    }

    fn was_lost_from_the_start(&self) -> bool {
        let mut own =
            (0..self.move_reviews.len()).filter(|&it| Some(self.mover(it)) == self.learner);
        own.clone().next().is_some()
            && own.all(|it| self.move_reviews[it].outcome() == Outcome::Loss)
    }

    /// Nobody plays in a closed small board, so one with moves to come is still open.
    fn small_boards_after(&self, moves: usize) -> String {
        let to_come = self.game.moves.get(moves..).unwrap_or_default();
        let is_open = |small| to_come.iter().any(|it| small_board_of(it.square()) == small);
        let ends = self.game.small_boards.chars().enumerate();
        ends.map(|(small, end)| if is_open(small) { '.' } else { end }).collect()
    }

    fn mover(&self, index: usize) -> Mark {
        if index.is_multiple_of(2) { self.game.first_mark() } else { other(self.game.first_mark()) }
    }

    fn squares_after(&self, moves: usize) -> String {
        let mut squares = vec!['.'; self.game.board.len()];
        for (index, played) in self.game.moves.iter().enumerate().take(moves) {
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
            0 if self.was_lost_from_the_start() => {
                "You made no mistake: the other side could force a win from the start.".into()
            }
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
        // A better move to the same square shows only on the board as it was before.
        let is_before = reviewed
            .better_move
            .is_some_and(|it| Some(it.square) == reviewed.r#move.map(|it| it.square));
        status.extend(reviewed.better_move.map(|_| "* marks the better move.".yellow().into()));
        status.extend(is_before.then(|| "This is the board before the move.".yellow().into()));
        let result = self.game.result.as_ref().filter(|_| self.index + 1 == count);
        let (rules, shown) =
            (view.room.rules.unwrap_or_default(), self.index + usize::from(!is_before));
        let next = self.game.moves.get(shown);
        let next_board = next.filter(|_| rules.ultimate).map(|it| small_board_of(it.square()));
        let board = Board {
            rules,
            squares: &self.squares_after(shown),
            small_boards: &self.small_boards_after(shown),
            playable: &Vec::from_iter((0..81).filter(|&it| Some(small_board_of(it)) == next_board)),
            fading: next
                .and_then(|it| it.from_square)
                .filter(|_| rules.movement() == Movement::Vanish),
            winning: result.map_or(&[], |result| &result.line),
            last_move: reviewed.r#move,
            suggested: reviewed.better_move,
            ..Board::default()
        };
        board.draw(frame, area, heading, status);
    }
}

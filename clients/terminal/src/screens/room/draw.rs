//! Draws the room screen.

use std::time::Duration;

use noughts_client::v1::{Mark, RoomMode, RoomStatus};
use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::RoomScreen;
use crate::{
    board::{Board, colour, has_keys, letter},
    calls::Command,
    durations::{clock_face, countdown},
    layout::wrapped,
    server_time::has_a_clock_running,
    wording::{other, rating},
};

impl RoomScreen {
    pub(in crate::screens) fn draw(&self, frame: &mut Frame, area: Rect) {
        if let Some(review) = &self.review {
            return review.draw(frame, area, self.view());
        }
        let rated = if self.room.rated && !self.is_rematch() { "Rated. " } else { "" };
        let terms = format!("{rated}{}", self.view().variation().unwrap_or_default());
        let heading = vec![self.seat_line(Mark::X), self.seat_line(Mark::O), terms.dim().into()];
        let Some(game) = &self.room.game else {
            return frame.render_widget(wrapped([heading, self.status_lines()].concat()), area);
        };
        let board = Board {
            rules: self.room.rules.unwrap_or_default(),
            squares: &game.board,
            winning: game.result.as_ref().map_or(&[], |result| &result.line),
            last_move: game.moves.last().copied(),
            suggested: self.hint.as_ref().and_then(|hint| hint.moves.first()?.r#move),
            cursor: self.can_move().then_some(self.picker.cursor),
            choosing: self.picker.choosing(game).filter(|_| self.can_move()),
            picked: self.picker.picked,
            fading: self.picker.fading(game),
            playable: &game.playable_squares,
            small_boards: &game.small_boards,
        };
        board.draw(frame, area, heading, self.status_lines());
    }

    fn seat_line(&self, mark: Mark) -> Line<'_> {
        let view = self.view();
        let mut line = Line::from(format!("{} ", letter(mark)).fg(colour(mark)).bold());
        let Some(seat) = view.seat(mark) else { return line + "(free)".dim() };
        if let Some(left) = self.server_time.time_left(&self.room, mark) {
            let face = Span::from(format!(" {} ", clock_face(left)));
            line.extend([if view.turn() == mark { face.reversed() } else { face }, " ".into()]);
        }
        line.push_span(Span::from(&seat.name));
        let character = self.characters.iter().find(|character| character.id == seat.character_id);
        if let Some(character) = character.filter(|character| character.name != seat.name) {
            line.push_span(format!(" as {}", character.name).dim());
        }
        match self.is_online(mark) {
            _ if view.you() == Some(mark) => line + " (you)".dim(),
            _ if !view.is_between_two_people() || self.room.status() == RoomStatus::Closed => line,
            Some(true) => line + " (here)".green(),
            Some(false) => line + " (away)".dim(),
            None => line,
        }
    }

    fn status_lines(&self) -> Vec<Line<'_>> {
        let view = self.view();
        let status =
            self.confirmation().map_or_else(|| Span::from(view.status()), |it| it.yellow());
        let mut lines = vec![Line::from(status.bold())];
        match &self.hint {
            Some(hint) => lines.push(hint.advice.as_str().yellow().into()),
            None => lines.extend(self.picker_prompt().map(Line::from)),
        }
        lines.extend(self.rating_text().map(Line::from));
        let more: Vec<String> = match self.room.status() {
            RoomStatus::Waiting if view.is_seated() => self.invitation(),
            RoomStatus::Waiting => self.spectators_text().into_iter().collect(),
            RoomStatus::Closed => vec![format!("Final tally: {}", view.tally())],
            _ => self.score_and_notices(),
        };
        lines.extend(more.into_iter().map(Line::from));
        lines
    }

    fn score_and_notices(&self) -> Vec<String> {
        let view = self.view();
        let score = view.streak().map_or(view.tally(), |it| format!("{}   {it}", view.tally()));
        let refund = self.time_given_back.map(|time| {
            format!("The server was away for a bit, so {} was given back.", countdown(time))
        });
        let deadline = self
            .first_move_text()
            .or_else(|| self.leaver_text())
            .or_else(|| self.claim_text())
            .or_else(|| self.series_text());
        let notices =
            [view.offer(), refund, deadline, self.held_clock_text(), self.spectators_text()];
        [score].into_iter().chain(notices.into_iter().flatten()).collect()
    }

    fn picker_prompt(&self) -> Option<String> {
        let game = self.room.game.as_ref().filter(|_| self.can_move())?;
        let (row, column) = self.picker.row_and_column();
        match (self.picker.choosing(game), self.picker.picked) {
            (Some(_), None) => Some("Choose a piece to move.".into()),
            (Some(_), Some(_)) => Some("Choose where it goes, or another piece.".into()),
            _ if self.picker.fading(game).is_some() => {
                Some("Your mark in brackets goes next.".into())
            }
            _ if self.room.rules?.gravity => Some(format!("You are on column {column}.")),
            _ if has_keys(self.room.rules?) => None,
            _ => Some(format!("You are on row {row}, column {column}.")),
        }
    }

    fn confirmation(&self) -> Option<String> {
        let view = self.view();
        Some(match self.confirming? {
            Command::Resign if view.you().is_none() => {
                format!("Resign for {}? (y/n)", view.name_to_move())
            }
            Command::Resign => "Resign this game? (y/n)".into(),
            Command::ResignSeries => "Give up the whole match? (y/n)".into(),
            Command::OfferDraw if view.seat(view.draw_offered_by()).is_some() => {
                "Agree to a draw? (y/n)".into()
            }
            Command::OfferDraw => "Offer a draw? (y/n)".into(),
            _ if self.room.game.is_none() => "Cancel the invite? (y/n)".into(),
            _ if self.can_call_off() => "Call this game off? It will not count. (y/n)".into(),
            _ => "Stop and close the room? This game will not count. (y/n)".into(),
        })
    }

    fn invitation(&self) -> Vec<String> {
        let url = &self.room.url;
        let mut lines = vec![String::new(), "Send them this, to run in their terminal:".into()];
        lines.push(format!("noughts play {url}"));
        if ["//127.", "//localhost", "//[::", "//0.0.0.0"].iter().any(|local| url.contains(local)) {
            lines.push(String::new());
            lines.push("That link works only on this computer, where a second player adds --profile friend.".into());
            lines.push("To let others in, start the server with --listen and --public-url.".into());
        }
        lines
    }

    fn rating_text(&self) -> Option<String> {
        let game = self.room.game.as_ref()?;
        if self.is_rematch() {
            return (self.room.rated && game.result.is_some())
                .then(|| "This game is not rated, because it is a rematch.".into());
        }
        if self.room.rating_cancelled {
            return Some("This game is not rated, because it ended before both had moved.".into());
        }
        let [x, o] = self.rating_changes?;
        let change = if self.view().you()? == Mark::X { x } else { o };
        let step = change.new_rating.round() as i64 - change.old_rating.round() as i64;
        let new_rating = rating(change.new_rating, change.provisional);
        let provisional = if change.provisional { ", and provisional" } else { "" };
        Some(format!("Your rating is now {new_rating} ({step:+}){provisional}."))
    }

    fn first_move_text(&self) -> Option<String> {
        let left = countdown(self.server_time.until_called_off(&self.room)?);
        let rival = self.view().name_to_move();
        Some(match self.can_move() {
            true => format!("Move within {left}, or the game is called off."),
            false => format!("The game is called off if {rival} has not moved in {left}."),
        })
    }

    fn series_text(&self) -> Option<String> {
        let view = self.view();
        if let Some(time) = self.room.game.as_ref()?.forfeit_time {
            let left = countdown(self.server_time.until(time)?);
            return Some(match self.can_move() {
                true => format!("Move within {left}, or you lose the match."),
                false => format!("{} has {left} to move.", view.name_to_move()),
            });
        }
        match self.room.series?.next_game_time {
            Some(time) => Some(format!(
                "The next game starts in {}.",
                countdown(self.server_time.until(time)?)
            )),
            None => view.verdict(),
        }
    }

    fn leaver_text(&self) -> Option<String> {
        let when = match self.until_leaver_claim()? {
            Duration::ZERO => String::new(),
            left => format!(" if they are not back in {}", countdown(left)),
        };
        Some(format!("{} has left. You can claim the win{when}.", self.view().name_to_move()))
    }

    /// Explains a clock that has not started, in a game with a friend who may be away.
    fn held_clock_text(&self) -> Option<String> {
        let game = self.room.game.as_ref().filter(|game| game.clocks.is_some())?;
        let is_waiting = self.is_playing() && !self.can_move();
        if !is_waiting || self.room.mode() != RoomMode::Invite || has_a_clock_running(&self.room) {
            return None;
        }
        let rival = self.view().name_to_move();
        match game.moves.len() {
            0 => None,
            1 => Some(format!(
                "Your clock starts when {rival} moves. If you are away then, it waits for you."
            )),
            _ => Some(format!("{rival}'s clock starts when they are back.")),
        }
    }

    fn claim_text(&self) -> Option<String> {
        let view = self.view();
        let (left, rival) = (self.until_claim()?, view.name(other(view.you()?)));
        Some(match (self.can_move(), left) {
            (true, Duration::ZERO) => {
                format!("Your time is up: move before {rival} claims the win.")
            }
            (true, left) => format!("You have {} to move.", countdown(left)),
            (false, Duration::ZERO) => format!("{rival}'s time is up. You can claim the win."),
            (false, left) => {
                format!("You can claim the win if {rival} has not moved in {}.", countdown(left))
            }
        })
    }

    fn spectators_text(&self) -> Option<String> {
        match (self.view().is_seated(), self.presence?.spectators) {
            (true, ..=0) => None,
            (true, count) => Some(format!("{count} watching.")),
            (false, ..=1) => Some("You are watching.".into()),
            (false, 2) => Some("You are watching, with 1 other.".into()),
            (false, count) => Some(format!("You are watching, with {} others.", count - 1)),
        }
    }
}

//! How a room looks.

use std::time::Duration;

use noughts_client::v1::{Mark, RoomStatus};
use ratatui::{
    Frame,
    layout::Rect,
    style::Stylize,
    text::{Line, Span},
};

use super::Table;
use crate::{
    board::{Board, colour},
    calls::Command,
    screens::wrapped,
    wording::{countdown, other},
};

/// Kept free under the board, so that it does not change size as they come and go.
const ROWS_OF_TALK: usize = 4;

impl Table {
    pub(in crate::screens) fn draw(&self, frame: &mut Frame, area: Rect) {
        let mut lines = vec![self.seat_line(Mark::X), self.seat_line(Mark::O), Line::default()];
        if let Some(game) = &self.room.game {
            let board =
                Board { game, width: self.width(), cursor: self.can_move().then_some(self.cursor) };
            lines
                .extend(board.lines(
                    usize::from(area.height).saturating_sub(lines.len() + 1 + ROWS_OF_TALK),
                ));
            lines.push(Line::default());
        }
        // In a short window the gaps go first, and then the seats, to keep the status in sight.
        if lines.len() >= area.height.into() {
            lines.retain(|line| line.width() > 0);
            lines.drain(..(lines.len() + 1).saturating_sub(area.height.into()).min(2));
        }
        lines.extend(self.talk());
        frame.render_widget(wrapped(lines), area);
    }

    fn seat_line(&self, mark: Mark) -> Line<'_> {
        let view = self.view();
        let letter = if mark == Mark::X { "X " } else { "O " };
        let mut line = Line::from(letter.fg(colour(mark)).bold());
        let Some(seat) = view.seat(mark) else { return line + "(free)".dim() };
        line.push_span(Span::from(&seat.name));
        let character = self.characters.iter().find(|character| character.id == seat.character_id);
        if let Some(character) = character.filter(|character| character.name != seat.name) {
            line.push_span(format!(" as {}", character.name).dim());
        }
        let online = self
            .presence
            .map(|presence| if mark == Mark::X { presence.x_online } else { presence.o_online });
        match online {
            _ if view.you() == Some(mark) => line + " (you)".dim(),
            _ if !view.is_between_two_people() || self.room.status() == RoomStatus::Closed => line,
            Some(true) => line + " (here)".green(),
            Some(false) => line + " (away)".dim(),
            None => line,
        }
    }

    fn talk(&self) -> Vec<Line<'_>> {
        let view = self.view();
        let mut lines = vec![Line::from(
            self.question().map_or_else(|| view.status().bold(), |it| it.yellow().bold()),
        )];
        let more: Vec<String> = match self.room.status() {
            RoomStatus::Waiting if view.is_seated() => self.invitation(),
            RoomStatus::Waiting => self.audience().into_iter().collect(),
            RoomStatus::Closed => vec![format!("Final tally: {}", view.tally())],
            _ => {
                let score = [Some(view.tally()), view.streak()]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("   ");
                [Some(score), view.rematch(), self.claim(), self.audience()]
                    .into_iter()
                    .flatten()
                    .collect()
            }
        };
        lines.extend(more.into_iter().map(Line::from));
        lines
    }

    fn question(&self) -> Option<String> {
        let view = self.view();
        Some(match self.confirming? {
            Command::Resign if view.you().is_none() => {
                format!("Resign for {}? (y/n)", view.name(view.turn()))
            }
            Command::Resign => "Resign this game? (y/n)".into(),
            _ if self.room.game.is_none() => "Cancel the invite? (y/n)".into(),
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

    fn claim(&self) -> Option<String> {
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

    fn audience(&self) -> Option<String> {
        match (self.view().is_seated(), self.presence?.spectators) {
            (true, ..=0) => None,
            (true, count) => Some(format!("{count} watching.")),
            (false, ..=1) => Some("You are watching.".into()),
            (false, 2) => Some("You are watching, with 1 other.".into()),
            (false, count) => Some(format!("You are watching, with {} others.", count - 1)),
        }
    }
}

//! Asks for a link.

use crossterm::event::Event;
use ratatui::{Frame, layout::Rect};

use super::{Intent, text_field::TextField};
use crate::{calls::Call, layout::draw_heading};

#[derive(Default)]
pub(crate) struct Paste(TextField);

impl Paste {
    pub(super) fn on_event(&mut self, event: &Event) -> Option<Intent> {
        if event.as_key_press_event().is_some_and(|key| key.code.is_enter()) {
            return Some(Intent::Call(Call::OpenLink(self.0.text().into())));
        }
        self.0.on_event(event);
        None
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect) {
        let area = draw_heading(frame, area, "Paste the link, or type the room's id");
        self.0.draw(frame, area, "http://…/r/…", true);
    }
}

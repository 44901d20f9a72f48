use crossterm::event::Event;
use ratatui::{Frame, layout::Rect, style::Stylize, widgets::Paragraph};
use tui_input::{Input, InputRequest, backend::crossterm::EventHandler};

/// More than any name or link needs.
const MAX_PASTE_CHARS: usize = 2048;

/// One line of typed or pasted text.
#[derive(Default)]
pub(super) struct TextField(Input);

impl TextField {
    pub(super) fn new(text: &str) -> Self {
        Self(Input::new(text.into()))
    }

    pub(super) fn text(&self) -> &str {
        self.0.value().trim()
    }

    pub(super) fn on_event(&mut self, event: &Event) {
        match event {
            Event::Paste(text) => {
                for c in text.chars().filter(|c| !c.is_control()).take(MAX_PASTE_CHARS) {
                    self.0.handle(InputRequest::InsertChar(c));
                }
            }
            _ => drop(self.0.handle_event(event)),
        }
    }

    pub(super) fn draw(&self, frame: &mut Frame, area: Rect, placeholder: &str, focused: bool) {
        let scroll = self.0.visual_scroll(usize::from(area.width.max(2)) - 1);
        let text =
            if self.0.value().is_empty() { placeholder.dim() } else { self.0.value().into() };
        frame.render_widget(Paragraph::new(text).scroll((0, scroll as u16)), area);
        if focused {
            let column = self.0.visual_cursor().saturating_sub(scroll) as u16;
            frame.set_cursor_position((area.x + column, area.y));
        }
    }
}

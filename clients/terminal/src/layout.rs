use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    widgets::{Paragraph, Wrap},
};

pub(crate) fn wrapped<'a>(text: impl Into<ratatui::text::Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: false })
}

/// Draws a heading, and gives the area below it.
pub(crate) fn draw_heading(frame: &mut Frame, area: Rect, heading: &str) -> Rect {
    let [top, rest] = Layout::vertical([Constraint::Length(2), Constraint::Fill(1)]).areas(area);
    frame.render_widget(heading.bold(), top);
    rest
}

//! The ratings on one kind of board, a page at a time.

use crossterm::event::KeyEvent;
use noughts_client::v1::{GetLeaderboardResponse, LeaderboardEntry, Rules};
use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::Text,
};

use super::{Intent, Keys, menu::Cursor};
use crate::{
    calls::Call,
    games::board_sentence,
    layout::{draw_heading, wrapped},
    wording::rating,
};

const LEGEND: &str = "A ? means too few games so far. A rank takes a rating with no ?, and a game in the last 90 days.";

pub(crate) struct Leaderboard {
    rules: Rules,
    /// The first page, extended with the entries of every later one.
    pages: GetLeaderboardResponse,
    cursor: Cursor,
}

impl Leaderboard {
    pub(crate) fn new(rules: Rules, first_page: GetLeaderboardResponse) -> Self {
        Self { rules, pages: first_page, cursor: Cursor::default() }
    }

    pub(crate) fn add(&mut self, page: GetLeaderboardResponse) {
        if !page.entries.is_empty() {
            self.cursor.index = self.pages.entries.len();
        }
        self.pages.entries.extend(page.entries);
        self.pages.next_page_token = page.next_page_token;
    }

    fn has_more(&self) -> bool {
        !self.pages.next_page_token.is_empty()
    }

    pub(super) fn keys(&self) -> Keys {
        let more = self.has_more().then_some(("m", "more"));
        [("↑↓", "scroll")].into_iter().chain(more).chain([("Esc", "back")]).collect()
    }

    pub(super) fn on_key(&mut self, key: KeyEvent) -> Option<Intent> {
        self.cursor.on_key(key, self.pages.entries.len());
        match key.code.as_char()? {
            'm' if self.has_more() => {
                let page_token = self.pages.next_page_token.clone();
                Some(Intent::Call(Call::Leaderboard { page_token }))
            }
            'q' => Some(Intent::Home),
            _ => None,
        }
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, area: Rect) {
        let heading = format!("Leaderboard. {}", board_sentence(self.rules));
        let area = draw_heading(frame, area, &heading);
        if self.pages.entries.is_empty() {
            let text = wrapped("Nobody has played this game for a rating yet.");
            return frame.render_widget(text, area);
        }
        let heights = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2)];
        let [titles, list, footer] = Layout::vertical(heights).areas(area);
        let mine = self.pages.my_entry.as_ref();
        let row = |entry: &LeaderboardEntry| {
            let rank = if entry.rank > 0 { entry.rank.to_string() } else { "-".into() };
            let name = entry.player.as_ref().map(|it| &*it.name).filter(|name| !name.is_empty());
            let name = name.unwrap_or("A guest");
            let you =
                if mine.is_some_and(|mine| mine.player == entry.player) { " (you)" } else { "" };
            let (rating, games) = (rating(entry.rating, entry.provisional), entry.games);
            Text::from(format!("{rank:>4}  {rating:6}  {games:5}  {name}{you}"))
        };
        let rows = self.pages.entries.iter().map(row).collect();
        let own = mine.map_or("You have no rating yet.".into(), |mine| {
            let rank = if mine.rank > 0 { format!(", rank {}", mine.rank) } else { String::new() };
            format!("Your rating: {}{rank}.", rating(mine.rating, mine.provisional))
        });
        frame.render_widget("  Rank  Rating  Games  Player".dim(), titles);
        self.cursor.draw(frame, list, rows);
        frame.render_widget(wrapped(format!("{own} {LEGEND}")), footer);
    }
}

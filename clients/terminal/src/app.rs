//! The event loop: keys, streams and replies change the state, and the state is drawn.

use std::{collections::VecDeque, future::pending, time::Duration};

use crossterm::event::{Event, EventStream, KeyCode, KeyModifiers};
use futures_util::{FutureExt, StreamExt, future::BoxFuture};
use noughts_client::{
    Update, Watch,
    v1::{
        FindMatchResponse, GetInviteResponse, RatingChange, Room, RoomMode, WatchInboxResponse,
        WatchRoomResponse, find_match_response::Progress,
    },
};
use ratatui::{DefaultTerminal, Frame};
use tokio::time::{Instant, sleep};

use crate::{
    Error,
    calls::{Outcome, rating_changes},
    cancelled_search::CancelledSearch,
    screens::{
        self, Chrome, Form, Home, Intent, Leaderboard, Menu, Paste, RulesForm, Screen, Table,
    },
    session::Session,
};

const SLOW: Duration = Duration::from_millis(500);
/// Keys typed during a call are kept for the screen that follows it. After this long they were more
/// likely impatience than moves.
const TYPE_AHEAD: Duration = Duration::from_secs(10);
/// For countdowns, and for noticing that a call is slow.
const REDRAW: Duration = Duration::from_millis(250);
/// A clock shows tenths near its end.
const REDRAW_CLOCKS: Duration = Duration::from_millis(50);
const RECONNECTING: &str = "The server is out of reach. Reconnecting…";

pub(crate) struct App {
    session: Session,
    home: Home,
    /// None: home.
    screen: Option<Screen>,
    inbox: Option<Watch<WatchInboxResponse>>,
    watch: Option<Watch<WatchRoomResponse>>,
    /// On a live match that is not on screen, so that the player is not taken to have left it.
    presence: Option<Watch<WatchRoomResponse>>,
    present_in: Option<String>,
    search: Option<Watch<FindMatchResponse>>,
    /// The ids of the player's rooms when the search began.
    rooms_before_the_search: Vec<String>,
    cancelled_search: Option<CancelledSearch>,
    rating: Option<BoxFuture<'static, [RatingChange; 2]>>,
    call: Option<(Instant, BoxFuture<'static, Result<Outcome, Error>>)>,
    /// Keys that wait for the call to end.
    typed: VecDeque<Event>,
    notice: Option<String>,
}

type Heard<T> = Result<Update<T>, noughts_client::Error>;

impl App {
    pub(crate) fn new(mut session: Session, opening: Option<Outcome>) -> Self {
        let mut app = Self {
            home: Home::new(&session.player.id),
            screen: None,
            inbox: Some(session.client.watch_inbox()),
            watch: None,
            presence: None,
            present_in: None,
            search: None,
            rooms_before_the_search: Vec::new(),
            cancelled_search: None,
            rating: None,
            call: None,
            typed: VecDeque::new(),
            notice: session.warning.take(),
            session,
        };
        if let Some(opening) = opening {
            app.on_outcome(opening);
        }
        app
    }

    pub(crate) async fn run(mut self, terminal: &mut DefaultTerminal) -> Result<(), Error> {
        let mut events = EventStream::new();
        loop {
            while self.call.is_none()
                && let Some(event) = self.typed.pop_front()
            {
                match self.intent_of(&event) {
                    Some(Intent::Quit) => return Ok(()),
                    Some(intent) => self.follow(intent),
                    None => {}
                }
            }
            self.ask_for_rating();
            self.call_off_a_cancelled_search();
            self.stay_present();
            let has_clock = self.table().is_some_and(Table::has_a_clock_running);
            terminal.draw(|frame| self.draw(frame)).map_err(Error::Terminal)?;
            tokio::select! {
                event = events.next() => match event.transpose().map_err(Error::Terminal)? {
                    Some(event) if !is_interrupt(&event) => self.on_event(event),
                    _ => return Ok(()),
                },
                outcome = or_never(self.call.as_mut().map(|(_, call)| call)) => self.on_reply(outcome),
                // The inbox is refused only if the server has stopped knowing the player.
                heard = hear(&mut self.inbox) => self.home.on_update(heard.map_err(Error::Forgotten)?),
                heard = hear(&mut self.watch) => self.on_room_update(heard),
                _ = hear(&mut self.presence) => {}
                heard = hear(&mut self.search) => self.on_search_update(heard),
                changes = or_never(self.rating.as_mut()) => {
                    self.rating = None;
                    self.at_table(|table| table.on_rating(changes));
                }
                () = sleep(if has_clock { REDRAW_CLOCKS } else { REDRAW }) => {}
            }
        }
    }

    fn call_has_taken(&self, duration: Duration) -> bool {
        self.call.as_ref().is_some_and(|(started, _)| started.elapsed() > duration)
    }

    fn on_event(&mut self, event: Event) {
        if self.call_has_taken(SLOW)
            && event.as_key_press_event().is_some_and(|key| key.code.is_esc())
        {
            self.typed.clear();
            self.show(None);
        } else {
            self.typed.push_back(event);
        }
    }

    fn on_reply(&mut self, outcome: Result<Outcome, Error>) {
        if self.call_has_taken(TYPE_AHEAD) {
            self.typed.clear();
        }
        self.call = None;
        match outcome {
            Ok(outcome) => self.on_outcome(outcome),
            Err(error) => self.notice = Some(error.to_string()),
        }
    }

    fn intent_of(&mut self, event: &Event) -> Option<Intent> {
        if event.is_key_press() {
            self.notice = None;
        }
        match &mut self.screen {
            Some(screen) => screen.on_event(event),
            None => self.home.on_key(screens::plain_key(event)?),
        }
    }

    fn follow(&mut self, intent: Intent) {
        match intent {
            Intent::Quit | Intent::Home => self.show(None),
            Intent::InviteForm => self.show(Some(Screen::Form(Form::to_invite(&self.session)))),
            Intent::NameForm => self.show(Some(Screen::Form(Form::to_rename(&self.session)))),
            Intent::SharedForm => self.show(Some(Screen::Form(Form::to_share(&self.session)))),
            Intent::JoinForm(invite) => {
                self.show(Some(Screen::Form(Form::to_join(&self.session, *invite))))
            }
            Intent::StrangersMenu => {
                self.show(Some(Screen::Menu(Menu::of_strangers(self.session.rules.clock))))
            }
            Intent::SearchForm(_) if let Some(room) = self.live_game_elsewhere().cloned() => {
                self.enter(room);
                self.notice = Some(
                    "This game is still going on. Finish it before you look for another.".into(),
                );
            }
            Intent::SearchForm(wish) => {
                self.show(Some(Screen::Form(Form::to_search(&self.session, wish))))
            }
            Intent::RulesForm => self.show(Some(Screen::Rules(RulesForm::new(&self.session)))),
            Intent::PlayBy(rules) => {
                self.session.rules = rules;
                self.show(None);
            }
            Intent::PasteLink => self.show(Some(Screen::Paste(Paste::default()))),
            Intent::Enter(room) => self.enter(*room),
            Intent::Call(call) => {
                // A search ends at once, however long the call takes.
                if self.search.is_some() {
                    self.show(None);
                }
                self.call = Some((Instant::now(), call.send(self.session.clone()).boxed()))
            }
        }
    }

    fn on_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Opponents(opponents) => {
                self.show(Some(Screen::Menu(Menu::of_opponents(opponents))))
            }
            Outcome::Renamed(player) => {
                (self.session.player, self.session.name_for_friends) = (player, None);
                self.show(None);
            }
            Outcome::Seated(room, name) => {
                self.session.name_for_friends = name.or(self.session.name_for_friends.take());
                self.enter(*room);
            }
            Outcome::Searching(screen, search) => {
                self.show(Some(Screen::Search(screen)));
                (self.search, self.cancelled_search) = (Some(search), None);
                self.rooms_before_the_search =
                    self.home.rooms().iter().map(|room| room.id.clone()).collect();
            }
            Outcome::Leaderboard(page) => match &mut self.screen {
                Some(Screen::Leaderboard(leaderboard)) => leaderboard.add(page),
                _ => {
                    self.show(Some(Screen::Leaderboard(Leaderboard::new(self.session.rules, page))))
                }
            },
            Outcome::TooLate(room) => {
                self.enter(*room);
                self.notice = Some("Someone else took the seat first, so you are watching.".into());
            }
            Outcome::Invite(invite) => self.open(*invite),
            Outcome::InviteElsewhere(session, invite) => {
                *self = Self::new(*session, Some(Outcome::Invite(invite)))
            }
            Outcome::Changed(room) => self.at_table(|table| table.on_room(*room)),
            Outcome::Hint(version, analysis) => {
                self.at_table(|table| table.on_hint(version, analysis))
            }
            Outcome::Review(review) => self.at_table(|table| table.on_review(*review)),
        }
    }

    fn ask_for_rating(&mut self) {
        if self.rating.is_none() {
            let room_id = self.table().and_then(Table::awaiting_rating);
            self.rating =
                room_id.map(|id| rating_changes(self.session.client.clone(), id.into()).boxed());
        }
    }

    fn call_off_a_cancelled_search(&mut self) {
        self.cancelled_search.take_if(|search| !search.may_be_paired(self.home.is_cut_off()));
        let paired =
            |search: &CancelledSearch| self.home.rooms().iter().find(|room| search.led_to(room));
        if let Some(room) = self.cancelled_search.as_ref().and_then(paired) {
            let (client, room_id) = (self.session.client.clone(), room.id.clone());
            // If it fails, the room closes by itself a little later.
            tokio::spawn(async move { client.close_room(&room_id).await });
            self.cancelled_search = None;
        }
    }

    fn stay_present(&mut self) {
        let live_match =
            self.live_game_elsewhere().filter(|room| room.mode() == RoomMode::QuickMatch);
        let room_id = live_match.map(|room| room.id.clone());
        if room_id != self.present_in {
            self.presence = room_id.as_ref().map(|id| self.session.client.watch_room(id, None));
            self.present_in = room_id;
        }
    }

    fn live_game_elsewhere(&self) -> Option<&Room> {
        self.home
            .live_games()
            .find(|room| self.table().is_none_or(|table| table.room_id() != room.id))
    }

    fn table(&self) -> Option<&Table> {
        match &self.screen {
            Some(Screen::Table(table)) => Some(table),
            _ => None,
        }
    }

    fn at_table(&mut self, tell: impl FnOnce(&mut Table)) {
        if let Some(Screen::Table(table)) = &mut self.screen {
            tell(table);
        }
    }

    fn on_room_update(&mut self, heard: Heard<WatchRoomResponse>) {
        match heard {
            Ok(update) => self.at_table(|table| table.on_update(update)),
            Err(refusal) => self.go_home_saying(&refusal),
        }
    }

    fn on_search_update(&mut self, heard: Heard<FindMatchResponse>) {
        self.notice = None;
        match heard {
            Ok(Update::News(FindMatchResponse {
                progress: Some(Progress::Room(room)), ..
            })) => {
                self.search = None;
                self.enter(room);
            }
            Ok(Update::News(_)) => {
                if let Some(Screen::Search(search)) = &mut self.screen {
                    search.on_searching();
                }
            }
            Ok(_) => self.notice = Some(RECONNECTING.into()),
            Err(refusal) => {
                self.search = None;
                self.go_home_saying(&refusal);
            }
        }
    }

    fn go_home_saying(&mut self, refusal: &noughts_client::Error) {
        self.show(None);
        self.notice = Some(refusal.to_string());
    }

    fn open(&mut self, invite: GetInviteResponse) {
        if invite.joinable {
            self.show(Some(Screen::Menu(Menu::of_invite(invite))));
        } else {
            self.enter(invite.room.unwrap_or_default());
        }
    }

    fn enter(&mut self, room: Room) {
        let watch = self.session.client.watch_room(&room.id, None);
        self.show(Some(Screen::Table(Box::new(Table::new(room, &self.session)))));
        self.watch = Some(watch);
    }

    fn show(&mut self, screen: Option<Screen>) {
        if let (Some(_), Some(Screen::Search(search))) = (&self.search, &self.screen) {
            let earlier_rooms = std::mem::take(&mut self.rooms_before_the_search);
            self.cancelled_search = Some(CancelledSearch::new(search.rules, earlier_rooms));
        }
        (self.screen, self.watch, self.call) = (screen, None, None);
        (self.search, self.rating) = (None, None);
    }

    fn draw(&mut self, frame: &mut Frame) {
        let is_cut_off = self.home.is_cut_off() || self.table().is_some_and(Table::is_cut_off);
        let live_game = self.live_game_elsewhere().map(|room| self.home.warning_of(room));
        let notice = (self.call_has_taken(SLOW).then_some("Waiting for the server… Esc gives up."))
            .or(self.notice.as_deref())
            .or(is_cut_off.then_some(RECONNECTING))
            .or(live_game.as_deref());
        let player = &self.session.player;
        let chrome = Chrome {
            name: if player.name.is_empty() { &player.alias } else { &player.name },
            server: &self.session.client.address(),
            notice,
            keys: self.screen.as_ref().map_or_else(Home::keys, Screen::keys),
        };
        let body = screens::draw_chrome(frame, &chrome);
        match &mut self.screen {
            Some(screen) => screen.draw(frame, body),
            None => self.home.draw(frame, body, self.session.rules),
        }
    }
}

fn is_interrupt(event: &Event) -> bool {
    let key = event.as_key_press_event();
    key.is_some_and(|key| key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL)
}

/// The next update. A stream that is over is put away, and then says nothing more.
async fn hear<T>(watch: &mut Option<Watch<T>>) -> Heard<T> {
    loop {
        match or_never(watch.as_mut().map(Watch::next)).await.transpose() {
            Some(heard) => return heard,
            None => *watch = None,
        }
    }
}

async fn or_never<F: Future>(future: Option<F>) -> F::Output {
    match future {
        Some(future) => future.await,
        None => pending().await,
    }
}

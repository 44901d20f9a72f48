//! The event loop: keys, streams and replies change the state, and the state is drawn.

use std::{collections::VecDeque, future::pending, time::Duration};

use crossterm::event::{Event, KeyCode, KeyModifiers};
use futures_util::{FutureExt, future::BoxFuture};
use noughts_client::{
    Update, Watch,
    v1::{
        FindMatchResponse, RatingChange, Room, RoomMode, WatchInboxResponse, WatchRoomResponse,
        find_match_response::Progress,
    },
};
use ratatui::{DefaultTerminal, Frame};
use tokio::time::{Instant, sleep};

use crate::{
    Error,
    calls::{Reply, rating_changes},
    cancelled_search::CancelledSearch,
    input,
    screens::{
        self, Form, Home, Intent, Leaderboard, Menu, Paste, Purpose, RoomScreen, RulesForm, Screen,
        Search,
    },
    server_time::has_a_clock_running,
    session::Session,
};

const SLOW_CALL: Duration = Duration::from_millis(500);
/// Keys typed during a call are kept for the next screen, unless the call took longer than this:
/// then they were more likely impatience than moves.
const MAX_TYPE_AHEAD: Duration = Duration::from_secs(10);
/// Often enough for countdowns, and for noticing that a call is slow.
const REDRAW: Duration = Duration::from_millis(250);
/// Faster while a clock runs, since it shows tenths of a second near its end.
const REDRAW_CLOCKS: Duration = Duration::from_millis(50);
const RECONNECTING: &str = "The server is out of reach. Reconnecting…";
const FINISH_FIRST: &str = "This game is still going on. Finish it before you look for another.";

pub(crate) struct App {
    session: Session,
    home: Home,
    /// `None` shows the home screen.
    screen: Option<Screen>,
    inbox: Option<Watch<WatchInboxResponse>>,
    watch: Option<Watch<WatchRoomResponse>>,
    /// Watches a live match that is off screen, so that the server counts the player as present.
    presence: Option<Watch<WatchRoomResponse>>,
    presence_room_id: Option<String>,
    search: Option<Watch<FindMatchResponse>>,
    /// The ids of the player's rooms when the search began.
    rooms_before_the_search: Vec<String>,
    cancelled_search: Option<CancelledSearch>,
    rating: Option<BoxFuture<'static, [RatingChange; 2]>>,
    call: Option<(Instant, BoxFuture<'static, Result<Reply, Error>>)>,
    /// Keys that wait for the call to end.
    queued_keys: VecDeque<Event>,
    notice: Option<String>,
}

type WatchResult<T> = Result<Update<T>, noughts_client::Error>;

impl App {
    pub(crate) fn new(mut session: Session, first_reply: Option<Reply>) -> Self {
        let mut app = Self {
            home: Home::new(&session),
            screen: None,
            inbox: Some(session.client.watch_inbox()),
            watch: None,
            presence: None,
            presence_room_id: None,
            search: None,
            rooms_before_the_search: Vec::new(),
            cancelled_search: None,
            rating: None,
            call: None,
            queued_keys: VecDeque::new(),
            notice: session.warning.take(),
            session,
        };
        if let Some(first_reply) = first_reply {
            app.on_reply(first_reply);
        }
        app
    }

    pub(crate) async fn run(mut self, terminal: &mut DefaultTerminal) -> Result<(), Error> {
        let mut events = input::events();
        loop {
            while self.call.is_none()
                && let Some(event) = self.queued_keys.pop_front()
            {
                match self.intent_of(&event) {
                    Some(Intent::Quit) => return Ok(()),
                    Some(intent) => self.on_intent(intent),
                    None => {}
                }
            }
            self.ask_for_rating();
            self.call_off_a_cancelled_search();
            self.stay_present();
            let has_clock = self.shown_room().is_some_and(has_a_clock_running);
            terminal.draw(|frame| self.draw(frame)).map_err(Error::Terminal)?;
            tokio::select! {
                event = events.recv() => match event.transpose().map_err(Error::Terminal)? {
                    Some(event) if !is_interrupt(&event) => self.on_event(event),
                    _ => return Ok(()),
                },
                reply = or_never(self.call.as_mut().map(|(_, call)| call)) => self.on_call_done(reply),
                result = next_update(&mut self.inbox) => self.home.on_update(result.map_err(Error::of_inbox)?),
                result = next_update(&mut self.watch) => self.on_room_update(result),
                _ = next_update(&mut self.presence) => {}
                result = next_update(&mut self.search) => self.on_search_update(result),
                changes = or_never(self.rating.as_mut()) => {
                    self.rating = None;
                    self.with_room_screen(|screen| screen.on_rating(changes));
                }
                () = sleep(if has_clock { REDRAW_CLOCKS } else { REDRAW }) => {}
            }
        }
    }

    fn call_has_taken(&self, duration: Duration) -> bool {
        self.call.as_ref().is_some_and(|(started, _)| started.elapsed() > duration)
    }

    fn on_event(&mut self, event: Event) {
        if self.call_has_taken(SLOW_CALL)
            && event.as_key_press_event().is_some_and(|key| key.code.is_esc())
        {
            self.queued_keys.clear();
            self.go_home();
        } else {
            self.queued_keys.push_back(event);
        }
    }

    fn on_call_done(&mut self, reply: Result<Reply, Error>) {
        if self.call_has_taken(MAX_TYPE_AHEAD) {
            self.queued_keys.clear();
        }
        self.call = None;
        match reply {
            Ok(reply) => self.on_reply(reply),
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

    fn on_intent(&mut self, intent: Intent) {
        match intent {
            Intent::Quit | Intent::Home => self.go_home(),
            Intent::Form(Purpose::Search(_)) if let Some(room) = self.live_game_elsewhere() => {
                self.enter(room.clone());
                self.notice = Some(FINISH_FIRST.into());
            }
            Intent::Form(purpose) => self.show(Screen::Form(Form::new(purpose, &self.session))),
            Intent::StrangersMenu => self.show(Screen::Menu(Menu::of_strangers(&self.session))),
            Intent::RulesForm => self.show(Screen::Rules(RulesForm::new(&self.session))),
            Intent::SetRules(rules, invite) => {
                (self.session.rules, self.session.invite) = (rules, invite);
                self.go_home();
            }
            Intent::PasteLink => self.show(Screen::Paste(Paste::default())),
            Intent::Enter(room) => self.enter(*room),
            Intent::Call(call) => {
                // A search ends at once, however long the call takes.
                if self.search.is_some() {
                    self.go_home();
                }
                self.call = Some((Instant::now(), call.send(self.session.clone()).boxed()))
            }
        }
    }

    fn on_reply(&mut self, reply: Reply) {
        match reply {
            Reply::Opponents(opponents) => self.show(Screen::Menu(Menu::of_opponents(opponents))),
            Reply::Renamed(player) => {
                (self.session.player, self.session.name_for_friends) = (player, None);
                self.go_home();
            }
            Reply::Seated(room, name) => {
                self.session.name_for_friends = name.or(self.session.name_for_friends.take());
                self.enter(*room);
            }
            Reply::Searching { rules, rated, search } => {
                self.show(Screen::Search(Search::new(rules, rated)));
                (self.search, self.cancelled_search) = (Some(search), None);
                self.rooms_before_the_search =
                    self.home.rooms.iter().map(|room| room.id.clone()).collect();
            }
            Reply::Leaderboard(page) => match &mut self.screen {
                Some(Screen::Leaderboard(leaderboard)) => leaderboard.add(page),
                _ => self.show(Screen::Leaderboard(Leaderboard::new(self.session.rules, page))),
            },
            Reply::SeatTaken(room) => {
                self.enter(*room);
                self.notice = Some("Someone else took the seat first, so you are watching.".into());
            }
            Reply::Invite(invite) if invite.joinable => {
                self.show(Screen::Menu(Menu::of_invite(invite)))
            }
            Reply::Invite(invite) => self.enter(invite.room.unwrap_or_default()),
            Reply::OnOtherServer(session, reply) => *self = Self::new(*session, Some(*reply)),
            Reply::Changed(room) => self.with_room_screen(|screen| screen.on_room(*room)),
            Reply::Hint(version, analysis) => {
                self.with_room_screen(|screen| screen.on_hint(version, analysis))
            }
            Reply::Review(game, remarks) => {
                self.with_room_screen(|screen| screen.on_review(*game, remarks))
            }
        }
    }

    fn ask_for_rating(&mut self) {
        if self.rating.is_none() {
            let room_id = self.room_screen().and_then(RoomScreen::awaiting_rating);
            self.rating =
                room_id.map(|id| rating_changes(self.session.client.clone(), id.into()).boxed());
        }
    }

    fn call_off_a_cancelled_search(&mut self) {
        self.cancelled_search.take_if(|search| !search.may_be_paired(self.home.is_disconnected));
        let paired =
            |search: &CancelledSearch| self.home.rooms.iter().find(|room| search.led_to(room));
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
        if room_id != self.presence_room_id {
            self.presence = room_id.as_ref().map(|id| self.session.client.watch_room(id, None));
            self.presence_room_id = room_id;
        }
    }

    fn live_game_elsewhere(&self) -> Option<&Room> {
        self.home.live_games().find(|room| self.shown_room().is_none_or(|it| it.id != room.id))
    }

    fn shown_room(&self) -> Option<&Room> {
        self.room_screen().map(RoomScreen::room)
    }

    fn room_screen(&self) -> Option<&RoomScreen> {
        match &self.screen {
            Some(Screen::Room(room_screen)) => Some(room_screen),
            _ => None,
        }
    }

    fn with_room_screen(&mut self, apply: impl FnOnce(&mut RoomScreen)) {
        if let Some(Screen::Room(room_screen)) = &mut self.screen {
            apply(room_screen);
        }
    }

    fn on_room_update(&mut self, result: WatchResult<WatchRoomResponse>) {
        match result {
            Ok(update) => self.with_room_screen(|screen| screen.on_update(update)),
            Err(refusal) => self.go_home_with_notice(&refusal),
        }
    }

    fn on_search_update(&mut self, result: WatchResult<FindMatchResponse>) {
        self.notice = None;
        match result {
            Ok(Update::News(news)) => match (news.progress, &mut self.screen) {
                (Some(Progress::Room(room)), _) => {
                    self.search = None;
                    self.enter(room);
                }
                (_, Some(Screen::Search(search))) => search.on_searching(),
                _ => {}
            },
            Ok(_) => self.notice = Some(RECONNECTING.into()),
            Err(refusal) => {
                self.search = None;
                self.go_home_with_notice(&refusal);
            }
        }
    }

    fn go_home_with_notice(&mut self, refusal: &noughts_client::Error) {
        self.go_home();
        self.notice = Some(refusal.to_string());
    }

    fn enter(&mut self, room: Room) {
        let watch = self.session.client.watch_room(&room.id, None);
        self.show(Screen::Room(Box::new(RoomScreen::new(room, &self.session))));
        self.watch = Some(watch);
    }

    fn show(&mut self, screen: Screen) {
        self.go_home();
        self.screen = Some(screen);
    }

    /// Leaves the current screen, and cancels its call and its streams.
    fn go_home(&mut self) {
        if let (Some(_), Some(Screen::Search(search))) = (&self.search, &self.screen) {
            let earlier_rooms = std::mem::take(&mut self.rooms_before_the_search);
            self.cancelled_search = Some(CancelledSearch::new(search.rules, earlier_rooms));
        }
        (self.screen, self.watch, self.call) = (None, None, None);
        (self.search, self.rating) = (None, None);
    }

    fn draw(&mut self, frame: &mut Frame) {
        let is_disconnected = self.home.is_disconnected
            || self.room_screen().is_some_and(|screen| screen.is_disconnected);
        let live_game = self.live_game_elsewhere().map(|room| self.home.reminder_of(room));
        let notice =
            (self.call_has_taken(SLOW_CALL).then_some("Waiting for the server… Esc gives up."))
                .or(self.notice.as_deref())
                .or(is_disconnected.then_some(RECONNECTING))
                .or(live_game.as_deref());
        let keys = self.screen.as_ref().map_or_else(|| self.home.keys(), Screen::keys);
        let body = screens::draw_chrome(frame, &self.session, notice, &keys);
        match &mut self.screen {
            Some(screen) => screen.draw(frame, body),
            None => self.home.draw(frame, body, &self.session),
        }
    }
}

fn is_interrupt(event: &Event) -> bool {
    let key = event.as_key_press_event();
    key.is_some_and(|key| key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL)
}

/// The watch's next update. A watch that has ended is set to `None`, and then never resolves.
async fn next_update<T>(watch: &mut Option<Watch<T>>) -> WatchResult<T> {
    loop {
        match or_never(watch.as_mut().map(Watch::next)).await.transpose() {
            Some(result) => return result,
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

//! Random histories over simulated weeks, checked by a model that sees only the events.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Wait {
        hours: u32,
    },
    ClockSetBack {
        hours: u32,
    },
    Join(Who),
    OperatorClose,
    /// A request with the current game and move numbers. `None` means whoever is to move.
    Ask(Option<Who>, Action),
    /// Whoever is to move plays the legal move at this index, modulo their count.
    PlayLegal(usize),
    AskWithNumbers(Who, Action, Option<i32>),
}

/// A request that changed the room.
type Effective = (Who, Action, Option<i32>);

pub(crate) fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(9);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

pub(crate) fn histories() -> impl Strategy<Value = (Mode, Vec<Step>)> {
    let who = || prop_oneof![4 => Just(Who::Host), 4 => Just(Who::Other), 1 => Just(Who::Stranger)];
    let moves = || {
        (-1..10, proptest::option::of(0..6)).prop_map(|(square, move_number)| {
            let played = Square::try_from(square).ok().map(noughts_rules::Move::to);
            moving(played, move_number)
        })
    };
    let action = || {
        prop_oneof![
            8 => moves(),
            2 => prop::sample::select(&[None, None, Some(Mark::X), Some(Mark::O)]).prop_map(|mark| Action::Resign { mark, whole_series: false }),
            6 => Just(Action::ClaimWin),
            8 => Just(Action::OfferDraw { move_number: None, id: None }),
            3 => Just(Action::DeclineDraw { move_number: None }),
            16 => Just(OFFER_REMATCH),
            3 => Just(Action::DeclineRematch),
            3 => Just(Action::WithdrawRematch),
        ]
    };
    let step = prop_oneof![
        200 => moves().prop_map(|action| Step::Ask(None, action)),
        120 => (who(), action()).prop_map(|(who, action)| Step::Ask(Some(who), action)),
        40 => (who(), action(), proptest::option::of(0..4)).prop_map(|(who, action, game)| Step::AskWithNumbers(who, action, game)),
        30 => who().prop_map(Step::Join),
        30 => (0..70_u32).prop_map(|hours| Step::Wait { hours }),
        1 => (160..400_u32).prop_map(|hours| Step::Wait { hours }),
        4 => (0..30_u32).prop_map(|hours| Step::ClockSetBack { hours }),
        1 => who().prop_map(|who| Step::Ask(Some(who), Action::Close)),
        1 => Just(Step::OperatorClose),
    ];
    let mode = prop_oneof![3 => Just(Mode::Invite), 1 => Just(Mode::Computer), 1 => Just(Mode::SharedDevice)];
    (mode, prop::collection::vec(step, 0..250))
}

impl Table {
    pub(crate) fn take(&mut self, step: Step) -> Option<Effective> {
        match step {
            Step::Wait { hours } => self.wait(hours * HOUR),
            Step::ClockSetBack { hours } => self.now.0 -= (hours * HOUR).as_micros() as i64,
            Step::OperatorClose => _ = self.apply(&Command::OperatorClose).unwrap(),
            Step::Join(who) => _ = self.join(who),
            Step::Ask(who, mut action) => {
                let game = self.room.game.as_ref();
                if let Action::Move { move_number, .. } = &mut action {
                    *move_number = game.map(Game::next_move_number);
                }
                let number = game.map(|game| game.number).filter(|_| action != Action::Close);
                let who = who.unwrap_or(self.who_is_to_move());
                return self.take(Step::AskWithNumbers(who, action, number));
            }
            Step::PlayLegal(index) => {
                let position = self.room.game.as_ref()?.play.position();
                let index = index % position.legal_moves().count().max(1);
                let played = position.legal_moves().nth(index);
                return self.take(Step::Ask(None, moving(played, None)));
            }
            Step::AskWithNumbers(who, action, number) => {
                return (self.ask(who, action, number) == Ok(true))
                    .then_some((who, action, number));
            }
        }
        None
    }
}

/// Follows the events by the rules as written, with none of the room's code.
#[derive(Default)]
struct Model {
    is_invite: bool,
    seen: usize,
    time: Time,
    last_activity: Time,
    games: i32,
    board: [Option<Mark>; 9],
    turn: Option<Mark>,
    /// What the board shows or both have offered, until the event that says so.
    pending_ending: Option<Ending>,
    /// Who has offered a draw during a game, or a rematch after it.
    offers: Vec<Mark>,
    winners: Vec<Option<Mark>>,
    closed: bool,
}

impl Model {
    fn new(mode: Mode) -> Self {
        let is_invite = mode == Mode::Invite;
        Self { is_invite, time: START, last_activity: START, ..Self::default() }
    }

    fn see(&mut self, event: &Event) {
        self.seen += 1;
        assert_eq!(event.version, self.seen as i64, "events are numbered without gaps");
        assert!(event.time >= self.time, "time never runs backwards");
        assert!(!self.closed, "nothing happens in a closed room");
        assert!(self.pending_ending.is_none() || matches!(event.kind, EventKind::GameEnded(_)));
        self.time = event.time;
        let expiry = self.last_activity + TIMEOUTS.close_after;
        let is_closing = matches!(
            event.kind,
            EventKind::GameEnded(Ending::Abandoned) | EventKind::RoomClosed { .. }
        );
        assert!(
            event.time < expiry || (is_closing && event.time == expiry),
            "an idle room is closed"
        );

        match event.kind {
            EventKind::RoomCreated => assert_eq!(self.seen, 1),
            EventKind::PlayerJoined(mark) => {
                assert!(self.is_invite && self.games == 0 && mark == Mark::O)
            }
            EventKind::GameStarted { first } => self.see_start(first),
            EventKind::MoveMade(mark, played) => self.see_move(mark, played.square),
            EventKind::GameEnded(ref ending) => self.see_end(ending),
            EventKind::DrawOffered(mark) => {
                assert!(self.is_invite && self.turn.is_some() && !self.offers.contains(&mark));
                self.offers.push(mark);
                self.pending_ending = (self.offers.len() == 2).then_some(Ending::Agreement);
            }
            EventKind::DrawDeclined(mark) => assert_eq!(self.offers.pop(), Some(mark.other())),
            EventKind::RematchOffered(mark) => {
                assert!(self.turn.is_none() && !self.offers.contains(&mark));
                self.offers.push(mark);
            }
            EventKind::RematchDeclined(_) => self.offers.clear(),
            EventKind::RematchWithdrawn(mark) => assert_eq!(self.offers.pop(), Some(mark)),
            EventKind::RoomClosed { by } => {
                assert_eq!((self.turn, by.is_none()), (None, event.time == expiry));
                self.closed = true;
            }
            EventKind::PlayerDeleted(_)
            | EventKind::PlayerRenamed(_)
            | EventKind::TimeGivenBack(_)
            | EventKind::ClockStarted(_) => {
                panic!("these histories have no deletions, renames, outages or clocks")
            }
            EventKind::OperatorClosed => {
                assert_eq!(self.turn, None);
                self.closed = true;
            }
        }
        assert_eq!(event.game_number, self.games);
    }

    fn see_start(&mut self, first: Mark) {
        let offers_needed = match self.games {
            0 => 0,
            _ if self.is_invite => 2,
            _ => 1,
        };
        assert_eq!((self.turn, self.offers.len()), (None, offers_needed));
        assert_eq!(first, Mark::BOTH[self.games as usize % 2], "the starter alternates");
        self.games += 1;
        self.offers.clear();
        (self.board, self.turn, self.last_activity) = ([None; 9], Some(first), self.time);
    }

    fn see_move(&mut self, mark: Mark, square: u16) {
        const LINES: [[u16; 3]; 8] = [
            [0, 1, 2],
            [3, 4, 5],
            [6, 7, 8],
            [0, 3, 6],
            [1, 4, 7],
            [2, 5, 8],
            [0, 4, 8],
            [2, 4, 6],
        ];
        assert_eq!((self.turn, self.board[usize::from(square)].replace(mark)), (Some(mark), None));
        let is_whole = |line: &&[u16; 3]| {
            line.iter().all(|&square| self.board[usize::from(square)] == Some(mark))
        };
        let squares: Vec<_> = (0..9)
            .filter(|it| LINES.iter().filter(is_whole).any(|line| line.contains(it)))
            .collect();
        self.pending_ending = match squares[..] {
            [] => self.board.iter().all(Option::is_some).then_some(Ending::Draw(Draw::BoardFull)),
            _ => Some(Ending::Line { winner: mark, squares }),
        };
        self.offers.retain(|&by| by == mark);
        (self.turn, self.last_activity) = (Some(mark.other()), self.time);
    }

    fn see_end(&mut self, ending: &Ending) {
        let turn = self.turn.take().expect("a game ends once");
        let is_pending =
            matches!(ending, Ending::Line { .. } | Ending::Draw(_) | Ending::Agreement);
        assert_eq!(self.pending_ending.take().as_ref(), is_pending.then_some(ending));
        self.offers.clear();
        if let Ending::NoShow { winner } = *ending {
            assert_eq!((self.is_invite, winner), (true, turn.other()));
            assert!(self.time > self.last_activity + TIMEOUTS.claim_after);
        }
        if *ending != Ending::Abandoned {
            self.winners.push(ending.winner());
            self.last_activity = self.time;
        }
    }

    fn compare(&self, room: &Room, now: Time) {
        let count = |winner| self.winners.iter().filter(|&&it| it == winner).count() as i32;
        let streak =
            |mark| self.winners.iter().rev().take_while(|&&it| it == Some(mark)).count() as i32;
        let (x_wins, o_wins, draws) = (count(Some(Mark::X)), count(Some(Mark::O)), count(None));
        let (x_streak, o_streak) = (streak(Mark::X), streak(Mark::O));
        assert_eq!(room.tally, Tally { x_wins, o_wins, draws, x_streak, o_streak });
        assert_eq!((room.version, room.time), (self.seen as i64, self.time));
        assert_eq!(room.game_number(), self.games);
        let draw = Proposal::marks(room.game.as_ref().and_then(|game| game.draw)).0;
        let offer = draw.or(Proposal::marks(room.rematch.proposal).0);
        assert_eq!(offer, self.offers.first().copied());
        assert_eq!(self.pending_ending, None);

        let expire_time = self.last_activity + TIMEOUTS.close_after;
        let lifecycle = match self.closed {
            true => Lifecycle::Closed { close_time: self.time },
            false => Lifecycle::Open { expire_time },
        };
        assert_eq!(room.lifecycle, lifecycle);
        assert!(self.closed || now < expire_time);
        if let Some(game) = &room.game {
            let board: String =
                self.board.iter().map(|mark| mark.map_or('.', Mark::letter)).collect();
            assert_eq!((game.play.position().board().to_string(), game.turn()), (board, self.turn));
            let claim_applies = self.is_invite && self.turn.is_some();
            let claimable_time = claim_applies.then(|| self.last_activity + TIMEOUTS.claim_after);
            assert_eq!(game.claimable_time, claimable_time);
        }
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn the_events_follow_the_rules_and_reproduce_the_room((mode, steps) in histories()) {
        let (mut table, mut model) = (Table::new(mode), Model::new(mode));
        for step in steps {
            table.take(step);
            table.events[model.seen..].iter().for_each(|event| model.see(event));
            model.compare(&table.room, table.now);
        }
    }

    #[test]
    fn nobody_acts_for_a_seat_that_is_not_theirs((mode, steps) in histories()) {
        let mut table = Table::new(mode);
        for step in steps {
            let seen = table.events.len();
            let Some((who, ..)) = table.take(step) else { continue };
            let acted_for = match table.events[seen].kind {
                EventKind::MoveMade(mark, _)
                | EventKind::DrawOffered(mark)
                | EventKind::DrawDeclined(mark)
                | EventKind::RematchOffered(mark)
                | EventKind::RematchDeclined(mark)
                | EventKind::RematchWithdrawn(mark)
                | EventKind::GameEnded(Ending::NoShow { winner: mark }) => mark,
                EventKind::GameEnded(Ending::Resignation { winner }) => winner.other(),
                _ => match table.events.last().unwrap().kind {
                    EventKind::RoomClosed { by: Some(mark) } => mark,
                    ref other => panic!("{other:?}"),
                },
            };
            prop_assert!(table.room.holds(table.actor(who), acted_for));
        }
    }

    #[test]
    fn deleting_a_player_resigns_closes_and_erases_once_wherever_the_room_stands((mode, steps) in histories()) {
        let mut table = Table::new(mode);
        steps.into_iter().for_each(|step| _ = table.take(step));
        table.wait(Duration::ZERO);
        let (before, host) = (table.room.clone(), table.room.x.player().unwrap());
        prop_assert_eq!(table.apply(&Command::Forget { player: host, by_operator: false }), Ok(true));
        prop_assert_eq!(table.apply(&Command::Forget { player: host, by_operator: false }), Ok(false));

        let after = &table.room;
        prop_assert!(after.is_closed() && after.x.name.is_empty());
        prop_assert!(!before.is_closed() || before.lifecycle == after.lifecycle);
        let rival = after.o.as_ref().map(|seat| seat.name.is_empty());
        prop_assert_eq!(rival, before.o.as_ref().map(|_| mode == Mode::SharedDevice));
        let was_playing = before.game.as_ref().is_some_and(|game| game.end.is_none());
        prop_assert_eq!(after.tally.o_wins, before.tally.o_wins + i32::from(was_playing));
        prop_assert!(after.notices(None, HOUR).all(|notice| notice.to == Mark::O));
    }

    #[test]
    fn a_numbered_request_that_took_effect_succeeds_again_and_changes_nothing((mode, steps) in histories()) {
        let (mut table, mut for_good) = (Table::new(mode), Vec::new());
        for step in steps {
            let Some((who, action, number @ Some(_))) = table.take(step) else { continue };
            if !matches!(action, Action::Move { move_number: None, .. }) {
                prop_assert_eq!(table.ask(who, action, number), Ok(false));
            }
            if matches!(action, Action::Move { move_number: Some(_), .. } | Action::Resign { .. } | Action::ClaimWin) {
                for_good.push((who, action, number));
            }
        }
        for pause in [Duration::ZERO, 1000 * HOUR] {
            table.wait(pause);
            for &(who, action, number) in &for_good {
                prop_assert_eq!(table.ask(who, action, number), Ok(false));
            }
        }
    }
}

/// Guards against vacuous properties, which would hold for histories in which nothing happens.
#[test]
fn the_histories_reach_every_kind_of_event_and_ending() {
    let kinds = std::cell::RefCell::new(std::collections::HashSet::new());
    proptest!(config(400), |((mode, steps) in histories())| {
        let mut table = Table::new(mode);
        steps.into_iter().for_each(|step| _ = table.take(step));
        kinds.borrow_mut().extend(table.events.iter().map(|event| match &event.kind {
            EventKind::GameEnded(ending) => format!("{:?}", (std::mem::discriminant(ending), ending.winner())),
            EventKind::RoomClosed { by } => format!("closed by {by:?}"),
            kind => format!("{:?}", std::mem::discriminant(kind)),
        }));
    });
    let (endings, closings, other_kinds) = (9, 3, 10);
    assert_eq!(kinds.borrow().len(), endings + closings + other_kinds, "{kinds:?}");
}

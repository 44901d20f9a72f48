//! Encodes and decodes stored rooms. Decoding returns `None` for damaged bytes.

use std::{array, iter, sync::Arc, time::Duration};

use noughts_base::{Time, observe::TraceParent};
use noughts_proto::{PlayerId, RoomId};
use noughts_rules::{Clock, Draw, Mark, Move, Movement, Rules, Starter, Terms, Variant};
use prost::Message;

use self::stored::room::Lifecycle::{CloseTime, ExpireTime};
use crate::{
    record::Record,
    room::{
        CallOff, Clocks, Ending, Event, EventKind, Game, Lag, Lifecycle, Occupant, OfferId, Offers,
        Options, Origin, Proposal, Rematch, Room, Seat, Seating, Series, Tally, Verdict,
    },
};

#[allow(clippy::all, unreachable_pub)]
mod stored {
    include!(concat!(env!("OUT_DIR"), "/noughts.stored.v1.rs"));
}

/// The format that rooms are written in. Format 1, of release 0.1.0, only lacks some fields.
pub(super) const FORMAT: i64 = 2;

pub(super) fn encode_record(Record { room, recent_events, trace_parent, .. }: &Record) -> Vec<u8> {
    let Tally { x_wins, o_wins, draws, x_streak, o_streak } = room.tally;
    let (offered_by, declined_by) = Proposal::marks(room.rematch.proposal);
    let [x_rematch_offers, o_rematch_offers] = [0, 1].map(|side| {
        let offers = store_offers(room.rematch.offers[side]);
        let announced_time = room.rematch.announced[side].map(|time| time.0);
        offers.is_some().then_some(stored::RematchOffers { offers, announced_time })
    });
    let mode = match (room.origin, room.seating()) {
        (Origin::Invite, _) => stored::Mode::Invite,
        (Origin::QuickMatch, _) => stored::Mode::QuickMatch,
        (Origin::Match, _) => stored::Mode::Match,
        (Origin::Solo, Seating::Computer) => stored::Mode::Computer,
        (Origin::Solo, _) => stored::Mode::SharedDevice,
    };
    let room = stored::Room {
        mode: mode.into(),
        rated: room.was_made_rated,
        is_unplayed: room.is_unplayed,
        call_off: (room.call_off)
            .map(|CallOff { by, time }| stored::CallOff { by: store_mark(Some(by)), time: time.0 }),
        paused_until: room.paused_until.0,
        x_rematch_offers,
        o_rematch_offers,
        both_declined_rematch: room.rematch.both_declined,
        rules: Some(store_terms(room.terms)),
        series: room.series.map(store_series),
        is_private: room.options.is_private,
        spectator_ids: room.options.spectators.iter().map(ToString::to_string).collect(),
        turn_limit: room.options.turn_limit.map(micros),
        metadata: room.options.metadata.clone(),
        x: Some(store_seat(&room.x)),
        o: room.o.as_deref().map(store_seat),
        game: room.game.as_ref().map(store_game),
        tally: Some(stored::Tally { x_wins, o_wins, draws, x_streak, o_streak }),
        rematch_offered_by: store_mark(offered_by),
        rematch_declined_by: store_mark(declined_by),
        create_time: room.create_time.0,
        lifecycle: Some(match room.lifecycle {
            Lifecycle::Open { expire_time } => ExpireTime(expire_time.0),
            Lifecycle::Closed { close_time } => CloseTime(close_time.0),
        }),
        recent_events: recent_events.iter().map(store_event).collect(),
        trace_parent: trace_parent.map(TraceParent::to_bytes).unwrap_or_default(),
    };
    room.encode_to_vec()
}

pub(super) fn decode_record(bytes: &[u8], id: RoomId, version: i64) -> Option<Record> {
    let room = stored::Room::decode(bytes).ok()?;
    let terms = load_terms(room.rules?)?;
    let stored::Tally { x_wins, o_wins, draws, x_streak, o_streak } = room.tally?;
    let recent_events = load_events(&room.recent_events, version)?;
    let trace_parent = TraceParent::from_bytes(&room.trace_parent);
    let time = recent_events.last()?.time;
    let room = Room {
        id,
        version,
        time,
        was_made_rated: room.rated,
        origin: match room.mode() {
            stored::Mode::Unspecified => return None,
            stored::Mode::Invite => Origin::Invite,
            stored::Mode::Computer | stored::Mode::SharedDevice => Origin::Solo,
            stored::Mode::QuickMatch => Origin::QuickMatch,
            stored::Mode::Match => Origin::Match,
        },
        terms,
        tally: Tally { x_wins, o_wins, draws, x_streak, o_streak },
        rematch: load_rematch(&room, time),
        is_unplayed: room.is_unplayed,
        call_off: if_present(room.call_off, |it| {
            Some(CallOff { by: load_mark(it.by())?, time: Time(it.time) })
        })?,
        paused_until: Time(room.paused_until),
        series: room.series.map(load_series),
        options: Arc::new(Options {
            is_private: room.is_private,
            spectators: room
                .spectator_ids
                .iter()
                .map(|id| PlayerId::parse(id))
                .collect::<Option<_>>()?,
            turn_limit: room.turn_limit.map(Duration::from_micros),
            metadata: room.metadata,
        }),
        x: load_seat(room.x?)?,
        o: if_present(room.o, load_seat)?,
        game: if_present(room.game, |game| load_game(&game, terms))?,
        create_time: Time(room.create_time),
        lifecycle: match room.lifecycle? {
            ExpireTime(time) => Lifecycle::Open { expire_time: Time(time) },
            CloseTime(time) => Lifecycle::Closed { close_time: Time(time) },
        },
    };
    Some(Record::new(room, recent_events, trace_parent))
}

pub(super) fn time_of_last_event(state: &[u8]) -> Option<Time> {
    Some(Time(stored::Room::decode(state).ok()?.recent_events.last()?.time))
}

pub(super) fn encode_page(events: &[Event]) -> Vec<u8> {
    stored::EventPage { events: events.iter().map(store_event).collect() }.encode_to_vec()
}

pub(super) fn decode_page(bytes: &[u8], last_version: i64) -> Option<Vec<Event>> {
    load_events(&stored::EventPage::decode(bytes).ok()?.events, last_version)
}

pub(super) fn encode_game(game: &Game) -> Vec<u8> {
    store_game(game).encode_to_vec()
}

pub(super) fn decode_game(bytes: &[u8], terms: Terms) -> Option<Game> {
    load_game(&stored::Game::decode(bytes).ok()?, terms)
}

/// Loads a part that may be absent. The outer `None` means that it is present but damaged.
fn if_present<S, T>(part: Option<S>, load: impl FnOnce(S) -> Option<T>) -> Option<Option<T>> {
    part.map_or(Some(None), |part| load(part).map(Some))
}

fn store_mark(mark: Option<Mark>) -> i32 {
    let mark = match mark {
        None => stored::Mark::Unspecified,
        Some(Mark::X) => stored::Mark::X,
        Some(Mark::O) => stored::Mark::O,
    };
    mark.into()
}

fn load_mark(mark: stored::Mark) -> Option<Mark> {
    match mark {
        stored::Mark::Unspecified => None,
        stored::Mark::X => Some(Mark::X),
        stored::Mark::O => Some(Mark::O),
    }
}

fn load_proposal(offered_by: stored::Mark, declined_by: stored::Mark) -> Option<Proposal> {
    (load_mark(offered_by).map(Proposal::OfferedBy))
        .or(load_mark(declined_by).map(Proposal::DeclinedBy))
}

/// Format 1 has no counts of offers. A pending offer there was made by the room's last event.
fn load_rematch(room: &stored::Room, last_event_time: Time) -> Rematch {
    let proposal = load_proposal(room.rematch_offered_by(), room.rematch_declined_by());
    let load = |mark, stored: &Option<stored::RematchOffers>| match stored {
        Some(stored) => (load_offers(&stored.offers), stored.announced_time.map(Time)),
        None if proposal == Some(Proposal::OfferedBy(mark)) => {
            (Offers { count: 1, ..Offers::default() }, Some(last_event_time))
        }
        None => Default::default(),
    };
    let (x, o) = (load(Mark::X, &room.x_rematch_offers), load(Mark::O, &room.o_rematch_offers));
    let both_declined = room.both_declined_rematch;
    Rematch { proposal, offers: [x.0, o.0], announced: [x.1, o.1], both_declined }
}

fn store_offers(offers: Offers) -> Option<stored::Offers> {
    let ids = || offers.ids.iter().map(|id| id.map_or(0, OfferId::get)).collect();
    (offers != Offers::default()).then(|| stored::Offers { count: offers.count.into(), ids: ids() })
}

fn load_offers(stored: &Option<stored::Offers>) -> Offers {
    stored.as_ref().map_or_else(Offers::default, |stored| Offers {
        count: stored.count.try_into().unwrap_or(u8::MAX),
        ids: array::from_fn(|index| OfferId::new(*stored.ids.get(index)?)),
    })
}

fn micros(duration: Duration) -> u64 {
    duration.as_micros().try_into().unwrap_or(u64::MAX)
}

fn store_terms(Terms { rules, starter, clock }: Terms) -> stored::Rules {
    let movement = match rules.variant() {
        Variant::Free | Variant::Gravity | Variant::Ultimate => stored::Movement::Unspecified,
        Variant::Pieces(Movement::Anywhere) => stored::Movement::Anywhere,
        Variant::Pieces(Movement::Adjacent) => stored::Movement::Adjacent,
        Variant::Vanishing => stored::Movement::Vanish,
    };
    stored::Rules {
        width: rules.width().into(),
        height: rules.height().into(),
        line_length: rules.line_length().into(),
        movement: movement.into(),
        gravity: rules.variant() == Variant::Gravity,
        ultimate: rules.variant() == Variant::Ultimate,
        loser_starts: starter == Starter::Loser,
        clock: clock.map(|clock| stored::Clock {
            initial: micros(clock.initial),
            increment: micros(clock.increment),
        }),
    }
}

fn load_terms(kept: stored::Rules) -> Option<Terms> {
    let stored::Rules { width, height, line_length, .. } = kept;
    let rules = match kept.movement.try_into().ok()? {
        stored::Movement::Vanish => Rules::VANISHING,
        stored::Movement::Unspecified if kept.ultimate => Rules::ULTIMATE,
        stored::Movement::Unspecified if kept.gravity => {
            Rules::new(width, height, line_length).ok()?.with_gravity()
        }
        stored::Movement::Unspecified => Rules::new(width, height, line_length).ok()?,
        stored::Movement::Anywhere => Rules::three_pieces(Movement::Anywhere),
        stored::Movement::Adjacent => Rules::three_pieces(Movement::Adjacent),
    };
    Some(Terms {
        rules,
        starter: if kept.loser_starts { Starter::Loser } else { Starter::Alternate },
        clock: kept.clock.map(|clock| Clock {
            initial: Duration::from_micros(clock.initial),
            increment: Duration::from_micros(clock.increment),
        }),
    })
}

fn store_series(Series { wins, max_games, next_game_time, verdict }: Series) -> stored::Series {
    stored::Series {
        wins,
        max_games,
        next_game_time: next_game_time.map(|time| time.0),
        last_game: verdict.map_or(0, |verdict| verdict.last_game),
        winner: store_mark(verdict.and_then(|verdict| verdict.winner)),
    }
}

fn load_series(series: stored::Series) -> Series {
    let stored::Series { wins, max_games, next_game_time, last_game, .. } = series;
    let verdict =
        (last_game > 0).then(|| Verdict { last_game, winner: load_mark(series.winner()) });
    Series { wins, max_games, next_game_time: next_game_time.map(Time), verdict }
}

fn store_seat(seat: &Seat) -> stored::Seat {
    let named = stored::Seat { name: seat.name.clone(), ..Default::default() };
    match &seat.occupant {
        Occupant::Person { player, character_id } => stored::Seat {
            player_id: player.as_str().into(),
            character_id: character_id.clone(),
            ..named
        },
        Occupant::Computer { opponent_id } => {
            stored::Seat { opponent_id: opponent_id.clone(), ..named }
        }
    }
}

fn load_seat(seat: stored::Seat) -> Option<Arc<Seat>> {
    let stored::Seat { name, player_id, character_id, opponent_id } = seat;
    let occupant = if opponent_id.is_empty() {
        Occupant::Person { player: PlayerId::parse(&player_id)?, character_id }
    } else {
        Occupant::Computer { opponent_id }
    };
    Some(Arc::new(Seat { name, occupant }))
}

fn store_game(game: &Game) -> stored::Game {
    let (offered_by, declined_by) = Proposal::marks(game.draw);
    let moves = game.play.moves();
    stored::Game {
        number: game.number,
        first: store_mark(Some(game.play.first())),
        squares: moves.iter().map(|played| played.square.into()).collect(),
        from_squares: moves.iter().filter_map(|played| played.from.map(u32::from)).collect(),
        start_time: game.start_time.0,
        turn_start_time: game.turn_start_time.0,
        claimable_time: game.claimable_time.map(|time| time.0),
        forfeit_time: game.forfeit_time.map(|time| time.0),
        reminder_time: game.reminder_time.map(|time| time.0),
        clocks: game.clocks.map(store_clocks),
        x_draw_offers: store_offers(game.draw_offers[0]),
        o_draw_offers: store_offers(game.draw_offers[1]),
        x_has_watched: game.has_watched[0],
        o_has_watched: game.has_watched[1],
        draw_offered_by: store_mark(offered_by),
        draw_declined_by: store_mark(declined_by),
        ending: game.ending().map(store_ending),
        end_time: game.end.as_ref().map_or(0, |(_, time)| time.0),
    }
}

fn load_game(game: &stored::Game, terms: Terms) -> Option<Game> {
    let mut play = noughts_rules::Game::new(terms.rules, load_mark(game.first())?);
    let placed = game.squares.len().checked_sub(game.from_squares.len())?;
    let froms = iter::repeat_n(None, placed).chain(game.from_squares.iter().copied().map(Some));
    for (from, &square) in froms.zip(&game.squares) {
        play.play(load_move(from, square)?).ok()?;
    }
    let ending = if_present(game.ending.as_ref(), load_ending)?;
    let loaded = Game {
        number: game.number,
        play,
        start_time: Time(game.start_time),
        turn_start_time: Time(game.turn_start_time),
        claimable_time: game.claimable_time.map(Time),
        forfeit_time: game.forfeit_time.map(Time),
        reminder_time: game.reminder_time.map(Time),
        clocks: if_present(game.clocks, |clocks| Some(load_clocks(clocks, terms.clock?)))?,
        draw_offers: [load_offers(&game.x_draw_offers), load_offers(&game.o_draw_offers)],
        has_watched: [game.x_has_watched, game.o_has_watched],
        draw: load_proposal(game.draw_offered_by(), game.draw_declined_by()),
        end: ending.map(|ending| (ending, Time(game.end_time))),
    };
    // Format 1 stored no reminder, and its timers all ran from the start of the turn.
    let start =
        loaded.clocks.and_then(|clocks| clocks.running_since).unwrap_or(loaded.turn_start_time);
    let reminder_time = loaded.reminder_time.or_else(|| loaded.reminder_time_from(start));
    Some(Game { reminder_time, ..loaded })
}

fn store_clocks(Clocks { remaining: [x, o], running_since, lag }: Clocks) -> stored::Clocks {
    let [x_lag, o_lag] = lag.map(|Lag { allowance, is_reported }| {
        Some(stored::Lag { allowance: micros(allowance), is_reported })
    });
    let running_since = running_since.map(|time| time.0);
    stored::Clocks { x_remaining: micros(x), o_remaining: micros(o), running_since, x_lag, o_lag }
}

fn load_clocks(clocks: stored::Clocks, clock: Clock) -> Clocks {
    let load = |stored::Lag { allowance, is_reported }| Lag {
        allowance: Duration::from_micros(allowance),
        is_reported,
    };
    Clocks {
        remaining: [clocks.x_remaining, clocks.o_remaining].map(Duration::from_micros),
        running_since: clocks.running_since.map(Time),
        lag: [clocks.x_lag, clocks.o_lag].map(|lag| lag.map_or(Lag::new(clock), load)),
    }
}

fn load_move(from: Option<u32>, square: u32) -> Option<Move> {
    let load = |square: u32| square.try_into().ok();
    Some(Move { from: if_present(from, load)?, square: load(square)? })
}

fn store_ending(ending: &Ending) -> stored::Ending {
    let reason = match ending {
        Ending::Line { .. } => stored::Reason::Line,
        Ending::Draw(Draw::BoardFull) => stored::Reason::BoardFull,
        Ending::Draw(Draw::Repetition) => stored::Reason::Repetition,
        Ending::Draw(Draw::MoveLimit) => stored::Reason::MoveLimit,
        Ending::Resignation { .. } => stored::Reason::Resignation,
        Ending::NoShow { .. } => stored::Reason::NoShow,
        Ending::Timeout { .. } => stored::Reason::Timeout,
        Ending::TimeoutDraw => stored::Reason::TimeoutDraw,
        Ending::Agreement => stored::Reason::Agreement,
        Ending::Ruling { .. } => stored::Reason::Ruling,
        Ending::Abandoned => stored::Reason::Abandoned,
    };
    stored::Ending {
        reason: reason.into(),
        winner: store_mark(ending.winner()),
        line: ending.line().iter().map(|&square| square.into()).collect(),
    }
}

fn load_ending(ending: &stored::Ending) -> Option<Ending> {
    let winner = load_mark(ending.winner());
    let line: Option<_> = ending.line.iter().map(|&square| square.try_into().ok()).collect();
    Some(match ending.reason() {
        stored::Reason::Unspecified => return None,
        stored::Reason::Line => Ending::Line { winner: winner?, squares: line? },
        stored::Reason::BoardFull => Ending::Draw(Draw::BoardFull),
        stored::Reason::Repetition => Ending::Draw(Draw::Repetition),
        stored::Reason::MoveLimit => Ending::Draw(Draw::MoveLimit),
        stored::Reason::Resignation => Ending::Resignation { winner: winner? },
        stored::Reason::NoShow => Ending::NoShow { winner: winner? },
        stored::Reason::Timeout => Ending::Timeout { winner: winner? },
        stored::Reason::TimeoutDraw => Ending::TimeoutDraw,
        stored::Reason::Agreement => Ending::Agreement,
        stored::Reason::Ruling => Ending::Ruling { winner },
        stored::Reason::Abandoned => Ending::Abandoned,
    })
}

fn store_event(event: &Event) -> stored::Event {
    use stored::Kind;
    let of = |kind: Kind, mark| stored::Event {
        time: event.time.0,
        game_number: event.game_number,
        kind: kind.into(),
        mark: store_mark(mark),
        ..Default::default()
    };
    match event.kind {
        EventKind::RoomCreated => of(Kind::RoomCreated, None),
        EventKind::PlayerJoined(mark) => of(Kind::PlayerJoined, Some(mark)),
        EventKind::GameStarted { first } => of(Kind::GameStarted, Some(first)),
        EventKind::MoveMade(mark, played) => stored::Event {
            square: played.square.into(),
            from_square: played.from.map(u32::from),
            ..of(Kind::MoveMade, Some(mark))
        },
        EventKind::GameEnded(ref ending) => {
            stored::Event { ending: Some(store_ending(ending)), ..of(Kind::GameEnded, None) }
        }
        EventKind::DrawOffered(mark) => of(Kind::DrawOffered, Some(mark)),
        EventKind::DrawDeclined(mark) => of(Kind::DrawDeclined, Some(mark)),
        EventKind::RematchOffered(mark) => of(Kind::RematchOffered, Some(mark)),
        EventKind::RematchDeclined(mark) => of(Kind::RematchDeclined, Some(mark)),
        EventKind::RematchWithdrawn(mark) => of(Kind::RematchWithdrawn, Some(mark)),
        EventKind::RoomClosed { by } => of(Kind::RoomClosed, by),
        EventKind::TimeGivenBack(duration) => {
            stored::Event { duration: micros(duration), ..of(Kind::TimeGivenBack, None) }
        }
        EventKind::ClockStarted(mark) => of(Kind::ClockStarted, Some(mark)),
        EventKind::OperatorClosed => of(Kind::OperatorClosed, None),
        EventKind::PlayerRenamed(mark) => of(Kind::PlayerRenamed, Some(mark)),
        EventKind::PlayerDeleted(mark) => of(Kind::PlayerDeleted, Some(mark)),
    }
}

fn load_events(events: &[stored::Event], last_version: i64) -> Option<Vec<Event>> {
    let first_version = last_version + 1 - events.len() as i64;
    events.iter().zip(first_version..).map(|(event, version)| load_event(event, version)).collect()
}

fn load_event(event: &stored::Event, version: i64) -> Option<Event> {
    use stored::Kind;
    let mark = load_mark(event.mark());
    let kind = match event.kind() {
        Kind::Unspecified => return None,
        Kind::RoomCreated => EventKind::RoomCreated,
        Kind::PlayerJoined => EventKind::PlayerJoined(mark?),
        Kind::GameStarted => EventKind::GameStarted { first: mark? },
        Kind::MoveMade => EventKind::MoveMade(mark?, load_move(event.from_square, event.square)?),
        Kind::GameEnded => EventKind::GameEnded(load_ending(event.ending.as_ref()?)?),
        Kind::DrawOffered => EventKind::DrawOffered(mark?),
        Kind::DrawDeclined => EventKind::DrawDeclined(mark?),
        Kind::RematchOffered => EventKind::RematchOffered(mark?),
        Kind::RematchDeclined => EventKind::RematchDeclined(mark?),
        Kind::RematchWithdrawn => EventKind::RematchWithdrawn(mark?),
        Kind::RoomClosed => EventKind::RoomClosed { by: mark },
        Kind::TimeGivenBack => EventKind::TimeGivenBack(Duration::from_micros(event.duration)),
        Kind::ClockStarted => EventKind::ClockStarted(mark?),
        Kind::OperatorClosed => EventKind::OperatorClosed,
        Kind::PlayerRenamed => EventKind::PlayerRenamed(mark?),
        Kind::PlayerDeleted => EventKind::PlayerDeleted(mark?),
    };
    Some(Event { version, time: Time(event.time), game_number: event.game_number, kind })
}

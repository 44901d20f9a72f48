//! Rooms, games and events as the API shows them.

use noughts_proto::{
    PlayerId,
    v1::{self, room_event::Kind},
};
use noughts_rules::{Draw, Mark};
use prost::{Message, bytes::Bytes};
use prost_types::Timestamp;

use crate::{
    audience::Presence,
    record::Record,
    room::{
        Actor, Clocks, Ending, Event, EventKind, Game, Life, Mode, Occupant, Offers, Proposal,
        Room, Seat, Tally, Time,
    },
};

pub(super) fn room(Record { room, recent_events, .. }: &Record, link_prefix: &str) -> v1::Room {
    let mode = match room.mode {
        Mode::Invite => v1::RoomMode::Invite,
        Mode::Computer => v1::RoomMode::Computer,
        Mode::SharedDevice => v1::RoomMode::SharedDevice,
        Mode::QuickMatch { .. } => v1::RoomMode::QuickMatch,
    };
    let status = match &room.game {
        _ if room.is_closed() => v1::RoomStatus::Closed,
        None => v1::RoomStatus::Waiting,
        Some(Game { end: None, .. }) => v1::RoomStatus::Playing,
        Some(_) => v1::RoomStatus::GameOver,
    };
    let (expire_time, close_time) = match room.life {
        Life::Open { expire_time } => (timestamp(expire_time), None),
        Life::Closed { close_time } => (None, timestamp(close_time)),
    };
    let Tally { x_wins, o_wins, draws, x_streak, o_streak } = room.tally;
    let (offered_by, declined_by) = Proposal::marks(room.rematch.last_word);
    v1::Room {
        id: room.id.as_str().into(),
        url: [link_prefix, room.id.as_str()].concat(),
        version: room.version,
        mode: mode.into(),
        status: status.into(),
        rules: Some(room.terms.into()),
        x: Some(seat(&room.x)),
        o: room.o.as_deref().map(seat),
        game: room.game.as_ref().map(game),
        tally: Some(v1::Tally { x_wins, o_wins, draws, x_streak, o_streak }),
        rematch_offered_by: mark(offered_by),
        rematch_declined_by: mark(declined_by),
        last_event: recent_events.last().map(event),
        create_time: timestamp(room.create_time),
        expire_time,
        close_time,
        rated: room.is_rated(),
        rating_cancelled: room.was_made_rated() && !room.is_rated(),
        rematch_offers: offer_counts(room.rematch.offers),
    }
}

/// As field 1, which is where every reply of `RoomService` has its room.
pub(super) fn room_field(record: &Record, link_prefix: &str) -> Bytes {
    let encode =
        || v1::MakeMoveResponse { room: Some(room(record, link_prefix)) }.encode_to_vec().into();
    record.shown.get_or_init(encode).clone()
}

pub(super) fn game(game: &Game) -> v1::Game {
    v1::Game {
        number: game.number,
        board: game.play.position().board().to_string(),
        first_mark: mark(game.play.first()),
        turn: mark(game.turn()),
        moves: game.play.moves().iter().map(|&played| played.into()).collect(),
        result: game.ending().map(result),
        start_time: timestamp(game.start_time),
        end_time: game.end.as_ref().and_then(|&(_, time)| timestamp(time)),
        claimable_time: game.claimable_time.and_then(timestamp),
        draw_offered_by: mark(Proposal::marks(game.draw).0),
        draw_offers: offer_counts(game.draw_offers),
        clocks: game.clocks.map(|Clocks { remaining: [x, o], running_since, .. }| v1::Clocks {
            x_remaining: x.try_into().ok(),
            o_remaining: o.try_into().ok(),
            turn_start_time: running_since.and_then(timestamp),
        }),
    }
}

pub(super) fn event(event: &Event) -> v1::RoomEvent {
    let kind = match event.kind {
        EventKind::RoomCreated => Kind::RoomCreated(v1::RoomCreated {}),
        EventKind::PlayerJoined(by) => Kind::PlayerJoined(v1::PlayerJoined { mark: mark(by) }),
        EventKind::PlayerDeleted(whose) => {
            Kind::PlayerDeleted(v1::PlayerDeleted { mark: mark(whose) })
        }
        EventKind::RoomShut => {
            Kind::RoomClosed(v1::RoomClosed { mark: mark(None), by_operator: true })
        }
        EventKind::GameStarted { first } => {
            Kind::GameStarted(v1::GameStarted { first_mark: mark(first) })
        }
        EventKind::MoveMade(by, played) => {
            Kind::MoveMade(v1::MoveMade { mark: mark(by), r#move: Some(played.into()) })
        }
        EventKind::GameEnded(ref ending) => {
            Kind::GameEnded(v1::GameEnded { result: Some(result(ending)) })
        }
        EventKind::DrawOffered(by) => Kind::DrawOffered(v1::DrawOffered { mark: mark(by) }),
        EventKind::DrawDeclined(by) => Kind::DrawDeclined(v1::DrawDeclined { mark: mark(by) }),
        EventKind::RematchOffered(by) => {
            Kind::RematchOffered(v1::RematchOffered { mark: mark(by) })
        }
        EventKind::RematchDeclined(by) => {
            Kind::RematchDeclined(v1::RematchDeclined { mark: mark(by) })
        }
        EventKind::RematchWithdrawn(by) => {
            Kind::RematchWithdrawn(v1::RematchWithdrawn { mark: mark(by) })
        }
        EventKind::TimeGivenBack(duration) => {
            Kind::TimeGivenBack(v1::TimeGivenBack { duration: duration.try_into().ok() })
        }
        EventKind::ClockStarted(whose) => {
            Kind::ClockStarted(v1::ClockStarted { mark: mark(whose) })
        }
        EventKind::RoomClosed { by } => {
            Kind::RoomClosed(v1::RoomClosed { mark: mark(by), by_operator: false })
        }
    };
    v1::RoomEvent {
        version: event.version,
        event_time: timestamp(event.time),
        game_number: event.game_number,
        kind: Some(kind),
    }
}

pub(super) fn presence(presence: Presence) -> v1::Presence {
    let Presence { spectators, is_online: [x_online, o_online], claimable_time } = presence;
    let claimable_time = claimable_time.and_then(timestamp);
    v1::Presence { spectators: spectators as i32, x_online, o_online, claimable_time }
}

pub(super) fn my_marks(room: &Room, caller: Option<PlayerId>) -> Vec<i32> {
    caller.into_iter().flat_map(|player| room.marks_of(Actor::Player(player))).map(mark).collect()
}

/// Always some, as the messages' fields want it.
pub(super) fn timestamp(Time(micros): Time) -> Option<Timestamp> {
    const MILLION: i64 = 1_000_000;
    Some(Timestamp {
        seconds: micros.div_euclid(MILLION),
        nanos: micros.rem_euclid(MILLION) as i32 * 1000,
    })
}

fn seat(seat: &Seat) -> v1::Seat {
    let name = if seat.is_deleted() { "Deleted player" } else { &seat.name }.into();
    let named = v1::Seat { name, deleted: seat.is_deleted(), ..Default::default() };
    match &seat.occupant {
        Occupant::Person { player, character_id } => v1::Seat {
            player_id: player.as_str().into(),
            character_id: character_id.clone(),
            ..named
        },
        Occupant::Computer { opponent_id } => {
            v1::Seat { opponent_id: opponent_id.clone(), ..named }
        }
    }
}

fn offer_counts(offers: [Offers; 2]) -> Option<v1::OfferCounts> {
    let [x, o] = offers.map(|offers| i32::from(offers.count));
    (x.max(o) > 0).then_some(v1::OfferCounts { x, o })
}

fn result(ending: &Ending) -> v1::GameResult {
    let reason = match ending {
        Ending::Line { .. } => v1::EndReason::Line,
        Ending::Draw(Draw::BoardFull) => v1::EndReason::BoardFull,
        Ending::Draw(Draw::Repetition) => v1::EndReason::Repetition,
        Ending::Draw(Draw::MoveLimit) => v1::EndReason::MoveLimit,
        Ending::Resignation { .. } => v1::EndReason::Resignation,
        Ending::NoShow { .. } => v1::EndReason::NoShow,
        Ending::Timeout { .. } => v1::EndReason::Timeout,
        Ending::TimeoutDraw => v1::EndReason::TimeoutDraw,
        Ending::Agreement => v1::EndReason::Agreement,
        Ending::Abandoned => v1::EndReason::Abandoned,
    };
    v1::GameResult {
        winner: mark(ending.winner()),
        reason: reason.into(),
        line: ending.line().iter().map(|&square| square.into()).collect(),
    }
}

pub(super) fn mark(mark: impl Into<Option<Mark>>) -> i32 {
    mark.into().map(v1::Mark::from).unwrap_or_default().into()
}

//! Rooms, games and events as the API shows them.

use noughts_proto::{
    DELETED_NAME, PlayerId, timestamp,
    v1::{self, room_event::Kind},
};
use noughts_rules::Mark;
use prost::{Message, bytes::Bytes};

use crate::{
    api_enums::{end_reason, mode_of},
    audience::Presence,
    record::Record,
    room::{
        Actor, Clocks, Ending, Event, EventKind, Game, Lifecycle, Occupant, Offers, Proposal, Room,
        Seat, Series, Tally,
    },
};

pub(super) fn room(Record { room, recent_events, .. }: &Record, link_form: &str) -> v1::Room {
    let status = match &room.game {
        _ if room.is_closed() => v1::RoomStatus::Closed,
        None => v1::RoomStatus::Waiting,
        Some(Game { end: None, .. }) => v1::RoomStatus::Playing,
        Some(_) => v1::RoomStatus::GameOver,
    };
    let (expire_time, close_time) = match room.lifecycle {
        Lifecycle::Open { expire_time } => (timestamp(expire_time), None),
        Lifecycle::Closed { close_time } => (None, timestamp(close_time)),
    };
    let Tally { x_wins, o_wins, draws, x_streak, o_streak } = room.tally;
    let (offered_by, declined_by) = Proposal::marks(room.rematch.proposal);
    v1::Room {
        id: room.id.as_str().into(),
        url: link_form.replace("{id}", room.id.as_str()),
        version: room.version,
        mode: mode_of(room).into(),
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
        rating_cancelled: room.was_made_rated && !room.is_rated(),
        rematch_offers: offer_counts(room.rematch.offers),
        series: room.series.map(series),
        private: room.options.is_private,
        turn_limit: room.options.turn_limit.and_then(|limit| limit.try_into().ok()),
        metadata: Default::default(),
    }
}

/// The room encoded as field 1, which is where every reply of `RoomService` has it.
pub(super) fn room_field(record: &Record, link_form: &str) -> Bytes {
    let encode =
        || v1::MakeMoveResponse { room: Some(room(record, link_form)) }.encode_to_vec().into();
    record.encoded.get_or_init(encode).clone()
}

/// Like [`room_field`], with only the room's id and version.
pub(super) fn brief_room_field(room: &Room) -> Bytes {
    let room =
        v1::Room { id: room.id.as_str().into(), version: room.version, ..Default::default() };
    v1::MakeMoveResponse { room: Some(room) }.encode_to_vec().into()
}

/// A game's `playable_squares` and `legal_moves`.
pub(super) fn choices(game: &Game) -> (Vec<i32>, Vec<v1::Move>) {
    let choices = game.turn().map(|_| game.play.position().choices()).unwrap_or_default();
    (
        choices.squares.into_iter().map(Into::into).collect(),
        choices.moves.into_iter().map(Into::into).collect(),
    )
}

pub(super) fn game(game: &Game) -> v1::Game {
    let (playable_squares, legal_moves) = choices(game);
    v1::Game {
        playable_squares,
        legal_moves,
        small_boards: game.play.position().board().small_boards(),
        number: game.number,
        board: game.play.position().board().to_string(),
        first_mark: mark(game.play.first()),
        turn: mark(game.turn()),
        moves: game.play.moves().iter().map(|&played| played.into()).collect(),
        result: game.ending().map(result),
        start_time: timestamp(game.start_time),
        end_time: game.end.as_ref().and_then(|&(_, time)| timestamp(time)),
        claimable_time: game.claimable_time.and_then(timestamp),
        forfeit_time: game.forfeit_time.and_then(timestamp),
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
    use v1::*;
    let kind = match event.kind {
        EventKind::RoomCreated => Kind::RoomCreated(RoomCreated {}),
        EventKind::PlayerJoined(by) => Kind::PlayerJoined(PlayerJoined { mark: mark(by) }),
        EventKind::PlayerDeleted(whose) => Kind::PlayerDeleted(PlayerDeleted { mark: mark(whose) }),
        EventKind::PlayerRenamed(whose) => Kind::PlayerRenamed(PlayerRenamed { mark: mark(whose) }),
        EventKind::OperatorClosed => {
            Kind::RoomClosed(RoomClosed { mark: mark(None), by_operator: true })
        }
        EventKind::GameStarted { first } => {
            Kind::GameStarted(GameStarted { first_mark: mark(first) })
        }
        EventKind::MoveMade(by, played) => {
            Kind::MoveMade(MoveMade { mark: mark(by), r#move: Some(played.into()) })
        }
        EventKind::GameEnded(ref how) => Kind::GameEnded(GameEnded { result: Some(result(how)) }),
        EventKind::DrawOffered(by) => Kind::DrawOffered(DrawOffered { mark: mark(by) }),
        EventKind::DrawDeclined(by) => Kind::DrawDeclined(DrawDeclined { mark: mark(by) }),
        EventKind::RematchOffered(by) => Kind::RematchOffered(RematchOffered { mark: mark(by) }),
        EventKind::RematchDeclined(by) => Kind::RematchDeclined(RematchDeclined { mark: mark(by) }),
        EventKind::RematchWithdrawn(by) => {
            Kind::RematchWithdrawn(RematchWithdrawn { mark: mark(by) })
        }
        EventKind::TimeGivenBack(duration) => {
            Kind::TimeGivenBack(TimeGivenBack { duration: duration.try_into().ok() })
        }
        EventKind::ClockStarted(whose) => Kind::ClockStarted(ClockStarted { mark: mark(whose) }),
        EventKind::RoomClosed { by } => {
            Kind::RoomClosed(RoomClosed { mark: mark(by), by_operator: false })
        }
    };
    RoomEvent {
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

/// The result includes the match's metadata, which matchmaking removes unless the caller has a key.
pub(super) fn finished_game(room: &Room, played: &Game, rated: bool) -> v1::FinishedGame {
    v1::FinishedGame {
        id: format!("{}-{}", room.id, played.number),
        room_id: room.id.to_string(),
        mode: mode_of(room).into(),
        rules: Some(room.terms.into()),
        x: Some(seat(&room.x)),
        o: room.o.as_deref().map(seat),
        game: Some(game(played)),
        played: played.is_played(),
        rated,
        series: room.series.and_then(|it| it.as_of(played.number)).map(series),
        metadata: room.options.metadata.clone(),
        ..Default::default()
    }
}

fn series(Series { wins, max_games, next_game_time, verdict }: Series) -> v1::Series {
    v1::Series {
        wins,
        max_games,
        finished: verdict.is_some(),
        winner: mark(verdict.and_then(|verdict| verdict.winner)),
        next_game_time: next_game_time.and_then(timestamp),
    }
}

fn seat(seat: &Seat) -> v1::Seat {
    let name = if seat.is_deleted() { DELETED_NAME } else { &seat.name }.into();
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
    v1::GameResult {
        winner: mark(ending.winner()),
        reason: end_reason(ending).into(),
        line: ending.line().iter().map(|&square| square.into()).collect(),
    }
}

pub(super) fn mark(mark: impl Into<Option<Mark>>) -> i32 {
    mark.into().map(v1::Mark::from).unwrap_or_default().into()
}

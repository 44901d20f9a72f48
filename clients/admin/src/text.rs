//! Formats rooms as text for an operator. Times are UTC.

use std::time::SystemTime;

use noughts_proto::v1::{room_event::Kind, *};
use prost_types::Timestamp;

pub(crate) fn list(rooms: &[Room]) -> String {
    if rooms.is_empty() {
        return "no room matches".into();
    }
    let row = |[id, created, mode, status, games, players]: [&str; 6]| {
        format!("{id:<12}  {created:<20}  {mode:<13}  {status:<9}  {games:>5}  {players}")
    };
    let rows = rooms.iter().map(|room| {
        let games = room.game.as_ref().map_or(0, |game| game.number).to_string();
        let names = Vec::from_iter([&room.x, &room.o].into_iter().flatten().map(name));
        let (mode, status) = mode_and_status(room);
        row([&room.id, &time(room.create_time), &mode, &status, &games, &names.join(", ")])
    });
    let head = row(["ROOM", "CREATED", "MODE", "STATUS", "GAMES", "PLAYERS"]);
    Vec::from_iter([head].into_iter().chain(rows)).join("\n")
}

pub(crate) fn room(room: &Room, events: &[RoomEvent]) -> String {
    let ((mode, status), tally) = (mode_and_status(room), room.tally.unwrap_or_default());
    let rated = if room.rated { ", rated" } else { "" };
    let private = if room.private { ", private" } else { "" };
    let mut lines = vec![format!("{}  {mode}, {status}{rated}{private}", room.url)];
    for (mark, seat, wins) in [("X", &room.x, tally.x_wins), ("O", &room.o, tally.o_wins)] {
        lines.extend(seat.as_ref().map(|seat| {
            format!("{mark}  {} ({}{}), wins: {wins}", name(seat), seat.player_id, seat.opponent_id)
        }));
    }
    lines.push(format!("draws: {}", tally.draws));
    lines.extend(room.series.map(|series| {
        let state = match series.winner() {
            _ if !series.finished => "undecided".into(),
            Mark::Unspecified => "drawn".into(),
            winner => format!("won by {}", mark(winner)),
        };
        format!("first to {} in {} games: {state}", series.wins, series.max_games)
    }));
    lines.extend(room.expire_time.map(|at| format!("closes if idle until {}", time(Some(at)))));

    if let Some(game) = &room.game {
        let state =
            game.result.as_ref().map_or_else(|| format!("{} to move", mark(game.turn())), result);
        lines.push(format!("\ngame {}: {state}", game.number));
        let width = usize::try_from(room.rules.unwrap_or_default().width).unwrap_or(0).max(1);
        let squares = Vec::from_iter(game.board.chars().map(String::from));
        lines.extend(squares.chunks(width).map(|row| format!("  {}", row.join(" "))));
    }
    lines.extend(events.first().map(|_| String::new()));
    for event in events {
        let at = time(event.event_time);
        lines.push(format!("{:>4}  {at}  {}", event.version, describe_event(event)));
    }
    lines.join("\n")
}

fn describe_event(event: &RoomEvent) -> String {
    let number = event.game_number;
    match &event.kind {
        Some(Kind::RoomCreated(_)) => "room created".into(),
        Some(Kind::PlayerJoined(it)) => format!("{} joined", mark(it.mark())),
        Some(Kind::GameStarted(it)) => {
            format!("game {number} started, {} first", mark(it.first_mark()))
        }
        Some(Kind::MoveMade(it)) => {
            let (who, played) = (mark(it.mark()), it.r#move.unwrap_or_default());
            match played.from_square {
                Some(from) => format!("{who} moved from square {from} to {}", played.square()),
                None => format!("{who} played square {}", played.square()),
            }
        }
        Some(Kind::GameEnded(it)) => {
            format!("game {number} ended: {}", it.result.as_ref().map(result).unwrap_or_default())
        }
        Some(Kind::DrawOffered(it)) => format!("{} offered a draw", mark(it.mark())),
        Some(Kind::DrawDeclined(it)) => format!("{} declined a draw", mark(it.mark())),
        Some(Kind::RematchOffered(it)) => format!("{} offered a rematch", mark(it.mark())),
        Some(Kind::RematchDeclined(it)) => format!("{} declined a rematch", mark(it.mark())),
        Some(Kind::RematchWithdrawn(it)) => format!("{} withdrew the offer", mark(it.mark())),
        Some(Kind::RoomClosed(it)) if it.by_operator => "an operator closed the room".into(),
        Some(Kind::RoomClosed(it)) if it.mark() == Mark::Unspecified => {
            "the room closed by itself".into()
        }
        Some(Kind::RoomClosed(it)) => format!("{} closed the room", mark(it.mark())),
        Some(Kind::PlayerDeleted(it)) => format!("{}'s player was deleted", mark(it.mark())),
        Some(Kind::PlayerRenamed(it)) => format!("{}'s player was renamed", mark(it.mark())),
        Some(Kind::TimeGivenBack(it)) => {
            let duration = it.duration.unwrap_or_default();
            format!("{} seconds were given back for an outage", duration.seconds)
        }
        Some(Kind::ClockStarted(it)) => {
            format!("{} came back, and their clock started", mark(it.mark()))
        }
        None => "something that this release does not know".into(),
    }
}

fn result(result: &GameResult) -> String {
    let reason = flag_value(result.reason().as_str_name(), "END_REASON_");
    match result.winner() {
        Mark::Unspecified => reason,
        winner => format!("{} won ({reason})", mark(winner)),
    }
}

fn mode_and_status(room: &Room) -> (String, String) {
    let mode = flag_value(room.mode().as_str_name(), "ROOM_MODE_");
    (mode, flag_value(room.status().as_str_name(), "ROOM_STATUS_"))
}

/// An enum value as the command-line flags spell it, such as `game-over`.
pub(crate) fn flag_value(constant: &str, prefix: &str) -> String {
    constant.trim_start_matches(prefix).to_lowercase().replace('_', "-")
}

pub(crate) fn mark(mark: Mark) -> &'static str {
    mark.as_str_name().trim_start_matches("MARK_")
}

fn name(seat: &Seat) -> String {
    plain(&seat.name)
}

/// Replaces control characters to protect the terminal, although the server refuses them too.
pub(crate) fn plain(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

pub(crate) fn time(time: Option<Timestamp>) -> String {
    let time = time.and_then(|time| SystemTime::try_from(time).ok());
    time.map(|time| humantime::format_rfc3339_seconds(time).to_string()).unwrap_or_default()
}

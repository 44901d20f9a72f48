//! Formats players and moderators' actions as text for an operator.

use noughts_proto::v1::{ActionKind, Mark, ModeratedPlayer, ModerationAction, Suspension};
use prost_types::Timestamp;

use crate::text::{flag_value, mark, plain, time};

pub(crate) fn list(players: &[ModeratedPlayer]) -> String {
    if players.is_empty() {
        return "no player matches".into();
    }
    let row = |[id, seen, state, alias, name]: [&str; 5]| {
        format!("{id:<16}  {seen:<20}  {state:<9}  {alias:<21}  {name}")
    };
    let rows = players.iter().map(|it| {
        let player = it.player.clone().unwrap_or_default();
        let state = if it.suspension.is_some() { "suspended" } else { "" };
        row([&player.id, &time(it.seen_time), state, &player.alias, &plain(&player.name)])
    });
    Vec::from_iter([row(["PLAYER", "SEEN", "STATE", "ALIAS", "NAME"])].into_iter().chain(rows))
        .join("\n")
}

pub(crate) fn details(it: &ModeratedPlayer) -> String {
    let player = it.player.clone().unwrap_or_default();
    let lock = if player.name_locked { " (locked)" } else { "" };
    let suspension =
        it.suspension.as_ref().map(|Suspension { end_time, reason }| suspension(*end_time, reason));
    let lines = [
        ("id", player.id),
        ("name", player.name + lock),
        ("alias", player.alias),
        ("external id", it.external_id.clone()),
        ("created", time(it.create_time)),
        ("seen", time(it.seen_time)),
        ("suspended", suspension.unwrap_or_default()),
    ];
    let lines = lines.into_iter().filter(|(_, value)| !value.is_empty());
    Vec::from_iter(lines.map(|(label, value)| format!("{label:<11}  {}", plain(&value)))).join("\n")
}

pub(crate) fn actions(actions: &[ModerationAction]) -> String {
    if actions.is_empty() {
        return "no action is recorded".into();
    }
    let line = |it: &ModerationAction| {
        let detail = match it.kind() {
            ActionKind::RenamePlayer => {
                format!("to {}{}", it.new_name, if it.name_locked { " (locked)" } else { "" })
            }
            ActionKind::SuspendPlayer => suspension(it.end_time, &it.reason),
            ActionKind::EndGame if it.winner() == Mark::Unspecified => "as a draw".into(),
            ActionKind::EndGame => format!("won by {}", mark(it.winner())),
            _ => String::new(),
        };
        let kind = flag_value(it.kind().as_str_name(), "ACTION_KIND_");
        let parts = [
            &time(it.action_time),
            &it.actor,
            &kind,
            &it.room_id,
            &it.player_id,
            &it.player_name,
            &detail,
        ];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty()).map(|part| plain(part)))
            .join("  ")
    };
    Vec::from_iter(actions.iter().map(line)).join("\n")
}

fn suspension(end_time: Option<Timestamp>, reason: &str) -> String {
    let length = end_time.map_or("for good".into(), |_| format!("until {}", time(end_time)));
    if reason.is_empty() { length } else { format!("{length}: {}", reason.replace('\n', " ")) }
}

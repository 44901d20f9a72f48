//! Checks a backend's request for a match, and makes a request for a room of it.

use std::{ops::RangeInclusive, time::Duration};

use noughts_locales::message;
use noughts_proto::{
    internal::v1::CreateRoomRequest,
    read_duration,
    v1::{CreateMatchRequest, ErrorReason, RoomMode, Series},
};
use noughts_roster::Roster;
use noughts_rules::Terms;
use ring::digest::{SHA256, digest};
use tonic::Status;

use crate::{
    players::{PlayerRecord, PlayerRef, PlayerStore},
    seats,
    validation::{check_request_id, require},
};

const MAX_WINS: i32 = 100;
const GAMES_PER_WIN: i32 = 3;
const MAX_SPECTATORS: usize = 100;
const MAX_METADATA_BYTES: usize = 2048;
const TURN_LIMITS: RangeInclusive<Duration> =
    Duration::from_secs(10)..=Duration::from_hours(7 * 24);

pub(crate) async fn room_for(
    players: &PlayerStore,
    roster: &Roster,
    request: CreateMatchRequest,
) -> Result<CreateRoomRequest, Status> {
    let (x, o) = tokio::try_join!(
        named(players, "x_player_id", &request.x_player_id),
        named(players, "o_player_id", &request.o_player_id)
    )?;
    x.new_claims().and(o.new_claims())?;
    let (x, o) = (x.player, o.player);
    require(request.spectator_ids.len() <= MAX_SPECTATORS, || {
        message!("error-too-many-items", field = "spectator_ids", max = MAX_SPECTATORS)
    })?;
    let mut spectator_ids = Vec::new();
    for id in &request.spectator_ids {
        spectator_ids.push(named(players, "spectator_ids", id).await?.player.id.to_string());
    }

    let terms = Terms::try_from(request.rules.unwrap_or_default())?;
    require(x.id != o.id, || message!("error-match-same-player"))?;
    let series = read_series(request.series.unwrap_or(Series::first_to(1).with_max_games(1)))?;
    let is_allowed = |limit| read_duration(limit).is_some_and(|limit| TURN_LIMITS.contains(&limit));
    require(request.turn_limit.is_none_or(is_allowed), || {
        let [min, max] = [TURN_LIMITS.start(), TURN_LIMITS.end()].map(Duration::as_secs);
        message!("error-turn-limit", field = "turn_limit", min = min, max = max)
    })?;
    let bytes: usize = request.metadata.iter().map(|(key, value)| key.len() + value.len()).sum();
    require(bytes <= MAX_METADATA_BYTES, || {
        message!("error-too-many-bytes", field = "metadata", max = MAX_METADATA_BYTES)
    })?;
    check_request_id(&request.request_id)?;

    let [x_character, o_character] = seats::two_characters(roster, None, None);
    Ok(CreateRoomRequest {
        mode: RoomMode::Match.into(),
        rules: Some(terms.into()),
        x: Some(seats::seat(x.id, Some(x.name_or_alias()), x_character)),
        o: Some(seats::seat(o.id, Some(o.name_or_alias()), o_character)),
        request_id: stored_request_id(&request.request_id),
        room_id: String::new(),
        rated: request.rated,
        series: Some(series),
        private: request.private,
        spectator_ids,
        turn_limit: request.turn_limit,
        metadata: request.metadata,
    })
}

async fn named(players: &PlayerStore, field: &str, id: &str) -> Result<PlayerRecord, Status> {
    let found = players.find(PlayerRef::parse(id)?).await?;
    found.ok_or_else(|| {
        ErrorReason::PlayerNotFound.status(message!("error-no-such-player-in", field = field))
    })
}

/// Fills in `max_games`.
pub(crate) fn read_series(Series { wins, max_games, .. }: Series) -> Result<Series, Status> {
    let max_games = if max_games == 0 { wins.saturating_mul(GAMES_PER_WIN) } else { max_games };
    let games_limit = MAX_WINS * GAMES_PER_WIN;
    let is_valid = (1..=MAX_WINS).contains(&wins) && (wins..=games_limit).contains(&max_games);
    require(is_valid, || message!("error-series", wins = MAX_WINS, games = games_limit))?;
    Ok(Series::first_to(wins).with_max_games(max_games))
}

/// Only a digest is stored, since a backend's id may name its users and outlasts their deletion.
pub(crate) fn stored_request_id(id: &str) -> String {
    let digest = (!id.is_empty()).then(|| digest(&SHA256, id.as_bytes()));
    digest.iter().flat_map(|it| &it.as_ref()[..16]).map(|byte| format!("{byte:02x}")).collect()
}

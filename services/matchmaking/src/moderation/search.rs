//! Finds players by part of a name. Aliases are not stored, and SQL cannot fold accents alike in both
//! databases, so this reads through the players.

use std::time::{Duration, Instant};

use noughts_base::Time;
use noughts_locales::message;
use noughts_proto::{
    paging::{self, AfterPlayer, PageCursor},
    v1::{SearchPlayersRequest, SearchPlayersResponse},
};
use noughts_roster::fold;
use noughts_service::storage::Result;
use noughts_store::sql;
use tokio::task::yield_now;
use tonic::Status;

use crate::{
    players::{PlayerRecord, PlayerRef, PlayerStore, alias_of, records_where},
    validation::require,
};

const MAX_TEXT_BYTES: usize = 300;
/// Few enough that checking them holds up no other call.
const BATCH_SIZE: usize = 500;
const MAX_SEARCH_TIME: Duration = Duration::from_secs(2);

pub(crate) async fn search_players(
    players: &PlayerStore,
    request: SearchPlayersRequest,
) -> Result<SearchPlayersResponse, Status> {
    let SearchPlayersRequest { text, page_size, page_token } = request;
    require(text.len() <= MAX_TEXT_BYTES, || {
        message!("error-too-many-bytes", field = "text", max = MAX_TEXT_BYTES)
    })?;
    let (size, mut cursor) =
        (paging::size(page_size)?.into(), AfterPlayer::from_token(&page_token)?);
    let mut page = SearchPlayersResponse::default();

    let who = PlayerRef::parse(&text).ok().or(PlayerRef::external(text.trim()));
    let by_id = match who {
        Some(who) => players.find(who).await?,
        None => None,
    };
    let listed_first = by_id.as_ref().map(|record| record.player.id);
    page.players.extend(by_id.filter(|_| cursor.is_none()).map(Into::into));
    cursor.get_or_insert(AfterPlayer(Time::MAX.0, noughts_proto::PlayerId::BACKEND));

    let (wanted, start) = (plain(&text), Instant::now());
    while let Some(after) =
        cursor.filter(|_| page.players.len() < size && start.elapsed() < MAX_SEARCH_TIME)
    {
        let batch = seen_before(players, after).await?;
        let is_last = batch.len() < BATCH_SIZE;
        let mut batch = batch.into_iter().peekable();
        while let Some(record) = batch.next_if(|_| page.players.len() < size) {
            let (id, name) = (record.player.id, record.player.name.as_deref().unwrap_or_default());
            cursor = Some(AfterPlayer(record.seen_time.0, id));
            if listed_first != Some(id)
                && (plain(name).contains(&wanted) || plain(&alias_of(id)).contains(&wanted))
            {
                page.players.push(record.into());
            }
        }
        cursor.take_if(|_| is_last && batch.peek().is_none());
        yield_now().await;
    }
    page.next_page_token = cursor.as_ref().map(PageCursor::token).unwrap_or_default();
    Ok(page)
}

/// Spaces do not count, so that `anamaria` finds Ana María.
fn plain(text: &str) -> String {
    fold(text).replace(char::is_whitespace, "")
}

async fn seen_before(
    players: &PlayerStore,
    AfterPlayer(time, id): AfterPlayer,
) -> Result<Vec<PlayerRecord>> {
    let select =
        records_where!("(seen_time, id) < ($1, $2) ORDER BY seen_time DESC, id DESC LIMIT $3");
    Ok(players.database.read(sql!(select, time, id.as_str(), BATCH_SIZE as i64)).await?.all()?)
}

//! Ratings as the API shows them, and who has a rank.

use noughts_base::wall_time;
use noughts_proto::{
    PlayerId,
    paging::{self, AfterRating, PageCursor},
    v1::{GetLeaderboardRequest, GetLeaderboardResponse, LeaderboardEntry, Player, PublicNames},
};
use noughts_rules::Terms;
use noughts_service::storage::{self, StorageError};
use tonic::Status;

use super::{
    ranks::RANK_LIFETIME,
    store::{Entry, RatingStore},
};
use crate::jobs::repeat;

/// Runs until it is dropped.
pub(crate) async fn expire_ranks(store: RatingStore) {
    repeat(|| store.unrank_inactive(wall_time() - RANK_LIFETIME)).await;
}

pub(crate) async fn leaderboard(
    store: &RatingStore,
    request: GetLeaderboardRequest,
    caller: Option<PlayerId>,
    names: PublicNames,
) -> Result<GetLeaderboardResponse, Status> {
    let board = Terms::try_from(request.rules.unwrap_or_default())?.rules.key();
    let size = paging::size(request.page_size)?;
    let after = AfterRating::from_token(&request.page_token)?;
    let page = async {
        // One more than is wanted shows whether another page follows.
        let mut entries = store.leaderboard(&board, after, u32::from(size) + 1).await?;
        let has_more = entries.len() > size.into();
        entries.truncate(size.into());
        let token = entries.last().filter(|_| has_more).map(token_after).unwrap_or_default();
        Ok::<_, StorageError>((with_ranks(store, &board, entries, names).await?, token))
    };
    let my_entry = async {
        let Some(caller) = caller else { return Ok(None) };
        let entry = store.entry(&board, caller).await?;
        Ok(with_ranks(store, &board, Vec::from_iter(entry), names).await?.pop())
    };
    let ((entries, next_page_token), my_entry) = tokio::try_join!(page, my_entry)?;
    Ok(GetLeaderboardResponse { entries, next_page_token, my_entry })
}

/// Ranks consecutive entries. Only the first two ratings are looked up: the first may be shared
/// with players on the page before, and from the second on the ranks follow by counting.
async fn with_ranks(
    store: &RatingStore,
    board: &str,
    entries: Vec<Entry>,
    names: PublicNames,
) -> storage::Result<Vec<LeaderboardEntry>> {
    let (mut ranks, mut next_rank) = (Vec::new(), 0);
    let rating = |entry: &Entry| entry.rating.glicko.rating;
    let ranked = &entries[..entries.partition_point(|entry| entry.is_ranked)];
    for (index, tied) in ranked.chunk_by(|a, b| rating(a) == rating(b)).enumerate() {
        let rank =
            if index < 2 { store.rank_of(board, rating(&tied[0])).await? } else { next_rank };
        ranks.extend(tied.iter().map(|_| rank));
        next_rank = rank + tied.len() as i64;
    }
    ranks.resize(entries.len(), 0);
    Ok(entries.into_iter().zip(ranks).map(|(entry, rank)| show(entry, rank, names)).collect())
}

fn show(Entry { player, rating, .. }: Entry, rank: i64, names: PublicNames) -> LeaderboardEntry {
    let (locked_name, mut player) = (player.locked_name(), Player::from(player));
    match locked_name {
        Some(name) => player.name = name,
        None if names != PublicNames::Typed => player.name = player.alias.clone(),
        None => {}
    }
    LeaderboardEntry {
        player: Some(player),
        rating: rating.glicko.rating,
        deviation: rating.glicko.deviation,
        games: rating.games.try_into().unwrap_or(i32::MAX),
        provisional: !rating.is_established,
        rank: rank.try_into().unwrap_or(i32::MAX),
    }
}

fn token_after(last: &Entry) -> String {
    let (rating, player) = (last.rating.glicko.rating, last.player.id);
    AfterRating { is_ranked: last.is_ranked, rating, player }.token()
}

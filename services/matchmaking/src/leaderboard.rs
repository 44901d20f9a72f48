//! Ratings as the API shows them.

use noughts_proto::{
    PlayerId,
    paging::{self, AfterRating, Place},
    v1::{GetLeaderboardRequest, GetLeaderboardResponse, LeaderboardEntry, Player, PublicNames},
};
use noughts_rules::Terms;
use tonic::Status;

use crate::{
    rating::{Rating, board_name, is_provisional},
    store::{Entry, Store},
};

pub(crate) async fn page(
    store: &Store,
    request: GetLeaderboardRequest,
    caller: Option<PlayerId>,
    names: PublicNames,
) -> Result<GetLeaderboardResponse, Status> {
    let board = board_name(Terms::try_from(request.rules.unwrap_or_default())?.rules);
    let (size, after) =
        (paging::size(request.page_size)?, AfterRating::from_token(&request.page_token)?);
    // One more than is wanted shows whether another page follows.
    let mut entries = store.leaderboard(&board, after, u32::from(size) + 1).await?;
    let has_more = entries.len() > size.into();
    entries.truncate(size.into());
    let my_entry = match caller {
        Some(caller) => store.entry(&board, caller).await?,
        None => None,
    };
    let show = |entry| show(entry, names);
    Ok(GetLeaderboardResponse {
        next_page_token: entries.last().filter(|_| has_more).map(token_after).unwrap_or_default(),
        entries: entries.into_iter().map(show).collect(),
        my_entry: my_entry.map(show),
    })
}

fn show(
    Entry { player, rating: Rating { glicko, games } }: Entry,
    names: PublicNames,
) -> LeaderboardEntry {
    let mut player = Player::from(player);
    if names != PublicNames::Typed {
        player.name = player.alias.clone();
    }
    LeaderboardEntry {
        player: Some(player),
        rating: glicko.rating,
        deviation: glicko.deviation,
        games: games.try_into().unwrap_or(i32::MAX),
        provisional: is_provisional(glicko.deviation),
    }
}

fn token_after(last: &Entry) -> String {
    AfterRating(last.rating.glicko.rating, last.player.id).token()
}

//! Finished games: the feed of them all, and one player's history and record.

use std::time::SystemTime;

use noughts_proto::v1::{result_service_client::ResultServiceClient, *};

use crate::{
    Client, Error,
    client::rpc,
    play::{LONG_POLL, PAGE_SIZE},
};

/// Which games to list or count: by default all of the caller's own.
///
/// ```
/// let against_nino = noughts_client::ResultFilter::default().opponent("nino");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ResultFilter(GetPlayerStatsRequest);

impl ResultFilter {
    /// Another player's games. Needs an API key.
    pub fn player(self, player_id: impl Into<String>) -> Self {
        Self(GetPlayerStatsRequest { player_id: player_id.into(), ..self.0 })
    }

    /// Only games against this player, or this computer opponent.
    pub fn opponent(self, id: impl Into<String>) -> Self {
        Self(GetPlayerStatsRequest { opponent_id: id.into(), ..self.0 })
    }

    /// Only games in this kind of room.
    pub fn mode(self, mode: RoomMode) -> Self {
        Self(GetPlayerStatsRequest { mode: mode.into(), ..self.0 })
    }

    /// Only games that ended at this time or later.
    pub fn since(self, time: SystemTime) -> Self {
        Self(GetPlayerStatsRequest { start_time: Some(time.into()), ..self.0 })
    }

    /// Only games that ended before this time.
    pub fn before(self, time: SystemTime) -> Self {
        Self(GetPlayerStatsRequest { end_time: Some(time.into()), ..self.0 })
    }
}

impl Client {
    /// The next page of the feed of all finished games, at once. Pass an empty cursor for the first
    /// page. Needs an API key.
    pub async fn results(&self, after_cursor: &str) -> Result<ListResultsResponse, Error> {
        let request = ListResultsRequest {
            after_cursor: after_cursor.into(),
            page_size: PAGE_SIZE,
            wait: None,
        };
        rpc!(self, ResultServiceClient::list_results, request).await
    }

    /// Like [`results`](Self::results), but waits up to 10 seconds if there is nothing yet.
    pub async fn wait_results(&self, after_cursor: &str) -> Result<ListResultsResponse, Error> {
        let request = ListResultsRequest {
            after_cursor: after_cursor.into(),
            page_size: PAGE_SIZE,
            wait: Some(LONG_POLL),
        };
        rpc!(self, ResultServiceClient::list_results, request).await
    }

    /// A page of a player's games, the last to end first. Pass an empty token for the first page.
    pub async fn player_results(
        &self,
        filter: ResultFilter,
        page_token: &str,
    ) -> Result<ListPlayerResultsResponse, Error> {
        let GetPlayerStatsRequest { player_id, opponent_id, mode, start_time, end_time } = filter.0;
        let request = ListPlayerResultsRequest {
            player_id,
            opponent_id,
            mode,
            start_time,
            end_time,
            page_size: 0,
            page_token: page_token.into(),
        };
        rpc!(self, ResultServiceClient::list_player_results, request).await
    }

    /// A player's wins, losses and draws.
    pub async fn stats(&self, filter: ResultFilter) -> Result<GetPlayerStatsResponse, Error> {
        rpc!(self, ResultServiceClient::get_player_stats, filter.0).await
    }
}

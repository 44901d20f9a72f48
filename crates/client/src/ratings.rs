//! Ratings, which rated quick matches change.

use noughts_proto::v1::{matchmaking_service_client::MatchmakingServiceClient, *};

use crate::{Client, Error, client::rpc};

impl Client {
    /// A page of the players on one kind of board (classic if there are no rules), best first. Pass
    /// an empty token for the first page.
    pub async fn leaderboard(
        &self,
        rules: Option<Rules>,
        page_token: &str,
    ) -> Result<GetLeaderboardResponse, Error> {
        let request = GetLeaderboardRequest { rules, page_size: 0, page_token: page_token.into() };
        rpc!(self, MatchmakingServiceClient::get_leaderboard, request).await
    }

    /// How a room's rated game changed X's rating and O's. `None` until the game is counted, within
    /// about a second of its end. A deleted player's change is all zeros.
    pub async fn rating_changes(&self, link: &str) -> Result<Option<[RatingChange; 2]>, Error> {
        let request = GetRatingChangesRequest { room_id: link.into() };
        let changes = rpc!(self, MatchmakingServiceClient::get_rating_changes, request).await?;
        let changes = [changes.x, changes.o];
        Ok((changes != [None; 2]).then(|| changes.map(Option::unwrap_or_default)))
    }
}

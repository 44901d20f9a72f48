//! Ratings, which rated quick matches change.

use noughts_proto::v1::{matchmaking_service_client::MatchmakingServiceClient, *};

use crate::{Client, Error, client::rpc};

impl Client {
    /// A page of the players on one kind of board, best first. No rules means classic. The first page's
    /// token is empty.
    pub async fn leaderboard(
        &self,
        rules: Option<Rules>,
        page_token: &str,
    ) -> Result<GetLeaderboardResponse, Error> {
        let request = GetLeaderboardRequest { rules, page_size: 0, page_token: page_token.into() };
        rpc!(self, MatchmakingServiceClient::get_leaderboard, request).await
    }

    /// What a room's rated game did to X's rating and to O's. None until the game has been counted,
    /// within about a second of its end. A deleted player's is all zeros.
    pub async fn rating_changes(&self, link: &str) -> Result<Option<[RatingChange; 2]>, Error> {
        let request = GetRatingChangesRequest { room_id: link.into() };
        let changes = rpc!(self, MatchmakingServiceClient::get_rating_changes, request).await?;
        let changes = [changes.x, changes.o];
        Ok((changes != [None; 2]).then(|| changes.map(Option::unwrap_or_default)))
    }
}

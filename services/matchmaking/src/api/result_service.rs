use std::time::Duration;

use noughts_locales::message;
use noughts_proto::{
    internal::v1::{
        ReadFeedRequest, ReadHistoryRequest, ReadStatsRequest,
        feed_service_client::FeedServiceClient,
    },
    read_wait,
    v1::{result_service_server::ResultService, *},
};
use noughts_service::{CallerExt, Link, Reply};
use tokio::time::Instant;
use tonic::{Request, Response, Status};

use super::Api;
use crate::{
    feed::add_external_ids,
    players::{PlayerRef, player_not_found},
};

/// A long wait is several calls to rooms, so that neither a failover nor a shutdown waits for one.
const WAIT_PER_CALL: Duration = Duration::from_secs(2);

#[tonic::async_trait]
impl ResultService for Api {
    async fn list_results(
        &self,
        request: Request<ListResultsRequest>,
    ) -> Reply<ListResultsResponse> {
        let query = request.into_inner();
        let deadline = Instant::now() + query.wait.map(read_wait).transpose()?.unwrap_or_default();
        loop {
            let wait = WAIT_PER_CALL.min(deadline - Instant::now()).try_into().ok();
            let request =
                ReadFeedRequest { query: Some(ListResultsRequest { wait, ..query.clone() }) };
            let mut page =
                self.feed().read_feed(request).await?.into_inner().page.unwrap_or_default();
            if !page.results.is_empty() || Instant::now() >= deadline {
                add_external_ids(&self.players, &mut page.results).await?;
                return Ok(Response::new(page));
            }
        }
    }

    async fn list_player_results(
        &self,
        call: Request<ListPlayerResultsRequest>,
    ) -> Reply<ListPlayerResultsResponse> {
        let mut query = call.get_ref().clone();
        self.resolve_ids(&call, &mut query.player_id, &mut query.opponent_id).await?;
        let read = self.feed().read_history(ReadHistoryRequest { query: Some(query) }).await?;
        let mut page = read.into_inner().page.unwrap_or_default();
        match call.key_holder() {
            Some(_) => add_external_ids(&self.players, &mut page.results).await?,
            None => page.results.iter_mut().for_each(|result| result.metadata.clear()),
        }
        Ok(Response::new(page))
    }

    async fn get_player_stats(
        &self,
        call: Request<GetPlayerStatsRequest>,
    ) -> Reply<GetPlayerStatsResponse> {
        let mut query = call.get_ref().clone();
        self.resolve_ids(&call, &mut query.player_id, &mut query.opponent_id).await?;
        let read = self.feed().read_stats(ReadStatsRequest { query: Some(query) }).await?;
        Ok(Response::new(read.into_inner().stats.unwrap_or_default()))
    }
}

impl Api {
    fn feed(&self) -> FeedServiceClient<Link> {
        FeedServiceClient::new(self.rooms.clone())
    }

    /// Rewrites both ids as rooms stores them. Only a key may use an external id, or name anyone.
    async fn resolve_ids<T: Sync>(
        &self,
        call: &Request<T>,
        player: &mut String,
        opponent: &mut String,
    ) -> Result<(), Status> {
        let not_allowed = || ErrorReason::NotAllowed.status(message!("error-own-results"));
        let id = match call.optional_caller() {
            None => self.players.named(player).await?.player.id,
            Some(me) if player.is_empty() || me.as_str().eq_ignore_ascii_case(player.trim()) => me,
            Some(_) => return Err(not_allowed()),
        };
        *player = id.to_string();
        *opponent = match PlayerRef::parse(opponent) {
            _ if opponent.is_empty() => return Ok(()),
            Ok(PlayerRef::External(_)) if call.key_holder().is_none() => return Err(not_allowed()),
            Ok(who) => self.players.id_of(who).await?.to_string(),
            Err(_) => self
                .deployment
                .roster
                .opponent(opponent)
                .ok_or_else(player_not_found)?
                .identity
                .id
                .clone(),
        };
        Ok(())
    }
}

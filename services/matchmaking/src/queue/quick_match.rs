//! Checks a request for a quick match, and makes a ticket of it.

use std::{sync::Arc, time::Duration};

use noughts_base::wall_time;
use noughts_locales::message;
use noughts_proto::{
    PlayerId,
    internal::v1::{
        CheckRoomCountRequest, ListOpeningsRequest, Opening,
        seating_service_client::SeatingServiceClient,
    },
    v1::{ErrorReason, FindMatchRequest, FindMatchResponse, PublicNames},
};
use noughts_roster::Roster;
use noughts_rules::Terms;
use noughts_service::{Claims, Deployment, Link};
use tokio::{sync::Semaphore, time::timeout};
use tonic::{Status, codegen::BoxStream};

use super::{
    call_offs,
    pairing::{self, Ticket},
    search::Queue,
    store::QueueStore,
};
use crate::{
    players::{Player, PlayerStore, alias_of},
    ratings::{Rating, RatingStore},
    seats,
    validation::check_request_id,
};

/// A burst of searches waits for these permits and not for a database connection, which times out.
const MAX_CONCURRENT_CHECKS: usize = 128;
const ROOMS_TIMEOUT: Duration = Duration::from_secs(1);
const MAX_POOL_NAME_BYTES: usize = 64;

pub(crate) struct QuickMatch {
    ratings: RatingStore,
    searches: QueueStore,
    roster: Arc<Roster>,
    public_names: PublicNames,
    rooms: Link,
    queue: Queue,
    checks: Semaphore,
}

impl QuickMatch {
    pub(crate) fn new(
        deployment: &Deployment,
        ratings: RatingStore,
        searches: QueueStore,
        rooms: Link,
        queue: Queue,
    ) -> Self {
        let (roster, public_names) = (deployment.roster.clone(), deployment.settings.public_names);
        let checks = Semaphore::new(MAX_CONCURRENT_CHECKS);
        Self { ratings, searches, roster, public_names, rooms, queue, checks }
    }

    /// A player who keeps calling matches off is refused only if `is_limited`.
    pub(crate) async fn find(
        &self,
        players: &PlayerStore,
        caller: Claims,
        request: FindMatchRequest,
        is_limited: bool,
    ) -> Result<BoxStream<FindMatchResponse>, Status> {
        let (permit, player) = (self.checks.acquire().await, caller.player);
        let mut ticket = self.ticket(players.caller(caller).await?.player, request).await?;
        let (too_many_rooms, openings) =
            tokio::join!(self.too_many_rooms(player), self.latest_openings(player));
        let openings = openings?;
        let ban = call_offs::ban(player, &openings).filter(|_| is_limited).map(banned);
        // A search that is sent again still gets the room that it has found.
        if let Some(refusal) = ban.or(too_many_rooms)
            && !self.searches.was_paired(&ticket).await?
        {
            return Err(refusal);
        }
        ticket.avoids = call_offs::players_to_avoid(player, &openings);
        drop(permit);
        self.queue.search(ticket).await
    }

    async fn ticket(&self, player: Player, request: FindMatchRequest) -> Result<Ticket, Status> {
        let FindMatchRequest { name, character_id, rules, rated, request_id, pool } = request;
        let character = seats::character(&self.roster, &character_id)?;
        let name =
            seats::chosen_name(&self.roster, &player, "name", name.as_deref())?.or(player.name);
        let shows_name = player.is_name_locked || self.public_names == PublicNames::Typed;
        let player = player.id;
        let terms = Terms::try_from(rules.unwrap_or_default())?;
        check_request_id(&request_id)?;
        check_pool(&pool, rated)?;
        let entry =
            if rated { self.ratings.entry(&terms.rules.key(), player).await? } else { None };
        let rating = entry.map_or(Rating::NEW, |entry| entry.rating);
        let request_id = if request_id.is_empty() {
            rand::random::<[u8; 16]>().into()
        } else {
            request_id.into()
        };
        Ok(Ticket {
            player,
            request_id,
            pool: pairing::pool(terms, rated, pool),
            name: if shows_name { name.unwrap_or_default() } else { alias_of(player) },
            character_id: character.map(|it| it.id.clone()).unwrap_or_default(),
            rating: rating.glicko.rating,
            x_share: rating.x_share(),
            avoids: Vec::new(),
            start_time: wall_time(),
        })
    }

    /// While rooms is down the search goes on, and its player may get one room too many.
    async fn too_many_rooms(&self, player: PlayerId) -> Option<Status> {
        let mut seating = SeatingServiceClient::new(self.rooms.clone());
        let request = CheckRoomCountRequest { player_id: player.to_string() };
        let refusal = timeout(ROOMS_TIMEOUT, seating.check_room_count(request)).await.ok()?.err();
        refusal.filter(|refusal| ErrorReason::of(refusal) == Some(ErrorReason::TooManyRooms))
    }

    /// How the player's latest matches began, newest first. Empty while rooms is down.
    async fn latest_openings(&self, player: PlayerId) -> Result<Vec<Opening>, Status> {
        let room_ids = self.searches.latest_matches(player, call_offs::HISTORY_LENGTH).await?;
        if room_ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut seating = SeatingServiceClient::new(self.rooms.clone());
        let listing = seating.list_openings(ListOpeningsRequest { room_ids });
        let listed = timeout(ROOMS_TIMEOUT, listing).await.ok().and_then(Result::ok);
        Ok(listed.map(|reply| reply.into_inner().openings).unwrap_or_default())
    }
}

fn banned(wait: Duration) -> Status {
    let why = message!("error-search-banned");
    ErrorReason::RateLimited.status_with_retry(why, wait)
}

fn check_pool(pool: &str, rated: bool) -> Result<(), Status> {
    let refusal = if pool.len() > MAX_POOL_NAME_BYTES {
        message!("error-pool-too-long", field = "pool", max = MAX_POOL_NAME_BYTES)
    } else if rated && !pool.is_empty() {
        // Friends could otherwise arrange to meet, and feed each other's ratings.
        message!("error-pool-rated")
    } else {
        return Ok(());
    };
    Err(ErrorReason::InvalidRequest.status(refusal))
}

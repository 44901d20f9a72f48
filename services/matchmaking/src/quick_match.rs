//! Checks a request for a quick match, and makes a ticket of it.

use std::{sync::Arc, time::Duration};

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
use noughts_service::{Link, Settings};
use tokio::{sync::Semaphore, time::timeout};
use tonic::{Status, codegen::BoxStream};

use crate::{
    alias::alias_of,
    call_offs, choices, clock,
    queue::{self, Queue, Ticket},
    rating::{Rating, board_name},
    store::Store,
};

/// So that a crowd waits here, and not for a connection to the database, which would time out.
const MOST_CHECKED_AT_ONCE: usize = 128;
const PATIENCE_WITH_ROOMS: Duration = Duration::from_secs(1);
const LONGEST_POOL: usize = 64;

pub(crate) struct QuickMatch {
    store: Arc<Store>,
    roster: Arc<Roster>,
    public_names: PublicNames,
    rooms: Link,
    queue: Queue,
    checks: Semaphore,
}

impl QuickMatch {
    pub(crate) fn new(store: Arc<Store>, settings: &Settings, rooms: Link, queue: Queue) -> Self {
        let (roster, public_names) = (settings.roster.clone(), settings.public_names);
        Self {
            store,
            roster,
            public_names,
            rooms,
            queue,
            checks: Semaphore::new(MOST_CHECKED_AT_ONCE),
        }
    }

    /// A player who keeps calling matches off is refused only if `is_limited`.
    pub(crate) async fn find(
        &self,
        player: PlayerId,
        request: FindMatchRequest,
        is_limited: bool,
    ) -> Result<BoxStream<FindMatchResponse>, Status> {
        let permit = self.checks.acquire().await;
        let mut ticket = self.ticket(player, request).await?;
        let (too_many_rooms, openings) =
            tokio::join!(self.too_many_rooms(player), self.latest_openings(player));
        let openings = openings?;
        let ban = call_offs::ban(player, &openings).filter(|_| is_limited).map(banned);
        // A search that is sent again still gets the room that it has found.
        if let Some(refusal) = ban.or(too_many_rooms)
            && !self.store.was_paired(&ticket).await?
        {
            return Err(refusal);
        }
        ticket.avoids = call_offs::players_to_avoid(player, &openings);
        drop(permit);
        self.queue.search(ticket).await
    }

    async fn ticket(&self, player: PlayerId, request: FindMatchRequest) -> Result<Ticket, Status> {
        let FindMatchRequest { name, character_id, rules, rated, request_id, pool } = request;
        let own_name = self.store.player(player).await?.name;
        let character = choices::character(&self.roster, &character_id)?;
        let name = choices::name(name.as_deref())?.map(String::from).or(own_name);
        let terms = Terms::try_from(rules.unwrap_or_default())?;
        choices::check_request_id(&request_id)?;
        check_pool(&pool, rated)?;
        let entry =
            if rated { self.store.entry(&board_name(terms.rules), player).await? } else { None };
        let rating = entry.map_or(Rating::NEW, |entry| entry.rating);
        Ok(Ticket {
            player,
            request_id: if request_id.is_empty() {
                rand::random::<[u8; 16]>().into()
            } else {
                request_id.into()
            },
            pool: queue::pool(terms, rated, pool),
            name: match self.public_names {
                PublicNames::Typed => name.unwrap_or_default(),
                _ => alias_of(player),
            },
            character_id: character.map(|it| it.id.clone()).unwrap_or_default(),
            rating: rating.glicko.rating,
            x_share: rating.x_share(),
            avoids: Vec::new(),
            start_time: clock::now(),
        })
    }

    /// While rooms is away the search goes on, and its player may get one room too many.
    async fn too_many_rooms(&self, player: PlayerId) -> Option<Status> {
        let mut seating = SeatingServiceClient::new(self.rooms.clone());
        let request = CheckRoomCountRequest { player_id: player.to_string() };
        let refusal =
            timeout(PATIENCE_WITH_ROOMS, seating.check_room_count(request)).await.ok()?.err();
        refusal.filter(|refusal| ErrorReason::of(refusal) == Some(ErrorReason::TooManyRooms))
    }

    /// How the player's latest matches began, newest first. While rooms is away there are none.
    async fn latest_openings(&self, player: PlayerId) -> Result<Vec<Opening>, Status> {
        let room_ids = self.store.latest_matches(player, call_offs::MATCHES_LOOKED_AT).await?;
        if room_ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut seating = SeatingServiceClient::new(self.rooms.clone());
        let listing = seating.list_openings(ListOpeningsRequest { room_ids });
        let listed = timeout(PATIENCE_WITH_ROOMS, listing).await.ok().and_then(Result::ok);
        Ok(listed.map(|reply| reply.into_inner().openings).unwrap_or_default())
    }
}

fn banned(wait: Duration) -> Status {
    let why = "You left several matches before they began, which keeps others waiting.";
    ErrorReason::RateLimited.status_for_now(why, wait)
}

fn check_pool(pool: &str, rated: bool) -> Result<(), Status> {
    let refusal = if pool.len() > LONGEST_POOL {
        format!("A pool's name can be at most {LONGEST_POOL} bytes long.")
    } else if rated && !pool.is_empty() {
        // Friends could otherwise arrange to meet, and feed each other's ratings.
        "A search in a named pool cannot be rated.".into()
    } else {
        return Ok(());
    };
    Err(ErrorReason::InvalidRequest.status(refusal))
}

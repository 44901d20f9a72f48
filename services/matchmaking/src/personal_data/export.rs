//! All that the services hold about one player, read a page at a time as it is sent.

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use noughts_base::Time;
use noughts_proto::{
    PlayerId,
    internal::v1::{
        ListEndpointsRequest, ListRequestsRequest, seating_service_client::SeatingServiceClient,
        subscriber_service_client::SubscriberServiceClient,
    },
    v1::{
        ExportMyDataResponse, ListGamesRequest, ListRoomsRequest, export_my_data_response::Part,
        room_service_client::RoomServiceClient,
    },
};
use noughts_service::{Link, on_behalf_of};
use tonic::{Status, codegen::BoxStream};

use crate::{players::PlayerStore, queue::QueueStore, ratings::RatingStore};

pub(crate) struct Exporter {
    pub players: PlayerStore,
    pub ratings: RatingStore,
    pub searches: QueueStore,
    pub rooms: Link,
    pub notifier: Option<Link>,
}

impl Exporter {
    pub(crate) async fn export(
        &self,
        player: PlayerId,
    ) -> Result<BoxStream<ExportMyDataResponse>, Status> {
        let mut profile = self.players.profile(player).await?;
        profile.ratings = self.ratings.ratings_of(player).await?;
        if let Some(mut notifier) = self.notifier.clone().map(SubscriberServiceClient::new) {
            let request = ListEndpointsRequest { player_id: player.to_string() };
            let listed = notifier.list_endpoints(request).await?.into_inner();
            let timestamp = |time| Time(time).system_time().into();
            profile.push_subscribe_times =
                listed.subscribe_times.into_iter().map(timestamp).collect();
            (profile.push_endpoints, profile.push_languages) = (listed.endpoints, listed.languages);
        }
        let parts = stream::iter([Ok(Part::Profile(profile))])
            .chain(rooms_with_games(player, self.rooms.clone()))
            .chain(rated_games(player, self.ratings.clone()))
            .chain(searches(player, self.searches.clone()))
            .chain(requests(player, self.rooms.clone()));
        Ok(Box::pin(parts.map_ok(|part| ExportMyDataResponse { part: Some(part) })))
    }
}

fn rooms_with_games(player: PlayerId, rooms: Link) -> impl Stream<Item = Result<Part, Status>> {
    let client = RoomServiceClient::new(rooms);
    let listed = pages(client.clone(), move |mut client, page_token| async move {
        let request = ListRoomsRequest { include_closed: true, page_size: 0, page_token };
        let page = client.list_rooms(on_behalf_of(player, request)).await?.into_inner();
        Ok((page.rooms, Some(page.next_page_token).filter(|it| !it.is_empty())))
    });
    let with_games = listed.map_ok(move |room| {
        let games = games(client.clone(), room.id.clone());
        stream::iter([Ok(Part::Room(room))]).chain(games)
    });
    with_games.try_flatten()
}

fn games(
    client: RoomServiceClient<Link>,
    room_id: String,
) -> impl Stream<Item = Result<Part, Status>> {
    pages((client, room_id), |(mut client, room_id), page_token| async move {
        let request = ListGamesRequest { room_id, page_size: 0, page_token };
        let page = client.list_games(request).await?.into_inner();
        Ok((page.games, Some(page.next_page_token).filter(|it| !it.is_empty())))
    })
    .map_ok(Part::Game)
}

fn rated_games(player: PlayerId, store: RatingStore) -> impl Stream<Item = Result<Part, Status>> {
    pages(store, move |store, after: String| async move {
        let games = store.rated_games_of(player, &after).await?;
        let last = games.last().map(|game| game.room_id.clone());
        Ok((games, last))
    })
    .map_ok(Part::RatingChange)
}

fn searches(player: PlayerId, store: QueueStore) -> impl Stream<Item = Result<Part, Status>> {
    pages(store, move |store, after: Vec<u8>| async move {
        let (mut ids, searches): (Vec<_>, _) =
            store.searches_of(player, &after).await?.into_iter().unzip();
        Ok((searches, ids.pop()))
    })
    .map_ok(Part::Request)
}

fn requests(player: PlayerId, rooms: Link) -> impl Stream<Item = Result<Part, Status>> {
    pages(SeatingServiceClient::new(rooms), move |mut client, after_request_id| async move {
        let request = ListRequestsRequest { player_id: player.to_string(), after_request_id };
        let requests = client.list_requests(request).await?.into_inner().requests;
        let last = requests.last().map(|request| request.request_id.clone());
        Ok((requests, last))
    })
    .map_ok(Part::Request)
}

/// Streams the items of every page. `fetch` takes a copy of the source and a page's cursor, and
/// returns that page's items and the next cursor.
fn pages<S: Clone, C: Default, T, F>(
    source: S,
    fetch: impl Fn(S, C) -> F,
) -> impl Stream<Item = Result<T, Status>>
where
    F: Future<Output = Result<(Vec<T>, Option<C>), Status>>,
{
    let pages = stream::try_unfold(Some(C::default()), move |cursor| {
        let page = cursor.map(|cursor| fetch(source.clone(), cursor));
        async move {
            let Some(page) = page else { return Ok::<_, Status>(None) };
            let (items, next) = page.await?;
            Ok(Some((stream::iter(items).map(Ok), next)))
        }
    });
    pages.try_flatten()
}

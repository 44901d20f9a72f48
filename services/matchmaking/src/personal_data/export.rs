//! All that the services hold about one player, read a page at a time as it is sent.

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use noughts_base::Time;
use noughts_proto::{
    PlayerId,
    internal::v1::{
        ListEndpointsRequest, ListRequestsRequest, seating_service_client::SeatingServiceClient,
        subscriber_service_client::SubscriberServiceClient,
    },
    timestamp,
    v1::{
        ListGamesRequest, ListRoomsRequest, ModerationAction, Profile,
        export_my_data_response::Part, room_service_client::RoomServiceClient,
    },
};
use noughts_service::{Link, on_behalf_of, with_key};
use tonic::{Request, Status, codegen::BoxStream};

use crate::{
    moderation::actions::{self, NumberedAction},
    players::{PlayerRecord, PlayerStore},
    queue::QueueStore,
    ratings::RatingStore,
};

const ACTIONS_PER_PAGE: u32 = 200;

pub(crate) struct Exporter {
    pub players: PlayerStore,
    pub ratings: RatingStore,
    pub searches: QueueStore,
    pub rooms: Link,
    pub notifier: Option<Link>,
}

impl Exporter {
    pub(crate) async fn export(&self, record: PlayerRecord) -> Result<BoxStream<Part>, Status> {
        let player = record.player.id;
        let mut profile = Profile {
            suspension: record.suspension(),
            player: Some(record.player.into()),
            create_time: timestamp(record.create_time),
            seen_time: timestamp(record.seen_time),
            account: record.account,
            external_id: record.external_id.unwrap_or_default(),
            ratings: self.ratings.ratings_of(player).await?,
            device_code_expire_time: self.players.code_expiry(player).await?.and_then(timestamp),
            removed_names: self.players.removed_names(player).await?,
            ..Profile::default()
        };
        if let Some(mut notifier) = self.notifier.clone().map(SubscriberServiceClient::new) {
            let request = ListEndpointsRequest { player_id: player.to_string() };
            let listed = notifier.list_endpoints(request).await?.into_inner();
            profile.push_subscribe_times =
                listed.subscribe_times.into_iter().map(Time).filter_map(timestamp).collect();
            (profile.push_endpoints, profile.push_languages) = (listed.endpoints, listed.languages);
        }
        let parts = stream::iter([Ok(Part::Profile(profile))])
            .chain(rooms_with_games(player, self.rooms.clone()))
            .chain(rated_games(player, self.ratings.clone()))
            .chain(searches(player, self.searches.clone()))
            .chain(requests(player, self.rooms.clone()))
            .chain(actions(player, self.players.clone()));
        Ok(Box::pin(parts))
    }
}

fn rooms_with_games(player: PlayerId, rooms: Link) -> impl Stream<Item = Result<Part, Status>> {
    let client = RoomServiceClient::new(rooms);
    let listed = pages(client.clone(), move |mut client, page_token| async move {
        let request = ListRoomsRequest { include_closed: true, page_size: 0, page_token };
        // With a key, so that the rooms have their metadata.
        let page = client.list_rooms(with_key(on_behalf_of(player, request))).await?.into_inner();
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
        let page = client.list_games(with_key(Request::new(request))).await?.into_inner();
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

fn actions(player: PlayerId, store: PlayerStore) -> impl Stream<Item = Result<Part, Status>> {
    pages(store, move |store, before: Option<i64>| async move {
        let listed = actions::list(&store.database, Some(player), before, ACTIONS_PER_PAGE).await?;
        let last = listed.last().map(|last| Some(last.0));
        Ok((listed, last))
    })
    .map_ok(|NumberedAction(_, action)| {
        Part::Action(ModerationAction { actor: String::new(), ..action })
    })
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

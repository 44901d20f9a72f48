//! All that the services hold about one player, read a page at a time as it is sent.

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use noughts_proto::{
    PlayerId,
    internal::v1::{ListEndpointsRequest, subscriber_service_client::SubscriberServiceClient},
    v1::{
        ExportMyDataResponse, ListGamesRequest, ListRoomsRequest, export_my_data_response::Part,
        room_service_client::RoomServiceClient,
    },
};
use noughts_service::{Link, on_behalf_of};
use tonic::{Status, codegen::BoxStream};

use crate::store::Store;

pub(crate) async fn everything(
    player: PlayerId,
    store: &Store,
    rooms: Link,
    notifier: Option<Link>,
) -> Result<BoxStream<ExportMyDataResponse>, Status> {
    let mut profile = store.profile(player).await?;
    if let Some(mut notifier) = notifier.map(SubscriberServiceClient::new) {
        let request = ListEndpointsRequest { player_id: player.to_string() };
        profile.push_endpoints = notifier.list_endpoints(request).await?.into_inner().endpoints;
    }
    let client = RoomServiceClient::new(rooms);
    let lister = client.clone();
    let rooms = pages(move |page_token| {
        let (mut client, request) =
            (lister.clone(), ListRoomsRequest { include_closed: true, page_size: 0, page_token });
        async move {
            let page = client.list_rooms(on_behalf_of(player, request)).await?.into_inner();
            Ok((page.rooms, page.next_page_token))
        }
    });
    let with_games = rooms.map_ok(move |room| {
        let games = games(client.clone(), room.id.clone());
        stream::iter([Ok(Part::Room(room))]).chain(games)
    });
    let parts = stream::iter([Ok(Part::Profile(profile))]).chain(with_games.try_flatten());
    Ok(Box::pin(parts.map_ok(|part| ExportMyDataResponse { part: Some(part) })))
}

fn games(
    client: RoomServiceClient<Link>,
    room_id: String,
) -> impl Stream<Item = Result<Part, Status>> {
    pages(move |page_token| {
        let (mut client, request) = (
            client.clone(),
            ListGamesRequest { room_id: room_id.clone(), page_size: 0, page_token },
        );
        async move {
            let page = client.list_games(request).await?.into_inner();
            Ok((page.games, page.next_page_token))
        }
    })
    .map_ok(Part::Game)
}

/// `fetch` takes a page's token, and gives its items and the next token.
fn pages<T, F>(fetch: impl Fn(String) -> F) -> impl Stream<Item = Result<T, Status>>
where
    F: Future<Output = Result<(Vec<T>, String), Status>>,
{
    let pages = stream::try_unfold(Some(String::new()), move |token| {
        let page = token.map(&fetch);
        async move {
            let Some(page) = page else { return Ok::<_, Status>(None) };
            let (items, next) = page.await?;
            Ok(Some((stream::iter(items).map(Ok), Some(next).filter(|it| !it.is_empty()))))
        }
    });
    pages.try_flatten()
}

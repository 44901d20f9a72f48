//! Long pages, and callers who do not read them.

use futures_util::{StreamExt, future::join_all, stream};
use http_body_util::Full;
use prost::Message;
use tonic::{Status, body::Body, transport::Endpoint};
use tower::ServiceExt;

use crate::harness::*;

const GAMES: i32 = 100;
const PAGE_BYTES: usize = 128 * 1024;

fn biggest_board() -> Option<Rules> {
    Some(Rules::board(19, 19, 19))
}

/// Only the first is played. The others are copies of it, which is much quicker.
async fn room_of_long_games(suite: &Suite) -> Room {
    let (me, anyone) = (suite.guest().await, SeatChoice::default);
    let mut room = me.start_shared_game(anyone(), anyone(), biggest_board()).await.unwrap();
    for square in 0..320 {
        room = me.make_move(&room, square).await.unwrap();
    }
    for _ in 0..GAMES {
        room = me.offer_rematch(&me.resign(&room).await.unwrap()).await.unwrap();
    }
    // A field that comes again replaces the first, and the game's number is field 1.
    let copy = "UPDATE games SET game = unhex(printf('%s08%02x', (SELECT hex(game) FROM games WHERE number = 1), number))
                WHERE number > 1";
    suite.sql("rooms", copy).await;
    room
}

#[tokio::test]
async fn pages_of_games_are_cut_by_bytes_and_those_left_unread_are_bounded_and_time_out() {
    let suite = Suite::with_limits(&[]);
    let (room, mut table) = (room_of_long_games(&suite).await, suite.table().await);
    let reader = suite.visitor().impatient();
    let request =
        ListGamesRequest { room_id: room.id.clone(), page_size: 200, ..Default::default() };
    let page = reader.raw_rooms().list_games(request.clone()).await.unwrap().into_inner();
    assert!(
        (PAGE_BYTES..PAGE_BYTES + 4096).contains(&page.encoded_len()),
        "{}",
        page.encoded_len()
    );
    let games = reader.games(&room.id).await.unwrap();
    assert_eq!(Vec::from_iter(games.iter().map(|it| it.number)), Vec::from_iter(1..=GAMES + 1));

    let deaf =
        Endpoint::from_shared(suite.url()).unwrap().initial_stream_window_size(1).connect_lazy();
    let ask = |_| {
        let head = http::Request::post("/noughts.v1.RoomService/ListGames")
            .header("content-type", "application/grpc");
        deaf.clone().oneshot(head.body(Body::new(Full::from(framed(&request)))).unwrap())
    };
    let replies = Vec::from_iter(join_all((0..200).map(ask)).await.into_iter().map(Result::unwrap));
    let refusals =
        Vec::from_iter(replies.iter().filter_map(|it| Status::from_header_map(it.headers())));
    assert!(
        refusals
            .iter()
            .all(|it| it.message().contains("too many unread replies from your network"))
    );
    let unread_mib = ((replies.len() - refusals.len()) * page.encoded_len()) >> 20;
    assert_eq!(unread_mib, 16);

    table.play(&FIRST_WINS).await;
    refused(reader.games(&room.id).await, ErrorReason::RateLimited);
    // Until the server has closed the connection of the unread replies, which are still held here.
    eventually(async || reader.games(&room.id).await.ok()).await;
    drop(replies);
}

#[tokio::test]
async fn a_page_of_rooms_is_cut_by_bytes() {
    let suite = Suite::start(Layout::OneProcess);
    let (me, long_name) = (suite.guest().await, || SeatChoice::default().name("👩‍🚀".repeat(23)));
    join_all((0..150).map(|_| me.start_shared_game(long_name(), long_name(), biggest_board())))
        .await;
    let request = ListRoomsRequest { page_size: 200, ..Default::default() };
    let page = me.raw_rooms().list_rooms(request).await.unwrap().into_inner();
    assert!(
        (PAGE_BYTES..PAGE_BYTES + 4096).contains(&page.encoded_len()),
        "{}",
        page.encoded_len()
    );
    let request =
        ListRoomsRequest { page_size: 200, page_token: page.next_page_token, ..Default::default() };
    let rest = me.raw_rooms().list_rooms(request).await.unwrap().into_inner();
    assert_eq!(
        ([page.rooms, rest.rooms].concat(), &*rest.next_page_token),
        (me.rooms(false).await.unwrap(), "")
    );
}

#[tokio::test]
async fn answers_that_wait_on_a_play_stream_count_as_unread() {
    let suite = Suite::with_limits(&[]);
    let (room, reader) = (room_of_long_games(&suite).await, suite.visitor().impatient());
    let command = play_request::Command::ListGames(ListGamesRequest {
        room_id: room.id.clone(),
        page_size: 200,
        ..Default::default()
    });
    let mut unread = Vec::new();
    // Each stays within a player's own limit.
    for _ in 0..3 {
        let commands = (1..=60).map(|id| PlayRequest {
            id,
            command: Some(command.clone()),
            ..Default::default()
        });
        let commands = stream::iter(Vec::from_iter(commands)).chain(stream::pending());
        unread.push(suite.guest().await.raw_rooms().play(commands).await.unwrap());
    }
    let refusal = eventually(async || reader.games(&room.id).await.err()).await;
    assert!(refusal.to_string().contains("unread replies"), "{refusal}");
}

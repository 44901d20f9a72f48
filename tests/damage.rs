//! A damaged row affects only the room or the pair that it belongs to.

use noughts_proto::v1::export_my_data_response::Part;

use crate::{
    admin::{admin_json, administered},
    harness::*,
};

in_layouts! {
    a_damaged_room_hides_no_other_and_can_be_got_rid_of: one_process, postgres;
    a_game_goes_on_although_its_history_is_damaged: one_process, postgres;
    a_pair_whose_room_is_refused_for_good_can_search_again: one_process, postgres;
}

/// A literal that is no message.
fn garbage(suite: &Suite) -> &'static str {
    if suite.database_url.is_some() { r"'\xffff'" } else { "x'ffff'" }
}

async fn damage(suite: &mut Suite, sql: &str) {
    suite.kill_all();
    suite.sql("rooms", &sql.replace("GARBAGE", garbage(suite))).await;
    suite.restart();
}

async fn a_damaged_room_hides_no_other_and_can_be_got_rid_of(layout: Layout) {
    let (mut suite, _) = administered(layout);
    let mut sound = suite.table().await;
    let (x, o) = (sound.x.clone(), sound.o.clone());
    let [first, second] = [
        Table::seat(x.clone(), o.clone()).await.room,
        Table::seat(x.clone(), o.clone()).await.room,
    ];
    damage(
        &mut suite,
        &format!("UPDATE rooms SET state = GARBAGE WHERE id <> '{}'", sound.room.id),
    )
    .await;

    refused(x.room(&first.id).await, ErrorReason::RoomDamaged);
    assert_eq!(o.rooms(true).await.unwrap(), [sound.room.clone()]);
    let one_at_a_time = ListRoomsRequest { page_size: 1, ..Default::default() };
    let page = x.raw_rooms().list_rooms(one_at_a_time).await.unwrap().into_inner();
    assert!(page.rooms.is_empty() && !page.next_page_token.is_empty());
    assert_eq!(
        x.export().await.unwrap().iter().filter(|it| matches!(it, Part::Room(_))).count(),
        1
    );
    let mut inbox = o.inbox_stream().await;
    assert_eq!(until(&mut inbox, |_| true).await.rooms, [sound.room.clone()]);
    sound.play(&[4]).await;
    until(&mut inbox, |news| news.rooms == [sound.room.clone()]).await;
    let logs =
        || String::from_iter((0..2).filter_map(|it| suite.replica("rooms", it)).map(Process::log));
    eventually(async || logs().contains(&format!("room {} is damaged", first.id)).then_some(()))
        .await;

    assert_eq!(admin_json(&mut suite, &["close", &first.url])["deleted"], true);
    refused(x.room(&first.id).await, ErrorReason::RoomNotFound);
    // The other one could still have the deleted player's name in it.
    admin_json(&mut suite, &["delete-player", &x.id]);
    let closed = until(&mut inbox, |news| !news.rooms.is_empty()).await.rooms.remove(0);
    let by_operator =
        room_event::Kind::RoomClosed(RoomClosed { by_operator: true, ..Default::default() });
    assert_eq!(
        (closed.x.unwrap().deleted, closed.last_event.unwrap().kind),
        (true, Some(by_operator))
    );
    eventually(async || {
        o.room(&second.id).await.err().filter(|it| it.reason() == Some(ErrorReason::RoomNotFound))
    })
    .await;
    assert_eq!(suite.sql("rooms", "SELECT DISTINCT room_id FROM seats").await, [sound.room.id]);
}

async fn a_game_goes_on_although_its_history_is_damaged(layout: Layout) {
    let mut suite = Suite::start(layout);
    let mut table = suite.table().await;
    for _ in 0..2 {
        table.play(&CATS_GAME).await;
        table.rematch().await;
    }
    damage(&mut suite, "UPDATE games SET game = GARBAGE WHERE number = 1").await;
    damage(&mut suite, "UPDATE event_pages SET events = GARBAGE").await;

    let games = table.x.games(&table.room.id).await.unwrap();
    assert_eq!(Vec::from_iter(games.iter().map(|game| game.number)), [2, 3]);
    let news = until(&mut table.o.stream(&table.room, Some(0)).await.unwrap(), |_| true).await;
    assert!(news.events_truncated && news.room.as_ref() == Some(&table.room));
    table.play(&FIRST_WINS).await;
}

#[tokio::test]
async fn a_damaged_result_holds_up_neither_the_feed_nor_the_ratings() {
    let mut suite = Suite::with_keys(Layout::FourProcesses, &[]);
    let (mut damaged, mut sound) =
        (suite.fixture(NewMatch::rated).await, suite.fixture(NewMatch::rated).await);
    suite.kill("matchmaking");
    damaged.play(&FIRST_WINS).await;
    sound.play(&FIRST_WINS).await;
    damage(
        &mut suite,
        &format!("UPDATE rooms SET state = GARBAGE WHERE id = '{}'", damaged.room.id),
    )
    .await;
    let [x, o] = sound.counted().await;
    assert!(x.new_rating > o.new_rating);
    assert_eq!(
        Vec::from_iter(suite.backend().feed(1).await.into_iter().map(|it| it.room_id)),
        [sound.room.id]
    );
}

async fn a_pair_whose_room_is_refused_for_good_can_search_again(layout: Layout) {
    let suite = Suite::start(layout);
    let (x, o) = (suite.guest().await, suite.guest().await);
    let pair = format!(
        "INSERT INTO pairs (room_id, x_player_id, o_player_id, room, due_time) VALUES ('01AB23CD45EF', '{}', '{}', {}, {})",
        x.id,
        o.id,
        garbage(&suite),
        i64::MAX
    );
    suite.sql("matchmaking", &pair).await;
    let find = async |player: &Caller| {
        let mut search = player.find_match(SeatChoice::default(), None, false);
        loop {
            if let Some(find_match_response::Progress::Room(room)) =
                next_news(&mut search).await.progress
            {
                return room.id;
            }
        }
    };
    let (of_x, of_o) = tokio::join!(find(&x), find(&o));
    assert_eq!(of_x, of_o);
}

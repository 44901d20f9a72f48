//! Who sees a name that a player has typed.

use crate::harness::*;

in_layouts! {
    strangers_see_an_alias_everywhere_and_a_friend_sees_the_name: one_process;
}

const NAME: &str = "Ana Souza";
const TYPED_FOR_THE_SEARCH: &str = "call me 555 0100";

/// A finished rated game of two who have each typed a name, X for themselves and O for the search.
async fn rated_game(suite: &Suite) -> Table {
    let (x, o) = (suite.guest().await, suite.guest().await);
    x.rename(NAME).await.unwrap();
    let wish = FindMatchRequest { rated: true, ..Default::default() };
    let _waiting = x.search(wish.clone()).await;
    let mut search =
        o.search(FindMatchRequest { name: Some(TYPED_FOR_THE_SEARCH.into()), ..wish }).await;
    let mut table = Table { room: room_found(&mut search).await, x, o };
    table.play(&FIRST_WINS).await;
    table.counted().await;
    table
}

fn seat_names(room: &Room) -> [&str; 2] {
    [&room.x, &room.o].map(|seat| &*seat.as_ref().unwrap().name)
}

async fn leaders(caller: &Caller) -> Vec<String> {
    let entries = caller.leaderboard(None, "").await.unwrap().entries;
    entries.into_iter().map(|entry| entry.player.unwrap().name).collect()
}

async fn strangers_see_an_alias_everywhere_and_a_friend_sees_the_name(layout: Layout) {
    let suite = Suite::start(layout);
    assert_eq!(suite.visitor().server_info().await.unwrap().public_names(), PublicNames::Generated);
    let Table { x, o, room } = rated_game(&suite).await;
    let aliases = [x.me().await, o.me().await].map(|me| me.unwrap().player.unwrap().alias);
    assert_eq!(seat_names(&room), aliases);
    assert_eq!(leaders(&o).await, aliases);

    let preview = http_get(&room.url);
    assert!(preview.contains(&aliases[0]), "{preview}");
    let events = next_news(&mut o.watch_room(&room.id, Some(0))).await;
    let seen =
        format!("{preview} {events:?} {:?} {:?}", o.export().await, o.leaderboard(None, "").await);
    let logs = ["gateway", "matchmaking", "rooms"].map(|service| suite.process(service).log());
    for text in logs.iter().chain([&seen]) {
        assert!(!text.contains(NAME) && !text.contains(TYPED_FOR_THE_SEARCH), "{text}");
    }

    assert_eq!(seat_names(&Table::seat(x.clone(), o).await.room)[0], NAME);
    let cleared = x.clear_name().await.unwrap();
    assert_eq!((&*cleared.name, &cleared.alias), ("", &aliases[0]));
    assert_eq!(x.me().await.unwrap().player, Some(cleared));
    let both = UpdateMeRequest { name: Some(NAME.into()), clear_name: true };
    let mut players = player_service_client::PlayerServiceClient::new(x.wire());
    refused(players.update_me(both).await, ErrorReason::InvalidRequest);
}

#[tokio::test]
async fn an_operator_can_have_typed_names_shown_and_take_that_back() {
    let mut suite = Suite::with_flags(Layout::OneProcess, &["--public-names=typed"]);
    assert_eq!(suite.visitor().server_info().await.unwrap().public_names(), PublicNames::Typed);
    let Table { x, o, room } = rated_game(&suite).await;
    assert_eq!(seat_names(&room), [NAME, TYPED_FOR_THE_SEARCH]);
    assert_eq!(leaders(&o).await, [NAME, ""]);

    suite.flags.clear();
    suite.restart();
    assert_eq!(leaders(&o).await[0], x.me().await.unwrap().player.unwrap().alias);
    assert_eq!(o.latest(&room).await, room);
}

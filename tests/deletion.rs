//! A player's data: exporting it, deleting it, and letting it lapse.

use std::{fs, process::Command, time::Duration};

use futures_util::{StreamExt, stream};
use serde_json::json;
use tonic::{Code, Status};

use crate::{
    admin::{admin_json, administered},
    harness::{export_my_data_response::Part, *},
    push::subscribe,
};

in_layouts! {
    an_export_has_the_profile_and_every_game_of_every_room: one_process, postgres;
    deletion_leaves_no_name_or_subscription_anywhere_and_the_other_player_keeps_the_games: one_process, postgres;
    closed_rooms_and_unused_guests_go_only_if_the_operator_says_so: one_process, postgres;
    deletion_is_finished_by_services_that_were_down: four_processes;
    a_replica_with_the_room_in_its_cache_cannot_write_the_name_back: replicas;
}

const NAME: &str = "Zebediah Quux";
const DEVICE: &str = "/the-phone-of-zebediah";
const DAY: Duration = Duration::from_hours(24);

/// With a player who has a name and a subscription.
async fn with_zebediah(layout: Layout) -> (Suite, Caller) {
    let receiver = Receiver::start().await;
    let mut suite = Suite::stopped(layout, &["--push-allow", &receiver.url]);
    suite.has_notifier = true;
    suite.fake_the_clock();
    suite.restart();
    let me = suite.guest().await;
    me.rename(NAME).await.unwrap();
    subscribe(&me, receiver.url + DEVICE).await.unwrap();
    (suite, me)
}

/// All that is stored: every byte of SQLite's files and logs, or a dump of PostgreSQL.
fn stored(suite: &Suite) -> String {
    if let Some(url) = &suite.database_url {
        return output_of(
            Command::new(program("pg_dump")).arg(url).env("PGOPTIONS", "-c bytea_output=escape"),
        );
    }
    let files = fs::read_dir(suite.folder.path().join("noughts-data")).unwrap();
    let bytes = Vec::from_iter(files.flat_map(|file| fs::read(file.unwrap().path()).unwrap()));
    String::from_utf8_lossy(&bytes).into()
}

async fn until_forgotten(suite: &mut Suite) {
    eventually(async || {
        // To the erasure's next pass.
        suite.skip(Duration::from_secs(30));
        let stored = stored(suite);
        (!stored.contains(NAME) && !stored.contains(DEVICE)).then_some(())
    })
    .await;
}

async fn nameless(viewer: &Caller, room: &Room) -> Room {
    let has_no_name =
        |room: &Room| [&room.x, &room.o].into_iter().flatten().any(|seat| seat.deleted);
    let room = eventually(async || Some(viewer.latest(room).await).filter(has_no_name)).await;
    assert!(room.status() == RoomStatus::Closed && !format!("{room:?}").contains(NAME), "{room:?}");
    room
}

async fn an_export_has_the_profile_and_every_game_of_every_room(layout: Layout) {
    let (suite, me) = with_zebediah(layout).await;
    let mut rated = Table::of_strangers(None, me.clone(), suite.guest().await).await;
    rated.play(&FIRST_WINS).await;
    let [change, _] = rated.counted().await;
    // More than a page of games, and of rooms.
    for _ in 0..50 {
        rated.rematch().await;
        rated.room = me.resign(&rated.room).await.unwrap();
        me.close_room(&me.host().await.id).await.unwrap();
    }

    let code = me.create_device_code().await.unwrap();
    let mut parts = me.export().await.unwrap();
    let Part::Profile(profile) = parts.remove(0) else { panic!("{parts:?}") };
    assert_eq!(profile.player, me.me().await.unwrap().player);
    assert_eq!(
        (profile.push_subscribe_times.len(), profile.device_code_expire_time),
        (1, code.expire_time)
    );
    assert!(matches!(&profile.push_endpoints[..], [endpoint] if endpoint.ends_with(DEVICE)));
    let [BoardRating { rules, rating, games: 1, count_time: Some(_), .. }] = &profile.ratings[..]
    else {
        panic!("{profile:?}")
    };
    assert_eq!((*rules, rating.round()), (Some(Rules::CLASSIC), change.new_rating.round()));
    let rooms = me.rooms(true).await.unwrap().into_iter().map(Part::Room);
    let games = me.games(&rated.room.id).await.unwrap().into_iter().map(Part::Game);
    let rest = parts.split_off(102);
    assert_eq!(parts, Vec::from_iter(rooms.chain(games)));

    let [Part::RatingChange(game), Part::Request(search), requests @ ..] = &rest[..] else {
        panic!("{rest:?}")
    };
    assert_eq!(
        (&game.room_id, game.mark(), &search.room_id),
        (&rated.room.id, Mark::X, &rated.room.id)
    );
    assert_eq!((game.old_rating, game.new_rating), (change.old_rating, change.new_rating));
    assert_eq!(
        requests
            .iter()
            .filter(|it| matches!(it, Part::Request(it) if it.request_id.len() == 32))
            .count(),
        50
    );
}

async fn deletion_leaves_no_name_or_subscription_anywhere_and_the_other_player_keeps_the_games(
    layout: Layout,
) {
    let (mut suite, me) = with_zebediah(layout).await;
    let friend = suite.guest().await;
    let mut rated = Table::of_strangers(None, me.clone(), friend.clone()).await;
    rated.play(&FIRST_WINS).await;
    rated.counted().await;
    let finished = me.close_room(&rated.room.id).await.unwrap();
    let mut running = Table::seat(friend.clone(), me.clone()).await;
    running.play(&[4, 0]).await;
    let named = SeatChoice::default().name(NAME);
    let shared = me.start_shared_game(named.clone(), named, None).await.unwrap();
    let alone = [
        me.host().await,
        me.start_computer_game("nino", SeatChoice::default(), None).await.unwrap(),
        shared,
    ];
    let code = me.create_device_code().await.unwrap().code;
    let before = stored(&suite);
    assert!(before.contains(NAME) && before.contains(DEVICE));
    me.me().await.unwrap();
    let _search = me.search(FindMatchRequest::default()).await;
    let mut watching = eventually(async || friend.stream(&running.room, None).await.ok()).await;

    me.delete_me().await.unwrap();
    me.delete_me().await.unwrap();
    refused(me.me().await, ErrorReason::TokenInvalid);
    refused(me.export().await, ErrorReason::TokenInvalid);
    refused(me.create_invite(SeatChoice::default(), None).await, ErrorReason::TokenInvalid);
    refused(
        me.accept_invite(&friend.host().await.id, SeatChoice::default()).await,
        ErrorReason::TokenInvalid,
    );
    refused(friend.redeem_device_code(&code).await, ErrorReason::CodeNotFound);

    let closed = room_until(&mut watching, |room| room.status() == RoomStatus::Closed).await;
    assert_eq!(
        (ending(&closed), &*closed.o.as_ref().unwrap().name),
        ((Mark::X, EndReason::Resignation), "Deleted player")
    );
    assert_eq!(game(&closed).moves.len(), 2);
    assert_eq!(nameless(&friend, &finished).await.game, finished.game);
    for room in &alone {
        nameless(&friend, room).await;
    }
    until_forgotten(&mut suite).await;
    let endpoint = suite.flags[1].clone() + DEVICE;
    // Once the gateway has found the notifier again.
    let is_an_answer = |answer: &Result<(), Status>| {
        !answer.as_ref().is_err_and(|it| it.code() == Code::Unavailable)
    };
    refused(
        eventually(async || Some(subscribe(&me, endpoint.clone()).await).filter(is_an_answer))
            .await,
        ErrorReason::TokenInvalid,
    );
    let board = friend.leaderboard(None, "").await.unwrap();
    assert_eq!(
        Vec::from_iter(board.entries.iter().map(|it| &it.player.as_ref().unwrap().id)),
        [&friend.id]
    );
    eventually(async || {
        let changes = friend.rating_changes(&finished.id).await.unwrap().unwrap();
        (changes.iter().filter(|change| change.new_rating > 0.0).count() == 1).then_some(())
    })
    .await;
    assert_eq!(friend.games(&finished.id).await.unwrap(), [finished.game.unwrap()]);
}

/// Among many, because SQLite moves rows between pages as a table grows and shrinks.
#[tokio::test]
async fn no_file_keeps_the_name_of_any_of_a_crowd_who_are_deleted_or_clear_it() {
    let suite = Suite::start(Layout::OneProcess);
    let visitor = suite.visitor();
    let join = async |number: usize| {
        let name = if number.is_multiple_of(3) {
            format!("Stays {number}")
        } else {
            format!("{NAME} {number}")
        };
        let me = visitor.bearing(&visitor.create_guest(Some(&name)).await.unwrap().token).unary();
        if number % 3 < 2 {
            let room = me
                .start_shared_game(SeatChoice::default().name(name), SeatChoice::default(), None)
                .await
                .unwrap();
            me.make_move(&room, 4).await.unwrap();
        }
        (number, me)
    };
    let crowd: Vec<_> = stream::iter(0..900).map(join).buffered(20).collect().await;
    let leave = async |(number, me): (usize, Caller)| match number % 3 {
        1 => me.delete_me().await.unwrap(),
        2 => drop(me.clear_name().await.unwrap()),
        _ => {}
    };
    stream::iter(crowd).for_each_concurrent(20, leave).await;
    eventually(async || (!stored(&suite).contains(NAME)).then_some(())).await;
    assert!(stored(&suite).contains("Stays 897"));
}

async fn deletion_is_finished_by_services_that_were_down(layout: Layout) {
    let (mut suite, me) = with_zebediah(layout).await;
    let Table { o, room, .. } = Table::seat(me.clone(), suite.guest().await).await;
    suite.kill("rooms");
    suite.kill("notifier");
    me.delete_me().await.unwrap();
    suite.restart();
    until_forgotten(&mut suite).await;
    nameless(&o, &room).await;
}

async fn a_replica_with_the_room_in_its_cache_cannot_write_the_name_back(layout: Layout) {
    let (mut suite, me) = with_zebediah(layout).await;
    // So that no replica hears of another's change.
    suite.nats = None;
    suite.restart();
    suite.make_gateways_disagree(true);
    let friend = suite.guest().await;
    let Table { room, .. } = Table::seat(friend.clone(), me.clone()).await;
    let at_each = [0, 1].map(|replica| friend.at(&suite.url_of_replica("gateway", replica)));
    for friend in &at_each {
        friend.latest(&room).await;
    }
    me.delete_me().await.unwrap();
    until_forgotten(&mut suite).await;
    for friend in &at_each {
        refused(friend.make_move(&room, 4).await, ErrorReason::RoomClosed);
        nameless(friend, &room).await;
    }
    assert!(!stored(&suite).contains(NAME));
}

async fn closed_rooms_and_unused_guests_go_only_if_the_operator_says_so(layout: Layout) {
    let (mut suite, _) = administered(layout);
    suite.flags.push("--close-after=100d".into());
    suite.fake_the_clock();
    suite.restart();
    let rated = async || {
        let mut table = Table::of_strangers(None, suite.guest().await, suite.guest().await).await;
        table.play(&FIRST_WINS).await;
        table.counted().await;
        table
    };
    let (old, open, recent) = (rated().await, suite.table().await, rated().await);
    let (unused, returning) = (suite.guest().await, suite.guest().await);
    old.x.close_room(&old.room.id).await.unwrap();
    suite.skip(29 * DAY);
    recent.x.close_room(&recent.room.id).await.unwrap();
    returning.me().await.unwrap();
    suite.skip(2 * DAY);
    suite.restart();
    old.o.latest(&old.room).await;

    suite.flags.push("--delete-after=30d".into());
    suite.restart();
    refused(
        eventually(async || old.o.room(&old.room.id).await.err().map(Err::<(), _>)).await,
        ErrorReason::RoomNotFound,
    );
    // Asking after a guest would be a use of them.
    let kept = json!({ "players": 5, "rooms": 2, "openRooms": 1 });
    eventually(async || (admin_json(&mut suite, &["totals"]) == kept).then_some(())).await;
    for gone in [&unused, &old.x, &old.o] {
        refused(gone.me().await, ErrorReason::TokenInvalid);
    }
    returning.me().await.unwrap();
    assert_eq!(open.x.rooms(true).await.unwrap(), [open.room]);
    assert_eq!(recent.o.rooms(true).await.unwrap().len(), 1);
    for table in ["counted_games", "rating_changes", "searches"] {
        let rooms =
            suite.sql("matchmaking", &format!("SELECT DISTINCT room_id FROM {table}")).await;
        assert_eq!(rooms, [&*recent.room.id], "{table}");
    }
}

#[tokio::test]
async fn an_operator_can_delete_a_player() {
    let (mut suite, _) = administered(Layout::OneProcess);
    let Table { x, o, room } = suite.table().await;
    assert!(output_of(&mut suite.tool(&["admin", "show", &room.id])).contains(&x.id));
    assert_eq!(admin_json(&mut suite, &["delete-player", &x.id]), json!({ "deleted": true }));
    refused(x.me().await, ErrorReason::TokenInvalid);
    assert_eq!(ending(&nameless(&o, &room).await), (Mark::O, EndReason::Resignation));
    assert!(
        complaint(&mut suite.tool(&["admin", "delete-player", &x.id])).contains("no player has")
    );
}

//! Matches that a backend makes, and series. The rules of both are tested in the rooms service.

use std::time::Duration;

use noughts_client::InviteOptions;

use crate::harness::{ErrorReason::*, *};

in_layouts! {
    a_series_goes_on_by_itself_and_is_rated_once_by_its_outcome: one_process, postgres;
    a_turn_limit_ends_a_match_with_nobody_connected_but_not_for_an_outage: one_process, postgres;
    a_request_id_outlasts_a_change_of_key_and_both_players_are_told: one_process, replicas;
    an_invite_can_be_a_private_series: one_process;
}

async fn a_series_goes_on_by_itself_and_is_rated_once_by_its_outcome(layout: Layout) {
    let mut suite = Suite::stopped(layout, &KEY_FLAGS);
    suite.fake_the_clock();
    suite.restart();
    let mut table = suite.fixture(|it| it.series(Series::first_to(2)).rated()).await;
    assert_eq!((table.room.mode(), names(&table.room)), (RoomMode::Match, ["Ana", "Ben"]));
    refused(table.x.close_room(&table.room.id).await, GameInProgress);
    table.play(&FIRST_WINS).await;

    suite.restart();
    let mut stream = table.o.stream(&table.room, None).await.unwrap();
    suite.skip(Duration::from_secs(15));
    table.room = room_until(&mut stream, |room| game(room).number == 2).await;
    table.play(&CATS_GAME).await;
    assert_eq!(table.x.rating_changes(&table.room.id).await.unwrap(), None);
    let room = table.x.resign_series(&table.room).await.unwrap();
    assert_eq!((room.series.unwrap().winner(), room.status()), (Mark::O, RoomStatus::Closed));

    let [x, o] = table.counted().await;
    assert!(x.new_rating < o.new_rating);
    assert_eq!(table.x.leaderboard(None, "").await.unwrap().my_entry.unwrap().games, 1);
    let feed = suite.backend().feed(3).await;
    let shown = feed.iter().map(|it| (it.played, it.rated, it.series.unwrap().finished));
    assert_eq!(
        Vec::from_iter(shown),
        [(true, false, false), (true, false, false), (false, true, true)]
    );
}

async fn a_turn_limit_ends_a_match_with_nobody_connected_but_not_for_an_outage(layout: Layout) {
    let mut suite = Suite::stopped(layout, &KEY_FLAGS);
    suite.has_outages = true;
    suite.fake_the_clock();
    suite.restart();
    let limit = Duration::from_hours(1);
    let mut table = suite.fixture(|it| it.series(Series::first_to(3)).turn_limit(limit)).await;
    suite.kill_all();
    suite.skip(5 * limit);
    suite.restart();
    table.play(&[4]).await;

    suite.has_outages = false;
    suite.restart();
    suite.skip(2 * limit);
    let result = suite.backend().feed(1).await.remove(0);
    let room = table.x.latest(&table.room).await;
    assert_eq!(
        (ending(&room), result.series.unwrap().winner()),
        ((Mark::X, EndReason::NoShow), Mark::X)
    );
    assert_eq!((result.game, result.played), (room.game, false));
}

async fn a_request_id_outlasts_a_change_of_key_and_both_players_are_told(layout: Layout) {
    let hook = Receiver::start().await;
    let mut suite = Suite::stopped(layout, &[KEY_FLAGS[0], "--notify-after=0s"]);
    suite.flags.extend(hook.webhook_flags());
    suite.has_notifier = true;
    suite.restart();
    let Table { x, o, room } =
        suite.fixture(|it| it.request_id("round 1").metadata("league", "seven")).await;
    assert_eq!(room.metadata["league"], "seven");
    for player in [&x, &o] {
        assert!(player.rooms(false).await.unwrap()[0].metadata.is_empty());
        let owed = ["match.created", &player.id, &room.id];
        eventually(async || hook.accepted().into_iter().find(|gist| *gist == owed)).await;
    }

    let new_key = "n".repeat(32);
    suite.flags[0] = format!("--api-key={new_key}");
    suite.restart();
    let again = || NewMatch::between(&x.id, &o.id).request_id("round 1");
    refused(suite.backend().create_match(again()).await, TokenInvalid);
    let backend = x.bearing(&new_key);
    assert_eq!(backend.create_match(again()).await.unwrap(), room);
    backend.suspend_player(&o.id, None, "").await.unwrap();
    assert_eq!(backend.create_match(again()).await.unwrap(), room);
    refused(backend.create_match(again().request_id("round 2")).await, PlayerSuspended);
}

async fn an_invite_can_be_a_private_series(layout: Layout) {
    let suite = Suite::start(layout);
    let (x, o, visitor) = (suite.guest().await, suite.guest().await, suite.visitor());
    let options = InviteOptions::default().series(Series::first_to(2)).private();
    let invite = x.create_invite_with(SeatChoice::default(), None, options).await.unwrap();
    assert_eq!(invite.series, Some(Series::first_to(2).with_max_games(6)));
    let mut early = visitor.stream(&invite, None).await.unwrap();
    until(&mut early, |_| true).await;

    let room = o.accept_invite(&invite.url, SeatChoice::default()).await.unwrap();
    let (news, end) = drain(&mut early).await;
    refused(end, RoomNotFound);
    assert!(!format!("{news:?}").contains(&o.id));
    let mut table = Table { x, o, room };
    table.play(&FIRST_WINS).await;
    table.rematch().await;
    let room = table.o.resign(&table.room).await.unwrap();
    assert_eq!((room.series.unwrap().winner(), room.status()), (Mark::X, RoomStatus::GameOver));
}

//! Strangers who call off or leave, and friends who are away when the clocks would start.

use std::time::Duration;

use noughts_client::Error;
use tonic::Streaming;

use crate::harness::{room_event::Kind, *};

in_layouts! {
    a_leaver_can_be_claimed_against_after_a_minute: one_process, replicas;
    after_a_call_off_anyone_else_comes_first: one_process, postgres;
    a_deleted_player_s_search_is_not_paired: one_process, postgres;
}

const MINUTE: Duration = Duration::from_mins(1);

async fn strangers(suite: &Suite, rules: Option<Rules>) -> Table {
    Table::of_strangers(rules, suite.guest().await, suite.guest().await).await
}

async fn watching(caller: &Caller, room: &Room) -> Streaming<WatchRoomResponse> {
    caller.stream(room, None).await.unwrap()
}

/// The news that names a time for a claim against a leaver.
async fn news_of_a_leaver(stream: &mut Streaming<WatchRoomResponse>) -> WatchRoomResponse {
    until(stream, |news| news.presence.is_some_and(|it| it.claimable_time.is_some())).await
}

async fn a_leaver_can_be_claimed_against_after_a_minute(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut table = strangers(&suite, timed(600.0, 5.0)).await;
    let leavers_stream = watching(&table.o, &table.room).await;
    table.play(&[4, 0, 8]).await;
    refused(table.x.claim_win(&table.room).await, ErrorReason::ClaimNotAllowed);
    drop(leavers_stream);
    news_of_a_leaver(&mut watching(&table.x, &table.room).await).await;

    // Whoever takes the room over knows that O had watched, but not for how long it has been away.
    suite.skip(MINUTE);
    suite.restart();
    table.x = table.x.at(&suite.url());
    let news = news_of_a_leaver(&mut watching(&table.x, &table.room).await).await;
    let wait = system_time(news.presence.unwrap().claimable_time)
        .duration_since(system_time(news.server_time));
    assert!(wait.unwrap() <= MINUTE);
    refused(table.x.claim_win(&table.room).await, ErrorReason::ClaimTooEarly);
    suite.skip(MINUTE);
    assert_eq!(
        ending(&table.x.claim_win(&table.room).await.unwrap()),
        (Mark::X, EndReason::NoShow)
    );
    table.counted().await;
}

#[tokio::test]
async fn a_player_who_watches_through_another_replica_is_no_leaver() {
    let mut suite = Suite::with_fake_clock(Layout::Replicas);
    let mut table = strangers(&suite, timed(3600.0, 0.0)).await;
    suite.make_gateways_disagree(true);
    let [x, o] = [(&table.x, 0), (&table.o, 1)]
        .map(|(it, replica)| it.at(&suite.url_of_replica("gateway", replica)));
    (table.x, table.o) = (x, o);
    let (mut stream, _stays) =
        (watching(&table.x, &table.room).await, watching(&table.o, &table.room).await);
    table.play(&[4, 0, 8]).await;

    suite.skip(10 * MINUTE);
    in_time(async {
        loop {
            let news = news_of_a_leaver(&mut stream).await;
            let claimable_time = system_time(news.presence.unwrap().claimable_time);
            if claimable_time > system_time(game(&table.room).start_time) + 10 * MINUTE {
                break;
            }
        }
    })
    .await;
    refused(table.x.claim_win(&table.room).await, ErrorReason::ClaimTooEarly);
}

#[tokio::test]
async fn a_host_who_watches_only_after_their_move_is_remembered_through_a_restart() {
    let mut suite = Suite::start(Layout::OneProcess);
    let mut table = suite.timed_table(300.0, 0.0).await;
    table.play(&[4]).await;
    until(&mut watching(&table.x, &table.room).await, |_| true).await;
    suite.restart();
    table.play(&[0]).await;
    assert_eq!(game(&table.room).clocks.unwrap().turn_start_time, None);
}

#[tokio::test]
async fn the_clock_of_a_host_who_has_left_starts_when_they_are_back() {
    let mut suite = Suite::with_fake_clock(Layout::OneProcess);
    let mut table = suite.timed_table(300.0, 0.0).await;
    let (hosts_stream, mut stream) =
        (watching(&table.x, &table.room).await, watching(&table.o, &table.room).await);
    table.play(&[4]).await;
    drop(hosts_stream);
    presence(&mut stream, 0, false, true).await;
    table.play(&[0]).await;
    suite.skip(60 * MINUTE);
    let waiting = table.x.latest(&table.room).await;
    assert!(
        game(&waiting).claimable_time.is_some()
            && game(&waiting).clocks.unwrap().turn_start_time.is_none()
    );

    let back = room_until(&mut watching(&table.x, &waiting).await, |_| true).await;
    assert!(
        game(&back).claimable_time.is_none()
            && game(&back).clocks.unwrap().turn_start_time.is_some()
    );
    assert_eq!(time_left(&back)[0], 5 * MINUTE);
    assert_eq!(
        back.last_event.unwrap().kind,
        Some(Kind::ClockStarted(ClockStarted { mark: Mark::X.into() }))
    );
}

async fn after_a_call_off_anyone_else_comes_first(layout: Layout) {
    let mut suite = Suite::with_fake_clock(layout);
    let mut table = strangers(&suite, None).await;
    table.play(&[4]).await;
    let closed = table.o.close_room(&table.room.id).await.unwrap();
    assert!(!closed.rated && closed.rating_cancelled);

    let (wish, third) = (FindMatchRequest::default, suite.guest().await);
    let (mut first, mut second) = (table.x.search(wish()).await, table.o.search(wish()).await);
    let _third = third.search(wish()).await;
    assert_eq!(players(&room_found(&mut first).await), [&table.x.id, &third.id]);

    let _again = table.x.search(wish()).await;
    if layout.is_one_process() {
        // With replicas, one would take the other's tickets for expired.
        suite.skip(Duration::from_secs(10));
        assert_eq!(players(&room_found(&mut second).await), [&table.o.id, &table.x.id]);
    }
}

async fn a_deleted_player_s_search_is_not_paired(layout: Layout) {
    let suite = Suite::start(layout);
    let (gone, first, second) = (suite.guest().await, suite.guest().await, suite.guest().await);
    let _waiting = gone.search(FindMatchRequest::default()).await;
    // As in the moment after `DeleteMe`, before the erasure has begun.
    suite.sql("matchmaking", &format!("DELETE FROM players WHERE id = '{}'", gone.id)).await;
    let mut searches =
        (first.search(Default::default()).await, second.search(Default::default()).await);
    assert_eq!(players(&room_found(&mut searches.0).await), [&first.id, &second.id]);
}

#[tokio::test]
async fn three_call_offs_in_a_row_bring_a_wait_unless_limits_are_off() {
    let mut suite = Suite::stopped(Layout::FourProcesses, &[]);
    suite.fake_the_clock();
    suite.has_limits = true;
    suite.restart();
    let quitter = suite.guest().await;
    let wish = |id: i32| FindMatchRequest { request_id: id.to_string(), ..Default::default() };
    for id in 0..3 {
        let mut searches =
            (quitter.search(wish(id)).await, suite.guest().await.search(wish(id)).await);
        quitter.close_room(&room_found(&mut searches.0).await.id).await.unwrap();
    }
    let refusal = quitter.find_match(SeatChoice::default(), None, false).next().await.unwrap_err();
    assert!(
        matches!(&refusal, Error::Limited { retry_after, message, .. }
            if (8 * MINUTE..=10 * MINUTE).contains(retry_after) && message.ends_with(" minutes.")),
        "{refusal:?}"
    );
    assert_eq!(room_found(&mut quitter.search(wish(2)).await).await.status(), RoomStatus::Closed);

    for (has_limits, later) in [(false, Duration::ZERO), (true, 10 * MINUTE)] {
        suite.has_limits = has_limits;
        suite.kill("gateway");
        suite.revive("gateway");
        suite.skip(later);
        quitter.at(&suite.url()).search(FindMatchRequest::default()).await;
    }
}

#[tokio::test]
async fn two_who_meet_again_take_turns_to_be_x() {
    let suite = Suite::start(Layout::OneProcess);
    let mut table = strangers(&suite, None).await;
    let (first, mut xs) = (table.x.id.clone(), Vec::new());
    for _ in 0..3 {
        table.play(&CATS_GAME).await;
        table.counted().await;
        let [earlier, later] =
            if table.x.id == first { [table.x, table.o] } else { [table.o, table.x] };
        table = Table::of_strangers(None, earlier, later).await;
        xs.push(table.x.id == first);
    }
    assert_eq!(xs, [false, true, false]);
}

//! The client crate on a bad network.

use std::time::Duration;

use noughts_client::{Client, Error, Update};

use crate::harness::*;

in_layouts! {
    a_call_whose_reply_is_lost_is_sent_again_and_counts_once: one_process;
    a_watch_resumes_without_a_gap_after_a_cut_and_a_crash: one_process, replicas;
}

async fn a_call_whose_reply_is_lost_is_sent_again_and_counts_once(layout: Layout) {
    let suite = Suite::start(layout);
    let proxy = Proxy::to(&suite.url());
    let me = Caller::guest(&proxy.url).await;
    let direct = suite.visitor().bearing(&me.token);
    // On a shared device a doubled move would be legal, and so would a doubled room.
    let cut_once_at = async |version| {
        eventually(async || {
            direct.rooms(true).await.unwrap().pop().filter(|room| room.version == version)
        })
        .await;
        proxy.cut();
    };

    proxy.lose_replies();
    let (room, ()) = tokio::join!(
        me.start_shared_game(SeatChoice::default(), SeatChoice::default(), None),
        cut_once_at(2)
    );
    let room = room.unwrap();
    proxy.lose_replies();
    let (moved, ()) = tokio::join!(me.make_move(&room, 4), cut_once_at(3));
    let moved = moved.unwrap();
    proxy.lose_replies();
    let (resigned, ()) = tokio::join!(me.resign(&moved), cut_once_at(4));
    let resigned = resigned.unwrap();

    assert_eq!(
        (resigned.version, game(&resigned).board.as_str(), proxy.connections_made()),
        (4, "....X....", 4)
    );
    assert_eq!(direct.rooms(true).await.unwrap(), [resigned]);
}

async fn a_watch_resumes_without_a_gap_after_a_cut_and_a_crash(layout: Layout) {
    let mut suite = Suite::start(layout);
    let (mut table, proxy) = (suite.table().await, Proxy::to(&suite.url()));
    let watcher = Caller::visitor(&proxy.url).bearing(&table.x.token);
    let (mut watch, mut inbox) = (watcher.watch_room(&table.room.url, None), watcher.watch_inbox());
    let joined_at = next_news(&mut watch).await.room.unwrap().version;
    next_news(&mut inbox).await;

    proxy.lose_replies();
    table.play(&CATS_GAME).await;
    proxy.cut();
    assert!(matches!(inbox.next().await, Ok(Some(Update::Reconnecting(_)))));
    assert_eq!(next_news(&mut inbox).await.rooms, [table.room.clone()]);
    let mut events = next_news(&mut watch).await.events;

    suite.restart();
    table.rematch().await;
    table.play(&FIRST_WINS).await;
    let last = table.x.close_room(&table.room.id).await.unwrap().version;
    let mut outages = 0;
    while let Some(update) = watch.next().await.unwrap() {
        match update {
            Update::News(news) => events.extend(news.events),
            _ => outages += 1,
        }
    }
    assert_eq!((versions(&events), outages), ((joined_at + 1..=last).collect(), 1));
}

#[tokio::test]
async fn it_gives_up_on_a_refusal_at_once_and_on_an_outage_when_patience_runs_out() {
    in_time(async {
        let mut suite = Suite::start(Layout::OneProcess);
        let visitor = suite.visitor().with_patience(Duration::MAX);
        refused(visitor.me().await, ErrorReason::TokenMissing);
        refused(visitor.watch_room("000000000000", None).next().await, ErrorReason::RoomNotFound);
        let forgotten = visitor.with_token("1.from-another-server").unwrap();
        refused(forgotten.me().await, ErrorReason::TokenInvalid);
        forgotten.create_guest(None).await.unwrap();
        suite.kill_all();
        let answer = visitor.with_patience(Duration::from_millis(200)).server_info().await;
        assert!(matches!(answer, Err(Error::Unavailable(_))), "{answer:?}");
        for address in ["", "ftp://example.com", "http://a b"] {
            assert!(matches!(Client::new(address), Err(Error::Invalid(_))), "{address}");
        }
    })
    .await;
}

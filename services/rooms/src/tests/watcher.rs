use futures_util::FutureExt;

use super::*;

/// The messages that a stream sends in each of the next seconds.
async fn by_the_second<T>(stream: &mut Streaming<T>, seconds: usize) -> Vec<Option<T>> {
    let mut messages = Vec::new();
    for _ in 0..seconds {
        assert!(stream.message().now_or_never().is_none());
        advance(SECOND).await;
        messages.push(stream.message().now_or_never().map(|message| message.unwrap().unwrap()));
    }
    messages
}

#[tokio::test(start_paused = true)]
async fn a_quiet_room_and_inbox_send_an_empty_message_within_every_15_seconds() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let mut room = fixture.watch(&fixture.game(RoomMode::Computer, None).await).await;
    for messages in by_the_second(&mut room, 60).await.windows(15) {
        let sent = Vec::from_iter(messages.iter().flatten());
        assert!(
            matches!(sent.len(), 1 | 2)
                && sent.iter().all(|it| it.room.is_none() && it.presence.is_none())
        );
    }

    let request = on_behalf_of(fixture.players[0], WatchInboxRequest {});
    let mut inbox = fixture.rooms().watch_inbox(request).await.unwrap().into_inner();
    assert_eq!(inbox.message().await.unwrap().unwrap().rooms.len(), 1);
    for messages in by_the_second(&mut inbox, 60).await.windows(15) {
        let sent = Vec::from_iter(messages.iter().flatten());
        assert!(matches!(sent.len(), 1 | 2) && sent.iter().all(|it| it.rooms.is_empty()));
    }
}

#[tokio::test(start_paused = true)]
async fn presence_comes_at_most_once_a_second_and_holds_no_move_back() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = fixture.game(RoomMode::QuickMatch, None).await;
    let mut stream = fixture.watch(&room).await;
    let _others = [fixture.watch(&room).await, fixture.watch(&room).await];
    advance(SECOND / 2).await;
    let moved = fixture.play(&room, 0, 4).await.unwrap();
    let first = stream.message().await.unwrap().unwrap();
    assert_eq!((first.room, first.presence), (Some(moved), None));

    let later = by_the_second(&mut stream, 3).await.into_iter();
    let spectators = later.map(|message| Some(message?.presence?.spectators));
    assert_eq!(Vec::from_iter(spectators), [Some(3), None, None]);
}

#[tokio::test(start_paused = true)]
async fn a_watcher_who_was_not_reading_gets_every_event_in_one_message() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = fixture.game(RoomMode::QuickMatch, None).await;
    let mut stream = fixture.watch(&room).await;
    for (turn, square) in [0, 3, 1, 4].into_iter().enumerate() {
        fixture.play(&room, turn % 2, square).await.unwrap();
    }
    let events = stream.message().await.unwrap().unwrap().events;
    assert!(events.iter().map(|event| event.version).eq(room.version + 1..=room.version + 4));
}

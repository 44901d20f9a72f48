//! `WatchRoom`: events, spectators and presence.

use futures_util::future::join_all;
use tonic::Streaming;

use crate::harness::{room_event::Kind, *};

in_layouts! {
    every_event_comes_once_and_in_order_until_the_room_closes: one_process, replicas;
    a_stream_resumes_from_any_version_with_at_most_1000_events: one_process, postgres;
    fifty_spectators_get_in_and_players_always_do: one_process, replicas;
    a_player_counts_once_and_not_at_all_once_seated: one_process, replicas;
    a_watcher_who_does_not_read_holds_nobody_up_and_misses_nothing: one_process, four_processes;
    one_connection_carries_hundreds_of_streams: one_process, four_processes;
}

/// The events of the rest of a stream, checking that each message's room is as of its last event.
async fn events_to_the_end(stream: &mut Streaming<WatchRoomResponse>) -> Vec<RoomEvent> {
    let (messages, ended) = drain(stream).await;
    ended.unwrap();
    assert_eq!(messages.last().unwrap().room.as_ref().unwrap().status(), RoomStatus::Closed);
    for news in &messages {
        assert_eq!(
            news.room.as_ref().and_then(|room| room.last_event.as_ref()),
            news.events.last()
        );
    }
    messages.into_iter().flat_map(|news| news.events).collect()
}

async fn every_event_comes_once_and_in_order_until_the_room_closes(layout: Layout) {
    let suite = Suite::start(layout);
    let (x, o) = (suite.guest().await, suite.guest().await);
    let invite = x.host().await;
    let mut stream = suite.visitor().stream(&invite, Some(0)).await.unwrap();
    let room = o.accept_invite(&invite.id, SeatChoice::default()).await.unwrap();
    let room = o.resign(&x.make_move(&room, 0).await.unwrap()).await.unwrap();
    x.offer_rematch(&room).await.unwrap();
    x.withdraw_rematch(&room).await.unwrap();
    o.decline_rematch(&room).await.unwrap();
    o.close_room(&room.id).await.unwrap();

    let (by_x, by_o) = (Mark::X.into(), Mark::O.into());
    let result =
        Some(GameResult { winner: by_x, reason: EndReason::Resignation.into(), line: vec![] });
    let expected = [
        (1, 0, Kind::RoomCreated(RoomCreated {})),
        (2, 0, Kind::PlayerJoined(PlayerJoined { mark: by_o })),
        (3, 1, Kind::GameStarted(GameStarted { first_mark: by_x })),
        (
            4,
            1,
            Kind::MoveMade(MoveMade {
                mark: by_x,
                r#move: Some(Move { square: Some(0), from_square: None }),
            }),
        ),
        (5, 1, Kind::GameEnded(GameEnded { result })),
        (6, 1, Kind::RematchOffered(RematchOffered { mark: by_x })),
        (7, 1, Kind::RematchWithdrawn(RematchWithdrawn { mark: by_x })),
        (8, 1, Kind::RematchDeclined(RematchDeclined { mark: by_o })),
        (9, 1, Kind::RoomClosed(RoomClosed { mark: by_o, by_operator: false })),
    ];
    let events = events_to_the_end(&mut stream).await.into_iter();
    assert_eq!(
        Vec::from_iter(events.map(|it| (it.version, it.game_number, it.kind.unwrap()))),
        expected
    );
}

async fn a_stream_resumes_from_any_version_with_at_most_1000_events(layout: Layout) {
    let mut suite = Suite::start(layout);
    let both = suite.guest().await;
    let mut room =
        both.start_shared_game(SeatChoice::default(), SeatChoice::default(), None).await.unwrap();
    while room.version < 1010 {
        room = both.offer_rematch(&both.resign(&room).await.unwrap()).await.unwrap();
    }
    let last = both.close_room(&room.id).await.unwrap().version;
    suite.restart();
    both.latest(&room).await;

    let visitor = suite.visitor();
    let near_the_end = (0..40).map(|back| (Some(last - back), back, false));
    let far = [
        (None, 0, false),
        (Some(i64::MAX), 0, false),
        (Some(last - 1000), 1000, false),
        (Some(last - 1001), 1000, true),
        (Some(0), 1000, true),
    ];
    for (after_version, count, truncated) in near_the_end.chain(far) {
        let (messages, ended) =
            drain(&mut visitor.stream(&room, after_version).await.unwrap()).await;
        let ([only], Ok(())) = (&messages[..], ended) else {
            panic!("a closed room is one message")
        };
        assert_eq!(
            (versions(&only.events), only.events_truncated),
            ((last - count + 1..=last).collect(), truncated)
        );
    }
    refused(visitor.stream(&room, Some(-1)).await, ErrorReason::InvalidRequest);
}

async fn fifty_spectators_get_in_and_players_always_do(layout: Layout) {
    let suite = Suite::start(layout);
    let (mut table, visitor) = (suite.table().await, suite.visitor());
    let mut answers = join_all((0..60).map(|_| visitor.stream(&table.room, None))).await;
    answers.sort_by_key(Result::is_err);
    answers.drain(50..).for_each(|answer| refused(answer, ErrorReason::TooManySpectators));
    let mut players_stream = table.o.stream(&table.room, None).await.unwrap();
    presence(&mut players_stream, 50, false, true).await;

    table.play(&[4]).await;
    for stream in &mut answers {
        assert_eq!(
            room_until(stream.as_mut().unwrap(), |room| !game(room).moves.is_empty()).await,
            table.room
        );
    }
    answers.pop();
    presence(&mut players_stream, 49, false, true).await;
    visitor.stream(&table.room, None).await.unwrap();
    assert_eq!(visitor.latest(&table.room).await, table.room);
}

async fn a_player_counts_once_and_not_at_all_once_seated(layout: Layout) {
    let suite = Suite::with_flags(layout, &["--max-spectators", "1"]);
    let (host, friend) = (suite.guest().await, suite.guest().await);
    let room = host.host().await;
    let mut first_tab = friend.stream(&room, None).await.unwrap();
    let second_tab = friend.stream(&room, None).await.unwrap();
    let mut hosts = host.stream(&room, None).await.unwrap();
    presence(&mut hosts, 1, true, false).await;
    refused(suite.guest().await.stream(&room, None).await, ErrorReason::TooManySpectators);
    assert!(until(&mut first_tab, |_| true).await.my_marks.is_empty());

    friend.accept_invite(&room.id, SeatChoice::default()).await.unwrap();
    assert_eq!(
        Vec::from_iter(until(&mut first_tab, |news| news.room.is_some()).await.my_marks()),
        [Mark::O]
    );
    presence(&mut hosts, 0, true, true).await;
    drop(first_tab);
    let _spectator = suite.visitor().stream(&room, None).await.unwrap();
    presence(&mut hosts, 1, true, true).await;
    drop(second_tab);
    presence(&mut hosts, 1, true, false).await;
}

async fn a_watcher_who_does_not_read_holds_nobody_up_and_misses_nothing(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = suite.table().await;
    // Its window fills at the first message.
    let narrow = tonic::transport::Endpoint::from_shared(suite.url())
        .unwrap()
        .initial_stream_window_size(64);
    let request =
        WatchRoomRequest { room_id: table.room.id.clone(), after_version: Some(0), brief: false };
    let mut rooms = room_service_client::RoomServiceClient::new(narrow.connect_lazy());
    let mut stalled = rooms.watch_room(request).await.unwrap().into_inner();
    for _ in 0..20 {
        table.play(&CATS_GAME).await;
        table.rematch().await;
    }
    let last = table.x.close_room(&table.room.id).await.unwrap().version;
    assert_eq!(versions(&events_to_the_end(&mut stalled).await), Vec::from_iter(1..=last));
}

async fn one_connection_carries_hundreds_of_streams(layout: Layout) {
    let suite = Suite::start(layout);
    let mut table = suite.table().await;
    let streams = join_all((0..300).map(|_| table.x.stream(&table.room, None))).await;
    table.play(&[4]).await;
    for stream in streams {
        assert_eq!(
            room_until(&mut stream.unwrap(), |room| !game(room).moves.is_empty()).await,
            table.room
        );
    }
}

//! A failure stays local, and work owed is done once the part that failed is back.

use rustix::process::Signal;

use crate::harness::*;

/// Waits for the computer's move, and checks that it was the only change.
async fn expect_one_reply(suite: &mut Suite, me: &Caller, before: &Room) -> Room {
    suite.kill("rooms");
    suite.revive("rooms");
    assert_eq!(me.latest(before).await, *before);
    let mut stream = me.stream(before, None).await.unwrap();
    suite.revive("opponent");
    let replied = room_until(&mut stream, |room| room.version > before.version).await;
    assert_eq!((replied.version, game(&replied).turn()), (before.version + 1, Mark::X));
    replied
}

#[tokio::test]
async fn the_computer_makes_exactly_one_reply_once_it_is_back_even_after_a_restart_of_rooms() {
    in_time(async {
        let mut suite = Suite::start(Layout::FourProcesses);
        let me = suite.guest().await;
        let room = me.start_computer_game("nino", SeatChoice::default(), None).await.unwrap();
        suite.kill("opponent");
        let moved = me.make_move(&room, 4).await.unwrap();
        let replied = expect_one_reply(&mut suite, &me, &moved).await;

        suite.kill("opponent");
        let rematch = me.offer_rematch(&me.resign(&replied).await.unwrap()).await.unwrap();
        let opened = expect_one_reply(&mut suite, &me, &rematch).await;
        let moves = me.games(&room.id).await.unwrap().into_iter().map(|game| game.moves.len());
        assert_eq!((Vec::from_iter(moves), me.latest(&room).await), (vec![2, 1], opened));
    })
    .await;
}

#[tokio::test]
async fn a_retry_after_rooms_stalled_past_the_deadline_makes_one_room() {
    in_time(async {
        let suite = Suite::start(Layout::FourProcesses);
        let (host, friend) = (suite.guest().await, suite.guest().await);
        let earlier = host.host().await;
        let create = async || {
            let request = CreateInviteRequest { request_id: "once".into(), ..Default::default() };
            host.raw_matchmaking().create_invite(request).await
        };
        let accept = async || {
            let request = AcceptInviteRequest { room_id: earlier.id.clone(), ..Default::default() };
            friend.raw_matchmaking().accept_invite(request).await
        };

        suite.process("rooms").signal(Signal::STOP);
        let (created, accepted) = tokio::join!(create(), accept());
        refused(created, ErrorReason::ServiceUnavailable);
        refused(accepted, ErrorReason::ServiceUnavailable);
        suite.process("rooms").signal(Signal::CONT);
        let created = create().await.unwrap().into_inner().room.unwrap();
        let accepted = accept().await.unwrap().into_inner().room.unwrap();
        assert_eq!(host.rooms(true).await.unwrap(), [created, accepted]);
    })
    .await;
}

#[tokio::test]
async fn people_play_on_with_matchmaking_and_opponent_down() {
    in_time(async {
        let mut suite = Suite::start(Layout::FourProcesses);
        let mut table = suite.table().await;
        let mut stream = table.x.stream(&table.room, None).await.unwrap();
        suite.kill("matchmaking");
        suite.kill("opponent");
        let request = CreateInviteRequest::default();
        refused(
            table.x.raw_matchmaking().create_invite(request).await,
            ErrorReason::ServiceUnavailable,
        );
        table.play(&FIRST_WINS).await;
        assert_eq!(
            room_until(&mut stream, |room| room.status() == RoomStatus::GameOver).await,
            table.room
        );

        suite.kill("rooms");
        refused(drain(&mut stream).await.1, ErrorReason::ServiceUnavailable);
        assert_eq!(table.x.server_info().await.unwrap().max_spectators, 50);
    })
    .await;
}

#[tokio::test]
async fn a_dead_replica_is_passed_over() {
    in_time(async {
        let mut suite = Suite::start(Layout::FourProcesses);
        let dead = suite.url().replace(":18080", ":18079");
        suite.flags = vec![format!("--matchmaking={dead},{}", suite.url_of("matchmaking"))];
        suite.restart();
        let characters =
            suite.visitor().raw_matchmaking().list_characters(ListCharactersRequest {}).await;
        assert_eq!(characters.unwrap().into_inner().characters.len(), 8);
    })
    .await;
}

#[tokio::test]
async fn a_service_with_another_secret_is_unavailable_and_the_log_says_why() {
    in_time(async {
        let mut suite = Suite::start(Layout::FourProcesses);
        let Table { x, room, .. } = suite.table().await;
        suite.flags = vec![format!("--secret=not-{SECRET}"), "--replace-secret".into()];
        suite.kill("rooms");
        suite.revive("rooms");
        refused(x.stream(&room, None).await, ErrorReason::ServiceUnavailable);
        suite.process("gateway").logs("the same --secret").await;
    })
    .await;
}

#[tokio::test]
async fn a_gateway_that_is_given_its_own_address_does_not_call_itself_for_ever() {
    let mut suite = Suite::start(Layout::FourProcesses);
    suite.flags = vec![format!("--rooms={}", suite.url())];
    suite.restart();
    refused(
        suite.visitor().raw_rooms().get_room(GetRoomRequest::default()).await,
        ErrorReason::ServiceUnavailable,
    );
    suite.process("gateway").logs("check the URL").await;
}

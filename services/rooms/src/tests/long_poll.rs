use futures_util::FutureExt;

use super::*;

fn request(room: &Room, after_version: Option<i64>, seconds: Option<i64>) -> WaitRoomRequest {
    let wait = seconds.map(|seconds| prost_types::Duration { seconds, nanos: 0 });
    WaitRoomRequest { room_id: room.id.clone(), after_version, wait }
}

impl Fixture {
    async fn presence(
        &self,
        request: impl tonic::IntoRequest<WaitRoomRequest>,
    ) -> Result<Presence, Status> {
        Ok(self.rooms().wait_room(request).await?.into_inner().presence.unwrap())
    }

    /// Starts a wait as O, and returns once a spectator's stream has seen them come.
    async fn start_waiting(
        &self,
        room: &Room,
        seconds: Option<i64>,
    ) -> tokio::task::JoinHandle<WaitRoomResponse> {
        let request = on_behalf_of(self.players[1], request(room, Some(room.version), seconds));
        let mut rooms = self.rooms();
        let waiting =
            tokio::spawn(async move { rooms.wait_room(request).await.unwrap().into_inner() });
        while !self.presence(self::request(room, Some(0), None)).await.unwrap().o_online {}
        waiting
    }
}

#[tokio::test(start_paused = true)]
async fn a_wait_ends_with_a_later_version_or_after_at_most_25_seconds() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = fixture.game(RoomMode::QuickMatch, None).await;
    let waiting = fixture.start_waiting(&room, None).await;
    let moved = fixture.play(&room, 0, 4).await.unwrap();
    let news = waiting.await.unwrap();
    assert_eq!((news.room.as_ref(), news.my_marks), (Some(&moved), vec![Mark::O as i32]));
    assert_eq!(news.events, [moved.last_event.clone().unwrap()]);
    let late = fixture.rooms().wait_room(request(&room, Some(0), None)).await.unwrap();
    assert!(late.into_inner().events.iter().map(|event| event.version).eq(1..=moved.version));

    for (asked, lasts) in [(Some(3), 3), (Some(9999), 25), (None, 25)] {
        let room = fixture.game(RoomMode::QuickMatch, None).await;
        let mut waiting = fixture.start_waiting(&room, asked).await;
        advance((lasts - 1) * SECOND).await;
        assert!((&mut waiting).now_or_never().is_none());
        advance(SECOND + SECOND / 10).await;
        let news = waiting.await.unwrap();
        assert_eq!((news.room, news.events), (Some(room), vec![]));
    }
    let refusal = fixture.presence(request(&room, None, Some(-1))).await.unwrap_err();
    assert_eq!(ErrorReason::of(&refusal), Some(ErrorReason::InvalidRequest));
}

#[tokio::test(start_paused = true)]
async fn a_caller_counts_once_for_as_long_as_they_keep_asking() {
    let fixture = Fixture::start(NO_OUTAGES).await;
    let room = fixture.game(RoomMode::QuickMatch, None).await;
    let ask = || request(&room, Some(0), None);
    for _ in 0..2 * MAX_SPECTATORS {
        fixture.presence(on_behalf_of(fixture.players[0], ask())).await.unwrap();
        advance(3 * SECOND).await;
        let presence = fixture.presence(ask()).await.unwrap();
        assert_eq!((presence.spectators, presence.x_online), (1, true));
    }
    let _streams = [fixture.watch(&room).await, fixture.watch(&room).await];
    let refusal = fixture.presence(request(&room, None, None)).await.unwrap_err();
    assert_eq!(ErrorReason::of(&refusal), Some(ErrorReason::TooManySpectators));

    advance(7 * SECOND).await;
    // The sweep is due, and runs once this test yields to it.
    for _ in 0..100 {
        let presence = fixture.presence(on_behalf_of(fixture.players[1], ask())).await.unwrap();
        if (presence.spectators, presence.x_online) == (2, false) {
            return;
        }
        tokio::task::yield_now().await;
    }
    panic!("the callers who stopped asking still count");
}

//! `WatchInbox`.

use std::slice;

use crate::harness::*;

in_layouts! {
    it_starts_with_the_open_rooms_and_goes_on_with_what_changes: one_process, replicas;
}

async fn it_starts_with_the_open_rooms_and_goes_on_with_what_changes(layout: Layout) {
    let suite = Suite::start(layout);
    let (mut table, mut strangers) = (suite.table().await, suite.table().await);
    let me = table.o.clone();
    me.close_room(&me.host().await.id).await.unwrap();
    let waiting = me.host().await;

    let mut inbox = me.inbox_stream().await;
    let mut next = async || until(&mut inbox, |news| !news.rooms.is_empty()).await.rooms;
    assert_eq!(next().await, [waiting.clone(), table.room.clone()]);
    strangers.play(&[4]).await;
    table.play(&[4]).await;
    assert_eq!(next().await, slice::from_ref(&table.room));
    let joined =
        me.accept_invite(&strangers.x.host().await.id, SeatChoice::default()).await.unwrap();
    assert_eq!(next().await, [joined]);
    let closed = me.close_room(&waiting.id).await.unwrap();
    assert_eq!(next().await, [closed]);

    let mut stream = table.x.stream(&table.room, None).await.unwrap();
    assert!(
        !until(&mut stream, |_| true).await.presence.unwrap().o_online,
        "an inbox is not presence"
    );
}

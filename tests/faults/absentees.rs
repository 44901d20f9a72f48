//! Hosts who send an invite and never come back, so that each is owed a notice.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use tokio::time::{sleep, timeout};

use super::{
    history::History,
    players::{Crowd, GIVE_UP},
};
use crate::harness::*;

/// Gives their rooms.
pub(super) async fn come_and_go(crowd: Arc<Crowd>) -> Vec<Room> {
    let mut rooms = Vec::new();
    while rooms.is_empty() || !crowd.is_leaving.load(Relaxed) {
        let ([host, _], [_, friend]) = tokio::join!(crowd.guest("Away"), crowd.guest("Friend"));
        let (host, friend) = (host.with_patience(GIVE_UP), friend.with_patience(GIVE_UP));
        let invite = host.create_invite(SeatChoice::default(), None).await.unwrap();
        rooms.push(friend.accept_invite(&invite.id, SeatChoice::default()).await.unwrap());
        sleep(Duration::from_millis(200)).await;
    }
    rooms
}

/// Waits for the notices that are still on their way.
pub(super) async fn read_back(rooms: Vec<Room>, hook: &Receiver, history: &mut History) {
    let (mut posts, mut read) = (Vec::new(), 0);
    let all_told = async {
        loop {
            let new = hook.posts().split_off(read);
            read += new.len();
            // The servers' claim is so quick that reminders of it follow.
            let new = new.iter().filter(|post| !post.gist()[0].starts_with("claim."));
            posts.extend(new.map(|post| (post.gist(), post.header("webhook-id").to_owned())));
            if rooms.iter().all(|room| posts.iter().any(|([.., id], _)| *id == room.id)) {
                break;
            }
            sleep(Duration::from_millis(200)).await;
        }
    };
    // If some never come, the checker says so.
    let _ = timeout(GIVE_UP, all_told).await;
    for room in rooms {
        let told = posts.iter().filter(|([.., id], _)| *id == room.id).cloned().collect();
        history.absentees.push((room, told));
    }
}

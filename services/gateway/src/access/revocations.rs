//! The gateway's copy of the list of revoked, suspended and deleted players, which lets it check a
//! token without a call. While matchmaking is away, the copy stays as it was.

use std::{
    collections::{HashMap, hash_map::Entry},
    future::ready,
    mem,
    sync::Arc,
    task::Poll,
    time::Duration,
};

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, stream};
use noughts_base::{Time, wall_time};
use noughts_proto::{
    PlayerId,
    internal::v1::{
        WatchRevocationsRequest, WatchRevocationsResponse,
        revocation_service_client::RevocationServiceClient,
    },
};
use noughts_service::{Claims, Link, Standing, follow};
use parking_lot::{Mutex, RwLock};
use tokio::{sync::Notify, time::timeout};
use tonic::{Status, codegen::BoxStream};

type Standings = HashMap<PlayerId, Standing>;

#[derive(Default)]
pub(crate) struct Revocations {
    standings: RwLock<Standings>,
    /// The whole list, while it is being received anew.
    incoming: Mutex<Option<Standings>>,
    /// How many streams each player has open, and what wakes them and nobody else's.
    streams: Mutex<HashMap<PlayerId, (usize, Arc<Notify>)>>,
    /// Notified when the whole list has come, or could not be asked for.
    pub settled: Notify,
}

/// One open stream's share of its player's entry in [`Revocations::streams`].
struct Subscription<'a> {
    list: &'a Revocations,
    player: PlayerId,
}

impl Revocations {
    pub(crate) fn check(&self, claims: Claims) -> Result<(), Status> {
        let standing = self.standings.read().get(&claims.player).copied();
        standing.unwrap_or_default().check(claims, wall_time())
    }

    /// Waits until the token no longer holds, and returns why.
    pub(crate) async fn end_of(self: Arc<Self>, claims: Claims) -> Status {
        let (_subscription, changes) = self.subscribe(claims.player);
        loop {
            // Made before the check, so that no change falls between the two.
            let changed = changes.notified();
            if let Err(status) = self.check(claims) {
                return status;
            }
            match claims.expire_time {
                Some(time) => {
                    _ = Box::pin(timeout(
                        wall_time().until(time) + Duration::from_millis(1),
                        changed,
                    ))
                    .await
                }
                None => changed.await,
            }
        }
    }

    /// Ends a stream as soon as the token that opened it no longer holds.
    pub(crate) fn cut_off(
        self: Arc<Self>,
        claims: Claims,
        messages: BoxStream<Bytes>,
    ) -> BoxStream<Bytes> {
        let mut open = Some((self.end_of(claims).boxed(), messages));
        Box::pin(stream::poll_fn(move |context| {
            let Some((end, messages)) = &mut open else { return Poll::Ready(None) };
            let Poll::Ready(status) = end.poll_unpin(context) else {
                return messages.poll_next_unpin(context);
            };
            open = None;
            Poll::Ready(Some(Err(status)))
        }))
    }

    /// Runs until it is dropped.
    pub(crate) async fn follow(self: Arc<Self>, matchmaking: Link) {
        let open = || async {
            let mut client = RevocationServiceClient::new(matchmaking.for_streams());
            client
                .watch_revocations(WatchRevocationsRequest {})
                .await
                .inspect_err(|_| self.settled.notify_one())
        };
        let apply = |news| {
            self.apply(news);
            ready(Ok(()))
        };
        follow("revocations", open, apply).await;
    }

    fn subscribe(&self, player: PlayerId) -> (Subscription<'_>, Arc<Notify>) {
        let mut streams = self.streams.lock();
        let (count, changes) = streams.entry(player).or_default();
        *count += 1;
        (Subscription { list: self, player }, changes.clone())
    }

    fn apply(
        &self,
        WatchRevocationsResponse { revocations, starts_list, ends_list }: WatchRevocationsResponse,
    ) {
        let mut incoming = self.incoming.lock();
        if starts_list {
            *incoming = Some(Standings::new());
        }
        for it in revocations {
            let Some(player) = PlayerId::parse(&it.player_id) else { continue };
            let standing =
                Standing { generation: it.generation, suspended_until: Time(it.suspended_until) };
            incoming.iter_mut().for_each(|list| _ = list.insert(player, standing));
            self.standings.write().insert(player, standing);
            self.streams.lock().get(&player).inspect(|(_, changes)| changes.notify_waiters());
        }
        if let Some(list) = incoming.take_if(|_| ends_list) {
            // Dropped after the lock has been released.
            let _old = mem::replace(&mut *self.standings.write(), list);
            self.settled.notify_one();
        }
    }
}

impl Drop for Subscription<'_> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut entry) = self.list.streams.lock().entry(self.player) {
            entry.get_mut().0 -= 1;
            if entry.get().0 == 0 {
                entry.remove();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use noughts_proto::{internal::v1::Revocation, v1::ErrorReason};

    use super::*;

    fn page(players: &[PlayerId], starts_list: bool, ends_list: bool) -> WatchRevocationsResponse {
        let revoked = |id: &PlayerId| Revocation {
            player_id: id.to_string(),
            generation: 1,
            suspended_until: 0,
        };
        WatchRevocationsResponse {
            revocations: players.iter().map(revoked).collect(),
            starts_list,
            ends_list,
        }
    }

    #[test]
    fn a_new_list_replaces_the_old_only_once_it_is_whole() {
        let (list, players) = (Revocations::default(), [(); 3].map(|()| PlayerId::random()));
        let refused = || players.map(|player| list.check(Claims::non_expiring(player, 0)).is_err());
        list.apply(page(&players[..1], true, true));
        list.apply(page(&players[1..2], true, false));
        assert_eq!(refused(), [true, true, false]);
        list.apply(page(&players[2..], false, true));
        assert_eq!(refused(), [false, true, true]);
        assert!(list.check(Claims::non_expiring(players[1], 1)).is_ok());
    }

    #[tokio::test]
    async fn a_revocation_ends_only_its_tokens_streams_and_nothing_is_kept_of_them() {
        let (list, player) = (Arc::new(Revocations::default()), PlayerId::random());
        let open = |generation| {
            list.clone()
                .cut_off(Claims::non_expiring(player, generation), Box::pin(stream::pending()))
        };
        let (mut old, mut new) = (open(0), open(1));
        assert!(old.next().now_or_never().is_none() && new.next().now_or_never().is_none());
        list.apply(page(&[player], false, false));
        let ending = old.next().await.unwrap().unwrap_err();
        assert_eq!(ErrorReason::of(&ending), Some(ErrorReason::TokenInvalid));
        assert!(old.next().await.is_none() && new.next().now_or_never().is_none());
        drop(new);
        assert!(list.streams.lock().is_empty());
    }
}

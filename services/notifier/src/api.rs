use std::sync::Arc;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use noughts_locales::message;
use noughts_proto::{
    internal::v1::{subscriber_service_server::SubscriberService, *},
    v1::{notification_service_server::NotificationService, *},
};
use noughts_service::{CallerExt, Reply, language_of};
use tokio::sync::Notify;
use tonic::{Request, Response};
use url::Url;

use crate::{
    push::Push,
    store::{Keys, Store},
};

pub(crate) struct Api {
    pub store: Store,
    pub push: Arc<Push>,
    /// Wakes the worker.
    pub arrivals: Arc<Notify>,
}

#[tonic::async_trait]
impl NotificationService for Api {
    async fn get_push_key(&self, _: Request<GetPushKeyRequest>) -> Reply<GetPushKeyResponse> {
        Ok(Response::new(GetPushKeyResponse { public_key: self.push.public_key().await? }))
    }

    async fn subscribe(&self, request: Request<SubscribeRequest>) -> Reply<SubscribeResponse> {
        let claims = request.claims()?;
        let language = language_of(request.metadata().as_ref(), self.push.locales);
        let SubscribeRequest { endpoint, keys } = request.into_inner();
        let invalid = |why| ErrorReason::InvalidRequest.status(why);
        let endpoint = self.push.allowed.check(&endpoint).map_err(invalid)?;
        let keys = keys.and_then(|keys| Keys::new(&decode(&keys.p256dh)?, &decode(&keys.auth)?));
        let keys = keys.ok_or_else(|| invalid(message!("error-push-keys")))?;
        if !self.store.subscribe(claims, endpoint, keys, &language.tag).await? {
            return Err(ErrorReason::TokenInvalid.status(message!("error-player-deleted")));
        }
        Ok(Response::new(SubscribeResponse {}))
    }

    async fn unsubscribe(
        &self,
        request: Request<UnsubscribeRequest>,
    ) -> Reply<UnsubscribeResponse> {
        let player = request.caller()?;
        if let Ok(endpoint) = Url::parse(&request.get_ref().endpoint) {
            self.store.unsubscribe(player, &endpoint).await?;
        }
        Ok(Response::new(UnsubscribeResponse {}))
    }
}

#[tonic::async_trait]
impl SubscriberService for Api {
    async fn list_endpoints(
        &self,
        request: Request<ListEndpointsRequest>,
    ) -> Reply<ListEndpointsResponse> {
        let subscriptions = self.store.endpoints_of(&request.get_ref().player_id).await?;
        let (endpoints, subscribe_times, languages) = subscriptions.into_iter().collect();
        Ok(Response::new(ListEndpointsResponse { endpoints, subscribe_times, languages }))
    }

    async fn forget_subscribers(
        &self,
        request: Request<ForgetSubscribersRequest>,
    ) -> Reply<ForgetSubscribersResponse> {
        let players = &request.get_ref().player_ids;
        self.store.delete_subscriptions(players).await?;
        self.store.delete_deliveries(players).await?;
        Ok(Response::new(ForgetSubscribersResponse {}))
    }

    async fn end_subscriptions(
        &self,
        request: Request<EndSubscriptionsRequest>,
    ) -> Reply<EndSubscriptionsResponse> {
        let EndSubscriptionsRequest { player_id, before_generation } = request.into_inner();
        self.store.unsubscribe_before(&player_id, before_generation).await?;
        Ok(Response::new(EndSubscriptionsResponse {}))
    }

    async fn queue_posts(&self, request: Request<QueuePostsRequest>) -> Reply<QueuePostsResponse> {
        self.store.add_posts(&request.get_ref().posts).await?;
        self.arrivals.notify_one();
        Ok(Response::new(QueuePostsResponse {}))
    }
}

/// Accepts either base64 alphabet, padded or not, since `btoa` and `toJSON` differ.
fn decode(text: &str) -> Option<Vec<u8>> {
    let url_safe = text.trim_end_matches('=').replace('+', "-").replace('/', "_");
    BASE64_URL_SAFE_NO_PAD.decode(url_safe).ok()
}

use std::ops::Deref;

use noughts_client::{Client, SeatChoice};
use noughts_proto::v1::{
    find_match_response::Progress, matchmaking_service_client::MatchmakingServiceClient,
    notification_service_client::NotificationServiceClient, room_service_client::RoomServiceClient,
    *,
};
use tonic::{
    Request, Status, Streaming,
    service::{Interceptor, interceptor::InterceptedService},
    transport::{Channel, Endpoint},
};

use super::{eventually, game, players, room_found};

/// Someone with the client crate, and with generated clients for what that crate would never send.
#[derive(Clone)]
pub(crate) struct Caller {
    client: Client,
    channel: Channel,
    pub id: String,
    pub token: String,
}

pub(crate) type Wire = InterceptedService<Channel, Bearer>;

#[derive(Clone)]
pub(crate) struct Bearer(String);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if !self.0.is_empty() {
            request
                .metadata_mut()
                .insert("authorization", format!("Bearer {}", self.0).parse().unwrap());
        }
        Ok(request)
    }
}

impl Deref for Caller {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Caller {
    pub(crate) fn visitor(url: &str) -> Self {
        // A small window, so that a stream which is not read soon stalls.
        let endpoint =
            Endpoint::from_shared(url.to_owned()).unwrap().initial_stream_window_size(65_535);
        let channel = endpoint.connect_lazy();
        Self { client: Client::new(url).unwrap(), channel, id: String::new(), token: String::new() }
    }

    pub(crate) async fn guest(url: &str) -> Self {
        let visitor = Self::visitor(url);
        let guest = visitor.create_guest(None).await.unwrap();
        Self { id: guest.player.unwrap().id, ..visitor.bearing(&guest.token) }
    }

    pub(crate) fn bearing(&self, token: &str) -> Self {
        Self { client: self.with_token(token).unwrap(), token: token.into(), ..self.clone() }
    }

    /// Makes a call for each command and watch.
    pub(crate) fn unary(self) -> Self {
        Self { client: self.without_play(), ..self }
    }

    /// Sends commands and watches over a WebSocket, with brief replies and news.
    pub(crate) fn by_websocket(self) -> Self {
        Self { client: self.with_websocket().with_brief(), ..self }
    }

    /// As [`by_websocket`](Self::by_websocket), with the whole room in each reply.
    pub(crate) fn by_plain_websocket(self) -> Self {
        Self { client: self.with_websocket(), ..self }
    }

    /// Sends each call once, so that a refusal shows.
    pub(crate) fn impatient(self) -> Self {
        Self { client: self.with_patience(std::time::Duration::ZERO), ..self }
    }

    /// The same player at another gateway.
    pub(crate) fn at(&self, url: &str) -> Self {
        Self { id: self.id.clone(), ..Self::visitor(url).bearing(&self.token) }
    }

    pub(crate) fn wire(&self) -> Wire {
        InterceptedService::new(self.channel.clone(), Bearer(self.token.clone()))
    }

    pub(crate) fn raw_rooms(&self) -> RoomServiceClient<Wire> {
        RoomServiceClient::new(self.wire())
    }

    pub(crate) fn raw_matchmaking(&self) -> MatchmakingServiceClient<Wire> {
        MatchmakingServiceClient::new(self.wire())
    }

    pub(crate) fn raw_notifications(&self) -> NotificationServiceClient<Wire> {
        NotificationServiceClient::new(self.wire())
    }

    pub(crate) async fn latest(&self, room: &Room) -> Room {
        self.room(&room.id).await.unwrap().room.unwrap()
    }

    /// The whole feed, once it has at least so many results.
    pub(crate) async fn feed(&self, at_least: usize) -> Vec<FinishedGame> {
        let (mut results, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = match results.len() < at_least {
                true => self.wait_results(&cursor).await.unwrap(),
                false => self.results(&cursor).await.unwrap(),
            };
            if page.results.is_empty() && results.len() >= at_least {
                return results;
            }
            cursor = page.cursor;
            results.extend(page.results);
        }
    }

    pub(crate) async fn host(&self) -> Room {
        self.create_invite(SeatChoice::default(), None).await.unwrap()
    }

    /// A bare stream, which nothing resumes.
    pub(crate) async fn stream(
        &self,
        room: &Room,
        after_version: Option<i64>,
    ) -> Result<Streaming<WatchRoomResponse>, Status> {
        let request = WatchRoomRequest { room_id: room.id.clone(), after_version, brief: false };
        Ok(self.raw_rooms().watch_room(request).await?.into_inner())
    }

    /// A bare stream, once the search has its place in the queue.
    pub(crate) async fn search(&self, request: FindMatchRequest) -> Streaming<FindMatchResponse> {
        let mut stream = self.raw_matchmaking().find_match(request).await.unwrap().into_inner();
        let first = stream.message().await.unwrap().unwrap().progress;
        assert!(matches!(first, Some(Progress::Searching(_))), "{first:?}");
        stream
    }

    pub(crate) async fn inbox_stream(&self) -> Streaming<WatchInboxResponse> {
        self.raw_rooms().watch_inbox(WatchInboxRequest {}).await.unwrap().into_inner()
    }
}

/// Two players, and their room as of the last reply.
pub(crate) struct Table {
    pub x: Caller,
    pub o: Caller,
    pub room: Room,
}

impl Table {
    pub(crate) async fn seat(x: Caller, o: Caller) -> Self {
        Self::playing_by(None, x, o).await
    }

    pub(crate) async fn playing_by(rules: Option<Rules>, x: Caller, o: Caller) -> Self {
        let invite = x.create_invite(SeatChoice::default(), rules).await.unwrap();
        let room = o.accept_invite(&invite.url, SeatChoice::default()).await.unwrap();
        Self { x, o, room }
    }

    /// A rated quick match. If the two have been X equally often, the first is.
    pub(crate) async fn of_strangers(rules: Option<Rules>, x: Caller, o: Caller) -> Self {
        let wish = FindMatchRequest { rules, rated: true, ..FindMatchRequest::default() };
        let mut searches = (x.search(wish.clone()).await, o.search(wish).await);
        let room = room_found(&mut searches.1).await;
        let [x, o] = if players(&room)[0] == o.id { [o, x] } else { [x, o] };
        Self { x, o, room }
    }

    /// Waits until the rated game has been counted.
    pub(crate) async fn counted(&self) -> [RatingChange; 2] {
        eventually(async || self.x.rating_changes(&self.room.id).await.unwrap()).await
    }

    pub(crate) fn mover(&self) -> &Caller {
        if game(&self.room).turn() == Mark::X { &self.x } else { &self.o }
    }

    pub(crate) async fn play(&mut self, squares: &[i32]) {
        for &square in squares {
            self.room = self.mover().make_move(&self.room, square).await.unwrap();
        }
    }

    pub(crate) async fn rematch(&mut self) {
        self.x.offer_rematch(&self.room).await.unwrap();
        self.room = self.o.offer_rematch(&self.room).await.unwrap();
    }
}

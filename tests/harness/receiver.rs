use std::sync::{Arc, Mutex};

use bytes::Bytes;
use http::{
    HeaderMap, StatusCode,
    header::{LOCATION, RETRY_AFTER},
};
use http_body_util::BodyExt;
use noughts_base::Shutdown;
use noughts_service::{Request, Response, handler};
use serde_json::Value;
use tokio::net::TcpListener;

use super::{eventually, own_address};

pub(crate) const WEBHOOK_SECRET: &str = "whsec_YSBrZXkgdGhhdCBvbmx5IHNpZ25zIGluIHRlc3Rz";

/// Takes webhooks or pushes.
#[derive(Clone)]
pub(crate) struct Receiver {
    pub url: String,
    /// None while it leaves posts unanswered.
    answer: Arc<Mutex<Option<StatusCode>>>,
    pub retry_after: Arc<Mutex<String>>,
    posts: Arc<Mutex<Vec<Post>>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Post {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub answer: Option<StatusCode>,
}

/// A webhook's type, the player to tell, and their room.
pub(crate) type Gist = [String; 3];

impl Receiver {
    pub(crate) async fn start() -> Self {
        let listener = TcpListener::bind((own_address(), 0)).await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let receiver = Self {
            url,
            answer: Arc::new(Some(StatusCode::OK).into()),
            retry_after: Arc::default(),
            posts: Arc::default(),
        };
        let this = receiver.clone();
        let taking = handler(move |request| this.clone().take(request));
        tokio::spawn(noughts_service::serve(listener, taking, Shutdown::new()));
        receiver
    }

    async fn take(self, request: Request) -> Result<Response, tonic::Status> {
        let (head, body) = request.into_parts();
        let (path, body) = (head.uri.path().into(), body.collect().await?.to_bytes());
        let answer = *self.answer.lock().unwrap();
        self.posts.lock().unwrap().push(Post { path, headers: head.headers, body, answer });
        let Some(status) = answer else { return std::future::pending().await };
        let response = http::Response::builder().status(status).header(LOCATION, "/elsewhere");
        let response = response.header(RETRY_AFTER, &*self.retry_after.lock().unwrap());
        Ok(response.body(Default::default()).unwrap())
    }

    pub(crate) fn answer_with(&self, status: Option<StatusCode>) {
        *self.answer.lock().unwrap() = status;
    }

    pub(crate) fn webhook_flags(&self) -> [String; 2] {
        [format!("--webhook-url={}/hook", self.url), format!("--webhook-secret={WEBHOOK_SECRET}")]
    }

    pub(crate) fn posts(&self) -> Vec<Post> {
        self.posts.lock().unwrap().clone()
    }

    /// Waits until there are at least `count`.
    pub(crate) async fn first(&self, count: usize) -> Vec<Post> {
        eventually(async || Some(self.posts()).filter(|posts| posts.len() >= count)).await
    }

    /// The webhooks that it has answered with success.
    pub(crate) fn accepted(&self) -> Vec<Gist> {
        let posts = self.posts().into_iter().filter(|post| post.answer == Some(StatusCode::OK));
        posts.map(|post| post.gist()).collect()
    }
}

impl Post {
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub(crate) fn gist(&self) -> Gist {
        let json = self.json();
        ["/type", "/data/playerId", "/data/room/id"]
            .map(|path| json.pointer(path).unwrap().as_str().unwrap().into())
    }
}

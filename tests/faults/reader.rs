//! A backend that follows the feed of results through all the faults.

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

pub(super) struct Reader {
    /// At each gateway.
    backend: [Caller; 2],
    cursor: String,
    results: Vec<FinishedGame>,
}

impl Reader {
    /// Stays at the feed's very end, where a late commit would be skipped.
    pub(super) async fn follow(crowd: Arc<Crowd>, gateways: [String; 2]) -> Self {
        let backend = gateways.map(|url| Caller::visitor(&url).bearing(API_KEY));
        let mut reader = Self { backend, cursor: String::new(), results: Vec::new() };
        for gateway in (0..2).cycle().take_while(|_| !crowd.is_leaving.load(Relaxed)) {
            reader.read_page(&reader.backend[gateway].clone().impatient()).await;
            sleep(Duration::from_millis(20)).await;
        }
        reader
    }

    /// Adds every stored game that is over, and what it has read once it has had time to catch up.
    pub(super) async fn read_back(mut self, history: &mut History) {
        let (backend, mut page_token) = (self.backend[0].clone(), String::new());
        loop {
            let page = backend.search_rooms("", &page_token).await.unwrap();
            for room in page.rooms {
                let games = backend
                    .games(&room.id)
                    .await
                    .unwrap()
                    .into_iter()
                    .filter(|game| game.result.is_some());
                history.finished_games.extend(games.map(|game| (room.id.clone(), game)));
            }
            page_token = page.next_page_token;
            if page_token.is_empty() {
                break;
            }
        }
        let catching_up = async {
            while self.read_page(&backend).await > 0
                || self.results.len() < history.finished_games.len()
            {}
        };
        let _ = timeout(GIVE_UP, catching_up).await;
        history.feed = self.results;
    }

    async fn read_page(&mut self, backend: &Caller) -> usize {
        let Ok(ListResultsResponse { results, cursor }) = backend.results(&self.cursor).await
        else {
            return 0;
        };
        self.cursor = cursor;
        self.results.extend_from_slice(&results);
        results.len()
    }
}

//! One player's search, from its ticket to its room.

use std::time::Duration;

use futures_util::{FutureExt, StreamExt, stream};
use noughts_proto::v1::{
    ErrorReason, FindMatchResponse, Room, Searching, find_match_response::Progress,
};
use opentelemetry::context::FutureExt as _;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tonic::{Status, codegen::BoxStream};

use super::{Message, Queue, Search, Ticket, interrupted};
use crate::{clock, store::Fate};

/// Well inside the 15 seconds that are promised.
const HEARTBEAT: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

impl Queue {
    /// Returns once the ticket is stored. Dropping the stream takes it out again.
    pub(crate) async fn search(
        &self,
        ticket: Ticket,
    ) -> Result<BoxStream<FindMatchResponse>, Status> {
        let (start_time, (fate, mut fates)) = (ticket.start_time, watch::channel(None));
        self.keeper
            .send(Message::Search(Search { ticket, fate }))
            .await
            .map_err(|_| interrupted())?;
        let since = match fates.wait_for(Option::is_some).await.as_deref() {
            Ok(&Some(Fate::Waiting { since })) => since,
            Ok(Some(Fate::Lost)) | Err(_) => return Err(interrupted()),
            Ok(_) => start_time,
        };
        let start_time = Some(clock::system_time(since).into());
        let searching = move || Ok(Progress::Searching(Searching { start_time }));

        let finding = self.clone().find_room(fates).with_current_context().boxed();
        let later = stream::unfold(Some(finding), move |finding| async move {
            let mut finding = finding?;
            Some(match timeout(HEARTBEAT, &mut finding).await {
                Ok(room) => (room.map(Progress::Room), None),
                Err(_) => (searching(), Some(finding)),
            })
        });
        let all = stream::iter([searching()]).chain(later);
        Ok(Box::pin(all.map(|progress| Ok(FindMatchResponse { progress: Some(progress?) }))))
    }

    async fn find_room(self, mut fates: watch::Receiver<Option<Fate>>) -> Result<Room, Status> {
        let is_settled = |fate: &Option<Fate>| !matches!(fate, Some(Fate::Waiting { .. }));
        let found = match fates.wait_for(is_settled).await.as_deref() {
            Ok(Some(Fate::Paired(found))) => found.clone(),
            Ok(Some(Fate::Replaced)) => {
                return Err(
                    ErrorReason::StaleRequest.status("You are now searching somewhere else.")
                );
            }
            _ => return Err(interrupted()),
        };
        let mut pause = FIRST_PAUSE;
        loop {
            if let Some(answer) = self.room(&found).await {
                return answer;
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }
}

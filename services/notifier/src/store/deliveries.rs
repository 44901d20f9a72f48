//! The queue of deliveries: a row for each notice and receiver, and one for each post.

use std::{collections::HashMap, sync::Arc, time::Duration};

use noughts_base::{Time, wall_time};
use noughts_proto::internal::v1::{Notice, Post};
use noughts_service::storage::Result;
use noughts_store::{FromRow, Row, Statement, StoreError, Transaction, row, sql};
use prost::Message;

use super::{Store, subscriptions::Keys};
use crate::{notice, post};

/// What a delivery to the webhook has as its endpoint and its receiver.
pub(crate) const WEBHOOK: &str = "";
const DELIVERIES_LOCK: &str = "deliveries";
/// Longer than a try takes: its check with rooms, and its call.
const LEASE: Duration = Duration::from_secs(22);

pub(crate) struct Delivery {
    notice_id: String,
    pub endpoint: String,
    pub receiver: String,
    pub content: Content,
    /// `None` for the webhook, and once the player has unsubscribed.
    pub keys: Option<Keys>,
    /// The subscription's.
    pub language: String,
    pub ready_time: Time,
    pub failures: i64,
}

pub(crate) enum Content {
    Notice(Notice),
    Post(Box<Post>),
}

/// What becomes of a delivery after a try.
#[derive(Clone, Copy)]
pub(crate) enum NextStep {
    Delete,
    /// Deletes the delivery and its subscription.
    Unsubscribe,
    Retry(Time),
    /// Retries without counting a failure, since the receiver was not at fault.
    Postpone(Time),
    /// Retries and resets `ready_time`, since the notice may not be sent before then.
    Hold(Time),
}

impl Delivery {
    pub(crate) fn is_for_the_webhook(&self) -> bool {
        self.endpoint == WEBHOOK
    }
}

impl FromRow for Delivery {
    fn from_row(row: &Row) -> Result<Self, StoreError> {
        let keys = Option::zip(row.get::<Option<Vec<u8>>>(6)?, row.get::<Option<Vec<u8>>>(7)?);
        // Damaged bytes decode as a notice of no room or a post of no kind, and are never sent.
        let content = match (row.get::<Vec<u8>>(3)?, row.get::<String>(9)?.is_empty()) {
            (bytes, true) => Content::Post(Message::decode(&*bytes).unwrap_or_default()),
            (bytes, false) => Content::Notice(Notice::decode(&*bytes).unwrap_or_default()),
        };
        Ok(Self {
            notice_id: row.get(0)?,
            endpoint: row.get(1)?,
            receiver: row.get(2)?,
            content,
            language: row.get::<Option<String>>(8)?.unwrap_or_default(),
            ready_time: row.get(4)?,
            failures: row.get(5)?,
            keys: keys.and_then(|(p256dh, auth)| Keys::new(&p256dh, &auth)),
        })
    }
}

impl Store {
    /// A notice that is still stored from an earlier lease is skipped.
    pub(crate) async fn add_deliveries(&self, notices: &[Notice], has_webhook: bool) -> Result<()> {
        let mut transaction = self.0.transaction(&[DELIVERIES_LOCK]).await?;
        let select =
            "SELECT player_id, endpoint, receiver FROM subscriptions WHERE player_id IN ({rows})";
        let select =
            Statement::with_rows(select, notices.iter().map(|notice| row![notice.player_id]));
        let mut subscriptions = HashMap::<String, Vec<(String, String)>>::new();
        for (player, endpoint, receiver) in transaction.run(select).await?.all()? {
            subscriptions.entry(player).or_default().push((endpoint, receiver));
        }
        let webhook = has_webhook.then(|| (WEBHOOK.into(), WEBHOOK.into()));
        let mut rows = Vec::new();
        for notice in notices {
            let (id, bytes, due) = (notice::id(notice), notice.encode_to_vec(), notice.due_time);
            let own = subscriptions.get(&notice.player_id).into_iter().flatten();
            for (endpoint, receiver) in own.chain(&webhook) {
                rows.push(row![id, endpoint, receiver, notice.player_id, bytes, due, 0, due]);
            }
        }
        let insert = "INSERT INTO deliveries
            (notice_id, endpoint, receiver, player_id, notice, ready_time, failures, due_time) {rows}
            ON CONFLICT DO NOTHING";
        transaction.run(Statement::with_rows(insert, rows)).await?;
        Ok(transaction.commit().await?)
    }

    /// A post that is still stored from an earlier call is skipped.
    pub(crate) async fn add_posts(&self, posts: &[Post]) -> Result<()> {
        let now = wall_time();
        let rows = posts.iter().map(|it| {
            let [x, o] = post::players(it);
            row![post::id(it), WEBHOOK, WEBHOOK, "", it.encode_to_vec(), now, 0, now, x, o]
        });
        let insert = "INSERT INTO deliveries
            (notice_id, endpoint, receiver, player_id, notice, ready_time, failures, due_time, x_player_id, o_player_id) {rows}
            ON CONFLICT DO NOTHING";
        let insert = Statement::with_rows(insert, rows);
        let mut transaction = self.0.transaction(&[DELIVERIES_LOCK]).await?;
        transaction.run(insert).await?;
        Ok(transaction.commit().await?)
    }

    pub(crate) async fn count_deliveries(&self) -> Result<i64> {
        Ok(self.0.read(sql!("SELECT count(*) FROM deliveries")).await?.one()?)
    }

    /// The receivers that have a delivery due, the longest waiting first.
    pub(crate) async fn receivers_due(&self) -> Result<Vec<String>> {
        // The recursion hops from each receiver to the next in the index, past their deliveries.
        let select = "WITH RECURSIVE receivers (origin) AS (
                SELECT min(receiver) FROM deliveries UNION ALL
                SELECT (SELECT min(receiver) FROM deliveries WHERE receiver > origin)
                FROM receivers WHERE origin IS NOT NULL
            ) SELECT origin FROM (
                SELECT origin, (SELECT min(due_time) FROM deliveries WHERE receiver = origin) AS due FROM receivers
            ) AS queues WHERE due <= $1 ORDER BY due LIMIT 10000";
        Ok(self.0.read(sql!(select, wall_time())).await?.all()?)
    }

    /// Stores how the `ended` tries went, and leases each receiver's share of deliveries.
    pub(crate) async fn settle_and_lease(
        &self,
        ended: &[(Arc<Delivery>, NextStep)],
        shares: &[(String, usize)],
    ) -> Result<Vec<Delivery>> {
        if ended.is_empty() && shares.is_empty() {
            return Ok(Vec::new());
        }
        let mut transaction = self.0.transaction(&[DELIVERIES_LOCK]).await?;
        settle(&mut transaction, ended).await?;
        let mut leased = Vec::new();
        for (receiver, share) in shares {
            leased.extend(lease(&mut transaction, receiver, *share).await?);
        }
        transaction.commit().await?;
        Ok(leased)
    }

    /// Deletes the players' notices, and erases what is personal in their results.
    pub(crate) async fn delete_deliveries(&self, players: &[String]) -> Result<()> {
        let mut transaction = self.0.transaction(&[DELIVERIES_LOCK]).await?;
        let delete = "DELETE FROM deliveries WHERE player_id IN ({rows})";
        let ids = || players.iter().map(|id| row![id]);
        transaction.run(Statement::with_rows(delete, ids())).await?;
        for select in [
            "SELECT notice_id, notice FROM deliveries WHERE x_player_id IN ({rows})",
            "SELECT notice_id, notice FROM deliveries WHERE o_player_id IN ({rows})",
        ] {
            let stored: Vec<(String, Vec<u8>)> =
                transaction.run(Statement::with_rows(select, ids())).await?.all()?;
            let erased = stored.into_iter().map(|(id, bytes)| {
                let mut result = Post::decode(&*bytes).unwrap_or_default();
                post::erase(&mut result, players);
                row![id, result.encode_to_vec()]
            });
            let update = "UPDATE deliveries SET notice = column2 FROM ({rows}) AS erased WHERE notice_id = column1";
            transaction.run(Statement::with_rows(update, erased)).await?;
        }
        self.0.request_scrub();
        Ok(transaction.commit().await?)
    }
}

async fn settle(transaction: &mut Transaction, ended: &[(Arc<Delivery>, NextStep)]) -> Result<()> {
    let (mut done, mut again, mut unsubscribed) = (Vec::new(), Vec::new(), Vec::new());
    for (delivery, next) in ended {
        let Delivery { ref notice_id, ref endpoint, ready_time, failures, .. } = **delivery;
        let (ready_time, failures, due_time) = match *next {
            NextStep::Retry(time) => (ready_time, failures + 1, time),
            NextStep::Postpone(time) => (ready_time, failures, time),
            NextStep::Hold(time) => (time, failures, time),
            NextStep::Delete | NextStep::Unsubscribe => {
                done.push(row![notice_id, endpoint]);
                unsubscribed.extend(matches!(next, NextStep::Unsubscribe).then(|| row![endpoint]));
                continue;
            }
        };
        again.push(row![notice_id, endpoint, ready_time, failures, due_time]);
    }
    let delete = "DELETE FROM deliveries
        WHERE (notice_id, endpoint) IN (SELECT column1, column2 FROM ({rows}) AS done)";
    let unsubscribe = "DELETE FROM subscriptions WHERE endpoint IN ({rows})";
    let update =
        "UPDATE deliveries SET ready_time = column3, failures = column4, due_time = column5
        FROM ({rows}) AS again WHERE notice_id = column1 AND endpoint = column2";
    for (sql, rows) in [(delete, done), (unsubscribe, unsubscribed), (update, again)] {
        transaction.run(Statement::with_rows(sql, rows)).await?;
    }
    Ok(())
}

async fn lease(
    transaction: &mut Transaction,
    receiver: &str,
    share: usize,
) -> Result<Vec<Delivery>> {
    let now = wall_time();
    let select = "SELECT notice_id, endpoint, due.receiver, notice, ready_time, failures, p256dh, auth, language, player_id
        FROM (SELECT * FROM deliveries WHERE receiver = $1 AND due_time <= $2 ORDER BY due_time LIMIT $3) AS due
        LEFT JOIN subscriptions USING (endpoint, player_id)";
    let due: Vec<Delivery> =
        transaction.run(sql!(select, receiver, now, share as i64)).await?.all()?;
    let update = "UPDATE deliveries SET due_time = column3 FROM ({rows}) AS leases
        WHERE notice_id = column1 AND endpoint = column2";
    let rows = due.iter().map(|it| row![it.notice_id, it.endpoint, now + LEASE]);
    transaction.run(Statement::with_rows(update, rows)).await?;
    Ok(due)
}

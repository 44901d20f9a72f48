//! This service's SQL. The queue of deliveries is here.

mod subscriptions;

use std::{collections::HashMap, sync::Arc, time::Duration};

use noughts_proto::internal::v1::Notice;
use noughts_service::{
    Health,
    clock::{self, Time, micros},
};
use noughts_store::{Database, Schema, StoreError, Transaction, read, row};
use prost::Message;

use crate::{notice, push::Keys};

/// Its endpoint, and its receiver.
pub(crate) const WEBHOOK: &str = "";

/// This service's tables.
pub const SCHEMA: Schema = Schema {
    service: "notifier",
    written_at_start: &[],
    sqlite: &[
        include_str!("../../migrations/sqlite/0001_notifier.sql"),
        include_str!("../../migrations/sqlite/0002_notifier.sql"),
    ],
    postgres: &[
        include_str!("../../migrations/postgres/0001_notifier.sql"),
        include_str!("../../migrations/postgres/0002_notifier.sql"),
    ],
};

/// Longer than a try takes: its check with rooms, and its call.
const LEASE: i64 = micros(Duration::from_secs(20));

pub(crate) struct Store(Database);

pub(crate) struct Delivery {
    notice_id: String,
    pub endpoint: String,
    pub receiver: String,
    pub notice: Notice,
    /// None for the webhook, and once the player has unsubscribed.
    pub keys: Option<Keys>,
    pub ready_time: Time,
    pub failures: i64,
}

/// What becomes of a delivery after a try.
#[derive(Clone, Copy)]
pub(crate) enum Next {
    Forget,
    /// And its subscription too.
    Unsubscribe,
    Retry(Time),
    /// Its receiver was not at fault.
    Postpone(Time),
    /// It could not have been sent before then.
    Hold(Time),
}

impl Delivery {
    pub(crate) fn is_for_the_webhook(&self) -> bool {
        self.endpoint == WEBHOOK
    }
}

impl Store {
    pub(crate) fn new(database: Database) -> Self {
        Self(database)
    }

    pub(crate) async fn close(&self) {
        self.0.close().await;
    }

    pub(crate) async fn keep_up(self: Arc<Self>, health: Health) {
        tokio::join!(self.0.report_to(health), self.0.scrub_forever());
    }

    /// A notice that is still stored from an earlier lease is passed over.
    pub(crate) async fn add_deliveries(
        &self,
        notices: &[Notice],
        has_webhook: bool,
    ) -> Result<(), StoreError> {
        let mut writer = self.0.writer().await?;
        let mut transaction = writer.take_turn("deliveries").await?;
        let players = notices.iter().map(|notice| row![&*notice.player_id]).collect();
        let sql =
            "SELECT player_id, endpoint, receiver FROM subscriptions WHERE player_id IN ({rows})";
        let mut subscriptions = HashMap::<String, Vec<(String, String)>>::new();
        for (player, endpoint, receiver) in transaction.fetch_rows(sql, players).await? {
            subscriptions.entry(player).or_default().push((endpoint, receiver));
        }

        let (webhook, mut rows) =
            (has_webhook.then(|| (WEBHOOK.into(), WEBHOOK.into())), Vec::new());
        for notice in notices {
            let (id, bytes, due) = (notice::id(notice), notice.encode_to_vec(), notice.due_time);
            for (endpoint, receiver) in
                subscriptions.get(&notice.player_id).into_iter().flatten().chain(&webhook)
            {
                rows.push(row![
                    &*id,
                    &**endpoint,
                    &**receiver,
                    &*notice.player_id,
                    &*bytes,
                    due,
                    0,
                    due
                ]);
            }
        }
        let sql = "INSERT INTO deliveries
                   (notice_id, endpoint, receiver, player_id, notice, ready_time, failures, due_time) {rows}
                   ON CONFLICT DO NOTHING";
        transaction.execute_rows(sql, rows).await?;
        transaction.commit().await
    }

    pub(crate) async fn count_deliveries(&self) -> Result<i64, StoreError> {
        read!(self.0, "SELECT deliveries", |db| sqlx::query_scalar(
            "SELECT count(*) FROM deliveries"
        )
        .fetch_one(db))
    }

    /// The one that has waited longest comes first. It hops from each receiver to the next in the index.
    pub(crate) async fn receivers_due(&self) -> Result<Vec<String>, StoreError> {
        read!(self.0, "SELECT deliveries", |db| {
            sqlx::query_scalar(
                "WITH RECURSIVE receivers (origin) AS (
                     SELECT min(receiver) FROM deliveries UNION ALL
                     SELECT (SELECT min(receiver) FROM deliveries WHERE receiver > origin)
                     FROM receivers WHERE origin IS NOT NULL
                 ) SELECT origin FROM (
                     SELECT origin, (SELECT min(due_time) FROM deliveries WHERE receiver = origin) AS due FROM receivers
                 ) AS queues WHERE due <= $1 ORDER BY due LIMIT 10000",
            )
            .bind(clock::now())
            .fetch_all(db)
        })
    }

    /// Leases up to its share for each receiver.
    pub(crate) async fn settle_and_lease(
        &self,
        ended: &[(Arc<Delivery>, Next)],
        shares: &[(String, usize)],
    ) -> Result<Vec<Delivery>, StoreError> {
        if ended.is_empty() && shares.is_empty() {
            return Ok(Vec::new());
        }
        let mut writer = self.0.writer().await?;
        let mut transaction = writer.take_turn("deliveries").await?;
        settle(&mut transaction, ended).await?;
        let mut leased = Vec::new();
        for (receiver, share) in shares {
            leased.extend(lease(&mut transaction, receiver, *share).await?);
        }
        transaction.commit().await?;
        Ok(leased)
    }
}

async fn settle(
    transaction: &mut Transaction<'_>,
    ended: &[(Arc<Delivery>, Next)],
) -> Result<(), StoreError> {
    let (mut done, mut again, mut unsubscribed) = (Vec::new(), Vec::new(), Vec::new());
    for (delivery, next) in ended {
        let Delivery { ref notice_id, ref endpoint, ready_time, failures, .. } = **delivery;
        let (ready_time, failures, due_time) = match *next {
            Next::Retry(time) => (ready_time, failures + 1, time),
            Next::Postpone(time) => (ready_time, failures, time),
            Next::Hold(time) => (time, failures, time),
            Next::Forget | Next::Unsubscribe => {
                done.push(row![&**notice_id, &**endpoint]);
                unsubscribed.extend(matches!(next, Next::Unsubscribe).then(|| row![&**endpoint]));
                continue;
            }
        };
        again.push(row![&**notice_id, &**endpoint, ready_time, failures, due_time]);
    }
    let sql = "DELETE FROM deliveries WHERE (notice_id, endpoint) IN (SELECT column1, column2 FROM ({rows}) AS done)";
    transaction.execute_rows(sql, done).await?;
    transaction
        .execute_rows("DELETE FROM subscriptions WHERE endpoint IN ({rows})", unsubscribed)
        .await?;
    let sql = "UPDATE deliveries SET ready_time = column3, failures = column4, due_time = column5
               FROM ({rows}) AS again WHERE notice_id = column1 AND endpoint = column2";
    transaction.execute_rows(sql, again).await
}

async fn lease(
    transaction: &mut Transaction<'_>,
    receiver: &str,
    share: usize,
) -> Result<Vec<Delivery>, StoreError> {
    let now = clock::now();
    let sql = "SELECT notice_id, endpoint, notice, ready_time, failures, p256dh, auth
               FROM (SELECT * FROM deliveries WHERE receiver = $1 AND due_time <= $2 ORDER BY due_time LIMIT $3) AS due
               LEFT JOIN subscriptions USING (endpoint, player_id)";
    type Row = (String, String, Vec<u8>, Time, i64, Option<Vec<u8>>, Option<Vec<u8>>);
    let rows: Vec<Row> = transaction.fetch(sql, row![receiver, now, share as i64]).await?;
    let leases =
        rows.iter().map(|(id, endpoint, ..)| row![&**id, &**endpoint, now + LEASE]).collect();
    let sql = "UPDATE deliveries SET due_time = column3 FROM ({rows}) AS leases
               WHERE notice_id = column1 AND endpoint = column2";
    transaction.execute_rows(sql, leases).await?;

    let load = |(notice_id, endpoint, notice, ready_time, failures, p256dh, auth): Row| Delivery {
        notice_id,
        endpoint,
        receiver: receiver.into(),
        // One that is damaged names no room, and so expires unsent.
        notice: Notice::decode(&*notice).unwrap_or_default(),
        keys: p256dh.zip(auth).and_then(|(p256dh, auth)| Keys::new(&p256dh, &auth)),
        ready_time,
        failures,
    };
    Ok(rows.into_iter().map(load).collect())
}

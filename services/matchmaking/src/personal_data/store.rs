//! The SQL that deletes players, and the rows that go with a deleted room.

use noughts_base::{Time, wall_time};
use noughts_proto::PlayerId;
use noughts_service::storage::{Result, id_rows};
use noughts_store::{Database, Statement, Transaction, Value, row, sql};

use crate::{
    jobs::{JobTable, job_table},
    players::{PLAYERS_LOCK, revocations},
    ratings::{self, RATINGS_LOCK},
};

/// Held while deleting ratings and searches, where deleting rows in two orders could deadlock.
const ERASURES_LOCK: &str = "erasures";
const ERASURES: JobTable = job_table!(
    "erasures",
    lock = ERASURES_LOCK,
    returning = "player_id, delete_time, by_operator, posted, external_id"
);
const BATCH_SIZE: i64 = 100;

pub(super) struct DeletionStore(pub Database);

/// A stored job: a deleted player whose data the services have yet to erase.
pub(super) struct Erasure {
    pub player: PlayerId,
    pub delete_time: Time,
    pub by_operator: bool,
    /// Whether the webhook has been told, and the external id to tell it until then.
    pub is_posted: bool,
    pub external_id: Option<String>,
}

/// Deletes the players who have not been seen since a time. Their names and credentials go at once,
/// and each gets an [`Erasure`] for the rest. The transaction must hold the lock on players.
pub(super) async fn delete_players(
    transaction: &mut Transaction,
    players: &[PlayerId],
    unseen_since: Time,
    by_operator: bool,
) -> Result<()> {
    let delete = "DELETE FROM players WHERE id IN (
            SELECT id FROM ({rows}) AS asked CROSS JOIN players WHERE id = column1 AND seen_time < column2
        ) RETURNING id, external_id";
    let delete =
        Statement::with_rows(delete, players.iter().map(|id| row![id.as_str(), unseen_since]));
    let deleted: Vec<(String, Option<String>)> = transaction.run(delete).await?.all()?;
    for statement in [
        "DELETE FROM accounts WHERE player_id IN ({rows})",
        "DELETE FROM device_codes WHERE player_id IN ({rows})",
        "DELETE FROM renames WHERE player_id IN ({rows})",
        "UPDATE actions SET player_name = '', new_name = '', reason = '' WHERE player_id IN ({rows})",
    ] {
        transaction
            .run(Statement::with_rows(statement, deleted.iter().map(|(id, _)| row![id])))
            .await?;
    }
    let insert = "INSERT INTO erasures (player_id, delete_time, due_time, by_operator, external_id)
        SELECT column1, column2, column2, column3 = 1, column4 FROM ({rows}) AS new";
    let rows =
        deleted.iter().map(|(id, external_id)| row![id, wall_time(), by_operator, external_id]);
    Ok(transaction.run(Statement::with_rows(insert, rows)).await.map(drop)?)
}

impl DeletionStore {
    /// These guests are too many to tell the gateways of, and have no room to open. So only those whose
    /// tokens are refused already stay on the list of revocations.
    pub(super) async fn delete_unused(
        &self,
        guests: &[PlayerId],
        unseen_since: Time,
    ) -> Result<()> {
        let _queued = self.0.low_priority().await;
        let mut transaction = self.0.transaction(&[PLAYERS_LOCK]).await?;
        delete_players(&mut transaction, guests, unseen_since, true).await?;
        let select = "SELECT player_id FROM revocations WHERE player_id IN ({rows})
            AND NOT EXISTS (SELECT 1 FROM players WHERE id = player_id)";
        let listed = transaction.run(Statement::with_rows(select, id_rows(guests))).await?;
        for player in listed.all::<String>()?.iter().filter_map(|id| PlayerId::parse(id)) {
            revocations::list_deletion(&mut transaction, player, None, false).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub(super) async fn unrank(&self, players: &[PlayerId]) -> Result<()> {
        let mut transaction = self.0.transaction(&[RATINGS_LOCK]).await?;
        ratings::unrank(&mut transaction, players).await?;
        Ok(transaction.commit().await?)
    }

    pub(super) async fn mark_posted(&self, players: &[PlayerId]) -> Result<()> {
        let update =
            "UPDATE erasures SET posted = 1, external_id = NULL WHERE player_id IN ({rows})";
        self.run_each(&[update], id_rows(players)).await
    }

    pub(super) async fn delete_actions_before(&self, cutoff: Time) -> Result<()> {
        Ok(self
            .0
            .write(sql!("DELETE FROM actions WHERE action_time < $1", cutoff))
            .await
            .map(drop)?)
    }

    pub(super) async fn lease_erasures(&self, now: Time) -> Result<Vec<Erasure>> {
        let leased = ERASURES.lease(&self.0, now).await?;
        let erasure =
            |(id, delete_time, by_operator, posted, external_id): (String, _, _, i64, _)| {
                Some(Erasure {
                    player: PlayerId::parse(&id)?,
                    delete_time,
                    by_operator,
                    is_posted: posted == 1,
                    external_id,
                })
            };
        Ok(leased.into_iter().filter_map(erasure).collect())
    }

    /// Ratings go last, since they are needed to count the game that a deletion resigns.
    pub(super) async fn finish_erasures(&self, players: &[PlayerId]) -> Result<()> {
        let deletes = [
            "DELETE FROM ratings WHERE player_id IN ({rows})",
            "DELETE FROM rating_changes WHERE player_id IN ({rows})",
            "DELETE FROM searches WHERE player_id IN ({rows})",
            "DELETE FROM erasures WHERE player_id IN ({rows})",
        ];
        self.run_each(&deletes, id_rows(players)).await.inspect(|()| self.0.request_scrub())
    }

    /// The guests who come before a seen time and id, the latest first.
    pub(super) async fn guests_before(
        &self,
        (seen_time, id): &(Time, String),
    ) -> Result<Vec<(Time, String)>> {
        let select = "SELECT seen_time, id FROM players WHERE (seen_time, id) < ($1, $2)
            AND external_id IS NULL AND NOT EXISTS (SELECT 1 FROM accounts WHERE player_id = id)
            ORDER BY seen_time DESC, id DESC LIMIT $3";
        Ok(self.0.read(sql!(select, seen_time, id, BATCH_SIZE)).await?.all()?)
    }

    /// The next rooms, by id, that have a counted game or a search from before the cutoff. A later
    /// search's room may not have been made yet, and must not be taken for a deleted one.
    pub(super) async fn rooms_after(&self, id: &str, cutoff: Time) -> Result<Vec<String>> {
        let select = "SELECT room_id FROM (
                SELECT DISTINCT room_id FROM searches WHERE room_id > $1 AND pair_time < $2
                ORDER BY room_id LIMIT $3
            ) AS paired UNION SELECT room_id FROM (
                SELECT room_id FROM counted_games WHERE room_id > $1 ORDER BY room_id LIMIT $3
            ) AS counted ORDER BY room_id LIMIT $3";
        Ok(self.0.read(sql!(select, id, cutoff, BATCH_SIZE)).await?.all()?)
    }

    pub(super) async fn purge_rooms(&self, ids: &[String]) -> Result<()> {
        let deletes = [
            "DELETE FROM rating_changes WHERE room_id IN ({rows})",
            "DELETE FROM searches WHERE room_id IN ({rows})",
            "DELETE FROM counted_games WHERE room_id IN ({rows})",
        ];
        self.run_each(&deletes, ids.iter().map(|id| row![id]).collect()).await
    }

    async fn run_each(&self, statements: &[&'static str], keys: Vec<Vec<Value>>) -> Result<()> {
        let mut transaction = self.0.transaction(&[ERASURES_LOCK]).await?;
        for statement in statements {
            transaction.run(Statement::with_rows(statement, keys.clone())).await?;
        }
        Ok(transaction.commit().await?)
    }
}

//! One change to one player, stored together with its action.

use noughts_base::{Time, wall_time};
use noughts_proto::{
    DeviceCode, PlayerId, timestamp,
    v1::{ActionKind, ModeratedPlayer, ModerationAction},
};
use noughts_roster::fold;
use noughts_service::{Standing, storage::Result};
use noughts_store::{Transaction, sql};
use tonic::Status;

use super::actions;
use crate::{
    players::{
        self, PLAYERS_LOCK, PlayerRecord, PlayerRef, PlayerStore, player_not_found, renames,
        revocations,
    },
    ratings::{self, RATINGS_LOCK},
};

pub(crate) struct Change<'a> {
    players: &'a PlayerStore,
    pub transaction: Transaction,
    /// The player before the change.
    pub record: PlayerRecord,
    action: ModerationAction,
}

impl<'a> Change<'a> {
    pub(crate) async fn begin(
        players: &'a PlayerStore,
        who: PlayerRef<'_>,
        actor: &str,
        kind: ActionKind,
    ) -> Result<Self, Status> {
        let mut transaction = begin_with_ranks(players).await?;
        let record =
            PlayerRecord::load(&mut transaction, who).await?.ok_or_else(player_not_found)?;
        let name = record.player.name.clone().filter(|_| kind != ActionKind::DeletePlayer);
        let action = ModerationAction {
            actor: actor.into(),
            kind: kind.into(),
            player_id: record.player.id.to_string(),
            player_name: name.unwrap_or_default(),
            ..Default::default()
        };
        Ok(Self { players, transaction, record, action })
    }

    pub(crate) async fn rename(&mut self, name: String, is_name_locked: bool) -> Result<()> {
        let id = self.record.player.id;
        let update = "UPDATE players SET name = $2, name_locked = $3 WHERE id = $1";
        self.transaction.run(sql!(update, id.as_str(), name, is_name_locked)).await?;
        let old = self.record.player.name.as_deref().map(fold);
        if let Some(removed) = old.filter(|old| is_name_locked && *old != fold(&name)) {
            let update = "UPDATE players SET removed_names = coalesce(removed_names, '') || $2 WHERE id = $1";
            self.transaction.run(sql!(update, id.as_str(), removed + "\n")).await?;
        }
        (self.action.new_name, self.action.name_locked) = (name.clone(), is_name_locked);
        renames::queue(
            &mut self.transaction,
            &players::Player { id, name: Some(name), is_name_locked },
        )
        .await
    }

    /// `end_time` is `None` for good.
    pub(crate) async fn suspend(&mut self, end_time: Option<Time>, reason: String) -> Result<()> {
        let (id, suspended_until) = (self.record.player.id, end_time.unwrap_or(Time::MAX));
        let update =
            "UPDATE players SET suspended_until = $2, suspension_reason = $3 WHERE id = $1";
        self.transaction.run(sql!(update, id.as_str(), suspended_until, reason)).await?;
        (self.action.end_time, self.action.reason) = (end_time.and_then(timestamp), reason);
        ratings::unrank(&mut self.transaction, &[id]).await?;
        revocations::list(
            &mut self.transaction,
            id,
            Standing { suspended_until, ..self.record.standing },
        )
        .await
    }

    pub(crate) async fn lift_suspension(&mut self) -> Result<()> {
        end_suspension(&mut self.transaction, &self.record).await
    }

    pub(crate) async fn revoke_tokens(&mut self) -> Result<()> {
        revocations::revoke(&mut self.transaction, &self.record).await.map(drop)
    }

    /// Returns when the code expires.
    pub(crate) async fn recover(&mut self, code: DeviceCode) -> Result<Time> {
        players::replace_code(&mut self.transaction, self.record.player.id, code).await
    }

    /// Returns the player as they now are, unless they are deleted.
    pub(crate) async fn commit(mut self) -> Result<Option<ModeratedPlayer>> {
        let after =
            PlayerRecord::load(&mut self.transaction, PlayerRef::Id(self.record.player.id)).await?;
        actions::record(&mut self.transaction, &self.action, [None, None]).await?;
        self.players.commit_revocation(self.transaction).await?;
        Ok(after.map(Into::into))
    }
}

/// Tidies up after one suspension that has run out. False if there was none.
pub(super) async fn end_next_suspension(players: &PlayerStore) -> Result<bool> {
    let select = sql!("SELECT id FROM players WHERE suspended_until <= $1 LIMIT 1", wall_time());
    let id = players.database.read(select).await?.first::<String>()?;
    let Some(id) = id.as_deref().and_then(PlayerId::parse) else { return Ok(false) };
    let mut transaction = begin_with_ranks(players).await?;
    let record = PlayerRecord::load(&mut transaction, PlayerRef::Id(id)).await?;
    if let Some(record) = record.filter(|record| record.suspension().is_none()) {
        end_suspension(&mut transaction, &record).await?;
    }
    players.commit_revocation(transaction).await.map(|()| true)
}

async fn begin_with_ranks(players: &PlayerStore) -> Result<Transaction> {
    Ok(players.database.transaction(&[PLAYERS_LOCK, RATINGS_LOCK]).await?)
}

async fn end_suspension(transaction: &mut Transaction, record: &PlayerRecord) -> Result<()> {
    let (id, standing) =
        (record.player.id, Standing { suspended_until: Time(0), ..record.standing });
    let update =
        "UPDATE players SET suspended_until = NULL, suspension_reason = NULL WHERE id = $1";
    transaction.run(sql!(update, id.as_str())).await?;
    ratings::rerank(transaction, id).await?;
    revocations::list(transaction, id, standing).await
}

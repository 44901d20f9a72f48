//! `EnsurePlayer`: the players whom the operator's backend knows by ids of its own.

use noughts_locales::message;
use noughts_proto::{
    PlayerId,
    v1::{Account, ErrorReason},
};
use noughts_roster::fold;
use noughts_service::storage::{Result, StorageError};
use noughts_store::{Rows, Statement, Transaction, sql};
use tonic::Status;

use super::{
    credentials::{insert_if_new, link_account, owner_of},
    record::{Player, PlayerRecord, PlayerRef},
    renames,
    store::PlayerStore,
};

/// What the backend says of a player. `None` leaves a detail as it is.
pub(crate) struct Details<'a> {
    pub external_id: &'a str,
    pub name: Option<String>,
    pub is_name_locked: Option<bool>,
    pub account: Option<Account>,
}

impl Details<'_> {
    fn applied_to(&self, player: &Player) -> Player {
        let name = self.name.clone().or(player.name.clone());
        Player {
            id: player.id,
            name,
            is_name_locked: self.is_name_locked.unwrap_or(player.is_name_locked),
        }
    }

    fn are_those_of(&self, record: &PlayerRecord) -> bool {
        self.applied_to(&record.player) == record.player
            && (self.account.is_none() || self.account == record.account)
    }
}

impl PlayerStore {
    /// Also returns whether the player is new. `check_name` is asked only about a name that would change.
    pub(crate) async fn ensure(
        &self,
        details: Details<'_>,
        check_name: impl Fn(&str) -> Result<(), Status>,
    ) -> Result<(Player, bool), Status> {
        let who = PlayerRef::External(details.external_id);
        // A read comes first, since most calls are sign-ins that change nothing.
        if let Some(record) = self.find(who).await?.filter(|record| details.are_those_of(record)) {
            return Ok((record.player, false));
        }
        let mut transaction = self.begin().await?;
        let known = find_by_either(&mut transaction, &details).await?;
        let is_new = known.is_none();
        let old = known.unwrap_or_else(|| Player {
            id: PlayerId::random(),
            name: None,
            is_name_locked: false,
        });
        let is_overruled = old.is_name_locked
            && details.name != old.name
            && was_removed(&mut transaction, old.id, &details.name).await?;
        let new = if is_overruled { old.clone() } else { details.applied_to(&old) };
        new.name.as_deref().filter(|_| new.name != old.name).map(check_name).transpose()?;
        let needs_seats_renamed = !is_new && new.is_name_locked && new != old;
        self.store_details(transaction, &new, &details, needs_seats_renamed).await?;
        Ok((new, is_new))
    }

    async fn store_details(
        &self,
        mut transaction: Transaction,
        player: &Player,
        details: &Details<'_>,
        needs_seats_renamed: bool,
    ) -> Result<(), StorageError> {
        let Player { id, name, is_name_locked } = player;
        insert_if_new(&mut transaction, *id).await?;
        let update =
            "UPDATE players SET external_id = $2, name = $3, name_locked = $4 WHERE id = $1";
        transaction
            .run(sql!(update, id.as_str(), details.external_id, name, is_name_locked))
            .await?;
        if let Some(account) = &details.account {
            link_account(&mut transaction, *id, account).await?;
        }
        if needs_seats_renamed {
            renames::queue(&mut transaction, player).await?;
        }
        Ok(transaction.commit().await?)
    }
}

/// The player with the external id, or else the one with the account if they have no external id.
async fn find_by_either(
    transaction: &mut Transaction,
    details: &Details<'_>,
) -> Result<Option<Player>, Status> {
    let by_id = PlayerRecord::load(transaction, PlayerRef::External(details.external_id)).await?;
    let mut by_account = None;
    if let Some(account) = &details.account
        && let Some(owner) = owner_of(transaction, account).await?
    {
        by_account = PlayerRecord::load(transaction, PlayerRef::Id(owner)).await?;
    }
    match (by_id, by_account) {
        (found, None) => Ok(found.map(|record| record.player)),
        (Some(record), Some(owner)) if record.player.id == owner.player.id => {
            Ok(Some(record.player))
        }
        (None, Some(owner)) if owner.external_id.is_none() => Ok(Some(owner.player)),
        _ => Err(ErrorReason::InvalidRequest
            .status(message!("error-subject-taken", field = "oidc_subject"))),
    }
}

/// Whether a locking rename has taken this name away. A backend that sends its user's name at every
/// sign-in would otherwise bring it back.
async fn was_removed(
    transaction: &mut Transaction,
    player: PlayerId,
    name: &Option<String>,
) -> Result<bool> {
    let removed = lines_of(transaction.run(select_removed_names(player)).await?)?;
    Ok(name.as_deref().is_some_and(|name| removed.contains(&fold(name))))
}

impl PlayerStore {
    /// The names that locking renames have taken away, folded.
    pub(crate) async fn removed_names(&self, player: PlayerId) -> Result<Vec<String>> {
        lines_of(self.database.read(select_removed_names(player)).await?)
    }
}

fn select_removed_names(player: PlayerId) -> Statement {
    sql!("SELECT coalesce(removed_names, '') FROM players WHERE id = $1", player.as_str())
}

fn lines_of(rows: Rows) -> Result<Vec<String>> {
    Ok(rows.first::<String>()?.unwrap_or_default().lines().map(Into::into).collect())
}

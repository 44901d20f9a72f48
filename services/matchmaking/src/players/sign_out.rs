//! `SignOutEverywhere`, which can be retried with the token that it has just revoked.

use std::time::Duration;

use noughts_base::wall_time;
use noughts_proto::PlayerId;
use noughts_service::{Claims, storage::Result};
use noughts_store::{Transaction, sql};
use ring::digest::{SHA256, digest};
use tonic::Status;

use super::{
    record::{PlayerRecord, PlayerRef},
    revocations::revoke,
    store::PlayerStore,
};

const SIGN_OUT_RETRY_TIME: Duration = Duration::from_mins(10);

impl PlayerStore {
    /// Revokes the caller's tokens, and returns the claims of their new one. A guest whose reply was
    /// lost has only the old token, so that works again with the same request id.
    pub(crate) async fn sign_out(
        &self,
        caller: Claims,
        request_id: &str,
    ) -> Result<Claims, Status> {
        let request = format!("{}.{request_id}", caller.generation);
        let request = (!request_id.is_empty()).then(|| digest(&SHA256, request.as_bytes()));
        let request = request.as_ref().map(AsRef::as_ref);
        let _queued = self.database.low_priority().await;
        let mut transaction = self.begin().await?;
        let found = PlayerRecord::load(&mut transaction, PlayerRef::Id(caller.player)).await?;
        if let Some(record) = &found
            && is_repeat(&mut transaction, caller, request).await?
        {
            return record.new_claims();
        }
        let claims = revoke(&mut transaction, &PlayerRecord::of_caller(found, caller)?).await?;
        note_sign_out(&mut transaction, caller.player, request).await?;
        self.commit_revocation(transaction).await?;
        Ok(claims)
    }
}

async fn is_repeat(
    transaction: &mut Transaction,
    caller: Claims,
    request: Option<&[u8]>,
) -> Result<bool> {
    let select =
        "SELECT 1 FROM players WHERE id = $1 AND sign_out_digest = $2 AND sign_out_time > $3";
    let select = sql!(select, caller.player.as_str(), request, wall_time() - SIGN_OUT_RETRY_TIME);
    Ok(!transaction.run(select).await?.is_empty())
}

async fn note_sign_out(
    transaction: &mut Transaction,
    player: PlayerId,
    request: Option<&[u8]>,
) -> Result<()> {
    let update = "UPDATE players SET sign_out_digest = $2, sign_out_time = $3 WHERE id = $1";
    Ok(transaction.run(sql!(update, player.as_str(), request, wall_time())).await.map(drop)?)
}

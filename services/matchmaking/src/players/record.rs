//! All that the `players` table says of one player, and how a key names them.

use noughts_base::{Time, wall_time};
use noughts_locales::message;
use noughts_proto::{
    PlayerId, timestamp,
    v1::{self, ErrorReason},
};
use noughts_service::{
    Claims, Standing,
    storage::{Result, player_at},
};
use noughts_store::{FromRow, Row, Statement, StoreError, Transaction, sql};
use tonic::Status;

use super::alias::alias_of;

const EXTERNAL_PREFIX: &str = "ext:";

#[derive(Clone, PartialEq)]
pub(crate) struct Player {
    pub id: PlayerId,
    pub name: Option<String>,
    pub is_name_locked: bool,
}

pub(crate) struct PlayerRecord {
    pub player: Player,
    pub external_id: Option<String>,
    pub create_time: Time,
    pub seen_time: Time,
    pub standing: Standing,
    suspension_reason: Option<String>,
    pub account: Option<v1::Account>,
}

#[derive(Clone, Copy)]
pub(crate) enum PlayerRef<'a> {
    Id(PlayerId),
    External(&'a str),
}

/// Selects each [`PlayerRecord`].
macro_rules! records_where {
    ($rest:literal) => {
        concat!(
            "SELECT id, name, name_locked, external_id, create_time, seen_time, generation, suspended_until,
                 suspension_reason, issuer, subject
             FROM players LEFT JOIN accounts ON player_id = id WHERE ",
            $rest
        )
    };
}
pub(crate) use records_where;

impl Player {
    pub(crate) fn name_or_alias(&self) -> String {
        self.name.clone().unwrap_or_else(|| alias_of(self.id))
    }

    /// The name that every seat and leaderboard must have, if there is one.
    pub(crate) fn locked_name(&self) -> Option<String> {
        self.is_name_locked.then(|| self.name_or_alias())
    }
}

impl From<Player> for v1::Player {
    fn from(Player { id, name, is_name_locked: name_locked }: Player) -> Self {
        Self {
            id: id.to_string(),
            name: name.unwrap_or_default(),
            alias: alias_of(id),
            name_locked,
        }
    }
}

impl FromRow for PlayerRecord {
    fn from_row(row: &Row) -> Result<Self, StoreError> {
        let is_name_locked = row.get::<i64>(2)? == 1;
        let suspended_until = row.get::<Option<Time>>(7)?.unwrap_or_default();
        let account = Option::zip(row.get(9)?, row.get(10)?);
        Ok(Self {
            player: Player { id: player_at(row, 0)?, name: row.get(1)?, is_name_locked },
            external_id: row.get(3)?,
            create_time: row.get(4)?,
            seen_time: row.get(5)?,
            standing: Standing { generation: row.get::<i64>(6)? as u32, suspended_until },
            suspension_reason: row.get(8)?,
            account: account.map(|(issuer, subject)| v1::Account { issuer, subject }),
        })
    }
}

impl PlayerRecord {
    /// Reads a player in a transaction that is to change them.
    pub(crate) async fn load(
        transaction: &mut Transaction,
        who: PlayerRef<'_>,
    ) -> Result<Option<Self>> {
        Ok(transaction.run(who.select()).await?.first()?)
    }

    /// The record, if the token with these claims still holds. A token can be well signed and name
    /// nobody: a deleted player, or another database's.
    pub(crate) fn of_caller(found: Option<Self>, claims: Claims) -> Result<Self, Status> {
        let record = found.ok_or_else(unknown_caller)?;
        record.standing.check(claims, wall_time()).map(|()| record)
    }

    /// The claims of a new token that never expires. Fails for a suspended player.
    pub(crate) fn new_claims(&self) -> Result<Claims, Status> {
        let claims = Claims::non_expiring(self.player.id, self.standing.generation);
        self.standing.check(claims, wall_time()).map(|()| claims)
    }

    pub(crate) fn suspension(&self) -> Option<v1::Suspension> {
        let until = Some(self.standing.suspended_until).filter(|&until| until > wall_time())?;
        let reason = self.suspension_reason.clone().unwrap_or_default();
        Some(v1::Suspension { end_time: timestamp(until).filter(|_| until != Time::MAX), reason })
    }
}

impl From<PlayerRecord> for v1::ModeratedPlayer {
    fn from(record: PlayerRecord) -> Self {
        Self {
            suspension: record.suspension(),
            player: Some(record.player.into()),
            external_id: record.external_id.unwrap_or_default(),
            create_time: timestamp(record.create_time),
            seen_time: timestamp(record.seen_time),
            has_account: record.account.is_some(),
        }
    }
}

impl<'a> PlayerRef<'a> {
    pub(crate) const MAX_EXTERNAL_ID_BYTES: usize = 256;

    /// Reads an id in any case, or `ext:` and an external id.
    pub(crate) fn parse(text: &'a str) -> Result<Self, Status> {
        let parsed = match text.trim_start().strip_prefix(EXTERNAL_PREFIX) {
            Some(id) => Self::external(id),
            None => PlayerId::parse(&text.trim().to_ascii_uppercase()).map(Self::Id),
        };
        parsed.ok_or_else(|| ErrorReason::PlayerNotFound.status(message!("error-not-a-player-id")))
    }

    /// `None` if no player could have that external id.
    pub(crate) fn external(id: &'a str) -> Option<Self> {
        let is_valid =
            (1..=Self::MAX_EXTERNAL_ID_BYTES).contains(&id.len()) && !id.contains(char::is_control);
        is_valid.then_some(Self::External(id))
    }

    pub(super) fn select(self) -> Statement {
        match self {
            Self::Id(id) => sql!(records_where!("id = $1"), id.as_str()),
            Self::External(id) => sql!(records_where!("external_id = $1"), id),
        }
    }
}

pub(crate) fn player_not_found() -> Status {
    ErrorReason::PlayerNotFound.status(message!("error-no-such-player"))
}

fn unknown_caller() -> Status {
    ErrorReason::TokenInvalid.status(message!("error-unknown-player"))
}

use std::{sync::Arc, time::Duration};

use noughts_proto::{
    PlayerId,
    v1::{self, ErrorReason},
};
use noughts_roster::Name;
use noughts_store::StoreError;
use tonic::Status;

use super::{Store, player_writes::PlayerWrite};
use crate::{
    alias::alias_of,
    clock::{self, Time, micros},
};

/// So that looking a player up is seldom a write.
const SEEN_WITHIN: i64 = micros(Duration::from_hours(1));

pub(crate) struct Player {
    pub id: PlayerId,
    pub name: Option<String>,
}

impl From<Player> for v1::Player {
    fn from(Player { id, name }: Player) -> Self {
        Self { id: id.to_string(), name: name.unwrap_or_default(), alias: alias_of(id) }
    }
}

impl Store {
    pub(crate) async fn count_players(&self) -> Result<i64, StoreError> {
        noughts_store::read!(self.database, "SELECT players", |db| {
            sqlx::query_scalar("SELECT count(*) FROM players").fetch_one(db)
        })
    }

    pub(crate) async fn create_player(
        self: &Arc<Self>,
        name: Option<Name>,
    ) -> Result<Player, StoreError> {
        let player = Player { id: PlayerId::random(), name: name.map(String::from) };
        let write = PlayerWrite::Create(player.id, player.name.clone().unwrap_or_default());
        self.database.traced("INSERT players", self.write_player(write)).await?;
        Ok(player)
    }

    /// A token can be well signed and still name nobody: a deleted player, or one of other data.
    pub(crate) async fn player(self: &Arc<Self>, id: PlayerId) -> Result<Player, Status> {
        let found = noughts_store::read!(self.database, "SELECT players", |db| {
            sqlx::query_as("SELECT name, seen_time FROM players WHERE id = $1")
                .bind(id.as_str())
                .fetch_optional(db)
        })?;
        let (name, seen_time): (_, Time) = found.ok_or_else(unknown_player)?;
        if seen_time + SEEN_WITHIN < clock::now() {
            // A full disk must not keep a player from their games.
            let _ = self
                .database
                .traced("UPDATE players", self.write_player(PlayerWrite::Seen(id)))
                .await;
        }
        Ok(Player { id, name })
    }

    /// With no endpoints, which are the notifier's.
    pub(crate) async fn profile(&self, id: PlayerId) -> Result<v1::Profile, Status> {
        let found = noughts_store::read!(self.database, "SELECT players accounts", |db| {
            sqlx::query_as(
                "SELECT name, create_time, seen_time, issuer, subject,
                 (SELECT expire_time FROM device_codes WHERE device_codes.player_id = id)
                 FROM players LEFT JOIN accounts ON player_id = id WHERE id = $1",
            )
            .bind(id.as_str())
            .fetch_optional(db)
        })?;
        let (name, create_time, seen_time, issuer, subject, code_time): (
            _,
            _,
            _,
            _,
            _,
            Option<Time>,
        ) = found.ok_or_else(unknown_player)?;
        Ok(v1::Profile {
            player: Some(Player { id, name }.into()),
            create_time: Some(clock::system_time(create_time).into()),
            seen_time: Some(clock::system_time(seen_time).into()),
            account: Option::zip(issuer, subject)
                .map(|(issuer, subject)| v1::Account { issuer, subject }),
            ratings: self.ratings_of(id).await?,
            device_code_expire_time: code_time.map(|time| clock::system_time(time).into()),
            ..v1::Profile::default()
        })
    }

    /// None takes the name away.
    pub(crate) async fn rename(
        self: &Arc<Self>,
        player: &mut Player,
        name: Option<Name>,
    ) -> Result<(), StoreError> {
        player.name = name.map(String::from);
        let write = PlayerWrite::Rename(player.id, player.name.clone().unwrap_or_default());
        self.database.traced("UPDATE players", self.write_player(write)).await
    }
}

fn unknown_player() -> Status {
    ErrorReason::TokenInvalid.status("This server does not know that player.")
}

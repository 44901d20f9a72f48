use noughts_proto::{
    PlayerId,
    v1::{self, ErrorReason},
};
use noughts_roster::Name;
use noughts_store::StoreError;
use tonic::Status;

use super::Store;
use crate::clock;

pub(crate) struct Player {
    pub id: PlayerId,
    pub name: Option<String>,
}

impl From<Player> for v1::Player {
    fn from(Player { id, name }: Player) -> Self {
        Self { id: id.to_string(), name: name.unwrap_or_default() }
    }
}

impl Store {
    pub(crate) async fn count_players(&self) -> Result<i64, StoreError> {
        noughts_store::read!(self.0, "SELECT players", |db| {
            sqlx::query_scalar("SELECT count(*) FROM players").fetch_one(db)
        })
    }

    pub(crate) async fn create_player(&self, name: Option<Name>) -> Result<Player, StoreError> {
        let player = Player { id: PlayerId::random(), name: name.map(String::from) };
        noughts_store::write!(self.0, "INSERT players", |db| {
            sqlx::query("INSERT INTO players (id, name, create_time) VALUES ($1, $2, $3)")
                .bind(player.id.as_str())
                .bind(&player.name)
                .bind(clock::now())
                .execute(db)
        })?;
        Ok(player)
    }

    /// A token can be well signed and still name nobody, if the secret has outlived the data.
    pub(crate) async fn player(&self, id: PlayerId) -> Result<Player, Status> {
        let found = noughts_store::read!(self.0, "SELECT players", |db| {
            sqlx::query_scalar("SELECT name FROM players WHERE id = $1")
                .bind(id.as_str())
                .fetch_optional(db)
        })?;
        let name = found.ok_or_else(|| {
            ErrorReason::TokenInvalid.status("This server does not know that player.")
        })?;
        Ok(Player { id, name })
    }

    pub(crate) async fn rename(&self, player: &mut Player, name: Name) -> Result<(), StoreError> {
        player.name = Some(name.into());
        noughts_store::write!(self.0, "UPDATE players", |db| {
            sqlx::query("UPDATE players SET name = $2 WHERE id = $1")
                .bind(player.id.as_str())
                .bind(&player.name)
                .execute(db)
        })
    }
}

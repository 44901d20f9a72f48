//! Who the players are: guests and the backend's users, their names and aliases, their credentials,
//! and which of their tokens have been revoked.

mod alias;
mod credentials;
pub(crate) mod device_link;
mod external;
mod jwt_crypto;
mod oidc;
mod record;
pub(crate) mod renames;
mod revocation_stream;
pub(crate) mod revocations;
mod sign_out;
mod store;
mod writes;

pub use self::store::{has_players, has_players_in};
pub(crate) use self::{
    alias::alias_of,
    credentials::replace_code,
    external::Details,
    oidc::Provider,
    record::{Player, PlayerRecord, PlayerRef, player_not_found, records_where},
    store::PlayerStore,
    writes::PLAYERS_LOCK,
};

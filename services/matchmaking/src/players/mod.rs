//! Who the players are: guests, their names and aliases, device codes and accounts.

mod alias;
mod credentials;
pub(crate) mod device_link;
mod jwt_crypto;
mod oidc;
mod store;
mod writes;

pub use self::store::{has_players, has_players_in};
pub(crate) use self::{
    alias::alias_of,
    oidc::Provider,
    store::{Player, PlayerStore},
    writes::PLAYERS_LOCK,
};

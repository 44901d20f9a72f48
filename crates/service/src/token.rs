//! A player's token: `2.PLAYER.GENERATION.EXPIRY.SIGNATURE`, or from 0.1.0 `1.PLAYER.SIGNATURE`.
//! Checking one needs no database and no call.

use std::fmt;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use noughts_base::Time;
use noughts_locales::message;
use noughts_proto::{PlayerId, v1::ErrorReason};
use ring::hmac;
use tonic::Status;

use crate::Secrets;

/// What a token says of its holder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claims {
    pub player: PlayerId,
    /// The player's generation when it was issued. Each revocation raises that.
    pub generation: u32,
    /// Set in a token that a backend has issued, which only plays.
    pub expire_time: Option<Time>,
}

/// Which of a player's tokens are refused, although they are well signed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// Tokens of an earlier generation have been revoked.
    pub generation: u32,
    pub suspended_until: Time,
}

/// Issues and checks tokens.
pub struct Tokens {
    keys: Vec<hmac::Key>,
}

impl Tokens {
    pub fn new(secrets: &Secrets) -> Self {
        let keys = secrets.derive("noughts token key");
        Self { keys: keys.map(|key| hmac::Key::new(hmac::HMAC_SHA256, key.as_ref())).collect() }
    }

    pub fn issue(&self, claims: Claims) -> String {
        let signed = claims.to_string();
        let signature = hmac::sign(&self.keys[0], signed.as_bytes());
        format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
    }

    /// The token's claims, if one of the secrets signed it. It may have expired or been revoked.
    pub fn verify(&self, token: &str) -> Option<Claims> {
        let (signed, signature) = token.rsplit_once('.')?;
        let claims = Claims::parse(signed)?;
        let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).ok()?;
        let signed_by = |key| hmac::verify(key, signed.as_bytes(), &signature).is_ok();
        self.keys.iter().any(signed_by).then_some(claims)
    }

    /// Whether a text has the form of a token, whoever signed it.
    pub fn is_token(text: &str) -> bool {
        text.rsplit_once('.').is_some_and(|(signed, _)| Claims::parse(signed).is_some())
    }
}

impl Claims {
    /// Those of a token that never expires.
    pub fn non_expiring(player: PlayerId, generation: u32) -> Self {
        Self { player, generation, expire_time: None }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some(player) = text.strip_prefix("1.") {
            return Some(Self::non_expiring(PlayerId::parse(player)?, 0));
        }
        let (player, rest) = text.strip_prefix("2.")?.split_once('.')?;
        let (generation, expiry) = rest.split_once('.')?;
        let expire_time = Some(Time(expiry.parse().ok()?)).filter(|time| time.0 != 0);
        Some(Self {
            player: PlayerId::parse(player)?,
            generation: generation.parse().ok()?,
            expire_time,
        })
    }
}

impl fmt::Display for Claims {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "2.{}.{}.{}",
            self.player,
            self.generation,
            self.expire_time.unwrap_or_default().0
        )
    }
}

impl Standing {
    pub const DELETED: Self = Self { generation: u32::MAX, suspended_until: Time(0) };

    pub fn check(self, claims: Claims, now: Time) -> Result<(), Status> {
        let (reason, why) = if self == Self::DELETED {
            (ErrorReason::TokenInvalid, "error-player-deleted")
        } else if claims.generation < self.generation {
            (ErrorReason::TokenInvalid, "error-token-revoked")
        } else if claims.expire_time.is_some_and(|time| time <= now) {
            (ErrorReason::TokenExpired, "error-token-expired")
        } else if now < self.suspended_until {
            (ErrorReason::PlayerSuspended, "error-suspended")
        } else {
            return Ok(());
        };
        Err(reason.status(message!(why)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "an old secret of at least thirty-two characters";
    const NEW: &str = "a new secret of at least thirty-two characters";

    fn tokens(secrets: &str) -> Tokens {
        Tokens::new(&secrets.parse().unwrap())
    }

    #[test]
    fn the_first_secret_signs_and_all_are_accepted() {
        let player =
            Claims { player: PlayerId::random(), generation: 3, expire_time: Some(Time(7)) };
        let both = tokens(&format!("{NEW}, {OLD}"));
        assert_eq!(both.verify(&tokens(OLD).issue(player)), Some(player));
        assert_eq!(tokens(NEW).verify(&both.issue(player)), Some(player));
        assert_eq!(tokens(OLD).verify(&both.issue(player)), None);
    }

    #[test]
    fn a_token_with_any_character_changed_or_cut_is_refused() {
        let token = tokens(NEW).issue(Claims::non_expiring(PlayerId::random(), 0));
        for at in 0..token.len() {
            let mut changed = token.clone();
            changed.replace_range(at..=at, if &token[at..=at] == "2" { "3" } else { "2" });
            assert_eq!(tokens(NEW).verify(&changed), None, "{changed}");
            assert_eq!(tokens(NEW).verify(&token[..at]), None);
        }
    }
}

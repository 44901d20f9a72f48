//! A player's token: `FORMAT.PLAYER.SIGNATURE`. Checking one needs no database and no call.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use noughts_proto::PlayerId;
use ring::hmac;

use crate::Secrets;

const FORMAT: &str = "1.";

/// Issues and checks tokens.
pub struct Tokens {
    keys: Vec<hmac::Key>,
}

impl Tokens {
    pub fn new(secrets: &Secrets) -> Self {
        let keys = secrets.derive("noughts token key");
        Self { keys: keys.map(|key| hmac::Key::new(hmac::HMAC_SHA256, key.as_ref())).collect() }
    }

    pub fn issue(&self, player: PlayerId) -> String {
        let signed = format!("{FORMAT}{player}");
        let signature = hmac::sign(&self.keys[0], signed.as_bytes());
        format!("{signed}.{}", BASE64_URL_SAFE_NO_PAD.encode(signature))
    }

    /// The token's player, if one of the secrets signed it.
    pub fn verify(&self, token: &str) -> Option<PlayerId> {
        let (signed, signature) = token.rsplit_once('.')?;
        let player = PlayerId::parse(signed.strip_prefix(FORMAT)?)?;
        let signature = BASE64_URL_SAFE_NO_PAD.decode(signature).ok()?;
        let signed_by = |key| hmac::verify(key, signed.as_bytes(), &signature).is_ok();
        self.keys.iter().any(signed_by).then_some(player)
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
        let (player, both) = (PlayerId::random(), tokens(&format!("{NEW}, {OLD}")));
        assert_eq!(both.verify(&tokens(OLD).issue(player)), Some(player));
        assert_eq!(tokens(NEW).verify(&both.issue(player)), Some(player));
        assert_eq!(tokens(OLD).verify(&both.issue(player)), None);
    }

    #[test]
    fn a_token_with_any_character_changed_or_cut_is_refused() {
        let token = tokens(NEW).issue(PlayerId::random());
        for at in 0..token.len() {
            let mut changed = token.clone();
            changed.replace_range(at..=at, if &token[at..=at] == "2" { "3" } else { "2" });
            assert_eq!(tokens(NEW).verify(&changed), None, "{changed}");
            assert_eq!(tokens(NEW).verify(&token[..at]), None);
        }
    }
}

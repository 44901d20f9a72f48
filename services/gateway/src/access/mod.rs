//! Who is calling, and whether they may: a player's token, an API key or a moderator's key.

mod keys;
mod revocations;

use std::sync::Arc;

use http::{HeaderMap, header::AUTHORIZATION};
use noughts_locales::message;
use noughts_proto::{
    Method, PlayerId,
    v1::{Access, ErrorReason},
};
use noughts_service::{Claims, Link, Tokens};
use tonic::Status;

pub(crate) use self::{
    keys::{Key, KeyHolder, Keys, api_keys, moderator_keys},
    revocations::Revocations,
};
use crate::{
    limits::{Address, Caller, Limits},
    routing::bearer_token,
};

/// What a call has shown. A token here is well signed, but may have expired or been revoked.
#[derive(Clone, Copy)]
pub(crate) enum Credential {
    None,
    Token(Claims),
    Key(KeyHolder),
}

/// A caller, as far as the gateway knows them.
#[derive(Clone, Copy)]
pub(crate) struct Principal {
    pub credential: Credential,
    /// `None` if the address is not limited.
    pub address: Option<Address>,
}

pub(crate) struct Guard {
    pub tokens: Tokens,
    pub keys: Keys,
    pub revocations: Arc<Revocations>,
    pub matchmaking: Link,
    pub limits: Option<Arc<Limits>>,
}

impl Credential {
    pub(crate) fn claims(self) -> Option<Claims> {
        if let Self::Token(claims) = self { Some(claims) } else { None }
    }

    pub(crate) fn player(self) -> Option<PlayerId> {
        self.claims().map(|claims| claims.player)
    }

    fn may_call(self, method: &Method) -> bool {
        match (self, method.access) {
            (Self::None, _) => method.open,
            (Self::Token(_), Access::Unspecified | Access::PlayerOrApiKey) => true,
            (Self::Token(claims), Access::Owner) => claims.expire_time.is_none(),
            (Self::Token(_), Access::ApiKey | Access::Moderator) => false,
            (Self::Key(KeyHolder::Backend), Access::Unspecified | Access::Owner) => method.open,
            (Self::Key(KeyHolder::Backend), _) => true,
            (Self::Key(KeyHolder::Moderator(_)), access) => access == Access::Moderator,
        }
    }
}

impl Guard {
    pub(crate) fn read_header(
        &self,
        headers: &HeaderMap,
        address: Option<Address>,
    ) -> Result<Credential, Status> {
        let Some(authorization) = headers.get(AUTHORIZATION) else { return Ok(Credential::None) };
        let text = bearer_token(authorization)
            .ok_or_else(|| ErrorReason::TokenInvalid.status(message!("error-token-scheme")))?;
        self.read(text, address)
    }

    /// Reads a token or a key.
    pub(crate) fn read(&self, text: &str, address: Option<Address>) -> Result<Credential, Status> {
        let text = text.trim();
        if let Some(claims) = self.tokens.verify(text) {
            return Ok(Credential::Token(claims));
        }
        if !Tokens::is_token(text) && !self.keys.is_empty() {
            let find = || self.keys.holder_of(text);
            let holder = match self.limits.as_deref().zip(address) {
                Some((limits, address)) => limits.try_key(address, find)?,
                None => find(),
            };
            return holder
                .map(Credential::Key)
                .ok_or_else(|| ErrorReason::TokenInvalid.status(message!("error-key-wrong")));
        }
        // The token may be good, and its holder must not be told to give it up.
        if self.matchmaking.rejects_our_service_key() {
            return Err(ErrorReason::ServiceUnavailable.status(message!("error-token-unchecked")));
        }
        Err(ErrorReason::TokenInvalid.status(message!("error-token-foreign")))
    }

    /// Fails if a token no longer holds.
    pub(crate) fn check_standing(&self, credential: Credential) -> Result<(), Status> {
        credential.claims().map_or(Ok(()), |claims| self.revocations.check(claims))
    }

    /// Whose limits a call that has passed [`check`](Self::check) counts against.
    pub(crate) fn charged_for(&self, caller: Principal, method: &Method) -> Caller {
        let Principal { credential, address } = caller;
        // A thief's revoked token must not use up the calls that its player needs for their moves.
        let is_revoked = method.access == Access::Owner && self.check_standing(credential).is_err();
        Caller {
            player: credential.player().filter(|_| !is_revoked),
            // A key acts for many players, so only its address's requests are limited.
            address: address.filter(|_| !matches!(credential, Credential::Key(_))),
        }
    }

    pub(crate) fn check(&self, credential: Credential, method: &Method) -> Result<(), Status> {
        let may_call = credential.may_call(method);
        // Matchmaking checks an owner's call against its database, and so can tell a retry of
        // `DeleteMe` or `SignOutEverywhere` from any other use of the token that it has ended.
        if !(may_call && method.access == Access::Owner) {
            self.check_standing(credential)?;
        }
        let needs_key = matches!(method.access, Access::ApiKey | Access::Moderator);
        let (reason, why) = match credential {
            _ if may_call => return Ok(()),
            Credential::None if needs_key => (ErrorReason::TokenMissing, "error-key-missing"),
            Credential::None => (ErrorReason::TokenMissing, "error-token-missing"),
            Credential::Token(_) if needs_key => (ErrorReason::NotAllowed, "error-key-missing"),
            Credential::Token(_) => (ErrorReason::NotAllowed, "error-token-only-plays"),
            Credential::Key(KeyHolder::Backend) => (ErrorReason::NotAllowed, "error-token-needed"),
            Credential::Key(KeyHolder::Moderator(_)) => {
                (ErrorReason::NotAllowed, "error-key-only-moderates")
            }
        };
        Err(reason.status(message!(why)))
    }
}

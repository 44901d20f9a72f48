//! What an API key can do: make your users players, and seat them. Wherever a key gives a player's
//! id, `ext:` and an external id work too.

use std::time::Duration;

use noughts_proto::v1::{
    backend_service_client::BackendServiceClient, export_player_response::Part, *,
};

use crate::{
    Client, Error,
    client::rpc,
    connection::{ATTEMPT_TIMEOUT, with_timeout},
    error::required,
    lobby::request_id,
};

/// One of your own users. Whatever is not set stays as it is.
///
/// ```
/// let ana = noughts_client::Member::new("pupil-17").name("Ana").name_locked(true);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Member(EnsurePlayerRequest);

impl Member {
    /// The user whom you know by this id.
    pub fn new(external_id: impl Into<String>) -> Self {
        Self(EnsurePlayerRequest { external_id: external_id.into(), ..Default::default() })
    }

    /// Sets their name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self(EnsurePlayerRequest { name: Some(name.into()), ..self.0 })
    }

    /// Sets whether that name is used in every seat, whatever the player asks for.
    pub fn name_locked(self, is_locked: bool) -> Self {
        Self(EnsurePlayerRequest { name_locked: Some(is_locked), ..self.0 })
    }

    /// Lets them [`sign_in`](Client::sign_in) as this subject of the server's OpenID Connect provider.
    pub fn oidc_subject(self, subject: impl Into<String>) -> Self {
        Self(EnsurePlayerRequest { oidc_subject: subject.into(), ..self.0 })
    }
}

/// A match to make: by default one classic game, unrated, which anyone with its link may watch.
///
/// ```
/// use noughts_client::{NewMatch, v1::Series};
///
/// let fixture = NewMatch::between("ext:pupil-17", "ext:pupil-4").series(Series::first_to(2)).private();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct NewMatch(CreateMatchRequest);

impl NewMatch {
    /// X starts game 1.
    pub fn between(x_player_id: impl Into<String>, o_player_id: impl Into<String>) -> Self {
        let (x_player_id, o_player_id) = (x_player_id.into(), o_player_id.into());
        Self(CreateMatchRequest { x_player_id, o_player_id, ..Default::default() })
    }

    /// Sets the board and the clock.
    pub fn rules(self, rules: Rules) -> Self {
        Self(CreateMatchRequest { rules: Some(rules), ..self.0 })
    }

    /// Plays until one side has won enough games.
    pub fn series(self, series: Series) -> Self {
        Self(CreateMatchRequest { series: Some(series), ..self.0 })
    }

    /// Counts the outcome towards both players' ratings.
    pub fn rated(self) -> Self {
        Self(CreateMatchRequest { rated: true, ..self.0 })
    }

    /// Hides the room from all but its players, its spectators and keys.
    pub fn private(self) -> Self {
        Self(CreateMatchRequest { private: true, ..self.0 })
    }

    /// Lets one more player watch although the room is private.
    pub fn spectator(mut self, player_id: impl Into<String>) -> Self {
        self.0.spectator_ids.push(player_id.into());
        self
    }

    /// A side that takes longer for a turn, while no clock runs, loses the match.
    pub fn turn_limit(self, limit: Duration) -> Self {
        Self(CreateMatchRequest { turn_limit: Some(duration(limit)), ..self.0 })
    }

    /// Adds an entry that comes back with each result.
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.0.metadata.insert(key.into(), value.into());
        self
    }

    /// Your own id for the match. The same id always gives the same room, even after your restart.
    pub fn request_id(self, id: impl Into<String>) -> Self {
        Self(CreateMatchRequest { request_id: id.into(), ..self.0 })
    }
}

/// A duration that overflows the message is capped, so that the server still refuses it.
fn duration(duration: Duration) -> prost_types::Duration {
    duration.try_into().unwrap_or(prost_types::Duration { seconds: i64::MAX, nanos: 0 })
}

impl Client {
    /// The player for one of your users, who is made at the first call. Needs an API key.
    pub async fn ensure_player(&self, member: Member) -> Result<EnsurePlayerResponse, Error> {
        rpc!(self, BackendServiceClient::ensure_player, member.0).await
    }

    /// A token that only plays, and lasts for `ttl` or else 24 hours. Needs an API key.
    pub async fn issue_token(
        &self,
        player_id: &str,
        ttl: Option<Duration>,
    ) -> Result<IssueTokenResponse, Error> {
        let request = IssueTokenRequest { player_id: player_id.into(), ttl: ttl.map(duration) };
        rpc!(self, BackendServiceClient::issue_token, request).await
    }

    /// Seats two players and starts their first game. Needs an API key.
    pub async fn create_match(&self, NewMatch(mut request): NewMatch) -> Result<Room, Error> {
        if request.request_id.is_empty() {
            request.request_id = request_id();
        }
        required(rpc!(self, BackendServiceClient::create_match, request).await?.room)
    }

    /// Everything that the server holds about a player, as in [`export`](Self::export). Needs an API key.
    pub async fn export_player(&self, player_id: &str) -> Result<Vec<Part>, Error> {
        let request = ExportPlayerRequest { player_id: player_id.into() };
        let mut stream = rpc!(self, BackendServiceClient::export_player, request).await?;
        let mut parts = Vec::new();
        while let Some(message) = with_timeout(ATTEMPT_TIMEOUT, stream.message()).await? {
            parts.extend(message.part);
        }
        Ok(parts)
    }
}

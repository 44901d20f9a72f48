//! A player's session on one server: connecting, and signing in with a saved token.

use std::time::Duration;

use noughts_client::{
    Client,
    v1::{Character, ErrorReason, Player, PublicNames, Rules},
};

use crate::{Error, profile::Profile};

/// How long calls are retried at start-up, when failing fast beats riding out a restart.
const STARTUP_RETRY_TIMEOUT: Duration = Duration::from_millis(500);
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Session {
    pub client: Client,
    pub profile: Profile,
    pub player: Player,
    /// The name last typed for a game with a friend. It only prefills the next such form.
    pub name_for_friends: Option<String>,
    pub public_names: PublicNames,
    pub characters: Vec<Character>,
    pub max_board_side: i32,
    /// The rules for new rooms.
    pub rules: Rules,
    pub invite: InviteChoice,
    pub features: Features,
    /// Set if the saved player was not recognised, or the new token could not be saved.
    pub warning: Option<String>,
}

/// What the player's new invites ask for besides their rules.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct InviteChoice {
    /// The wins that decide a series, or 0 for none.
    pub wins: i32,
    pub is_private: bool,
}

/// What the server's operator has left on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Features {
    pub invites: bool,
    pub quick_match: bool,
    pub leaderboard: bool,
    pub coach: bool,
    pub spectators: bool,
}

/// A client with no token, once the server has answered it.
pub(crate) async fn connect(address: &str) -> Result<Client, Error> {
    let visitor = Client::new(address)?;
    match visitor.with_patience(STARTUP_RETRY_TIMEOUT).server_info().await {
        Ok(_) => Ok(visitor),
        Err(noughts_client::Error::Untrusted(why)) => {
            Err(Error::Untrusted { address: visitor.address(), why })
        }
        Err(_) if answers_over_http_1(&visitor.address()).await => {
            Err(Error::NoGrpc(visitor.address()))
        }
        Err(noughts_client::Error::Unavailable(mut why)) => {
            if !address.contains("://") && visitor.address().starts_with("https") {
                why.push_str(" If it has no TLS, start its address with http://.");
            }
            Err(Error::NoServer { address: visitor.address(), why })
        }
        Err(other) => Err(other.into()),
    }
}

/// Whether a Noughts server answers at `address` the way a browser would call it.
async fn answers_over_http_1(address: &str) -> bool {
    #[allow(deprecated, reason = "the client crate uses ring too")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let url = format!("{address}/noughts.v1.InfoService/GetServerInfo?encoding=json");
    let probe = async {
        let client =
            reqwest::Client::builder().no_proxy().http1_only().timeout(PROBE_TIMEOUT).build()?;
        client.get(url).send().await?.text().await
    };
    probe.await.is_ok_and(|reply| reply.contains("maxBoardSide"))
}

impl Session {
    /// Signs in as the saved player, or else as a new guest.
    pub(crate) async fn open(retrying: Client, profile: Profile) -> Result<Self, Error> {
        let visitor = retrying.with_patience(STARTUP_RETRY_TIMEOUT);
        let address = retrying.address();

        // An unreadable file also fails to save below, which warns the player.
        let tokens = profile.tokens(&address).unwrap_or_default();
        let known = find_player(&visitor, &tokens).await?;
        let mut warning = (known.is_none() && !tokens.is_empty())
            .then(|| "This server no longer knows your player, so you are a new one.".into());
        let server = visitor.server_info().await?;
        let has = |feature| server.features.iter().any(|it| it == feature);
        let (player, token) = match known {
            Some(known) => known,
            None if !has("guests") => return Err(Error::NoGuests(address)),
            None => {
                let guest = visitor.create_guest(None).await?;
                (guest.player.unwrap_or_default(), guest.token)
            }
        };
        let client = retrying.with_token(&token)?;
        if let Err(error) = profile.save(&address, Some(&token)) {
            warning = Some(format!("Your player cannot be remembered after you quit: {error}."));
        }
        Ok(Self {
            invite: InviteChoice::default(),
            features: Features {
                invites: has("invites"),
                quick_match: has("quick-match"),
                leaderboard: has("leaderboard"),
                coach: has("coach"),
                spectators: !server.private_rooms,
            },
            name_for_friends: None,
            public_names: server.public_names(),
            characters: visitor.characters().await?,
            max_board_side: server.max_board_side,
            rules: Rules::CLASSIC,
            client,
            profile,
            player,
            warning,
        })
    }
}

/// Gives the player of the first token that the server knows, and the token to use from now on.
pub(crate) async fn find_player(
    visitor: &Client,
    tokens: &[String],
) -> Result<Option<(Player, String)>, Error> {
    for token in tokens {
        let Ok(client) = visitor.with_token(token) else { continue };
        match client.me().await {
            Ok(me) => return Ok(Some((me.player.unwrap_or_default(), me.token))),
            Err(error) if error.reason() == Some(ErrorReason::TokenInvalid) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(None)
}

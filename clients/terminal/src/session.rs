//! Being someone on one server.

use std::time::Duration;

use noughts_client::{
    Client,
    v1::{Character, ErrorReason, Player, PublicNames, Rules},
};

use crate::{Error, profile::Profile};

/// At the start a quick answer matters more than riding out a restart.
const FIRST_CONTACT: Duration = Duration::from_millis(500);
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Session {
    pub client: Client,
    pub profile: Profile,
    pub player: Player,
    /// What was last typed for a friend. It fills the next such form, and is sent nowhere else.
    pub name_for_friends: Option<String>,
    pub public_names: PublicNames,
    pub characters: Vec<Character>,
    pub longest_side: i32,
    /// What new rooms play.
    pub rules: Rules,
    /// Something that the player should know about being remembered.
    pub warning: Option<String>,
}

/// A visitor to a server that has just answered.
pub(crate) async fn reach(address: &str) -> Result<Client, Error> {
    let visitor = Client::new(address)?;
    match visitor.with_patience(FIRST_CONTACT).server_info().await {
        Ok(_) => Ok(visitor),
        Err(noughts_client::Error::Untrusted(why)) => {
            Err(Error::Untrusted { address: visitor.address(), why })
        }
        Err(_) if answers_over_http_1(&visitor.address()).await => {
            Err(Error::NoGrpc(visitor.address()))
        }
        Err(noughts_client::Error::Unavailable(why))
            if !address.contains("://") && visitor.address().starts_with("https") =>
        {
            let why = format!("{why} If it has no TLS, start its address with http://.");
            Err(Error::NoServer { address: visitor.address(), why })
        }
        Err(noughts_client::Error::Unavailable(why)) => {
            Err(Error::NoServer { address: visitor.address(), why })
        }
        Err(other) => Err(other.into()),
    }
}

/// Whether a Noughts server is there for a browser.
async fn answers_over_http_1(address: &str) -> bool {
    #[allow(deprecated, reason = "the client crate uses ring too")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let url = format!("{address}/noughts.v1.InfoService/GetServerInfo?encoding=json");
    let asking = async {
        let client =
            reqwest::Client::builder().no_proxy().http1_only().timeout(PROBE_TIMEOUT).build()?;
        client.get(url).send().await?.text().await
    };
    asking.await.is_ok_and(|reply| reply.contains("maxBoardSide"))
}

impl Session {
    /// Comes back as the remembered player, or else as a new guest.
    pub(crate) async fn open(patient: Client, profile: Profile) -> Result<Self, Error> {
        let (visitor, address) = (patient.with_patience(FIRST_CONTACT), patient.address());

        // A file that cannot be read is not written either, and that is warned of below.
        let tokens = profile.tokens(&address).unwrap_or_default();
        let mut warning = None;
        let (player, token) = match recognise(&visitor, &tokens).await? {
            Some(known) => known,
            None => {
                if !tokens.is_empty() {
                    warning = Some(
                        "This server no longer knows your player, so you are a new one.".into(),
                    );
                }
                let guest = visitor.create_guest(None).await?;
                (guest.player.unwrap_or_default(), guest.token)
            }
        };
        let client = patient.with_token(&token)?;
        if let Err(error) = profile.keep(&address, Some(&token)) {
            warning = Some(format!("Your player cannot be remembered after you quit: {error}."));
        }
        let server = visitor.server_info().await?;
        Ok(Self {
            name_for_friends: None,
            public_names: server.public_names(),
            characters: visitor.characters().await?,
            longest_side: server.max_board_side,
            rules: Rules::CLASSIC,
            client,
            profile,
            player,
            warning,
        })
    }
}

/// Gives the player of the first token that the server knows, and the token to use from now on.
pub(crate) async fn recognise(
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

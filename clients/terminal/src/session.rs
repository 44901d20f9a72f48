//! Being someone on one server.

use std::time::Duration;

use noughts_client::{
    Client,
    v1::{Character, ErrorReason, Player, Rules},
};

use crate::{Error, profile::Profile};

/// At the start a quick answer matters more than riding out a restart.
const FIRST_CONTACT: Duration = Duration::from_millis(500);
const MOST_TOKENS_KEPT: usize = 8;

#[derive(Clone)]
pub(crate) struct Session {
    pub client: Client,
    pub profile: Profile,
    pub player: Player,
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
        Err(noughts_client::Error::Unavailable(why)) => {
            Err(Error::NoServer { address: visitor.address(), why })
        }
        Err(other) => Err(other.into()),
    }
}

impl Session {
    /// Comes back as the remembered player, or else as a new guest.
    pub(crate) async fn open(patient: Client, profile: Profile) -> Result<Self, Error> {
        let (visitor, address) = (patient.with_patience(FIRST_CONTACT), patient.address());

        let kept = profile.tokens(&address);
        let mut tokens = kept.as_deref().unwrap_or_default().to_vec();
        let mut warning = None;
        let (player, token) = match recognise(&visitor, &mut tokens).await? {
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
        // Refused tokens stay, in case the server was only started with the wrong data or secret.
        tokens.insert(0, token);
        tokens.truncate(MOST_TOKENS_KEPT);
        if let Err(error) = kept.and_then(|_| profile.keep(&address, &tokens)) {
            warning = Some(format!("Your player cannot be remembered after you quit: {error}."));
        }
        Ok(Self {
            characters: visitor.characters().await?,
            longest_side: visitor.server_info().await?.max_board_side,
            rules: Rules::CLASSIC,
            client,
            profile,
            player,
            warning,
        })
    }
}

/// Takes out the first token that the server knows, and gives its player and its replacement.
pub(crate) async fn recognise(
    visitor: &Client,
    tokens: &mut Vec<String>,
) -> Result<Option<(Player, String)>, Error> {
    for (index, token) in tokens.iter().enumerate() {
        let Ok(client) = visitor.with_token(token) else { continue };
        match client.me().await {
            Ok(me) => {
                tokens.remove(index);
                return Ok(Some((me.player.unwrap_or_default(), me.token)));
            }
            Err(error) if error.reason() == Some(ErrorReason::TokenInvalid) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(None)
}

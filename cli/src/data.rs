//! Opens a server's databases, unless that would lock players out or split their games in two.

use std::{fs, path::Path, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use noughts_service::Secrets;
use noughts_store::{
    Database, Location, Schema, SecretsClaim, check_folder, fingerprints_in, has_been_used,
};
use tokio::time::sleep;

use crate::{config::Config, secret_file};

/// Where 0.1.0 noted the secrets in use. Read until a start records them in the database.
const FINGERPRINTS_FILE: &str = "secret.fingerprints";
const RETRY_INTERVAL: Duration = Duration::from_secs(1);

/// Also returns the secrets to serve with: those given, or else the data folder's.
pub(crate) async fn open<const N: usize>(
    config: &Config,
    schemas: [&Schema; N],
) -> Result<(Secrets, [Database; N])> {
    let (location, folder) = (config.location(), &config.data_dir);
    let uses_folder = matches!(location, Location::Folder(_));
    if uses_folder {
        check_folder(folder)?;
    }
    let folder_is_new = !has_been_used(folder);
    let assumed =
        &if uses_folder && !folder_is_new { secrets_of_folder(folder).await } else { Vec::new() };
    let lacks_signing_secret = |secrets: &Secrets| is_wrong(secrets, assumed);
    let secrets = match config.secret.clone() {
        Some(given) => Some(given),
        None => secret_file::load(folder, config.replace_secret)?
            .filter(|kept| !(config.replace_secret && lacks_signing_secret(kept))),
    };
    // Checked before opening, so that a refused start leaves the folder unmigrated.
    if !config.replace_secret && secrets.as_ref().is_some_and(lacks_signing_secret) {
        return Err(wrong_secret(config, assumed));
    }
    let mut databases = Vec::new();
    for schema in schemas {
        databases.push(Database::open(&location, schema).await?);
    }
    // Only with the databases open is it certain that no other server uses the old secret.
    let secrets = secrets.map_or_else(|| secret_file::replace(folder), Ok)?;

    let players = schemas.iter().position(|it| it.service == noughts_matchmaking::SCHEMA.service);
    let has_players = match players {
        Some(players) => Some(noughts_matchmaking::has_players(&databases[players]).await?),
        None => None,
    };
    if has_players == Some(false) {
        refuse_to_leave_players_behind(config, &secrets).await?;
    }

    let mut claims = Vec::new();
    for database in &databases {
        let claim = loop {
            match database
                .claim_secrets(&secrets.fingerprints(), assumed, config.replace_secret)
                .await
            {
                // PostgreSQL takes no write while its synchronous standby is away.
                Err(error) if error.is_transient() => sleep(RETRY_INTERVAL).await,
                claim => break claim,
            }
        };
        match claim.with_context(|| format!("cannot record the secret in {location}"))? {
            SecretsClaim::Refused => return Err(wrong_secret(config, assumed)),
            claim => claims.push(claim),
        }
    }
    if uses_folder && players.is_some() {
        let _ = fs::remove_file(folder.join(FINGERPRINTS_FILE));
    }
    log_start(config, &claims, uses_folder && folder_is_new);
    if has_players == Some(true) && claims.contains(&SecretsClaim::First) {
        tracing::warn!(
            "this data had no record of its secret, so --secret is recorded unchecked; if players are \
             not recognised, start once with the right one and --replace-secret"
        );
    }
    Ok((secrets, databases.try_into().ok().expect("there is one for each schema")))
}

/// For a database with no players: fails if the data folder has some under the same secret.
pub(crate) async fn refuse_to_leave_players_behind(
    config: &Config,
    secrets: &Secrets,
) -> Result<()> {
    let folder = &config.data_dir;
    let in_folder = secrets_of_folder(folder).await;
    ensure!(
        !(secrets.fingerprints().iter().any(|it| in_folder.contains(it))
            && noughts_matchmaking::has_players_in(&Location::Folder(folder.clone())).await),
        "{} has no players, and {} has this secret's; check --database-url, bring them along with \
         `noughts copy`, or move that folder away to start afresh",
        config.location(),
        folder.display()
    );
    Ok(())
}

/// Fails where [`open`] would for want of the right secret, given a database's record. Makes none.
pub(crate) async fn check_secret(config: &Config, mut in_use: Vec<String>) -> Result<()> {
    if in_use.is_empty() && config.database_url.is_none() {
        in_use = secrets_of_folder(&config.data_dir).await;
    }
    let secrets = match &config.secret {
        None => secret_file::find(&config.data_dir, config.replace_secret)?,
        given => given.clone(),
    };
    let is_right = !secrets.is_some_and(|secrets| is_wrong(&secrets, &in_use));
    if is_right || config.replace_secret { Ok(()) } else { Err(wrong_secret(config, &in_use)) }
}

/// Fingerprints of the secrets that a data folder was last served with, the signing one first. A
/// backup that 0.1.0 made has no record of them, but has the secrets themselves.
pub(crate) async fn secrets_of_folder(folder: &Path) -> Vec<String> {
    let recorded = fingerprints_in(folder, &noughts_matchmaking::SCHEMA).await;
    let noted = fs::read_to_string(folder.join(FINGERPRINTS_FILE)).unwrap_or_default();
    let sources =
        [recorded, noted.lines().map(Into::into).collect(), secret_file::fingerprints(folder)];
    sources.into_iter().find(|fingerprints| !fingerprints.is_empty()).unwrap_or_default()
}

fn is_wrong(secrets: &Secrets, in_use: &[String]) -> bool {
    SecretsClaim::of(in_use, &secrets.fingerprints(), false) == SecretsClaim::Refused
}

fn wrong_secret(config: &Config, in_use: &[String]) -> anyhow::Error {
    const OR_REPLACE: &str = "or pass --replace-secret, which locks every guest out";
    let (location, kept) = (config.location(), secret_file::path_in(&config.data_dir));
    let kept_is_in_use =
        secret_file::fingerprints(&config.data_dir).iter().any(|it| in_use.first() == Some(it));
    let kept = kept.display();
    match config.secret {
        None => anyhow!(
            "{location} is now served with another secret than the one in {kept}; give that with \
             --secret, {OR_REPLACE}"
        ),
        Some(_) if kept_is_in_use => anyhow!(
            "--secret is not the one that {location} is served with; list the one in {kept} too, \
             after a comma, {OR_REPLACE}"
        ),
        Some(_) => anyhow!(
            "--secret is not the one that {location} is served with; correct it, list the old one too \
             after a comma, {OR_REPLACE}"
        ),
    }
}

fn log_start(config: &Config, claims: &[SecretsClaim], folder_is_new: bool) {
    match config.location() {
        Location::Folder(folder) => {
            let folder = std::path::absolute(&folder).unwrap_or(folder);
            let folder = folder.display();
            if folder_is_new {
                tracing::info!(
                    "games are kept in {folder}, which is new; for earlier games, give their --data-dir"
                );
            } else {
                tracing::info!("games are kept in {folder}");
            }
        }
        postgres => tracing::info!("games are kept in {postgres}"),
    }
    if claims.contains(&SecretsClaim::Replaced) {
        tracing::warn!(
            "the secret has been replaced, and guests who hold tokens of the old one are locked out"
        );
    } else if claims.contains(&SecretsClaim::SomeRetired) {
        tracing::warn!(
            "a secret has been retired, and guests who still hold its tokens are locked out; to undo that, list it again"
        );
    }
    if config.replace_secret {
        tracing::warn!("take --replace-secret off now, or a mistyped secret will not stop a start");
    }
}

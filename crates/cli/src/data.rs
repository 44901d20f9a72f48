//! Opens a server's databases, unless serving them would lock players out or split their games in two.

use std::{fs, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use noughts_service::Secrets;
use noughts_store::{Database, Location, Schema, SecretsClaim, fingerprints_in, has_been_used};

use crate::{config::Config, kept_secret};

/// Where 0.1.0 noted the secrets in use. It is read until a start has recorded them in the database.
const FINGERPRINTS_FILE: &str = "secret.fingerprints";

/// Gives the secrets to serve with too. With none `given`, that is the one kept in the data folder.
pub(crate) async fn open<const N: usize>(
    config: &Config,
    schemas: [&Schema; N],
    given: Option<Secrets>,
) -> Result<(Secrets, [Database; N])> {
    let (location, folder) = (config.location(), &config.data_dir);
    let is_in_the_folder = matches!(location, Location::Folder(_));
    let folder_is_new = !has_been_used(folder);
    let secrets = match &given {
        Some(given) => Some(given.clone()),
        None => kept_secret::load(folder, config.replace_secret)?,
    };
    let mut databases = Vec::new();
    for schema in schemas {
        databases.push(Database::open(&location, schema).await?);
    }

    let of_the_folder = if folder_is_new { Vec::new() } else { secrets_of_folder(folder).await };
    let has_one_of_them =
        |secrets: &Secrets| secrets.fingerprints().iter().any(|it| of_the_folder.contains(it));
    let is_retired = |kept: &Secrets| given.is_none() && !folder_is_new && !has_one_of_them(kept);
    let secrets = match secrets {
        Some(secrets) if !(config.replace_secret && is_retired(&secrets)) => secrets,
        _ => kept_secret::replace(folder)?,
    };
    let players = schemas.iter().position(|it| it.service == noughts_matchmaking::SCHEMA.service);
    if let Some(players) = players.filter(|_| !is_in_the_folder && has_one_of_them(&secrets)) {
        ensure!(
            noughts_store::is_copied(folder)
                || noughts_matchmaking::has_players(&databases[players]).await?,
            "{location} has no players, and {} has this secret's; bring them along with `noughts copy`, \
             or move that folder away to start afresh",
            folder.display()
        );
    }

    let assumed = if is_in_the_folder { &of_the_folder[..] } else { &[] };
    let mut claims = Vec::new();
    for database in &databases {
        let claim =
            database.claim_secrets(&secrets.fingerprints(), assumed, config.replace_secret).await;
        match claim.with_context(|| format!("cannot record the secret in {location}"))? {
            SecretsClaim::Refused => return Err(wrong_secret(config, assumed)),
            claim => claims.push(claim),
        }
    }
    if is_in_the_folder && players.is_some() {
        let _ = fs::remove_file(folder.join(FINGERPRINTS_FILE));
    }
    log_the_start(config, &claims, is_in_the_folder && folder_is_new);
    Ok((secrets, databases.try_into().ok().expect("there is one for each schema")))
}

/// Fingerprints of the secrets that a data folder was last served with. A backup that 0.1.0 made has
/// no record of them, but has the secrets themselves.
pub(crate) async fn secrets_of_folder(folder: &Path) -> Vec<String> {
    let recorded = fingerprints_in(folder, &noughts_matchmaking::SCHEMA).await;
    let noted = fs::read_to_string(folder.join(FINGERPRINTS_FILE)).unwrap_or_default();
    let sources =
        [recorded, noted.lines().map(Into::into).collect(), kept_secret::fingerprints(folder)];
    sources.into_iter().find(|fingerprints| !fingerprints.is_empty()).unwrap_or_default()
}

fn wrong_secret(config: &Config, in_use: &[String]) -> anyhow::Error {
    const OR_REPLACE: &str = "or pass --replace-secret, which locks every guest out";
    let (location, kept) = (config.location(), kept_secret::path_in(&config.data_dir));
    let kept_is_in_use =
        kept_secret::fingerprints(&config.data_dir).iter().any(|it| in_use.contains(it));
    let kept = kept.display();
    match config.secrets {
        None => anyhow!(
            "the secret in {kept} has been retired, and {location} is served with another; give that \
             one with --secret, {OR_REPLACE}"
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

fn log_the_start(config: &Config, claims: &[SecretsClaim], folder_is_new: bool) {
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
        tracing::warn!("the secret has been replaced, and every guest from before is locked out");
    } else if claims.contains(&SecretsClaim::SomeRetired) {
        tracing::warn!(
            "a secret has been retired, and guests who still hold its tokens are locked out; to undo that, list it again"
        );
    }
    if config.replace_secret {
        tracing::warn!("take --replace-secret off now, or a mistyped secret will not stop a start");
    }
}

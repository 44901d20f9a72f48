//! `noughts backup`: copies a running server's data folder into a new data folder.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use noughts_store::{BackupLock, back_up, is_copied};

use crate::{backup_draft::Draft, config::Config, data, secret_file};

pub(crate) async fn run(config: Config, to: &Path) -> Result<()> {
    ensure!(
        config.database_url.is_none(),
        "this backs up SQLite only; for PostgreSQL, use pg_dump"
    );
    ensure!(
        !is_copied(&config.data_dir),
        "{} has been copied to PostgreSQL, and has no later game; back that up, with pg_dump",
        config.data_dir.display()
    );
    let shown = to.display();
    let unwritable = || format!("cannot write {shown}");
    let draft = Draft::begin(to).with_context(unwritable)?;
    let draft = draft.with_context(|| {
        format!("{shown} is not an empty folder; name a new one for each backup")
    })?;

    // Ratings pause, so that the rooms and matchmaking files agree and no game is rated twice
    // after a restore.
    let _no_work_across_databases = BackupLock::of(&config.location()).begin();
    for schema in config.schemas() {
        back_up(schema, &config.data_dir, draft.path()).await?;
    }
    let secrets = secret_file::of_running_server(&config)?;
    let (given, in_use) = (secrets.fingerprints(), data::secrets_of_folder(&config.data_dir).await);
    ensure!(
        in_use.iter().all(|fingerprint| given.contains(fingerprint)),
        "the server has another secret, without which players would be lost; give its --secret or --config"
    );
    // Only the secrets in use, or restoring the backup would bring a retired one back.
    let kept = secrets.reveal(if in_use.is_empty() { &given } else { &in_use });
    secret_file::create(draft.path(), &kept).with_context(unwritable)?;
    draft.finish().with_context(unwritable)?;
    let advice = "keep it private, since it holds the secret";
    Ok(writeln!(io::stdout(), "backed up and verified {shown}; {advice}")?)
}

//! `noughts backup`: copies a running server's data folder into a new data folder.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use noughts_store::{BackupLock, back_up, is_copied, sync_folder};

use crate::{config::Config, data, secret_file};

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
    let is_free = !to.exists() || to.read_dir().is_ok_and(|mut files| files.next().is_none());
    ensure!(is_free, "{shown} is not an empty folder; name a new one for each backup");
    let unwritable = || format!("cannot write {shown}");

    // The folder is renamed only once whole, so that a broken one is never taken for a backup.
    let to = std::path::absolute(to).with_context(unwritable)?;
    let parent = to.parent().with_context(unwritable)?;
    std::fs::create_dir_all(parent).with_context(unwritable)?;
    let mut draft = tempfile::Builder::new();
    #[cfg(unix)]
    draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let mut draft =
        draft.prefix(".unfinished-backup-").tempdir_in(parent).with_context(unwritable)?;

    // Ratings pause, so that the rooms and matchmaking files agree and no game is rated twice
    // after a restore.
    let _no_rating_changes = BackupLock::of(&config.location()).begin();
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
    std::fs::rename(&draft, &to).and_then(|()| sync_folder(parent)).with_context(unwritable)?;
    draft.disable_cleanup(true);
    let advice = "keep it private, since it holds the secret";
    Ok(writeln!(io::stdout(), "backed up and verified {shown}; {advice}")?)
}

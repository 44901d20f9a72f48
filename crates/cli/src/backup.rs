//! `noughts backup`: a copy of a running server's data folder, which is itself one.

use std::{
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use noughts_store::{Backups, back_up, is_copied, sync_folder};

use crate::{config::Config, data, kept_secret};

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

    // It gets its name only when it is whole, so that a broken one is never taken for a backup.
    let to = std::path::absolute(to).with_context(unwritable)?;
    let parent = to.parent().with_context(unwritable)?;
    std::fs::create_dir_all(parent).with_context(unwritable)?;
    let mut draft = tempfile::Builder::new();
    #[cfg(unix)]
    draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let mut draft =
        draft.prefix(".unfinished-backup-").tempdir_in(parent).with_context(unwritable)?;

    let _no_rating_changes = Backups::of(&config.location()).begin();
    for schema in config.schemas() {
        back_up(schema, &config.data_dir, draft.path()).await?;
    }
    let secrets = kept_secret::of_a_running_server(&config)?;
    let (given, in_use) = (secrets.fingerprints(), data::secrets_of_folder(&config.data_dir).await);
    ensure!(
        in_use.iter().all(|fingerprint| given.contains(fingerprint)),
        "the server has another secret, without which players would be lost; give its --secret or --config"
    );
    // Only those in use, or restoring the backup would bring a retired one back.
    let kept = secrets.reveal(if in_use.is_empty() { &given } else { &in_use });
    kept_secret::create(draft.path(), &kept).with_context(unwritable)?;
    std::fs::rename(&draft, &to).and_then(|()| sync_folder(parent)).with_context(unwritable)?;
    draft.disable_cleanup(true);
    Ok(writeln!(
        io::stdout(),
        "backed up and verified {shown}; keep it private, since it holds the secret"
    )?)
}

//! The secret that a server makes for itself when it is given none.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};
use noughts_service::Secrets;
use noughts_store::{OpenError, create_folder, has_been_used, sync_folder};
use tempfile::NamedTempFile;

use crate::config::Config;

const IN_USE: &str = "secret.fingerprints";
const MEND: &str = "restore it from a backup, or give the secret with --secret";

pub(crate) fn path_in(data_dir: &Path) -> PathBuf {
    data_dir.join("secret")
}

/// Reads the secret in the data folder, making one only if there are no players whom a new one would
/// lock out.
pub(crate) fn load(data_dir: &Path) -> Result<Secrets> {
    create_folder(data_dir)?;
    let path = path_in(data_dir);
    let shown = path.display();
    if !path.try_exists().map_err(|error| OpenError::from_io(data_dir, &error))? {
        if has_been_used(data_dir) {
            bail!("{shown} is missing, and a new secret would lock every player out; {MEND}");
        }
        create(data_dir, &Secrets::generate())
            .map_err(|error| OpenError::from_io(data_dir, &error))?;
    }
    read(&path)
}

/// The secrets that a server with these settings has. It makes none.
pub(crate) fn of_a_running_server(config: &Config) -> Result<Secrets> {
    match (&config.secrets, path_in(&config.data_dir)) {
        (Some(given), _) => Ok(given.clone()),
        (None, path) if matches!(path.try_exists(), Ok(false)) => {
            bail!(
                "there is no {}; give the server's --data-dir, --secret or --config",
                path.display()
            )
        }
        (None, path) => read(&path),
    }
}

/// Notes which secrets the data is being served with, so that a backup can check that it has them.
pub(crate) fn note_in_use(config: &Config, secrets: &Secrets) -> Result<()> {
    let (path, fingerprints) = (config.data_dir.join(IN_USE), secrets.fingerprints());
    if config.database_url.is_none()
        && fs::read_to_string(&path).ok().as_ref() != Some(&fingerprints)
    {
        fs::write(&path, fingerprints).map_err(|error| OpenError::from_io(&path, &error))?;
    }
    Ok(())
}

/// Fails unless `secrets` has all that the data was last served with.
pub(crate) fn check_in_use(data_dir: &Path, secrets: &Secrets) -> Result<()> {
    let (in_use, known) =
        (fs::read_to_string(data_dir.join(IN_USE)).unwrap_or_default(), secrets.fingerprints());
    ensure!(
        in_use.lines().all(|fingerprint| known.contains(fingerprint)),
        "the server has another secret, without which players would be lost; give its --secret or --config"
    );
    Ok(())
}

fn read(path: &Path) -> Result<Secrets> {
    let shown = path.display();
    let bytes = fs::read(path)
        .map_err(|error| anyhow!("cannot read {shown}: {error}; make it readable"))?;
    let text = str::from_utf8(&bytes).ok().map(|text| text.trim_start_matches('\u{feff}'));
    text.filter(|text| !text.contains('\0'))
        .and_then(|text| text.parse().ok())
        .ok_or_else(|| anyhow!("{shown} is damaged; {MEND}"))
}

/// Leaving the kept secret out is how it is retired, but more often it has been forgotten.
pub(crate) fn warn_if_left_out(data_dir: &Path, given: &Secrets) {
    let path = path_in(data_dir);
    let kept = fs::read_to_string(&path).ok().and_then(|text| text.parse().ok());
    if kept.is_some_and(|kept| !given.accepts_all_of(&kept)) {
        let path = path.display();
        tracing::warn!(
            "--secret leaves out the one in {path}, so players from before are locked out; \
             add it after a comma to keep them, or delete that file"
        );
    }
}

/// The file appears whole or not at all, readable only by its owner.
pub(crate) fn create(folder: &Path, text: &str) -> io::Result<()> {
    let mut draft = NamedTempFile::new_in(folder)?;
    writeln!(draft, "{text}")?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path_in(folder)) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => sync_folder(folder),
    }
}

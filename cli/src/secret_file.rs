//! The secret that a server makes for itself when it is given none.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};
use noughts_service::Secrets;
use noughts_store::{OpenError, create_folder, has_been_used, make_private, sync_folder};
use tempfile::NamedTempFile;

use crate::config::Config;

const HINT: &str = "restore it from a backup, or give the secret with --secret";

pub(crate) fn path_in(data_dir: &Path) -> PathBuf {
    data_dir.join("secret")
}

/// Reads the data folder's secret, and makes one only if no player would be locked out. Returns
/// `None` if the file is missing and `may_replace` is set.
pub(crate) fn load(data_dir: &Path, may_replace: bool) -> Result<Option<Secrets>> {
    create_folder(data_dir)?;
    // This may fail, as on a mounted file that somebody else owns.
    let _ = make_private(&path_in(data_dir));
    match find(data_dir, may_replace)? {
        None if !has_been_used(data_dir) => generate(data_dir).map(Some),
        found => Ok(found),
    }
}

/// Reads the data folder's secret. Returns `None` if there is none, and a new one may be made.
pub(crate) fn find(data_dir: &Path, may_replace: bool) -> Result<Option<Secrets>> {
    let path = path_in(data_dir);
    if path.try_exists().map_err(|error| OpenError::from_io(data_dir, &error))? {
        read(&path).map(Some)
    } else if may_replace || !has_been_used(data_dir) {
        Ok(None)
    } else {
        bail!(
            "{} is missing, and a new secret would lock every guest out; {HINT}, or pass \
             --replace-secret to go on without them",
            path.display()
        )
    }
}

/// Makes a new secret. An existing file is moved aside rather than lost.
pub(crate) fn replace(data_dir: &Path) -> Result<Secrets> {
    let path = path_in(data_dir);
    if path.exists() {
        let aside = path.with_extension(format!("retired-{}", noughts_base::wall_time().0));
        fs::rename(&path, aside).map_err(|error| OpenError::from_io(&path, &error))?;
    }
    generate(data_dir)
}

/// The secrets of a server with these settings. Never generates one.
pub(crate) fn of_running_server(config: &Config) -> Result<Secrets> {
    if let Some(given) = &config.secret {
        return Ok(given.clone());
    }
    let path = path_in(&config.data_dir);
    if matches!(path.try_exists(), Ok(false)) {
        bail!("there is no {}; give the server's --data-dir, --secret or --config", path.display());
    }
    read(&path)
}

/// The fingerprints of the secrets in the file, or none if it is missing or damaged.
pub(crate) fn fingerprints(data_dir: &Path) -> Vec<String> {
    read(&path_in(data_dir)).map(|kept| kept.fingerprints()).unwrap_or_default()
}

fn generate(data_dir: &Path) -> Result<Secrets> {
    create(data_dir, &Secrets::generate()).map_err(|error| OpenError::from_io(data_dir, &error))?;
    read(&path_in(data_dir))
}

fn read(path: &Path) -> Result<Secrets> {
    let shown = path.display();
    let bytes = fs::read(path)
        .map_err(|error| anyhow!("cannot read {shown}: {error}; make it readable"))?;
    let text = str::from_utf8(&bytes).ok().map(|text| text.trim_start_matches('\u{feff}'));
    text.filter(|text| !text.contains('\0'))
        .and_then(|text| text.parse().ok())
        .ok_or_else(|| anyhow!("{shown} is damaged; {HINT}"))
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

//! The data folder: making it, keeping it private, and refusing one that would open with games missing.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::open_error::{COPIED, OpenError};

/// How the name of a folder starts while a backup is being written into it.
pub const BACKUP_DRAFT: &str = ".unfinished-backup-";

pub fn backup_drafts_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_name().to_string_lossy().starts_with(BACKUP_DRAFT))
        .map(|it| it.path())
}

/// Refuses a folder that would open, but with games missing.
pub fn check_folder(folder: &Path) -> Result<(), OpenError> {
    // A backup's last file is its secret. A served folder, which has locks, may hold backups.
    let is_whole = ["secret", "rooms.lock"].iter().any(|file| folder.join(file).exists());
    if is_copied(folder) {
        Err(OpenError::Copied(folder.into()))
    } else if !is_whole && backup_drafts_in(folder).next().is_some() {
        Err(OpenError::UnfinishedBackup(folder.into()))
    } else {
        Ok(())
    }
}

/// Checks that the folder takes new files, or could be made. The probe is a file without a name.
pub(super) fn check_writable(folder: &Path) -> Result<(), OpenError> {
    let nearest = folder.ancestors().find(|path| path.exists()).unwrap_or(folder);
    tempfile::tempfile_in(nearest).map(drop).map_err(|error| OpenError::from_io(folder, &error))
}

pub fn is_copied(folder: &Path) -> bool {
    folder.join(COPIED).exists()
}

pub(crate) fn mark_as_copied(folder: &Path, target: &str) -> io::Result<()> {
    let mut mark = File::create(folder.join(COPIED))?;
    writeln!(
        mark,
        "This data was copied to {target}. Delete this file to serve it from here again."
    )?;
    mark.sync_all().and_then(|()| sync_folder(folder))
}

/// Removes the permissions of the group and other users from a file, if it exists. Fails if they
/// have some and the file is not this user's.
pub fn make_private(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata().map_or(0, |file| file.permissions().mode());
        if mode & 0o077 != 0 {
            fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700))?;
        }
    }
    Ok(())
}

/// Whether any service has ever kept data in the folder.
pub fn has_been_used(folder: &Path) -> bool {
    let is_ours = |path: &Path| path.extension().is_some_and(|kind| kind == "db" || kind == "lock");
    let mut paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.any(|path| is_ours(&path) && has_content(&path))
}

pub(super) fn has_content(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

/// Makes the data folder if it is missing, readable only by its owner.
pub fn create_folder(folder: &Path) -> Result<(), OpenError> {
    if folder.is_dir() {
        return Ok(());
    }
    if folder.exists() {
        let cause = "it is not a folder".into();
        return Err(OpenError::Unwritable { path: folder.into(), cause });
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let created = builder.recursive(true).create(folder);
    let synced = created.and_then(|()| sync_folder(&folder.join("..")));
    synced.map_err(|error| OpenError::from_io(folder, &error))
}

/// Makes the names of a folder's new files survive a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

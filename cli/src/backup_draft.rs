//! The folder that a backup is written into, so that a broken one is never taken for a backup.

use std::{
    fs::{self, File},
    io,
    path::{self, Path, PathBuf},
};

use noughts_store::{BACKUP_DRAFT, backup_drafts_in, sync_folder};
use tempfile::TempDir;

use crate::secret_file;

/// Is removed unless it is finished. If the process is killed, the next backup beside it removes it.
pub(crate) struct Draft {
    folder: TempDir,
    target: PathBuf,
    /// Tells other backups that this one is still being written.
    _lock: Option<File>,
}

impl Draft {
    /// `None` if `target` is not free.
    pub(crate) fn begin(target: &Path) -> io::Result<Option<Self>> {
        let mut target = path::absolute(target)?;
        if let Ok(link) = fs::read_link(&target) {
            target = target.with_file_name("").join(link);
        }
        let parent = target.parent().unwrap_or(&target);
        let siblings = parent.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        // A draft with files beside it is kept, since it marks that backup as unfinished.
        let abandoned = siblings.filter(|folder| {
            has_only(folder, |name| name.starts_with(BACKUP_DRAFT)).unwrap_or(false)
        });
        for folder in abandoned.chain([parent.into()]) {
            for old in backup_drafts_in(&folder).filter(|old| lock(old).is_some()) {
                let _ = fs::remove_dir_all(old);
            }
        }
        // An existing folder may be a mounted volume, which cannot be replaced by renaming.
        let place = match has_only(&target, |_| false) {
            Ok(true) => &target,
            Err(_) if !target.exists() => fs::create_dir_all(parent).map(|()| parent)?,
            _ => return Ok(None),
        };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix(BACKUP_DRAFT).tempdir_in(place)?;
        Ok(Some(Self { _lock: lock(folder.path()), folder, target }))
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        if !self.path().starts_with(&self.target) {
            fs::rename(self.path(), &self.target)?;
            self.folder.disable_cleanup(true);
            return sync_folder(&self.target.join(".."));
        }
        // A server refuses a folder that has a draft in it and no secret, so the secret goes last.
        let mut files = self.path().read_dir()?.collect::<io::Result<Vec<_>>>()?;
        files.sort_by_key(|file| file.path() == secret_file::path_in(self.path()));
        for file in files {
            fs::rename(file.path(), self.target.join(file.file_name()))?;
            sync_folder(&self.target)?;
        }
        Ok(())
    }
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|folder| folder.try_lock().is_ok())
}

/// A new volume has the file system's own folder in it, which does not count.
fn has_only(folder: &Path, is_allowed: impl Fn(&str) -> bool) -> io::Result<bool> {
    let mut names = folder.read_dir()?.flatten().map(|it| it.file_name());
    Ok(names.all(|name| name == "lost+found" || is_allowed(&name.to_string_lossy())))
}

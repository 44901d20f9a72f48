use std::{
    fs,
    net::Ipv4Addr,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

/// Names that the tests decide, through nss_wrapper's stand-in for the system's resolver. It is
/// not safe for two lookups at once, so give a process only one name.
pub(crate) struct Hosts {
    path: PathBuf,
    changes: u64,
}

impl Hosts {
    pub(crate) fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join("hosts"), changes: 0 }
    }

    pub(crate) fn set<'a>(&mut self, names: impl IntoIterator<Item = (&'a str, Ipv4Addr)>) {
        let lines = names.into_iter().map(|(name, address)| format!("{address} {name}\n"));
        let draft = self.path.with_extension("new");
        fs::write(&draft, String::from_iter(lines)).unwrap();
        // It sees a change only by the time of the file, in whole seconds.
        self.changes += 1;
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(self.changes);
        fs::File::open(&draft).unwrap().set_modified(time).unwrap();
        fs::rename(draft, &self.path).unwrap();
    }

    /// What makes a process use them.
    pub(crate) fn variables(&self) -> [(String, String); 2] {
        [
            ("LD_PRELOAD".into(), "libnss_wrapper.so".into()),
            ("NSS_WRAPPER_HOSTS".into(), self.path.display().to_string()),
        ]
    }
}

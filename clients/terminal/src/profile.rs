//! Remembers the player between runs: a file for each server, which only its owner can read.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::PathBuf,
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tempfile::NamedTempFile;

use crate::Error;

#[derive(Clone)]
pub(crate) struct Profile {
    /// `None` if this system has no home folder.
    folder: Option<PathBuf>,
}

impl Profile {
    pub(crate) fn named(name: &str) -> Result<Self, Error> {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
            return Err(Error::ProfileName);
        }
        let folder = dirs::data_local_dir().map(|data| data.join("noughts/profiles").join(name));
        Ok(Self { folder })
    }

    /// The current token, and then all earlier ones. A refused token is kept, since the server may
    /// only have been started on other data.
    pub(crate) fn tokens(&self, address: &str) -> io::Result<Vec<String>> {
        match fs::read(self.folder()?.join(file_name(address))) {
            Ok(bytes) => {
                Ok(String::from_utf8_lossy(&bytes).split_whitespace().map(Into::into).collect())
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }

    /// Makes `token` the current one, keeping the others. `None` only tests that saving works.
    pub(crate) fn save(&self, address: &str, token: Option<&str>) -> io::Result<()> {
        let folder = self.folder()?;
        fs::create_dir_all(folder)?;
        // Two terminals that start together must not write over each other's token.
        let lock = fs::File::create(folder.with_extension("lock"))?;
        lock.lock()?;
        let mut tokens = self.tokens(address)?;
        tokens.retain(|kept| Some(&**kept) != token);
        tokens.splice(..0, token.map(String::from));
        let mut draft = NamedTempFile::new_in(folder)?;
        writeln!(draft, "{}", tokens.join("\n"))?;
        draft.as_file().sync_all()?;
        draft.persist(folder.join(file_name(address)))?;
        Ok(())
    }

    fn folder(&self) -> io::Result<&PathBuf> {
        self.folder.as_ref().ok_or_else(|| io::Error::other("there is no home folder"))
    }
}

/// Each server gets its own file, so that no server is ever sent another's token.
fn file_name(address: &str) -> String {
    let address = address
        .to_lowercase()
        .replace("//localhost:", "//127.0.0.1:")
        .replace("//0.0.0.0:", "//127.0.0.1:");
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-');
    utf8_percent_encode(&address, ESCAPED).to_string()
}

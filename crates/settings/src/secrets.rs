//! The `-file` form of a secret setting, which keeps it out of process lists and environments.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};

use crate::{LITERAL, read_text, sources::RawSetting};

pub(crate) const FILE: &str = "-file";

pub trait HasSecrets {
    /// The names of the settings that are secrets.
    const SECRETS: &[&str];
}

/// Turns each `-file` setting of one source into the setting itself. A line is an item of its list.
pub(crate) fn read_files(secrets: &[&str], source: Vec<RawSetting>) -> Result<Vec<RawSetting>> {
    let read = |given: &RawSetting| {
        let RawSetting { name, text, source: from } = given;
        if secrets.contains(&&**name) && text.split(',').any(|item| is_a_path(item.trim())) {
            bail!(
                "{from}: that is a path; give it as --{name}{FILE}, or if it really is the value, put \
                 {LITERAL} before it"
            );
        }
        let Some(plain) = name.strip_suffix(FILE).filter(|it| secrets.contains(it)) else {
            return Ok(given.clone());
        };
        if let Some(rival) = source.iter().find(|it| it.name == plain) {
            bail!("{} and {from} are both given; keep one", rival.source);
        }
        // The text is not quoted until it is known to be a path, since it may be the secret itself.
        let path = given.path().ok().filter(|path| path.exists() || is_a_path(text.trim()));
        let path = path.ok_or_else(|| anyhow!("{from}: there is no such file; check the path"))?;
        let content = read_text(&path, name)?;
        let lines = content.lines().map(|line| line.trim().trim_end_matches(','));
        let text = Vec::from_iter(lines.filter(|line| !line.is_empty())).join(",");
        ensure!(!text.is_empty(), "{from}: {} is empty; put the {plain} in it", path.display());
        Ok(RawSetting { name: plain.into(), text, source: format!("{from} ({})", path.display()) })
    };
    source.iter().map(read).collect()
}

/// A secret in base64 may start with a slash too, but not with the name of a folder that exists.
fn is_a_path(text: &str) -> bool {
    let top = text.strip_prefix('/').and_then(|rest| Some(rest.split_once('/')?.0));
    top.is_some_and(|top| !top.is_empty() && Path::new("/").join(top).is_dir())
        || ["./", "../", "~/", "file:", "/run/"].iter().any(|start| text.starts_with(start))
        || Path::new(text).is_file()
}

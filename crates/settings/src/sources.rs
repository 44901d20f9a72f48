//! Collects each setting's text from the config file, the variables and the flags.

use std::env::{self, VarError};

use anyhow::{Result, anyhow, bail};

use crate::{file, literal, values};

/// The setting that names the config file.
pub(crate) const CONFIG: &str = "config";
const PREFIX: &str = "NOUGHTS_";

/// One setting as one source gives it.
pub(crate) struct RawSetting {
    /// The flag's name, such as `claim-after`.
    pub name: String,
    pub text: String,
    /// Where an error says that the text came from.
    pub source: String,
}

/// Everything that is given for the settings with these names, weakest source first.
pub(crate) fn gather(names: &[String], flags: Vec<RawSetting>) -> Result<Vec<RawSetting>> {
    let (mut config, others): (Vec<_>, Vec<_>) =
        variables(names)?.into_iter().chain(flags).partition(|given| given.name == CONFIG);
    let Some(RawSetting { text, source, .. }) = config.pop() else { return Ok(others) };
    let path = literal::check(text.trim()).and_then(|()| values::path(text.trim()));
    let path = path.map_err(|why| anyhow!("{source}: {why}"))?;
    let (shown, mut all) = (path.display(), Vec::new());
    for (name, text) in file::read_settings(&path)? {
        match nearest(names, &name, 3) {
            Some(known) if known == name => {}
            Some(known) => bail!("unknown key {name:?} in {shown}; did you mean {known}?"),
            None => bail!(
                "unknown key {name:?} in {shown}; the keys are the flags of `noughts serve --help`, except \
                 --config"
            ),
        }
        all.push(RawSetting { source: format!("{name} in {shown}"), name, text });
    }
    all.extend(others);
    Ok(all)
}

fn variables(names: &[String]) -> Result<Vec<RawSetting>> {
    let (names, mut given) = ([names, &[CONFIG.into()]].concat(), Vec::new());
    for variable in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let Some(typed) = variable.strip_prefix(PREFIX) else { continue };
        // Other programs set such variables too, so only a near miss counts as a mistake.
        let Some(name) = nearest(&names, &typed.to_lowercase().replace('_', "-"), 1) else {
            continue;
        };
        let meant = format!("{PREFIX}{}", name.to_uppercase().replace('-', "_"));
        match env::var(&variable) {
            _ if meant != variable => bail!("unknown variable {variable}; did you mean {meant}?"),
            Err(VarError::NotUnicode(_)) => bail!("{variable} is not UTF-8 text; set it again"),
            Ok(text) if !text.trim().is_empty() => {
                given.push(RawSetting { name: name.into(), text, source: variable });
            }
            // Compose files and unit files pass an unset variable on as an empty one.
            _ => {}
        }
    }
    Ok(given)
}

fn nearest<'a>(names: &'a [String], typed: &str, max_edits: usize) -> Option<&'a str> {
    let edits = names.iter().map(|name| (strsim::osa_distance(typed, name), &**name));
    edits.min().filter(|&(edits, _)| edits <= max_edits).map(|(_, name)| name)
}

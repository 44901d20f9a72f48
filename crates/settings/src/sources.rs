//! Collects each setting's text from the config file, the variables and the flags.

use std::{
    env::{self, VarError},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail};

use crate::{file, literal, values};

/// The setting that names a config file.
pub(crate) const CONFIG: &str = "config";
const PREFIX: &str = "NOUGHTS_";
/// The variables of `noughts play`, which may share a shell with a server.
const CLIENT_VARIABLES: [&str; 2] = ["NOUGHTS_URL", "NOUGHTS_PROFILE"];

/// One setting as one source gives it.
#[derive(Clone)]
pub(crate) struct RawSetting {
    /// The flag's name, such as `claim-after`.
    pub name: String,
    pub text: String,
    /// Where an error says that the text came from.
    pub source: String,
}

pub(crate) struct Gathered {
    /// What each file, the variables and the flags give, weakest first.
    pub sources: Vec<Vec<RawSetting>>,
    pub unknown_variables: Vec<String>,
}

impl RawSetting {
    pub(crate) fn path(&self) -> Result<PathBuf> {
        let path = literal::check(self.text.trim()).and_then(|()| values::path(self.text.trim()));
        path.map_err(|why| anyhow!("{}: {why}", self.source))
    }
}

/// Everything that is given for the settings with these names.
pub(crate) fn gather(names: &[String], flags: Vec<RawSetting>) -> Result<Gathered> {
    let (variables, unknown_variables) = variables(names)?;
    let [(named_by_variable, variables), (named_by_flags, flags)]: [(Vec<_>, Vec<_>); 2] =
        [variables, flags].map(|given| given.into_iter().partition(|it| it.name == CONFIG));
    let files = if named_by_flags.is_empty() { named_by_variable } else { named_by_flags };
    let files = files.iter().map(|file| config_file(names, &file.path()?));
    let sources = files.chain([Ok(variables), Ok(flags)]).collect::<Result<_>>()?;
    Ok(Gathered { sources, unknown_variables })
}

fn config_file(names: &[String], path: &Path) -> Result<Vec<RawSetting>> {
    let shown = path.display();
    let read = |(name, text): (String, String)| match nearest(names, &name, 3) {
        Some(known) if known == name && text.trim().is_empty() => {
            bail!("{name} in {shown} is empty; give it a value, or remove the line for the default")
        }
        Some(known) if known == name => {
            Ok(RawSetting { source: format!("{name} in {shown}"), name, text })
        }
        Some(known) => bail!("unknown key {name:?} in {shown}; did you mean {known}?"),
        None => bail!(
            "unknown key {name:?} in {shown}; the keys are the flags of `noughts serve --help`, except \
             --config"
        ),
    };
    file::read_settings(path)?.into_iter().map(read).collect()
}

/// Also gives the variables that have our prefix, but are no setting.
fn variables(names: &[String]) -> Result<(Vec<RawSetting>, Vec<String>)> {
    let (names, mut given, mut unknown) = ([names, &[CONFIG.into()]].concat(), vec![], vec![]);
    for variable in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let Some(typed) = variable.strip_prefix(PREFIX) else { continue };
        // Other programs set such variables too, so only a near miss stops a start.
        let Some(name) = nearest(&names, &typed.to_lowercase().replace('_', "-"), 1) else {
            unknown.extend(Some(variable).filter(|it| !CLIENT_VARIABLES.contains(&&**it)));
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
    Ok((given, unknown))
}

fn nearest<'a>(names: &'a [String], typed: &str, max_edits: usize) -> Option<&'a str> {
    let edits = names.iter().map(|name| (strsim::osa_distance(typed, name), &**name));
    edits.min().filter(|&(edits, _)| edits <= max_edits).map(|(_, name)| name)
}

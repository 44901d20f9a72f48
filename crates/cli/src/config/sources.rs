//! Finds each setting in the flags, the environment or the file, and blames the right one.

use std::env::{self, VarError};

use anyhow::{Result, anyhow, bail};

use super::{file::File, literal, values};

const PREFIX: &str = "NOUGHTS_";

pub(super) struct Sources {
    file: File,
    known: Vec<&'static str>,
}

impl Sources {
    pub(super) fn open(config_flag: Option<String>) -> Result<Self> {
        let mut sources = Self { file: File::default(), known: Vec::new() };
        if let Some(path) = sources.read("config", config_flag, values::path)? {
            sources.file = File::read(&path)?;
        }
        Ok(sources)
    }

    /// A value that is overridden is checked all the same, so that it does not lie in wait.
    pub(super) fn read<T>(
        &mut self,
        name: &'static str,
        flag: Option<String>,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>> {
        self.known.push(name);
        let variable = variable_name(name);
        let from_variable = match env::var(&variable) {
            Err(VarError::NotUnicode(_)) => bail!("{variable} is not UTF-8 text; set it again"),
            // Compose files and unit files pass an unset variable on as an empty one.
            value => value.ok().filter(|value| !value.trim().is_empty()),
        };
        let candidates = [
            (self.file.take(name), format!("{name} in {}", self.file.path)),
            (from_variable, variable),
            (flag, format!("--{name}")),
        ];
        let mut chosen = None;
        for (text, source) in candidates {
            if let Some(text) = text {
                let checked = literal::check(text.trim()).and_then(|()| parse(text.trim()));
                chosen = Some(checked.map_err(|why| anyhow!("{source}: {why}"))?);
            }
        }
        Ok(chosen)
    }

    /// Call this after every setting has been read.
    pub(super) fn refuse_the_unknown(self) -> Result<()> {
        if let Some(key) = self.file.unread_key() {
            let mend = match self.nearest(key, 3).filter(|&name| name != "config") {
                Some(name) => format!("did you mean {name}?"),
                None => "the keys are the flags of `noughts serve --help`, but for --config".into(),
            };
            bail!("unknown key {key:?} in {}; {mend}", self.file.path);
        }
        // Other programs set such variables too, so only a near miss counts as a mistake.
        for variable in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
            let Some(name) = variable.strip_prefix(PREFIX) else { continue };
            let meant = self.nearest(&name.to_lowercase().replace('_', "-"), 1).map(variable_name);
            if let Some(meant) = meant.filter(|meant| *meant != variable) {
                bail!("unknown variable {variable}; did you mean {meant}?");
            }
        }
        Ok(())
    }

    fn nearest(&self, typed: &str, most_edits: usize) -> Option<&'static str> {
        let edits = self.known.iter().map(|&name| (strsim::osa_distance(typed, name), name));
        edits.min().filter(|&(edits, _)| edits <= most_edits).map(|(_, name)| name)
    }
}

fn variable_name(setting: &str) -> String {
    format!("{PREFIX}{}", setting.to_uppercase().replace('-', "_"))
}

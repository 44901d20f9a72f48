//! The config file, as editors really save it.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

#[derive(Default)]
pub(super) struct File {
    pub path: String,
    /// By the flag's spelling of each key, with values as they would be typed after the flag.
    values: BTreeMap<String, String>,
}

impl File {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let table: Table =
            read_toml(path, "config", "each setting once, like claim-after = \"2d\"")?;
        let path = path.display().to_string();
        let mut values = BTreeMap::new();
        for (key, value) in table {
            let Some(text) = as_typed(&value) else {
                bail!(
                    "{key:?} in {path} is a section; put each setting at the top level, with no [sections]"
                );
            };
            if values.insert(key.to_lowercase().replace('_', "-"), text).is_some() {
                bail!("{key:?} is set twice in {path}, in different spellings; keep one");
            }
        }
        Ok(Self { path, values })
    }

    pub(super) fn take(&mut self, key: &str) -> Option<String> {
        self.values.remove(key)
    }

    pub(super) fn unread_key(&self) -> Option<&str> {
        self.values.keys().next().map(String::as_str)
    }
}

/// Reads the file that a flag names. An error says to write `example`.
pub(super) fn read_toml<T: DeserializeOwned>(path: &Path, flag: &str, example: &str) -> Result<T> {
    let (bytes, path) = (fs::read(path), path.display());
    let bytes = bytes.map_err(|error| {
        anyhow!("cannot read {path}: {error}; check the path given to --{flag}")
    })?;
    let text =
        decode(&bytes).ok_or_else(|| anyhow!("{path} is not UTF-8 text; save it as UTF-8"))?;
    // Text that is pasted from a web page has no-break spaces, which TOML takes only inside a value.
    let as_pasted = |error| toml::from_str(&text.replace('\u{a0}', " ")).map_err(|_| error);
    toml::from_str(&text).or_else(as_pasted).map_err(|error: toml::de::Error| {
        // The error's own display quotes the line, which may hold the secret.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let (line, cause) = (before.matches('\n').count() + 1, error.message());
        if text.lines().nth(line - 1).is_some_and(|line| line.contains('\\')) {
            anyhow!("{path}, line {line}: {cause}; put a value with backslashes in 'single quotes'")
        } else {
            anyhow!("{path}, line {line}: {cause}; write {example}")
        }
    })
}

/// Windows tools add a byte order mark, and PowerShell's `>` writes UTF-16.
fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.into()).ok()?,
    };
    Some(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn as_typed(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => {
            Some(items.iter().map(as_typed).collect::<Option<Vec<_>>>()?.join(","))
        }
        Value::Table(_) => None,
        other => Some(other.to_string()),
    }
}

//! TOML files, as editors really save them.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

/// The config file's settings by flag name, with values as they would be typed after the flag.
pub(crate) fn read_settings(path: &Path) -> Result<BTreeMap<String, String>> {
    let table: Table = read_toml(path, "config", "each setting once, like claim-after = \"2d\"")?;
    let (path, mut settings) = (path.display(), BTreeMap::new());
    for (key, value) in table {
        let Some(text) = as_typed(&value) else {
            bail!(
                "{key:?} in {path} is a section; put each setting at the top level, with no [sections]"
            );
        };
        if settings.insert(key.to_lowercase().replace('_', "-"), text).is_some() {
            bail!("{key:?} is set twice in {path}, in different spellings; keep one");
        }
    }
    Ok(settings)
}

/// Reads the file that `flag` names. An error is one line, which for bad TOML suggests `example`.
pub fn read_toml<T: DeserializeOwned>(path: &Path, flag: &str, example: &str) -> Result<T> {
    let (bytes, path) = (fs::read(path), path.display());
    let bytes = bytes.map_err(|error| {
        anyhow!("cannot read {path}: {error}; check the path given to --{flag}")
    })?;
    // `decode` obeys a byte order mark, which Windows tools add to UTF-8 and PowerShell to UTF-16.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "{path} is not UTF-8 text; save it as UTF-8");
    // TOML refuses a lone CR, and the no-break spaces of text that is pasted from a web page.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    toml::from_str(&text).map_err(|error: toml::de::Error| {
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

//! Text and TOML files, as editors really save them.

use std::{collections::BTreeMap, fs::File, io::Read, path::Path};

use anyhow::{Result, anyhow, bail};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

const MAX_FILE_BYTES: u64 = 16 << 20;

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

/// Reads a text file that `flag` leads to. Its lines end in `\n`.
pub fn read_text(path: &Path, flag: &str) -> Result<String> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|it| it.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    let path = path.display();
    match read {
        Err(error) => bail!("cannot read {path}: {error}; check the path given to --{flag}"),
        Ok(length) if length as u64 > MAX_FILE_BYTES => {
            bail!("{path} is over {} MiB; check the path given to --{flag}", MAX_FILE_BYTES >> 20)
        }
        Ok(_) => {}
    }
    // `decode` obeys a byte order mark, which Windows tools add to UTF-8 and PowerShell to UTF-16.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_malformed {
        let line = text.lines().take_while(|line| !line.contains('\u{fffd}')).count() + 1;
        bail!("{path}, line {line}: it is not UTF-8 text; save it as UTF-8");
    }
    Ok(text)
}

/// Reads the file that `flag` names. An error is one line, which for bad TOML suggests `example`.
pub fn read_toml<T: DeserializeOwned>(path: &Path, flag: &str, example: &str) -> Result<T> {
    // TOML refuses the no-break spaces of text that is pasted from a web page.
    let (text, path) = (read_text(path, flag)?.replace('\u{a0}', " "), path.display());
    toml::from_str(&text).map_err(|error: toml::de::Error| {
        // The error's own display quotes the line, which may hold the secret.
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let (line, cause) = (before.matches('\n').count() + 1, error.message());
        let faulty = text.lines().nth(line - 1).unwrap_or_default();
        let has_no_straight_quote = !faulty.contains(['"', '\'']);
        if faulty.contains(['“', '”', '„']) || (faulty.contains('‘') && has_no_straight_quote)
        {
            anyhow!("{path}, line {line}: it has curly quotes; write \"straight ones\"")
        } else if faulty.contains('\\') {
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

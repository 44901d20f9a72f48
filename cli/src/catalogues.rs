//! Finds the catalogues in the folder of `--locales`.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, ensure};
use noughts_locales::Source;
use noughts_settings::read_text;

const MAX_FILES: usize = 100;

/// Other files are passed over, such as an editor's backups and the hidden ones of a mounted volume.
pub(crate) fn read_catalogues(folder: &Path) -> Result<Vec<Source>> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect();
    let (listed, shown): (io::Result<Vec<PathBuf>>, _) = (list(), folder.display());
    let mut paths = listed.map_err(|error| {
        anyhow!("cannot read {shown}: {error}; give --locales a folder of .ftl files")
    })?;
    paths.retain(|path| {
        let is_hidden =
            path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ftl"))
    });
    paths.sort();
    ensure!(
        !paths.is_empty(),
        "{shown} has no .ftl file; name each after its language, like fr.ftl"
    );
    ensure!(paths.len() <= MAX_FILES, "{shown} has over {MAX_FILES} .ftl files");
    let read = |path: PathBuf| {
        let language = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Source {
            text: read_text(&path, "locales")?,
            language,
            path: path.display().to_string(),
        })
    };
    paths.into_iter().map(read).collect()
}

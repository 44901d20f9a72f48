//! The roster file, and the pictures that it names.

use std::{fs, path::Path};

use anyhow::{Result, anyhow};
use noughts_roster::Roster;

use super::{file::read_toml, values};

pub(super) fn read(path: &Path) -> Result<Roster> {
    let example = "each entry under its own [[opponents]] or [[characters]], like id = \"nino\"";
    let read_image = |image: &str| {
        let image = path.with_file_name("").join(values::path(image)?);
        fs::read(&image).map_err(|error| format!("cannot read {}: {error}", image.display()))
    };
    let roster = Roster::built_in().with(read_toml(path, "roster", example)?, read_image);
    roster.map_err(|why| anyhow!("{}: {why}", path.display()))
}

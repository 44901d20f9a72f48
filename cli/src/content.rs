//! What is read from the operator's files before anything starts.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow};
use noughts_locales::Locales;
use noughts_roster::Roster;
use noughts_service::tls::Certificate;
use noughts_settings::{read_text, read_toml, values};

use crate::{
    catalogues::read_catalogues,
    config::{Config, Service},
};

pub(crate) struct Content {
    pub roster: Roster,
    pub locales: Locales,
    /// Only a gateway has one.
    pub certificate: Option<Arc<Certificate>>,
}

impl Content {
    pub(crate) fn read(config: &Config, service: Option<Service>) -> Result<Self> {
        let mut roster =
            config.roster.as_deref().map_or_else(|| Ok(Roster::built_in()), read_roster)?;
        if let Some(path) = &config.blocked_names {
            let words = read_text(path, "blocked-names")?.parse();
            roster.blocked_names = words.map_err(|why| anyhow!("{}, {why}", path.display()))?;
        }
        let catalogues = config.locales.as_deref().map(read_catalogues).transpose()?;
        let locales = Locales::new(roster.site.name(), &catalogues.unwrap_or_default());
        let locales = locales.map_err(|why| anyhow!(why))?;
        let chain = config.tls_cert.clone().filter(|_| Service::Gateway.runs_in(service));
        let load = |chain: PathBuf| {
            Certificate::load(chain.clone(), config.tls_key.clone().unwrap_or(chain))
        };
        let certificate = chain
            .map(load)
            .transpose()
            .map_err(|why| anyhow!("{why}; check --tls-cert and --tls-key"))?;
        Ok(Self { roster, locales, certificate })
    }
}

/// Also reads the pictures that the file names.
fn read_roster(path: &Path) -> Result<Roster> {
    let example = "each entry under its own [[opponents]] or [[characters]], like id = \"nino\"";
    let read_image = |image: &str| {
        let image = path.with_file_name("").join(values::path(image)?);
        // The roster refuses an image far below this size, which only keeps a device from being read for ever.
        let mut bytes = Vec::new();
        let read = File::open(&image).and_then(|file| file.take(16 << 20).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|error| format!("cannot read {}: {error}", image.display()))
    };
    let roster = Roster::built_in().with(read_toml(path, "roster", example)?, read_image);
    roster.map_err(|why| anyhow!("{}: {why}", path.display()))
}

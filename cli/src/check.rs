//! `noughts check`: shows the settings of `serve`, and finds whatever would stop it.

use std::{
    io::{self, Write},
    net::TcpListener,
};

use anyhow::Result;
use noughts_settings::{HasSecrets, Resolved, Setting};
use noughts_store::{OpenError, inspect};
use noughts_telemetry::{Telemetry, start_logging};

use crate::{
    config::{Config, Service},
    content::Content,
    data, port,
};

pub(crate) async fn run(service: Option<Service>, resolved: Resolved<Config>) -> Result<()> {
    let Resolved { value: config, settings, unknown_variables } = resolved;
    start_logging(config.log_format);
    let mut out = io::stdout();
    settings.iter().try_for_each(|setting| writeln!(out, "{}", describe(setting)))?;
    config.check(service)?;
    Content::read(&config, service)?;
    Telemetry::check()?;
    let mut notes = config.warnings(service, &unknown_variables);
    notes.extend(check_ports(&config, service)?);
    notes.extend(check_data(&config, service).await?);
    writeln!(out)?;
    notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
    Ok(writeln!(out, "nothing was found that would stop a start")?)
}

fn describe(Setting { name, text, source }: &Setting) -> String {
    // A webhook's URL may be all that its receiver asks for.
    let is_secret = Config::SECRETS.contains(&&**name) || name == "webhook-url";
    let text = match text {
        None => "(not set)".into(),
        Some(_) if is_secret => "(hidden)".into(),
        Some(text) => text.trim().replace(char::is_control, " "),
    };
    let source = source.as_deref().unwrap_or("default").replace(char::is_control, " ");
    format!("{name:<20} {text:<32} {source}")
}

/// A port in use is no fault, since the server that is to be replaced may have it.
fn check_ports(config: &Config, service: Option<Service>) -> Result<Vec<String>> {
    let ports = [
        ("listen", Some(config.listen)),
        ("metrics-listen", config.metrics_listen),
        ("admin-listen", config.admin_listen.filter(|_| service.is_none())),
    ];
    let (mut notes, mut seen) = (Vec::new(), Vec::new());
    for (flag, address) in ports.into_iter().filter_map(|(flag, address)| Some((flag, address?))) {
        if address.port() != 0 && seen.contains(&address) {
            return Err(port::explain(flag, address, &io::ErrorKind::AddrInUse.into()));
        }
        seen.push(address);
        match TcpListener::bind(address) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
                notes.push(format!("{address} is in use, and must be free for a start"));
            }
            bound => drop(bound.map_err(|error| port::explain(flag, address, &error))?),
        }
    }
    Ok(notes)
}

async fn check_data(config: &Config, service: Option<Service>) -> Result<Option<String>> {
    let schemas = [
        (Service::Rooms, &noughts_rooms::SCHEMA),
        (Service::Matchmaking, &noughts_matchmaking::SCHEMA),
        (Service::Notifier, &noughts_notifier::SCHEMA),
    ];
    let (location, mut note) = (config.location(), None);
    for (_, schema) in schemas.into_iter().filter(|(it, _)| it.runs_in(service)) {
        let found = match inspect(&location, schema).await {
            Err(OpenError::Unreachable { cause, .. }) => {
                return Ok(Some(format!(
                    "{location} was not checked, and a start would wait for it: {cause}"
                )));
            }
            found => found?,
        };
        data::check_secret(config, found.fingerprints).await?;
        if let Some(secrets) = &config.secret
            && schema.service == noughts_matchmaking::SCHEMA.service
            && !noughts_matchmaking::has_players_in(&location).await
        {
            data::refuse_to_leave_players_behind(config, secrets).await?;
        }
        if found.needs_migration {
            note = Some(format!(
                "a start will migrate {location}; first stop every process of the earlier release, and back up"
            ));
        }
    }
    Ok(note)
}

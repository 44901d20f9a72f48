//! Finds the primary among a URL's hosts, and checks that it is fit to hold the data.

use std::{io, iter};

use futures_util::{StreamExt, stream::FuturesUnordered};
use sqlx::{Connection, Executor, PgConnection, Row};
use tokio::time::timeout;

use super::{
    explain::{READ_ONLY, explain_connecting, unreachable, unusable},
    tunnel::{CONNECT_TIMEOUT, Endpoint},
    url::{Host, PostgresUrl, USE_THE_DIRECT_URL},
};
use crate::OpenError;

/// A connection to the primary, and the endpoint for more. The hosts are tried together, so that a
/// silent one delays nothing.
pub(crate) async fn connect(
    url: &PostgresUrl,
    purpose: &str,
) -> Result<(Endpoint, PgConnection), OpenError> {
    let mut attempts = FuturesUnordered::from_iter(url.0.iter().map(|it| connect_to(it, purpose)));
    let (mut causes, mut mistake) = (Vec::new(), None);
    while let Some(attempt) = attempts.next().await {
        match attempt {
            Ok(connected) => return Ok(connected),
            Err(OpenError::Unreachable { cause, .. }) => causes.push(cause),
            Err(other) => mistake = Some(other),
        }
    }
    causes.sort();
    causes.dedup();
    Err(mistake.unwrap_or_else(|| unreachable(url, &causes.join(", or "))))
}

async fn connect_to(host: &Host, purpose: &str) -> Result<(Endpoint, PgConnection), OpenError> {
    let connecting = async {
        let endpoint = Endpoint::open(host, &format!("noughts {purpose}")).await?;
        let mut connection = PgConnection::connect_with(&endpoint.options).await?;
        Ok(check(host, &endpoint, &mut connection).await?.map(|()| (endpoint, connection)))
    };
    let connected = timeout(CONNECT_TIMEOUT, connecting).await;
    connected
        .unwrap_or_else(|_| Err(sqlx::Error::Io(io::ErrorKind::TimedOut.into())))
        .map_err(|error| explain_connecting(host, &error))?
}

/// Prepares no statement, which a pooler in transaction mode could not follow.
async fn check(
    host: &Host,
    endpoint: &Endpoint,
    connection: &mut PgConnection,
) -> sqlx::Result<Result<(), OpenError>> {
    if !is_writable(connection).await? {
        return Ok(Err(unreachable(host, READ_ONLY)));
    }
    if !keeps_its_session(endpoint, connection).await? {
        let cause = "it is a pooler in transaction mode, which loses each connection's settings";
        return Ok(Err(unusable(host, cause, USE_THE_DIRECT_URL)));
    }
    let facts = "SELECT current_setting('server_encoding'), current_setting('fsync')::boolean";
    let facts = connection.fetch_one(facts).await?;
    let (encoding, flushes): (String, bool) = (facts.try_get(0)?, facts.try_get(1)?);
    if !matches!(&*encoding, "UTF8" | "SQL_ASCII") {
        let cause = format!("its encoding, {encoding}, cannot hold every name");
        return Ok(Err(unusable(host, &cause, "create the database with ENCODING 'UTF8'")));
    }
    if !flushes {
        tracing::warn!("{host} runs with fsync off, so a power cut can lose moves");
    }
    Ok(Ok(()))
}

pub(super) async fn is_writable(connection: &mut PgConnection) -> sqlx::Result<bool> {
    Ok(connection.fetch_one("SHOW transaction_read_only").await?.try_get::<&str, _>(0)? == "off")
}

/// A pooler in transaction mode either moves a connection between the server's processes, or gives
/// two connections the same one.
async fn keeps_its_session(endpoint: &Endpoint, first: &mut PgConnection) -> sqlx::Result<bool> {
    // Some poolers share a session only until it has a setting of its own.
    const PROCESS: &str = "SET noughts.probe = on; SELECT pg_backend_pid()";
    let mut second = PgConnection::connect_with(&endpoint.options).await?;
    let mut seen = [Vec::new(), Vec::new()];
    for which in iter::repeat_n([0, 0, 1], 3).flatten() {
        let connection = if which == 0 { &mut *first } else { &mut second };
        seen[which].push(connection.fetch_one(PROCESS).await?.try_get::<i32, _>(0)?);
        seen[which].dedup();
    }
    second.close().await?;
    Ok(seen.iter().all(|processes| processes.len() == 1) && seen[0] != seen[1])
}

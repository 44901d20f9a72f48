//! Tells a failure that will pass, which is `Unreachable`, from one that the operator has to mend.

use std::{fmt::Display, io};

use sqlx::error::DatabaseError;

use super::url::Host;
use crate::{OpenError, error::TRANSIENT_CLASSES};

pub(super) const READ_ONLY: &str = "it is read-only, as a standby or a former primary is";
pub(super) const LOCKED: &str =
    "the migration needs a table that another session, such as pg_dump's, is using";
pub(super) const GRANT_MORE: &str =
    "give --database-url a database where this user can create schemas and write";

pub(super) fn explain_connecting(host: &Host, error: &sqlx::Error) -> OpenError {
    let cause = match error {
        sqlx::Error::Tls(cause) => cause.to_string(),
        sqlx::Error::Io(cause) if is_about_a_certificate(host, cause) => cause.to_string(),
        other => return explain(host, other),
    };
    let fix = if cause.contains("UnsupportedCertVersion") {
        "its certificate is X.509 v1: make it again with `openssl req -addext subjectAltName=DNS:HOST`, \
         or add sslmode=disable to --database-url for a private network"
    } else if host.verifies_by_default {
        "a server on another host must show a certificate that verifies: add sslrootcert=FILE to \
         --database-url for a private authority, or sslmode=disable for a private network"
    } else {
        "check sslmode and sslrootcert in --database-url"
    };
    unusable(host, &cause, fix)
}

pub(super) fn explain(server: &dyn Display, error: &sqlx::Error) -> OpenError {
    match error {
        sqlx::Error::Database(error) => explain_refusal(server, &**error),
        sqlx::Error::Io(cause) => unreachable(server, &cause.to_string()),
        other => unusable(server, &other.to_string(), "check --database-url"),
    }
}

/// The codes are in "PostgreSQL Error Codes", an appendix of its manual.
fn explain_refusal(server: &dyn Display, error: &dyn DatabaseError) -> OpenError {
    const CHECK_THE_LOGIN: &str = "check the user and password in --database-url, and pg_hba.conf";
    const CREATE_IT: &str = "create it, or name another in --database-url";
    let (code, message) = (error.code().unwrap_or_default(), error.message());
    let fix = match (code.get(..2).unwrap_or_default(), &*code) {
        (_, "55P03") => return unreachable(server, LOCKED),
        // PgBouncer has this one code for all its refusals.
        (_, "08P01") if message.contains("authentication failed") => CHECK_THE_LOGIN,
        (_, "08P01") if message.contains("no such database") => CREATE_IT,
        (_, "08P01") if message.contains("unsupported startup parameter") => {
            "take that out of --database-url, or list it in the pooler's ignore_startup_parameters"
        }
        (class, _) if TRANSIENT_CLASSES.contains(&class) => return unreachable(server, message),
        ("28", _) => CHECK_THE_LOGIN,
        ("3D", _) => CREATE_IT,
        _ => GRANT_MORE,
    };
    unusable(server, message, fix)
}

/// Whether a certificate was refused, or its file cannot be read.
fn is_about_a_certificate(host: &Host, error: &io::Error) -> bool {
    match error.kind() {
        io::ErrorKind::InvalidData => true,
        // A Unix socket, which is a file too, is missing until the server starts.
        io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
            host.options.get_socket().is_none() && !host.address.starts_with('/')
        }
        _ => false,
    }
}

pub(super) fn unreachable(server: &dyn Display, cause: &str) -> OpenError {
    OpenError::Unreachable { server: server.to_string(), cause: cause.replace('\n', " ") }
}

pub(super) fn unusable(server: &dyn Display, cause: &str, fix: &'static str) -> OpenError {
    OpenError::Unusable { server: server.to_string(), cause: cause.into(), fix }
}

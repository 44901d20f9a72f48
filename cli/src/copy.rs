//! `noughts copy`: from one machine's SQLite files to PostgreSQL.

use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use noughts_store::{CopyError, Progress};

use crate::{config::Config, data, secret_file};

pub(crate) async fn run(config: Config) -> Result<()> {
    noughts_telemetry::start_logging(config.log_format);
    let target = (config.database_url.as_ref())
        .context("there is nowhere to copy to; give an empty database with --database-url")?;

    let style = ProgressStyle::with_template("{prefix} {bar:40} {human_pos} of {human_len} rows")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let show = |Progress { stage, rows, of_rows }| {
        if rows == 1 {
            bar.set_length(of_rows);
            bar.set_prefix(stage);
        }
        bar.set_position(rows);
    };
    let (schemas, in_use) = (config.schemas(), data::secrets_of_folder(&config.data_dir).await);
    let done = match noughts_store::copy(&config.data_dir, target, &schemas, &in_use, show).await {
        // As when the run before was interrupted just after its commit.
        Err(CopyError::AlreadyCopied) => format!("{target} already holds an exact copy"),
        rows => format!("copied and verified {} rows in {target}", rows?),
    };
    bar.finish_and_clear();

    let in_file = secret_file::fingerprints(&config.data_dir);
    let secret = if in_file.iter().any(|it| in_use.contains(it)) {
        format!("the one in {}", secret_file::path_in(&config.data_dir).display())
    } else {
        "the same as before".into()
    };
    Ok(writeln!(
        io::stdout(),
        "{done}\n\
         now serve with this --database-url, and with a --secret that is {secret}"
    )?)
}

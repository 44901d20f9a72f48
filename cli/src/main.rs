//! The `noughts` binary: settings and wiring only.

mod admin;
mod args;
mod backup;
mod backup_draft;
mod bench;
mod catalogues;
mod check;
mod config;
mod content;
mod copy;
mod data;
mod port;
mod process;
mod secret_file;
mod serve;

use std::{
    env,
    io::{self, Write},
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result};

use crate::args::{Command, DeviceFlags, PlayFlags, PlayerFlags};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let command = match args::parse() {
        Ok(command) => command,
        // `check` has only two exit codes.
        Err(mistake) if env::args_os().nth(1).is_some_and(|it| it == "check") => {
            return fail(&mistake, 1);
        }
        Err(mistake) => return fail(&mistake, 2),
    };
    let runs_apart = matches!(&command, Command::Serve(flags) if flags.service.is_some());
    let runtime = process::runtime(!runs_apart).context("cannot start the runtime");
    let outcome = runtime.and_then(|runtime| {
        let outcome = runtime.block_on(run(command));
        // A look-up in DNS cannot be cancelled, and must not hold up the exit.
        runtime.shutdown_timeout(Duration::from_secs(1));
        outcome
    });
    match outcome {
        Err(error) if !is_broken_pipe(&error) => fail(&format!("{error:#}"), 1),
        _ => ExitCode::SUCCESS,
    }
}

/// Whether stdout was closed, as by `head`. Any other failure to write carries its own context.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let bare = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    bare.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

async fn run(command: Command) -> Result<()> {
    process::survive_file_size_limits().context("cannot listen for signals")?;
    match command {
        Command::Check(flags) => check::run(flags.service, flags.settings.resolve()?).await,
        Command::Serve(flags) => serve::run(flags.service, flags.settings.resolve()?).await,
        Command::Play(PlayFlags { link, player: PlayerFlags { url, profile } }) => {
            Ok(noughts_terminal::run(link.as_deref(), &url, &profile).await?)
        }
        Command::Device(DeviceFlags { code, yes, player: PlayerFlags { url, profile } }) => {
            Ok(match &*code.join(" ") {
                "" => noughts_terminal::show_code(&url, &profile).await,
                code => noughts_terminal::redeem_code(code, &url, &profile, yes).await,
            }?)
        }
        Command::Bench(flags) => bench::run(flags).await,
        Command::Copy(flags) => copy::run(flags.resolve()?.value).await,
        Command::Admin(flags) => {
            admin::run(flags.settings.resolve()?.value, flags.action, flags.json).await
        }
        Command::Backup(flags) => backup::run(flags.settings.resolve()?.value, &flags.folder).await,
        Command::Completions { shell } => Ok(io::stdout().write_all(&args::completions(shell))?),
    }
}

/// Prints one line, whatever a file name or a server put into the message.
fn fail(message: &str, code: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "noughts: {}", message.replace(char::is_control, " "));
    ExitCode::from(code)
}

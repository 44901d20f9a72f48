//! The command line.

use std::path::PathBuf;

use clap::{
    Arg, Args, CommandFactory, Parser, Subcommand,
    error::{ContextKind, ErrorKind},
    value_parser,
};
use clap_complete::Shell;

use crate::config::{Config, Service};

type SettingFlags = noughts_settings::Flags<Config>;

const LOCAL_SERVER: &str = "http://127.0.0.1:8080";

/// A game server for tic-tac-toe. With no command, it runs `serve`.
#[derive(Parser)]
#[command(
    name = "noughts",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    after_help = "\
Examples:
  noughts                      Serve at http://127.0.0.1:8080, and keep games in ./noughts-data
  noughts --listen 0.0.0.0:8080 --public-url http://192.168.1.20:8080
                               Let friends on your network in
  noughts play                 Play on that server, in another terminal
  noughts COMMAND --help       See a command's own flags and examples"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the server: every service in one process, or just one of them
    #[command(after_help = "\
Examples:
  noughts serve --config noughts.toml
  noughts serve --tls-cert fullchain.pem --tls-key privkey.pem --listen 0.0.0.0:443
  noughts serve opponent --config noughts.toml --listen 10.0.0.4:8084")]
    Serve(Box<ServeFlags>),
    /// Show the settings that serve would use, and find whatever would stop it. Changes nothing
    #[command(after_help = "\
Examples:
  noughts check --config noughts.toml
  noughts check rooms --config noughts.toml --secret-file /run/secrets/noughts")]
    Check(Box<ServeFlags>),
    /// Play in this terminal
    #[command(after_help = "\
Examples:
  noughts play
  noughts play https://noughts.example.com/r/7K3M9Q2XW4BD
  noughts play --profile ana")]
    Play(PlayFlags),
    /// Carry your player to another device, or with a code from one, to this terminal
    #[command(after_help = "\
Examples:
  noughts device
  noughts device 7K3M9-Q2XW4")]
    Device(DeviceFlags),
    /// Load a running server with random games, and report its speed
    #[command(after_help = "\
Examples:
  noughts bench --rooms 100 --seconds 10
  noughts bench --rooms 1 --spectators 50 --json")]
    Bench(BenchFlags),
    /// Copy a stopped server's --data-dir into the empty PostgreSQL at --database-url
    #[command(mut_args = show_only(&["database_url", "database_url_file"]), after_help = "\
Example:
  noughts copy --data-dir noughts-data --database-url postgres://noughts@db/noughts")]
    Copy(Box<SettingFlags>),
    /// Moderate a running server's players and rooms
    #[command(after_help = "\
Examples:
  noughts admin totals --admin-listen 127.0.0.1:8090
  noughts admin rooms ana --status playing
  noughts admin players ana
  noughts admin suspend ext:4711 --for 3d --reason spam
  noughts admin show 7K3M9Q2XW4BD --json
  noughts admin close https://noughts.example.com/r/7K3M9Q2XW4BD")]
    Admin(Box<AdminFlags>),
    /// Back up a running server's --data-dir, with its secret, and verify the backup
    #[command(after_help = "\
Example:
  noughts backup /backups/noughts-monday")]
    Backup(Box<BackupFlags>),
    /// Print the completions for a shell
    #[command(after_help = "\
Examples:
  noughts completions bash > ~/.local/share/bash-completion/completions/noughts
  noughts completions zsh > ~/.zfunc/_noughts
  noughts completions fish > ~/.config/fish/completions/noughts.fish")]
    Completions {
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

#[derive(Args)]
#[command(mut_args = show_only(&["json", "admin_listen", "rooms", "matchmaking"]))]
pub(crate) struct AdminFlags {
    #[command(subcommand)]
    pub action: noughts_admin::Action,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub settings: SettingFlags,
}

#[derive(Args)]
#[command(mut_args = show_only(&[]))]
pub(crate) struct BackupFlags {
    /// A new folder. To restore, serve with a copy of it as --data-dir
    pub folder: PathBuf,
    #[command(flatten)]
    pub settings: SettingFlags,
}

/// Hides the other settings from the help. They are still accepted, anywhere on the line.
fn show_only(wanted: &'static [&str]) -> impl Fn(Arg) -> Arg {
    move |arg| {
        let mut shown = wanted.iter().chain(&["config", "data_dir", "secret", "secret_file"]);
        let is_shown = shown.any(|&id| arg.get_id() == id);
        if arg.is_positional() { arg } else { arg.global(true).hide(!is_shown) }
    }
}

#[derive(Args)]
pub(crate) struct ServeFlags {
    /// Only this service
    pub service: Option<Service>,
    #[command(flatten)]
    pub settings: SettingFlags,
}

#[derive(Args)]
pub(crate) struct PlayFlags {
    /// A room's link or id, to join or watch it
    pub link: Option<String>,
    #[command(flatten)]
    pub player: PlayerFlags,
}

#[derive(Args)]
pub(crate) struct DeviceFlags {
    /// A code or its link, from your other device. Without one, a code is shown
    pub code: Vec<String>,
    /// Do not ask before moving this terminal's own player to another profile
    #[arg(long)]
    pub yes: bool,
    #[command(flatten)]
    pub player: PlayerFlags,
}

#[derive(Args)]
pub(crate) struct PlayerFlags {
    /// The server, unless the link names one
    #[arg(long, env = "NOUGHTS_URL", default_value = LOCAL_SERVER)]
    pub url: String,
    /// Be a separate player, as when two people share a computer
    #[arg(long, env = "NOUGHTS_PROFILE", value_name = "NAME", default_value = "default")]
    pub profile: String,
}

#[derive(Args)]
pub(crate) struct BenchFlags {
    /// The server to load
    #[arg(long, env = "NOUGHTS_URL", default_value = LOCAL_SERVER)]
    pub url: String,
    /// Rooms in play at once; each has two players with a connection each
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=100_000))]
    pub rooms: u32,
    /// How long to play
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    pub seconds: u32,
    /// Moves a second in all, rather than as many as the server takes
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub rate: Option<u32>,
    /// Spectators in each room, with a connection each
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub spectators: u32,
    /// How commands and watches travel
    #[arg(long, value_enum, default_value_t)]
    pub transport: noughts_bench::Transport,
    /// The same as --transport unary
    #[arg(long, conflicts_with = "transport")]
    pub unary: bool,
    /// Ask for brief replies and news, in place of whole rooms
    #[arg(long)]
    pub brief: bool,
    /// Rather than play, only watch each room, and say when all are watched
    #[arg(long, conflicts_with_all = ["rate", "spectators", "pairs"])]
    pub idle: bool,
    /// Have the idle players share this many connections
    #[arg(long, value_name = "N", requires = "idle", value_parser = value_parser!(u32).range(1..))]
    pub connections: Option<u32>,
    /// Rather than play, have this many pairs of strangers all search for a quick match at once
    #[arg(long, value_name = "N", conflicts_with_all = ["rooms", "seconds", "rate", "retry"], value_parser = value_parser!(u32).range(1..=100_000))]
    pub pairs: Option<u32>,
    /// Retry through outages rather than stop, to measure a failover
    #[arg(long)]
    pub retry: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

/// Exits after `--help` and `--version`. A mistake comes back as one line.
pub(crate) fn parse() -> Result<Command, String> {
    match Cli::try_parse() {
        Ok(Cli { command: Some(command), .. }) => Ok(command),
        Ok(Cli { settings, .. }) => {
            Ok(Command::Serve(Box::new(ServeFlags { service: None, settings })))
        }
        Err(help) if help.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            help.exit()
        }
        Err(mistake) if mistake.use_stderr() => Err(one_line(&mistake)),
        Err(help) => help.exit(),
    }
}

pub(crate) fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "noughts", &mut script);
    script
}

fn one_line(mistake: &clap::Error) -> String {
    let rendered = mistake.render().to_string();
    let cause = rendered.lines().next().unwrap_or_default().trim_start_matches("error: ");
    if mistake.kind() == ErrorKind::MissingRequiredArgument {
        let missing = mistake.get(ContextKind::InvalidArg).map(ToString::to_string);
        return format!("{} is missing; see --help", missing.unwrap_or_default());
    }
    let suggestions =
        [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand, ContextKind::SuggestedValue];
    let context = |kind| mistake.get(kind).map(ToString::to_string).filter(|text| !text.is_empty());
    let hint = if let Some(suggestion) = suggestions.into_iter().find_map(context) {
        format!("did you mean {suggestion}?")
    } else if let Some(values) = context(ContextKind::ValidValue) {
        format!("choose one of {values}")
    } else if mistake.kind() == ErrorKind::ArgumentConflict {
        "put the command before its flags".into()
    } else {
        "see --help".into()
    };
    format!("{cause}; {hint}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        for command in Cli::command().get_subcommands() {
            for example in command.get_after_help().unwrap().to_string().lines().skip(1) {
                let words = example.split_whitespace().take_while(|&word| word != ">");
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}

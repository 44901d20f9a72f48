//! The settings of a `T` as they were typed, before the variables and the files are added.

use std::{collections::HashMap, error::Error, marker::PhantomData};

use anyhow::{Result, anyhow};
use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, parser::ValueSource, value_parser,
};

use crate::{
    HasSecrets, literal,
    secrets::{FILE, read_files},
    sources::{self, CONFIG, Gathered, RawSetting},
};

/// Accepts `--config`, the flags of `T` and their `-file` forms. Values stay text until
/// [`resolve`](Self::resolve), so that a bad one gets the same message from every source.
pub struct Flags<T>(Vec<RawSetting>, PhantomData<T>);

pub struct Resolved<T> {
    pub value: T,
    /// In the order of the help.
    pub settings: Vec<Setting>,
    /// Variables that look like settings, but are none.
    pub unknown_variables: Vec<String>,
}

/// A setting as it is in force.
pub struct Setting {
    pub name: String,
    /// `None` if it has no value.
    pub text: Option<String>,
    /// `None` if it has its default.
    pub source: Option<String>,
}

impl<T: Args + HasSecrets> Flags<T> {
    /// A flag beats a variable, which beats the files, of which the last wins. An overridden value is
    /// checked too, so that a mistake does not show only on the day that the override is removed.
    pub fn resolve(self) -> Result<Resolved<T>> {
        let Gathered { sources, unknown_variables } = sources::gather(&names::<T>(), self.0)?;
        let (mut checker, mut accepted) = (parser::<T>(), HashMap::new());
        for source in sources {
            for given in read_files(T::SECRETS, source)? {
                // clap's own message would quote the value, which may be a secret.
                let why = |error: clap::Error| {
                    error.source().map_or(error.kind().to_string(), ToString::to_string)
                };
                literal::check(given.text.trim())
                    .and_then(|()| checker.try_get_matches_from_mut([word(&given)]).map_err(why))
                    .map_err(|why| anyhow!("{}: {why}", given.source))?;
                accepted.insert(given.name.clone(), given);
            }
        }
        let value =
            T::from_arg_matches(&checker.try_get_matches_from(accepted.values().map(word))?)?;
        let in_force = |flag: &Arg| {
            let name = flag.get_long()?.to_owned();
            let default = flag.get_default_values().first().map(|it| it.to_string_lossy().into());
            let (text, source) = accepted.remove(&name).map(|it| (it.text, it.source)).unzip();
            Some(Setting { name, text: text.or(default), source })
        };
        let settings = parser::<T>().get_arguments().filter_map(in_force).collect();
        Ok(Resolved { value, settings, unknown_variables })
    }
}

impl<T: Args + HasSecrets> Args for Flags<T> {
    fn augment_args(command: Command) -> Command {
        let config = (Arg::new(CONFIG).long(CONFIG).value_name("FILE").action(ArgAction::Append))
            .help("A TOML file of settings; of several, the last wins");
        command.arg(config).args(flags::<T>()).after_help(
            "Every flag is also a variable (--claim-after is NOUGHTS_CLAIM_AFTER) and a key in the \
             config file (claim-after = \"2d\"). A flag beats a variable, which beats the file.",
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Args + HasSecrets> FromArgMatches for Flags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut typed = Vec::new();
        for name in names::<T>().into_iter().chain([CONFIG.into()]) {
            let id = name.replace('-', "_");
            if matches.value_source(&id) != Some(ValueSource::CommandLine) {
                continue;
            }
            let texts =
                Vec::from_iter(matches.get_many::<String>(&id).into_iter().flatten().cloned());
            // Only a list whose action is `Append` has several, and they are as one with commas.
            let texts = if name == CONFIG { texts } else { vec![texts.join(",")] };
            let setting =
                |text| RawSetting { source: format!("--{name}"), name: name.clone(), text };
            typed.extend(texts.into_iter().map(setting));
        }
        Ok(Self(typed, PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Parses only the flags of `T`.
fn parser<T: Args>() -> Command {
    T::augment_args(Command::new("settings").no_binary_name(true))
}

fn word(setting: &RawSetting) -> String {
    format!("--{}={}", setting.name, setting.text.trim())
}

/// The flags of `T` as text, each secret's followed by its `-file` form.
fn flags<T: Args + HasSecrets>() -> Vec<Arg> {
    let mut flags = Vec::new();
    for flag in parser::<T>().get_arguments() {
        // A value such as `-1` is taken, so that its own parser can say what is wrong with it.
        flags.push(flag.clone().value_parser(value_parser!(String)).allow_negative_numbers(true));
        if let Some(name) = flag.get_long().filter(|name| T::SECRETS.contains(name)) {
            let long = format!("{name}{FILE}");
            let file = Arg::new(long.replace('-', "_")).long(long).value_name("FILE");
            let heading = flag.get_help_heading().unwrap_or_default().to_owned();
            flags.push(file.help(format!("A file that holds --{name}")).help_heading(heading));
        }
    }
    flags
}

fn names<T: Args + HasSecrets>() -> Vec<String> {
    flags::<T>().iter().filter_map(Arg::get_long).map(Into::into).collect()
}

//! The settings of a `T` as they were typed, before the variables and the file are added.

use std::{collections::HashMap, error::Error, marker::PhantomData};

use anyhow::{Result, anyhow};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, parser::ValueSource, value_parser};

use crate::{
    literal,
    sources::{self, CONFIG, RawSetting},
};

/// Accepts `--config` and the flags of `T`. Values stay text until [`resolve`](Self::resolve), so
/// that a bad one gets the same message from every source.
pub struct Flags<T>(Vec<RawSetting>, PhantomData<T>);

impl<T: Args + FromArgMatches> Flags<T> {
    /// A flag beats a variable, which beats the file. An overridden value is checked too, so that
    /// a mistake does not show only on the day that the override is removed.
    pub fn resolve(self) -> Result<T> {
        let (mut parser, mut accepted) = (parser::<T>(), HashMap::new());
        for RawSetting { name, text, source } in sources::gather(&names::<T>(), self.0)? {
            let word = format!("--{name}={}", text.trim());
            // clap's own message would quote the value, which may be a secret.
            let why = |error: clap::Error| {
                error.source().map_or(error.kind().to_string(), ToString::to_string)
            };
            literal::check(text.trim())
                .and_then(|()| parser.try_get_matches_from_mut([&word]).map_err(why))
                .map_err(|why| anyhow!("{source}: {why}"))?;
            accepted.insert(name, word);
        }
        Ok(T::from_arg_matches(&parser.try_get_matches_from(accepted.into_values())?)?)
    }
}

impl<T: Args> Args for Flags<T> {
    fn augment_args(command: Command) -> Command {
        let config =
            Arg::new(CONFIG).long(CONFIG).value_name("FILE").help("A TOML file of settings");
        // A value such as `-1` is taken, so that its own parser can say what is wrong with it.
        let as_text = |flag: &Arg| {
            flag.clone().value_parser(value_parser!(String)).allow_negative_numbers(true)
        };
        command.arg(config).args(parser::<T>().get_arguments().map(as_text)).after_help(
            "Every flag is also a variable (--claim-after is NOUGHTS_CLAIM_AFTER) and a key in the \
             config file (claim-after = \"2d\"). A flag beats a variable, which beats the file.",
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Args> FromArgMatches for Flags<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let typed = |name: String| {
            let id = name.replace('-', "_");
            // Only a list whose action is `Append` has several, and they are as one with commas.
            let text = Vec::from_iter(matches.get_many::<String>(&id)?.cloned()).join(",");
            let is_typed = matches.value_source(&id) == Some(ValueSource::CommandLine);
            is_typed.then(|| RawSetting { source: format!("--{name}"), name, text })
        };
        let names = names::<T>().into_iter().chain([CONFIG.into()]);
        Ok(Self(names.filter_map(typed).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// Parses only the flags of `T`.
fn parser<T: Args>() -> Command {
    T::augment_args(Command::new("settings").no_binary_name(true))
}

fn names<T: Args>() -> Vec<String> {
    parser::<T>().get_arguments().filter_map(Arg::get_long).map(Into::into).collect()
}

//! Who can sit at a table: the computer's players, and the characters that people choose from.
//! `roster.toml` has the built-in ones, and an operator's [`Changes`] are in the same format.
//! They can also give the [`Site`] a name and looks.

mod blocked_names;
mod changes;
mod folding;
mod name;
mod portrait;
mod site;

use http::Uri;
use serde::Deserialize;

pub use blocked_names::BlockedNames;
pub use changes::Changes;
pub use folding::fold;
pub use name::Name;
pub use portrait::Picture;
pub use site::{Accent, Site};

#[derive(Clone, Debug, Default)]
pub struct Roster {
    pub site: Site,
    pub blocked_names: BlockedNames,
    /// Easiest first.
    opponents: Vec<Opponent>,
    characters: Vec<Identity>,
}

/// A character, or the part of an opponent that players see in a seat.
#[derive(Clone, Debug)]
pub struct Identity {
    pub id: String,
    pub name: String,
    /// Left out of the lists, but still found by id.
    is_hidden: bool,
    /// SVG. None where the web app's own picture serves.
    portrait: Option<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub struct Opponent {
    pub identity: Identity,
    /// `None` where the catalogues' `opponent-description` has it, in each language.
    pub description: Option<String>,
    pub difficulty: Difficulty,
    /// How the opponent plays when it has no `url`, or that server gives no move.
    pub style: Style,
    /// A server that implements `ChooseMove`.
    url: Option<Uri>,
    aliases: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difficulty {
    #[serde(alias = "Easy", alias = "EASY")]
    Easy,
    #[serde(alias = "Medium", alias = "MEDIUM")]
    Medium,
    #[serde(alias = "Hard", alias = "HARD")]
    Hard,
}

/// A built-in way of playing. The numbers are chances, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(tag = "style", rename_all = "snake_case", deny_unknown_fields)]
pub enum Style {
    Casual {
        takes_win: f64,
        blocks: Option<f64>,
        #[serde(default)]
        builds: f64,
    },
    Best,
}

impl Roster {
    pub fn built_in() -> Self {
        let changes = toml::from_str(include_str!("../roster.toml")).expect("the tests read it");
        let mut roster =
            Self::default().with(changes, |_| Err("none is named".into())).expect("likewise");
        roster.characters.iter_mut().for_each(|character| character.portrait = None);
        for opponent in &mut roster.opponents {
            (opponent.identity.portrait, opponent.description) = (None, None);
        }
        roster
    }

    /// The opponents that are not hidden, easiest first.
    pub fn opponents(&self) -> impl Iterator<Item = &Opponent> {
        self.opponents.iter().filter(|opponent| !opponent.identity.is_hidden)
    }

    /// The characters that are not hidden, in the order in which they are assigned: at least eight.
    pub fn characters(&self) -> impl Iterator<Item = &Identity> {
        self.characters.iter().filter(|character| !character.is_hidden)
    }

    /// By id or alias, as a person might type it.
    pub fn opponent(&self, asked: &str) -> Option<&Opponent> {
        self.opponents.iter().find(|it| it.ids().any(|id| id.eq_ignore_ascii_case(asked.trim())))
    }

    /// By id, as a person might type it.
    pub fn character(&self, asked: &str) -> Option<&Identity> {
        self.characters.iter().find(|it| it.id.eq_ignore_ascii_case(asked.trim()))
    }

    /// The opponents that have a server of their own, by id.
    pub fn urls(&self) -> impl Iterator<Item = (&str, &Uri)> {
        self.opponents.iter().filter_map(|it| Some((&*it.identity.id, it.url.as_ref()?)))
    }

    /// By id: the SVGs that the web app lacks, or that replace its own.
    pub fn portraits(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let opponents = self.opponents.iter().map(|opponent| &opponent.identity);
        opponents.chain(&self.characters).filter_map(|it| Some((&*it.id, it.portrait.as_deref()?)))
    }
}

impl Opponent {
    fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.identity.id].into_iter().chain(&self.aliases)
    }
}

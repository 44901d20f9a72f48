//! A message with every reference filled in, so that only its variables are left.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};

/// The key of the choice that is taken when no other matches.
pub(crate) const DEFAULT_CHOICE: &str = "*";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pattern(pub Vec<Part>);

/// In JSON, as the web app's `words.js` reads it: `"text"`, `["name"]` or `["name", {choices}]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Part {
    Text(String),
    Variable([String; 1]),
    /// By a variable's value, or else by its plural category.
    Choice(String, BTreeMap<String, Pattern>),
}

impl Pattern {
    pub(crate) fn text(text: String) -> Self {
        Self(vec![Part::Text(text)])
    }

    pub(crate) fn push(&mut self, part: Part) {
        match (self.0.last_mut(), part) {
            (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
            (_, part) => self.0.push(part),
        }
    }

    pub(crate) fn variables(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for part in &self.0 {
            match part {
                Part::Text(_) => {}
                Part::Variable([name]) => names.extend([name.as_str()]),
                Part::Choice(name, choices) => {
                    names.insert(name);
                    names.extend(choices.values().flat_map(Self::variables));
                }
            }
        }
        names
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0[..] {
            [only @ Part::Text(_)] => only.serialize(serializer),
            parts => parts.serialize(serializer),
        }
    }
}

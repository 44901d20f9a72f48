//! One language's messages, ready to be put into words.

use std::collections::BTreeMap;

use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
use serde::Serialize;
use unic_langid::{CharacterDirection, LanguageIdentifier};

use crate::{
    Message,
    pattern::{DEFAULT_CHOICE, Part, Pattern},
};

/// Only the server says the messages whose ids start so.
const SERVER_PREFIXES: [&str; 5] = ["error-", "coach-", "push-", "preview-", "page-"];

pub struct Catalogue {
    /// Such as `pt-BR`.
    pub tag: String,
    /// Whether it is English as it is built in, which errors are first worded in.
    pub is_original: bool,
    pub(crate) language: LanguageIdentifier,
    pub(crate) patterns: BTreeMap<String, Pattern>,
    /// `None` for a language whose rules are not known, where only exact numbers choose.
    plurals: Option<PluralRules>,
}

impl Catalogue {
    pub(crate) fn new(
        language: LanguageIdentifier,
        patterns: BTreeMap<String, Pattern>,
        is_original: bool,
    ) -> Self {
        let without_region = LanguageIdentifier::from_parts(language.language, None, None, &[]);
        let rules = |language| PluralRules::create(language, PluralRuleType::CARDINAL).ok();
        let plurals = rules(language.clone()).or_else(|| rules(without_region));
        Self { tag: language.to_string(), is_original, language, patterns, plurals }
    }

    /// What the language calls itself.
    pub fn name(&self) -> String {
        self.say(&Message::new("language-name"))
    }

    /// As HTML's `dir`.
    pub fn direction(&self) -> &'static str {
        if self.language.character_direction() == CharacterDirection::RTL { "rtl" } else { "ltr" }
    }

    /// Whether it has all of a message's sentences. One from another release may have others.
    pub fn knows(&self, message: &Message) -> bool {
        message.ids.split(' ').all(|id| self.patterns.contains_key(id))
    }

    pub fn say(&self, message: &Message) -> String {
        self.say_all(std::slice::from_ref(message))
    }

    /// One sentence after the other.
    pub fn say_all(&self, messages: &[Message]) -> String {
        let mut sentences = Vec::new();
        for Message { ids, values } in messages {
            for id in ids.split(' ') {
                let pattern = self.patterns.get(id);
                sentences.push(pattern.map_or(id.into(), |pattern| self.fill(pattern, values)));
            }
        }
        sentences.join(" ")
    }

    /// The messages that the web app uses, by id.
    pub fn for_the_web_app(&self) -> impl Serialize {
        BTreeMap::from_iter(self.for_browsers().filter(|(id, _)| !id.starts_with("console-")))
    }

    /// Likewise, with the console's own messages too.
    pub fn for_the_console(&self) -> impl Serialize {
        BTreeMap::from_iter(self.for_browsers())
    }

    fn for_browsers(&self) -> impl Iterator<Item = (&String, &Pattern)> {
        self.patterns
            .iter()
            .filter(|(id, _)| !SERVER_PREFIXES.iter().any(|prefix| id.starts_with(prefix)))
    }

    fn fill(&self, pattern: &Pattern, values: &BTreeMap<String, String>) -> String {
        // As in Fluent, a value that is missing shows as its name.
        let value =
            |name: &str| values.get(name).cloned().unwrap_or_else(|| format!("{{${name}}}"));
        let fill = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Variable([name]) => value(name),
            Part::Choice(name, choices) => {
                let value = value(name);
                let keys = [Some(&*value), self.category(&value), Some(DEFAULT_CHOICE)];
                let chosen = keys.into_iter().find_map(|key| choices.get(key?));
                chosen.map(|chosen| self.fill(chosen, values)).unwrap_or_default()
            }
        };
        pattern.0.iter().map(fill).collect()
    }

    fn category(&self, value: &str) -> Option<&'static str> {
        Some(match self.plurals.as_ref()?.select(value.parse::<u32>().ok()?).ok()? {
            PluralCategory::ZERO => "zero",
            PluralCategory::ONE => "one",
            PluralCategory::TWO => "two",
            PluralCategory::FEW => "few",
            PluralCategory::MANY => "many",
            PluralCategory::OTHER => "other",
        })
    }
}

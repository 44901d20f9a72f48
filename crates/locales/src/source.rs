//! Reads a `.ftl` file. Every error names the file and the line.

use std::{collections::BTreeMap, fmt::Display};

use fluent_syntax::{
    ast::{self, Entry},
    parser,
};
use unic_langid::LanguageIdentifier;

const MAX_KIB: usize = 1024;
/// The parser recurses into braces and brackets.
const MAX_NESTING: usize = 32;

/// One catalogue, as text.
#[derive(Clone)]
pub struct Source {
    /// What errors call it.
    pub path: String,
    /// Such as `pt-BR`.
    pub language: String,
    pub text: String,
}

/// What a source gives for a message, an attribute or a term.
#[derive(Clone)]
pub(crate) struct Definition<'a> {
    pub pattern: ast::Pattern<&'a str>,
    source: &'a Source,
    /// A slice of the source's text.
    name: &'a str,
}

/// By `message`, `message.attribute` or `-term`.
pub(crate) type Definitions<'a> = BTreeMap<String, Definition<'a>>;

impl Source {
    pub(crate) fn language(&self) -> Result<LanguageIdentifier, String> {
        let is_a_code = |it: &LanguageIdentifier| it.language.as_str().len() <= 3;
        self.language.parse().ok().filter(is_a_code).ok_or_else(|| {
            format!("{}: name the file after its language, like fr.ftl or pt-PT.ftl", self.path)
        })
    }

    pub(crate) fn definitions(&self) -> Result<Definitions<'_>, String> {
        self.check_limits()?;
        let resource = parser::parse_runtime(&*self.text)
            .map_err(|(_, errors)| self.error_at(errors[0].pos.start, &errors[0]))?;
        let mut definitions = Definitions::new();
        for entry in resource.body {
            let (sign, id, value, attributes) = match entry {
                Entry::Message(it) => ("", it.id.name, it.value, it.attributes),
                Entry::Term(it) => ("-", it.id.name, Some(it.value), it.attributes),
                _ => continue,
            };
            let value = value.map(|value| (format!("{sign}{id}"), id, value));
            let attributes = (attributes.into_iter())
                .map(|it| (format!("{sign}{id}.{}", it.id.name), it.id.name, it.value));
            for (key, name, pattern) in value.into_iter().chain(attributes) {
                let definition = Definition { pattern, source: self, name };
                if definitions.contains_key(&key) {
                    return Err(definition.error(format!("{key} is given twice; keep one")));
                }
                definitions.insert(key, definition);
            }
        }
        Ok(definitions)
    }

    fn check_limits(&self) -> Result<(), String> {
        if self.text.len() > MAX_KIB * 1024 {
            return Err(format!("{} is over {MAX_KIB} KiB", self.path));
        }
        // Apart, since a `)` in plain text must not make up for a `{`.
        let (mut braces, mut parentheses) = (0_usize, 0_usize);
        for (offset, character) in self.text.char_indices() {
            match character {
                '{' => braces += 1,
                '(' => parentheses += 1,
                '}' => braces = braces.saturating_sub(1),
                ')' => parentheses = parentheses.saturating_sub(1),
                '\n' | '\r' | '\t' => {}
                // Messages reach terminals and logs too.
                _ if character.is_control() => {
                    return Err(self.error_at(offset, "it has a control character"));
                }
                _ => {}
            }
            if braces + parentheses > MAX_NESTING {
                return Err(self.error_at(offset, format!("over {MAX_NESTING} brackets are open")));
            }
        }
        Ok(())
    }

    fn error_at(&self, offset: usize, why: impl Display) -> String {
        let line = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        format!("{}, line {line}: {why}", self.path)
    }
}

impl Definition<'_> {
    pub(crate) fn error(&self, why: impl Display) -> String {
        self.source.error_at(self.name.as_ptr().addr() - self.source.text.as_ptr().addr(), why)
    }
}

//! All of a server's languages: the built-in ones, with an operator's files laid over them.

use std::{collections::BTreeMap, sync::LazyLock};

use unic_langid::LanguageIdentifier;

use crate::{
    Catalogue, Source,
    compile::compile,
    pattern::Pattern,
    source::{Definition, Definitions},
};

pub const DEFAULT_SITE_NAME: &str = "Noughts";

/// English comes first.
pub(crate) const BUILT_IN: [(&str, &str); 3] = [
    ("en", include_str!("../ftl/en.ftl")),
    ("pt-BR", include_str!("../ftl/pt-BR.ftl")),
    ("es", include_str!("../ftl/es.ftl")),
];
/// How much of `accept-language` is read.
const MAX_LANGUAGE_RANGES: usize = 32;

/// English comes first.
pub struct Locales(Vec<Catalogue>);

/// A source, parsed.
struct Layer<'a> {
    language: LanguageIdentifier,
    definitions: Definitions<'a>,
    is_built_in: bool,
}

impl Locales {
    /// English alone, as it is built in.
    pub fn original() -> &'static Catalogue {
        static ORIGINAL: LazyLock<Locales> = LazyLock::new(|| {
            Locales::of(&BUILT_IN[..1], DEFAULT_SITE_NAME, &[]).expect("the tests compile it")
        });
        ORIGINAL.english()
    }

    /// Each of `sources` adds a language or rewords one. An error is a line for the operator.
    pub fn new(site_name: &str, sources: &[Source]) -> Result<Self, String> {
        Self::of(&BUILT_IN, site_name, sources)
    }

    fn of(built_in: &[(&str, &str)], site_name: &str, sources: &[Source]) -> Result<Self, String> {
        let built_in = Vec::from_iter(built_in.iter().map(|&(language, text)| Source {
            path: format!("{language}.ftl"),
            language: language.into(),
            text: text.into(),
        }));
        let mut layers: Vec<Layer> = Vec::new();
        for (index, source) in built_in.iter().chain(sources).enumerate() {
            let (language, is_built_in) = (source.language()?, index < built_in.len());
            if layers.iter().any(|it| it.language == language && !it.is_built_in) {
                return Err(format!("{} is a second file for {language}; keep one", source.path));
            }
            layers.push(Layer { language, definitions: source.definitions()?, is_built_in });
        }

        let original = patterns(&layers[0].definitions, site_name).collect::<Result<_, _>>()?;
        let mut catalogues: Vec<Catalogue> = Vec::new();
        for Layer { language, .. } in &layers {
            if catalogues.iter().all(|it| it.language != *language) {
                catalogues.push(catalogue(language, &layers, &original, site_name)?);
            }
        }
        Ok(Self(catalogues))
    }

    pub fn english(&self) -> &Catalogue {
        &self.0[0]
    }

    pub fn all(&self) -> &[Catalogue] {
        &self.0
    }

    /// The best match for an `accept-language` header, or for one tag. English if there is none.
    pub fn best_for(&self, accepted: &str) -> &Catalogue {
        let offers = accepted.split(',').take(MAX_LANGUAGE_RANGES).filter_map(|wish| {
            let (tag, weight) = wish.split_once(';').unwrap_or((wish, "q=1"));
            let weight = weight.trim().strip_prefix("q=")?.parse::<f32>().ok()?;
            Some((self.closest(&tag.trim().parse().ok()?)?, weight)).filter(|_| weight > 0.0)
        });
        // Of equals, `min_by` gives the first.
        offers.min_by(|(_, a), (_, b)| b.total_cmp(a)).map_or(self.english(), |(best, _)| best)
    }

    fn closest(&self, wanted: &LanguageIdentifier) -> Option<&Catalogue> {
        let same_language = self.0.iter().filter(|it| it.language.language == wanted.language);
        same_language.min_by_key(|it| (it.language != *wanted, it.language.region.is_some()))
    }
}

/// A language has what its own files say. The rest is from its other regions, or else in English.
fn catalogue(
    language: &LanguageIdentifier,
    layers: &[Layer],
    original: &BTreeMap<String, Pattern>,
    site_name: &str,
) -> Result<Catalogue, String> {
    let closeness = |layer: &Layer| match &layer.language {
        same if same == language => Some(2),
        kin if kin.language == language.language && layer.is_built_in => Some(1),
        english => (*english == layers[0].language).then_some(0),
    };
    let mut used = Vec::from_iter(layers.iter().filter(|layer| closeness(layer).is_some()));
    used.sort_by_key(|layer| closeness(layer));
    let merged: Definitions = used.iter().flat_map(|layer| layer.definitions.clone()).collect();

    // Each is checked as it is compiled, so a file of unknown messages fails before it fills the memory.
    let checked = patterns(&merged, site_name).map(|compiled| {
        let (id, pattern) = compiled?;
        check_against_original(&id, &pattern, &merged[&id], original).map(|()| (id, pattern))
    });
    let mut patterns = checked.collect::<Result<BTreeMap<_, _>, _>>()?;
    // A new language is not called what the one that it falls back on is.
    if !used
        .iter()
        .any(|it| it.language == *language && it.definitions.contains_key("language-name"))
    {
        patterns.insert("language-name".into(), Pattern::text(language.to_string()));
    }
    Ok(Catalogue::new(language.clone(), patterns, used.len() == 1))
}

/// Terms and phrases are only parts of other messages, and each language may have its own.
fn patterns(
    definitions: &Definitions,
    site_name: &str,
) -> impl Iterator<Item = Result<(String, Pattern), String>> {
    (definitions.iter())
        .filter(|(id, _)| !id.starts_with('-') && !id.starts_with("phrase-"))
        .map(|(id, definition)| Ok((id.clone(), compile(definition, definitions, site_name)?)))
}

fn check_against_original(
    id: &str,
    pattern: &Pattern,
    definition: &Definition,
    original: &BTreeMap<String, Pattern>,
) -> Result<(), String> {
    let known = (original.get(id).map(Pattern::variables))
        .ok_or_else(|| definition.error(format!("there is no message {id}; check its spelling")))?;
    let Some(unknown) = pattern.variables().into_iter().find(|name| !known.contains(name)) else {
        return Ok(());
    };
    let known = Vec::from_iter(known.iter().map(|name| format!("${name}"))).join(", ");
    let known = if known.is_empty() { "none" } else { &known };
    Err(definition.error(format!("{id} has no ${unknown}; it has {known}")))
}

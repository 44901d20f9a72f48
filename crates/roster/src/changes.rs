//! An operator's roster file. An entry with a new id is added, and one with a known id changes only
//! what it gives.

use std::collections::HashSet;

use http::Uri;
use serde::Deserialize;

use crate::{
    Difficulty, Identity, Opponent, Roster, Style,
    name::{disturbs_other_text, read_name},
    portrait,
    site::SiteEntry,
};

/// The API promises frontends this many characters.
const MIN_CHARACTERS: usize = 8;
const MAX_ID_BYTES: usize = 40;
const MAX_DESCRIPTION_CHARS: usize = 300;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Changes {
    #[serde(default, alias = "opponent")]
    opponents: Vec<OpponentEntry>,
    #[serde(default, alias = "character")]
    characters: Vec<IdentityEntry>,
    #[serde(default)]
    site: SiteEntry,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct IdentityEntry {
    id: String,
    name: Option<String>,
    image: Option<String>,
    hidden: Option<bool>,
}

/// Serde cannot both flatten an [`IdentityEntry`] into this and notice a misspelt key.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OpponentEntry {
    id: String,
    name: Option<String>,
    image: Option<String>,
    hidden: Option<bool>,
    description: Option<String>,
    difficulty: Option<Difficulty>,
    strength: Option<toml::Value>,
    url: Option<String>,
    aliases: Option<Vec<String>>,
}

type ReadImage<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

impl Roster {
    /// Applies `changes`. An error is a sentence for the operator.
    pub fn with(
        mut self,
        changes: Changes,
        read_image: impl Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, String> {
        let characters = changes.characters.iter().map(|entry| &entry.id);
        check_distinct(characters.chain(changes.opponents.iter().map(|entry| &entry.id)))?;
        self.site = changes.site.read(&read_image).map_err(|why| format!("[site]: {why}"))?;
        let before = self.clone();
        for entry in changes.characters {
            let label = format!("character {:?}", entry.id);
            let old = before.character(&entry.id).cloned();
            let new =
                entry.applied_to(old, &read_image).map_err(|why| format!("{label}: {why}"))?;
            upsert(&mut self.characters, new, |character| &character.id);
        }
        for entry in changes.opponents {
            let label = format!("opponent {:?}", entry.id);
            let new =
                entry.applied_to(&before, &read_image).map_err(|why| format!("{label}: {why}"))?;
            upsert(&mut self.opponents, new, |opponent| &opponent.identity.id);
        }
        self.opponents.sort_by_key(|opponent| opponent.difficulty);

        // Characters and opponents share one folder of portraits.
        let characters = self.characters.iter().map(|character| &character.id);
        check_distinct(characters.chain(self.opponents.iter().flat_map(Opponent::ids)))?;
        if self.characters().count() < MIN_CHARACTERS {
            return Err(format!(
                "fewer than {MIN_CHARACTERS} characters are left; add one for each that you hide"
            ));
        }
        if self.opponents().next().is_none() {
            return Err("every opponent is hidden; leave one, or add your own".into());
        }
        Ok(self)
    }
}

impl IdentityEntry {
    fn applied_to(self, old: Option<Identity>, read_image: ReadImage) -> Result<Identity, String> {
        let name = self.name.as_deref().map(read_name).transpose()?;
        let portrait =
            self.image.map(|path| portrait::of_file(read_image(path.trim())?)).transpose()?;
        let old = match (old, &name) {
            (Some(old), _) => old,
            (None, None) => return Err("that id is new, so give it a name".into()),
            (None, Some(name)) => Identity {
                id: read_id(&self.id)?,
                name: name.clone(),
                is_hidden: false,
                portrait: Some(portrait::of_initial(name)),
            },
        };
        Ok(Identity {
            id: old.id,
            name: name.unwrap_or(old.name),
            is_hidden: self.hidden.unwrap_or(old.is_hidden),
            portrait: portrait.or(old.portrait),
        })
    }
}

impl OpponentEntry {
    fn applied_to(self, roster: &Roster, read_image: ReadImage) -> Result<Opponent, String> {
        let Self { id, name, image, hidden, description, difficulty, strength, url, aliases } =
            self;
        let old = roster.opponent(&id).cloned();
        if let Some(old) = old.as_ref().filter(|it| !it.identity.id.eq_ignore_ascii_case(id.trim()))
        {
            let id = &old.identity.id;
            return Err(format!("that is an alias of {id:?}; use that id, or a new one"));
        }
        // A new strength or URL makes the old description wrong.
        let description = description.or((strength.is_some() || url.is_some()).then(String::new));
        let difficulty =
            difficulty.or(old.as_ref().map(|old| old.difficulty)).unwrap_or(Difficulty::Medium);
        let model = old.as_ref().or(roster.opponents.iter().find(|it| it.difficulty == difficulty));
        let strength = strength.map(read_strength).transpose()?;
        let style = strength.or(model.map(|model| model.style)).ok_or("give it a strength")?;
        let aliases = aliases.iter().flatten().map(|alias| read_id(alias));
        let description = description.as_deref().map(read_description).transpose()?;
        let (old_identity, old_description, old_aliases) = old
            .map_or((None, Some(String::new()), Vec::new()), |old| {
                (Some(old.identity), old.description, old.aliases)
            });
        Ok(Opponent {
            identity: IdentityEntry { id, name, image, hidden }
                .applied_to(old_identity, read_image)?,
            description: description.or(old_description),
            difficulty,
            style,
            url: url.as_deref().map(read_url).transpose()?,
            // The built-in aliases stay, since frontends count on them.
            aliases: old_aliases.into_iter().map(Ok).chain(aliases).collect::<Result<_, _>>()?,
        })
    }
}

fn upsert<T>(all: &mut Vec<T>, new: T, id: fn(&T) -> &String) {
    match all.iter_mut().find(|old| id(old) == id(&new)) {
        Some(old) => *old = new,
        None => all.push(new),
    }
}

fn check_distinct<'a>(mut ids: impl Iterator<Item = &'a String>) -> Result<(), String> {
    let mut seen = HashSet::new();
    let twice = ids.find(|id| !seen.insert(id.trim().to_lowercase()));
    twice.map_or(Ok(()), |id| Err(format!("the id {id:?} is used twice; give each its own")))
}

/// An id is part of a portrait's URL.
fn read_id(text: &str) -> Result<String, String> {
    let id = text.trim().to_ascii_lowercase();
    let is_plain = id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    (is_plain && (1..=MAX_ID_BYTES).contains(&id.len())).then_some(id).ok_or(format!(
        "{text:?} is not an id; use up to {MAX_ID_BYTES} letters, digits and hyphens, like deep-thought"
    ))
}

fn read_description(text: &str) -> Result<String, String> {
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    (text.chars().count() <= MAX_DESCRIPTION_CHARS && !text.contains(disturbs_other_text))
        .then_some(text)
        .ok_or(format!("a description is plain text of up to {MAX_DESCRIPTION_CHARS} characters"))
}

/// The text is not quoted back, since it may hold a password.
fn read_url(text: &str) -> Result<Uri, String> {
    let text = text.trim();
    let url = if text.contains("://") { text.parse() } else { format!("http://{text}").parse() };
    let is_a_server = |url: &Uri| {
        let is_web = matches!(url.scheme_str(), Some("http" | "https"));
        let has_sound_port =
            url.port().is_some() || url.authority().map(|it| it.as_str()) == url.host();
        is_web
            && url.host().is_some_and(|host| !host.is_empty())
            && has_sound_port
            && url.path_and_query().is_none_or(|path| path == "/")
            && !text.contains('@')
    };
    url.ok()
        .filter(is_a_server)
        .ok_or("its url is not a gRPC server's; write one like http://127.0.0.1:9000".into())
}

fn read_strength(value: toml::Value) -> Result<Style, String> {
    const FORMS: &str = "write strength = { style = \"best\" }, or strength = { style = \"casual\", \
                         takes_win = 1.0, blocks = 0.5, builds = 0.5 }";
    let keys = value.as_table().ok_or(format!("its strength is not a table; {FORMS}"))?.len();
    let style = value.try_into().map_err(|error| format!("{}; {FORMS}", error.message()))?;
    let Style::Casual { takes_win, blocks, builds } = style else {
        // Serde lets a variant without fields ignore any.
        return (keys == 1)
            .then_some(style)
            .ok_or(format!("the best style has no chances; {FORMS}"));
    };
    let mut chances = [takes_win, builds].into_iter().chain(blocks);
    chances
        .all(|chance| (0.0..=1.0).contains(&chance))
        .then_some(style)
        .ok_or("a chance is from 0 to 1, like 0.25".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str) -> Result<Roster, String> {
        let changes = toml::from_str(text).map_err(|error| error.message().to_owned())?;
        Roster::built_in().with(changes, |path| match path {
            "cat.svg" => Ok(b"<svg xmlns='http://www.w3.org/2000/svg'/>".into()),
            _ => Ok(b"hello".into()),
        })
    }

    fn ids(roster: &Roster) -> Vec<&str> {
        roster.opponents().map(|opponent| opponent.identity.id.as_str()).collect()
    }

    #[test]
    fn a_new_opponent_stands_among_its_equals_and_falls_back_on_their_play() {
        let entry = r#"opponents = [{ id = " Deep-Thought", name = "DT", difficulty = "Easy", url = "bot:9" }]"#;
        let roster = changed(entry).unwrap();
        assert_eq!(ids(&roster), ["scribble", "deep-thought", "nino", "granny-quelonia"]);
        let added = roster.opponent("DEEP-thought ").unwrap();
        assert_eq!(added.style, roster.opponent("easy").unwrap().style);
        assert_eq!(added.url.as_ref().unwrap(), "http://bot:9/");
        assert!(str::from_utf8(roster.portraits().next().unwrap().1).unwrap().contains(">D<"));
    }

    #[test]
    fn a_known_id_changes_only_what_is_given() {
        let roster = changed(
            r#"opponents = [{ id = "nino", name = "Robo" }, { id = "scribble", hidden = true }]
               characters = [{ id = "pip", image = "cat.svg" }]"#,
        );
        let (roster, built_in) = (roster.unwrap(), Roster::built_in());
        assert_eq!(ids(&roster), ["nino", "granny-quelonia"]);
        let [new, old] = [&roster, &built_in].map(|it| it.opponent("medium").unwrap());
        assert_eq!(
            (&*new.identity.name, &new.description, new.style),
            ("Robo", &old.description, old.style)
        );
        assert!(roster.opponent("scribble").is_some());
        assert_eq!(roster.character("pip").unwrap().name, "Pip");
        assert_eq!(Vec::from_iter(roster.portraits().map(|(id, _)| id)), ["pip"]);
    }

    #[test]
    fn aliases_are_added_and_new_play_drops_the_old_description() {
        let entry =
            r#"opponents = [{ id = "granny-quelonia", aliases = ["gran"], url = "bot:9" }]"#;
        let roster = changed(entry).unwrap();
        for id in ["gran", "hard", "unbeatable"] {
            assert_eq!(roster.opponent(id).unwrap().description.as_deref(), Some(""));
        }
    }

    #[test]
    fn an_unsound_entry_is_refused_with_its_cause() {
        for (entries, cause) in [
            (r#"{ id = "new" }"#, "give it a name"),
            (r#"{ id = "../x", name = "X" }"#, "is not an id"),
            (r#"{ id = "pip", name = "X" }"#, "used twice"),
            (r#"{ id = "nino" }, { id = "Nino" }"#, "used twice"),
            (r#"{ id = "new", name = "X", aliases = ["easy"] }"#, "used twice"),
            (r#"{ id = "nino", name = "a\u001b[2J" }"#, "control characters"),
            (r#"{ id = "nino", description = "a\u001b[2J" }"#, "plain text"),
            (r#"{ id = "nino", nmae = "X" }"#, "unknown field `nmae`"),
            (r#"{ id = "nino", image = "notes.txt" }"#, "not an SVG"),
            (r#"{ id = "hard", name = "X" }"#, "an alias of \"granny-quelonia\""),
            (r#"{ id = "nino", url = "http://:9000" }"#, "its url"),
            (r#"{ id = "nino", url = "ftp://bot" }"#, "its url"),
            (r#"{ id = "nino", url = "bot:99999" }"#, "its url"),
            (r#"{ id = "nino", url = "http://me:pw@bot:1" }"#, "its url"),
            (r#"{ id = "nino", url = "http://bot/path" }"#, "its url"),
            (r#"{ id = "nino", strength = { style = "casual", takes_win = 25 } }"#, "from 0 to 1"),
            (r#"{ id = "nino", strength = "best" }"#, r#"write strength = { style = "best" }"#),
            (r#"{ id = "nino", strength = { style = "best", blocks = 0.5 } }"#, "has no chances"),
            (
                r#"{ id = "scribble", hidden = true }, { id = "nino", hidden = true }, { id = "granny-quelonia", hidden = true }"#,
                "every opponent is hidden",
            ),
        ] {
            let refusal = changed(&format!("opponents = [{entries}]")).unwrap_err();
            assert!(refusal.contains(cause), "{entries}: {refusal}");
        }
        let refusal = changed(r#"characters = [{ id = "pip", hidden = true }]"#).unwrap_err();
        assert!(refusal.contains("fewer than 8"), "{refusal}");
    }
}

//! `--api-key` and `--moderator-key`. Only digests are kept, and no error quotes a key.

use noughts_service::{ADMIN, API_KEY};
use noughts_settings::{
    LITERAL,
    values::{self, List},
};
use ring::digest::{Digest, SHA256, digest};
use subtle::ConstantTimeEq;

const MIN_KEY_CHARS: usize = 32;
const MAX_NAME_CHARS: usize = 30;

#[derive(Clone)]
pub(crate) struct Key {
    /// Who `ListActions` says has used it.
    name: String,
    digest: Digest,
}

#[derive(Clone, Copy)]
pub(crate) enum KeyHolder {
    Backend,
    /// With an index into [`Keys`].
    Moderator(usize),
}

#[derive(Default)]
pub(crate) struct Keys(pub Vec<Key>);

impl Keys {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has_moderator(&self) -> bool {
        self.0.iter().any(|key| key.name != API_KEY)
    }

    /// Whether one key has been given to two holders.
    pub(crate) fn are_ambiguous(&self) -> bool {
        self.0.iter().any(|a| {
            self.0.iter().any(|b| a.name != b.name && a.digest.as_ref() == b.digest.as_ref())
        })
    }

    /// Takes the same time however much of a key the text has right.
    pub(super) fn holder_of(&self, text: &str) -> Option<KeyHolder> {
        let shown = digest(&SHA256, text.as_bytes());
        let index =
            self.0.iter().position(|key| key.digest.as_ref().ct_eq(shown.as_ref()).into())?;
        Some(if self.0[index].name == API_KEY {
            KeyHolder::Backend
        } else {
            KeyHolder::Moderator(index)
        })
    }

    pub(crate) fn name_of(&self, holder: KeyHolder) -> &str {
        match holder {
            KeyHolder::Backend => API_KEY,
            KeyHolder::Moderator(index) => &self.0[index].name,
        }
    }
}

pub(crate) fn api_keys(list: &str) -> Result<List<Key>, String> {
    items(list)?.iter().map(|text| key(API_KEY, text)).collect()
}

pub(crate) fn moderator_keys(list: &str) -> Result<List<Key>, String> {
    let named = |item: &String| {
        let parts = item.split_once('=').map(|(name, text)| (name.trim(), text.trim()));
        // A name is shorter than any key, so a key that was given without one is never shown as one.
        let is_a_name = |name: &str| {
            (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains(char::is_control)
        };
        match parts.filter(|(name, _)| is_a_name(name)) {
            Some((name @ (API_KEY | ADMIN), _)) => {
                Err(format!("the name {name} is reserved; choose another"))
            }
            Some((name, text)) => key(name, text),
            None => Err(format!(
                "write each as NAME=KEY, with a name of at most {MAX_NAME_CHARS} characters"
            )),
        }
    };
    items(list)?.iter().map(named).collect()
}

fn items(list: &str) -> Result<List<String>, String> {
    let items = values::list(&list.replace('\n', ","))?.into_iter();
    Ok(items.map(|item| item.strip_prefix(LITERAL).unwrap_or(&item).into()).collect())
}

fn key(name: &str, text: &str) -> Result<Key, String> {
    if !text.chars().all(|it| it.is_ascii_graphic()) {
        return Err(
            "a key has only ASCII letters, digits and signs; put a comma between two keys".into()
        );
    } else if text.len() < MIN_KEY_CHARS {
        return Err(format!(
            "a key needs at least {MIN_KEY_CHARS} characters; make one with `openssl rand -hex 32`"
        ));
    }
    Ok(Key { name: name.into(), digest: digest(&SHA256, text.as_bytes()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "c2l4dGVlbiBieXRlcyBhbmQgc2l4dGVlbiBtb3JlISE=";

    #[test]
    fn each_key_has_its_holder_and_no_other_text_has_any() {
        let (old, new) = ("a".repeat(32), "b".repeat(32));
        let moderators = moderator_keys(&format!(" Dona Zoë = {KEY},")).unwrap();
        let keys = Keys([api_keys(&format!("{old}\n{new}\n")).unwrap(), moderators].concat());
        let name = |text| keys.holder_of(text).map(|holder| keys.name_of(holder));
        assert_eq!([&old, &new, KEY].map(name), [API_KEY, API_KEY, "Dona Zoë"].map(Some));
        assert_eq!(["", &old[1..], &KEY[..43]].map(name), [None; 3]);
        assert!(!keys.are_ambiguous());
        assert!(Keys([keys.0, api_keys(KEY).unwrap()].concat()).are_ambiguous());
    }

    #[test]
    fn a_mistake_is_named_without_the_key() {
        for (list, cause) in [
            (KEY.into(), "NAME=KEY"),
            (format!("{KEY}=ana"), "NAME=KEY"),
            (format!("admin={KEY}"), "reserved"),
            (format!("ana={}", &KEY[..31]), "32 characters"),
            (format!("ana={KEY} bo={KEY}"), "comma"),
        ] {
            let why = moderator_keys(&list).err().unwrap();
            assert!(why.contains(cause) && !why.contains(&KEY[..8]), "{why}");
        }
    }
}

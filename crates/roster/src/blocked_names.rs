//! `--blocked-names`: words that no new name may have.

use std::{collections::HashSet, str::FromStr};

use icu_properties::{
    CodePointMapData, CodePointSetData,
    props::{GeneralCategory, GeneralCategoryGroup, Ideographic},
};

use crate::folding::{fold, is_invisible};

/// Each entry is the words of one line of the file.
#[derive(Clone, Debug, Default)]
pub struct BlockedNames(HashSet<Vec<String>>);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Letter,
    Digit,
    Separator,
    /// A word by itself, such as an emoji or a Chinese character.
    Single,
}

impl BlockedNames {
    pub fn blocks(&self, name: &str) -> bool {
        // An invisible character may hide inside a word, or stand between two.
        [name, &name.replace(is_invisible, " ")].into_iter().map(words).any(|words| {
            let runs = (1..=words.len()).flat_map(|length| words.windows(length));
            runs.into_iter().any(|run| self.0.contains(run))
        })
    }
}

/// Reads a word or a phrase from each line that does not start with `#`.
impl FromStr for BlockedNames {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut entries = HashSet::new();
        for (number, line) in (1..).zip(text.lines()) {
            if line.trim_start().starts_with('#') {
                continue;
            }
            let entry = line.split(" #").next().unwrap_or(line);
            let mut cells = entry.split([',', ';', '\t']).map(words).filter(|it| !it.is_empty());
            entries.extend(cells.next());
            if line.contains('\0') {
                return Err(format!("line {number}: it is not UTF-8 text; save it as UTF-8"));
            } else if cells.next().is_some() {
                return Err(format!("line {number}: it is a list; put each word on its own line"));
            }
        }
        Ok(Self(entries))
    }
}

/// So `Big_Rude99!` has the words `big`, `rude`, `99` and `!`.
fn words(text: &str) -> Vec<String> {
    let letters = Vec::from_iter(fold(text).chars().map(|letter| (letter, kind(letter))));
    let runs = letters.chunk_by(|(_, a), (_, b)| a == b && *a != Kind::Single);
    let runs = runs.filter(|run| run[0].1 != Kind::Separator);
    runs.map(|run| run.iter().map(|(letter, _)| letter).collect()).collect()
}

fn kind(letter: char) -> Kind {
    let category = CodePointMapData::<GeneralCategory>::new().get(letter);
    match letter {
        _ if CodePointSetData::new::<Ideographic>().contains(letter) => Kind::Single,
        _ if letter.is_alphabetic() || GeneralCategoryGroup::Mark.contains(category) => {
            Kind::Letter
        }
        _ if letter.is_numeric() => Kind::Digit,
        _ if letter.is_whitespace() || "-_.,;'\"‘’“”•".contains(letter) => {
            Kind::Separator
        }
        _ => Kind::Single,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_word_is_blocked_however_it_is_written_and_a_part_of_one_is_not() {
        let file =
            "# Ours\n\n  Ass \n\"Bobão\",,\nbig nose # unkind\n- scheiße\na$$\n🖕\n88\n笨蛋\nばか";
        let blocked: BlockedNames = file.parse().unwrap();
        for name in [
            "ASS",
            "my ass",
            "ass123",
            "x_Ass_x",
            "ass!",
            "a\u{200b}s\u{ad}s",
            "my\u{200b}ass",
            "Àśş",
            "ａｓｓ",
            "𝐚𝐬𝐬",
            "bobao",
            "Big-Nose",
            "SCHEISSE",
            "A$$",
            "hi🖕🏽",
            "Ana88",
            "大笨蛋",
            "ばか",
        ] {
            assert!(blocked.blocks(name), "{name}");
        }
        for name in [
            "Cassandra",
            "Class 4",
            "Assunção",
            "big",
            "nose big",
            "A",
            "Ana 1988",
            "Ours",
            "unkind",
            "はか",
        ] {
            assert!(!blocked.blocks(name), "{name}");
        }
    }

    #[test]
    fn a_list_on_one_line_is_not_taken_for_a_phrase() {
        assert!("ok\none, two".parse::<BlockedNames>().unwrap_err().starts_with("line 2"));
    }
}

//! What a player, a character or an opponent may be called.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory, GeneralCategoryGroup},
};
use noughts_locales::{Message, message};
use unicode_segmentation::UnicodeSegmentation;

use crate::folding::is_invisible;

const MAX_GRAPHEMES: usize = 24;
const MAX_BYTES: usize = 256;

/// Trimmed, in NFC, and safe to show beside other text.
#[derive(Clone, Debug)]
pub struct Name(String);

impl Name {
    pub fn parse(text: &str) -> Result<Self, Message> {
        // Pasted text often brings a byte order mark or a zero-width space with it.
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
        let name = ComposingNormalizerBorrowed::new_nfc().normalize(text);
        if name.graphemes(true).count() > MAX_GRAPHEMES {
            Err(message!("error-name-too-long", max = MAX_GRAPHEMES))
        } else if name.len() > MAX_BYTES {
            Err(message!("error-name-too-large", max = MAX_BYTES))
        } else if name.chars().any(disturbs_other_text) {
            Err(message!("error-name-disturbs"))
        } else if !name.chars().any(is_visible) {
            Err(message!("error-name-invisible"))
        } else {
            Ok(Self(name.into_owned()))
        }
    }
}

/// For a name that the operator gives, whose errors are in English.
pub(crate) fn read_name(text: &str) -> Result<String, String> {
    Name::parse(text)
        .map(String::from)
        .map_err(|why| noughts_locales::Locales::original().say(&why))
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.0
    }
}

pub(crate) fn disturbs_other_text(c: char) -> bool {
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let overrides_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || breaks_line || overrides_direction
}

fn is_visible(c: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    let is_modifier =
        GeneralCategoryGroup::Mark.contains(category) || category == GeneralCategory::Format;
    let is_blank = c.is_whitespace() || c == BLANK_BRAILLE || is_invisible(c);
    !is_modifier && !is_blank
}

#[cfg(test)]
mod tests {
    use super::*;

    const FAMILY: &str = "👨‍👩‍👧‍👦";

    #[test]
    fn names_of_any_script_are_kept_as_given() {
        let longest = ["x".repeat(24), "語".repeat(24), FAMILY.repeat(10)];
        let names =
            ["A", "Ana María", "李雷", "مریم‌بانو", "שרה\u{200f}", "हिन्दी", "🇳🇿", "❤️", "<b>'; --"];
        for name in names.into_iter().chain(longest.iter().map(String::as_str)) {
            assert_eq!(Name::parse(name).unwrap().0, name);
        }
    }

    #[test]
    fn names_are_trimmed_and_composed_before_they_are_measured() {
        assert_eq!(Name::parse("\u{feff} Zoe\u{308}\u{a0}\r\n").unwrap().0, "Zoë");
        assert_eq!(
            Name::parse(&format!("  {}  ", "e\u{301}".repeat(24))).unwrap().0,
            "é".repeat(24)
        );
    }

    #[test]
    fn names_that_are_too_long_invisible_or_disturbing_are_refused() {
        let too_long = ["x".repeat(25), FAMILY.repeat(11), format!("a{}", "\u{316}".repeat(200))];
        let invisible =
            ["", " \t", "\u{200d}", "\u{3164}", "\u{2800}", "\u{301}", "\u{2060} \u{ad}"];
        let disturbing =
            ["a\0b", "a\nb", "a\x1b[2J", "a\u{9b}b", "\u{202e}evil", "a\u{2067}b", "a\u{2028}b"];
        for name in too_long.iter().map(String::as_str).chain(invisible).chain(disturbing) {
            assert!(Name::parse(name).is_err(), "{name:?}");
        }
    }
}

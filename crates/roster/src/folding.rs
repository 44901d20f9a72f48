//! Text reduced to what a reader would take it for, for searches and blocked names.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::{CodePointSetData, props::DefaultIgnorableCodePoint};

/// In lower case, and without accents, invisible characters or stylised forms such as `ｂ` and `𝐛`.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let decomposed = DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(text.chars());
    // By way of upper case, so that ß meets ss and a final ς meets σ.
    let letters = decomposed.flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    let plain = letters.filter(|&it| !is_accent(it) && !is_invisible(it)).map(without_stroke);
    ComposingNormalizerBorrowed::new_nfc().normalize_iter(plain).collect()
}

pub(crate) fn is_invisible(letter: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(letter)
}

/// Only the marks that any script can take. The others, as in Hindi or Japanese, make another letter.
fn is_accent(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}' | '\u{fe20}'..='\u{fe2f}')
}

/// Unicode does not take these letters apart.
fn without_stroke(letter: char) -> char {
    match letter {
        'đ' => 'd',
        'ħ' => 'h',
        'ł' => 'l',
        'ø' => 'o',
        other => other,
    }
}

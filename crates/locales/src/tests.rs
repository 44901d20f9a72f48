use std::collections::BTreeSet;

use crate::{locales::BUILT_IN, *};

fn source(language: &str, text: &str) -> Source {
    Source { path: format!("{language}.ftl"), language: language.into(), text: text.into() }
}

fn with(language: &str, text: &str) -> Result<Locales, String> {
    Locales::new("Velha", &[source(language, text)])
}

#[test]
fn every_built_in_language_has_every_message_and_its_variables() {
    let ids = |text| {
        let source = source("en", text);
        let ids = source.definitions().unwrap().into_keys();
        BTreeSet::from_iter(ids.filter(|id| !id.starts_with("phrase-") && !id.starts_with('-')))
    };
    let locales = Locales::new(DEFAULT_SITE_NAME, &[]).unwrap();
    for ((tag, text), catalogue) in BUILT_IN.into_iter().zip(locales.all()) {
        assert_eq!(
            Vec::from_iter(ids(BUILT_IN[0].1).symmetric_difference(&ids(text))),
            [""; 0],
            "{tag}"
        );
        for (id, pattern) in &locales.english().patterns {
            let (all, used) = (pattern.variables(), catalogue.patterns[id].variables());
            assert_eq!(used, all, "{id} in {tag}");
        }
    }
}

#[test]
fn the_best_language_is_the_most_wanted_that_there_is() {
    let locales = with("pt_pt", "").unwrap();
    for (accepted, tag) in [
        ("", "en"),
        ("*", "en"),
        ("fr", "en"),
        ("pt", "pt-BR"),
        ("PT-br", "pt-BR"),
        ("pt-PT", "pt-PT"),
        ("es-419,en;q=0.9", "es"),
        ("fr-CH, fr;q=0.9, es;q=0.7, pt; q=0.8", "pt-BR"),
        ("en-GB,es", "en"),
        ("es;q=0,fr", "en"),
        ("es;q=NaN,;;,é,pt;q=0.1", "pt-BR"),
    ] {
        assert_eq!(locales.best_for(accepted).tag, tag, "{accepted}");
    }
}

#[test]
fn a_file_rewords_what_it_gives_and_leaves_the_rest() {
    let locales = with("es", "error-not-your-turn = ¡Espera, que esto es { -site }!\r\n").unwrap();
    let spanish = locales.best_for("es");
    assert_eq!(spanish.say(&message!("error-not-your-turn")), "¡Espera, que esto es Velha!");
    assert_eq!(spanish.name(), "Español");
    assert!(locales.english().is_original && !spanish.is_original);
    assert!(!with("en", "close = Shut").unwrap().english().is_original);
}

#[test]
fn a_new_language_has_its_own_plurals_and_falls_back_on_its_kin_or_english() {
    let text =
        "audience = { $count ->\n [0] nikt\n [one] widz\n [few] widzowie\n *[other] widzów\n}";
    let locales = with("pl", text).unwrap();
    let say = |count: u32| locales.best_for("pl").say(&message!("audience", count = count));
    assert_eq!([0, 1, 22, 25].map(say), ["nikt", "widz", "widzowie", "widzów"]);
    assert_eq!(locales.best_for("pl").say(&message!("close")), "Close");
    assert_eq!(locales.best_for("pl").name(), "pl");
    assert_eq!(with("pt-PT", "").unwrap().best_for("pt-PT").say(&message!("close")), "Fechar");
    assert_eq!(with("ar", "").unwrap().best_for("ar").direction(), "rtl");
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let bomb =
        (1..8).map(|n| format!("phrase-{n} = {}\n", format!("{{ phrase-{} }}", n - 1).repeat(20)));
    let bomb = format!("close = {{ phrase-7 }}\n{}phrase-0 = x", String::from_iter(bomb));
    for (text, error) in [
        ("close = Fermer\ncancel Annuler", "fr.ftl, line 2: Expected a token starting with \"=\""),
        ("\n\nclose = { $name", "line 3"),
        ("# Words\nclsoe = Fermer", "line 2: there is no message clsoe"),
        ("close = Fermer\n  .text = Fermer", "line 2: there is no message close.text"),
        ("audience = { $n }", "line 1: audience has no $n; it has $count"),
        ("close = A\nclose = B", "line 2: close is given twice"),
        ("\nclose = { phrase-gone }", "line 2: phrase-gone is not defined"),
        ("close = { close }", "line 1: close refers to itself"),
        ("audience = { NUMBER($count) }", "line 1: functions"),
        ("close = \u{1b}[2J", "line 1: it has a control character"),
        (&format!("close = {}", "{".repeat(100_000)), "line 1: over 32 brackets"),
        (&format!("close = {}", "{$a ->\n *[x] )".repeat(50_000)), "line 33: over 32 brackets"),
        (&bomb, "comes to over"),
    ] {
        let refusal = with("fr", text).err().unwrap();
        assert!(refusal.contains(error), "{refusal}");
    }
    assert!(with("french", "").err().unwrap().contains("like fr.ftl"));
    let twice = Locales::new("", &[source("pt_BR", ""), source("pt-br", "")]);
    assert!(twice.err().unwrap().contains("a second file for pt-BR"));
}

#[test]
fn a_message_comes_back_whole_from_its_metadata() {
    let message =
        message!("error-move-unplayable", number = 3).then(message!("error-square-taken"));
    let back = Message::from_metadata(message.clone().into_metadata()).unwrap();
    assert_eq!(back, message);
    assert_eq!(Locales::original().say(&back), "Move 3 cannot be played. That square is taken.");
}

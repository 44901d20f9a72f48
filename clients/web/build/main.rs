//! Makes one script and one style sheet each for the app and the console, with no need of Node.

mod bundle;

use std::{env, error::Error, fs, path::PathBuf};

/// Later ones override earlier ones.
const STYLES: [&str; 13] = [
    "base",
    "masthead",
    "board",
    "big-board",
    "screens",
    "room",
    "table",
    "game-choice",
    "variants",
    "replay",
    "quick-match",
    "ratings",
    "player",
];

fn main() -> Result<(), Box<dyn Error>> {
    for source in ["app", "console", "load-failure.js", "public", "styles"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let read = |path: &str| fs::read_to_string(path).map_err(|error| format!("{path}: {error}"));
    let styles = STYLES.map(|name| read(&format!("styles/{name}.css")));
    let styles = styles.into_iter().collect::<Result<String, _>>()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("app.js"), bundle::bundle("app/main.js", &read)?)?;
    fs::write(out.join("console.js"), bundle::bundle("console/main.js", &read)?)?;
    fs::write(out.join("console.css"), bundle::compact(&read("console/console.css")?))?;
    fs::write(out.join("app.css"), bundle::compact(&styles))?;
    Ok(fs::write(out.join("load-failure.js"), bundle::compact(&read("load-failure.js")?))?)
}

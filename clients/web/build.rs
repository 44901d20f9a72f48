//! The macro that embeds the files notices a changed one, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=public");
}

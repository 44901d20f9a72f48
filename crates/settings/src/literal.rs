//! Finds values that were meant for a shell. Docker's `--env-file`, a unit file and the config file
//! pass them on as they are, and as a secret or a folder such text would work, wrongly.

/// This prefix on a secret says that the rest is meant exactly as it is written.
pub const LITERAL: &str = "literal:";

/// Checks each item of a list. The error does not quote the item, which may be a secret.
pub(crate) fn check(list: &str) -> Result<(), String> {
    let meant = list.split(',').map(str::trim).filter(|item| !item.starts_with(LITERAL));
    let whole = Some(list).filter(|list| !list.contains(LITERAL));
    for text in meant.chain(whole) {
        if is_quoted(text) {
            return Err(
                "the value has quotes around it, which nothing has taken off; remove them".into()
            );
        }
        if is_unexpanded(text) {
            return Err("the value has a ${VARIABLE} or a $(command) that nothing has expanded; \
                        write the value itself"
                .into());
        }
    }
    Ok(())
}

fn is_quoted(text: &str) -> bool {
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    pairs.iter().any(|&(open, close)| text.strip_prefix(open).is_some_and(|it| it.ends_with(close)))
}

/// A generated password may have any of these signs, but hardly in such a pattern.
fn is_unexpanded(text: &str) -> bool {
    let is_a_variable = |name: &str| {
        let is_in_one_case = name == name.to_uppercase() || name == name.to_lowercase();
        name.len() > 1
            && is_in_one_case
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    let inside = |open, close| Some(text.split_once(open)?.1.split_once(close)?.0);
    let is_wrapped = |open, close| text.starts_with(open) && text.ends_with(close);
    let is_a_reference = |part: &str| {
        let name = part.strip_prefix('$').or_else(|| part.strip_prefix('%')?.strip_suffix('%'));
        name.is_some_and(|name| is_a_variable(name.trim_start_matches("env:")))
    };
    [("${", "}"), ("$(", ")"), ("{{", "}}"), ("`", "`")].iter().any(|&(a, b)| is_wrapped(a, b))
        || inside("${", '}')
            .is_some_and(|name| is_a_variable(name.split(':').next().unwrap_or(name)))
        || inside("$(", ')').is_some_and(|command| command.contains(' ') || command == "pwd")
        || text.split(['/', '\\']).any(is_a_reference)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_was_meant_for_a_shell_is_told_from_passwords_and_paths() {
        for (text, cause) in [
            ("\"/data\"", "quotes"),
            ("'a,b'", "quotes"),
            ("a, “b”", "quotes"),
            ("${secret}", "expanded"),
            ("new,${OLD_SECRET}", "expanded"),
            ("postgres://me:${PASSWORD:-x}@db/games", "expanded"),
            ("$(cat /run/secret)", "expanded"),
            ("$(pwd)/data", "expanded"),
            ("`cat secret`", "expanded"),
            ("{{ .Values.secret }}", "expanded"),
            ("/home/$USER/noughts", "expanded"),
            ("$signing_secret_v2", "expanded"),
            ("$env:SECRET", "expanded"),
            ("%APPDATA%\\noughts", "expanded"),
        ] {
            assert!(check(text).is_err_and(|why| why.contains(cause)), "{text}");
        }
        for text in
            ["$x7${k(2}Q$(a)9", "Ana's games", "\"", "100%/data", "$aB3dE", "new,literal:${OLD}"]
        {
            assert_eq!(check(text), Ok(()), "{text}");
        }
    }
}

//! Joins ES modules into one script, in which each is a function that runs once.
//!
//! It reads only what the app writes, as Prettier lays it out: `import` and `export` at the start of
//! a line, and no string or template that spans lines. Other imports and exports fail the build.

type Read<'a> = &'a dyn Fn(&str) -> Result<String, String>;

#[derive(Default)]
struct Bundle {
    script: String,
    /// The paths of the modules in `script`. The exports of each are in `$INDEX`.
    modules: Vec<String>,
    /// The modules whose imports are being added.
    importers: Vec<String>,
}

pub(crate) fn bundle(entry: &str, read: Read) -> Result<String, String> {
    let mut bundle = Bundle::default();
    bundle.add(entry, read)?;
    Ok(bundle.script)
}

/// Leaves out indentation, blank lines, and comments that have their lines to themselves.
pub(crate) fn compact(source: &str) -> String {
    let (mut code, mut is_in_comment) = (String::new(), false);
    for mut line in source.lines().map(str::trim) {
        if is_in_comment || line.starts_with("/*") {
            let end = line.split_once("*/");
            (is_in_comment, line) = (end.is_none(), end.map_or("", |(_, rest)| rest.trim()));
        }
        if !line.is_empty() && !line.starts_with("//") {
            code.extend([line, "\n"]);
        }
    }
    code
}

impl Bundle {
    /// Adds a module after all that it imports, and gives its index.
    fn add(&mut self, path: &str, read: Read) -> Result<usize, String> {
        if let Some(index) = self.modules.iter().position(|added| added == path) {
            return Ok(index);
        }
        if self.importers.iter().any(|importer| importer == path) {
            return Err(format!("imports run in a ring: {} > {path}", self.importers.join(" > ")));
        }
        self.importers.push(path.into());
        let source = read(path)?;
        let unreadable = |line: &str| format!("{path}: this cannot be bundled: {line}");
        let (mut body, mut exports, mut lines) = (String::new(), Vec::new(), source.lines());
        while let Some(line) = lines.next() {
            if let Some(import) = line.strip_prefix("import ") {
                let mut import = import.to_owned();
                while !import.ends_with(';') {
                    import += lines.next().ok_or_else(|| unreadable(line))?.trim();
                }
                let (names, from) = read_import(&import).ok_or_else(|| unreadable(line))?;
                body += &format!("const {names} = ${};", self.add(&resolve(path, from), read)?);
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).ok_or_else(|| unreadable(line))?);
                body += declaration;
            } else {
                body += line;
            }
            body.push('\n');
        }
        let (index, body, exports) = (self.modules.len(), compact(&body), exports.join(", "));
        self.script += &format!(
            "// {path}\nconst ${index} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        );
        self.modules.extend(self.importers.pop());
        Ok(index)
    }
}

/// What to put after `const`, and the imported path.
fn read_import(import: &str) -> Option<(String, &str)> {
    let (names, from) = import.strip_suffix("\";")?.split_once("from \"")?;
    let names = match names.trim().strip_prefix("* as ") {
        Some(namespace) => namespace.into(),
        None => names.starts_with('{').then(|| names.trim().replace(" as ", ": "))?,
    };
    from.starts_with('.').then_some((names, from))
}

/// There is no `export let`, since an importer would not see it change.
fn declared_name(declaration: &str) -> Option<&str> {
    let keywords = ["const ", "class ", "function ", "async function "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().filter(|name| !name.is_empty())
}

fn resolve(importer: &str, relative: &str) -> String {
    let mut path = Vec::from_iter(importer.split('/'));
    path.pop();
    for step in relative.split('/') {
        match step {
            "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bundle_of(main: &str, other: &str) -> Result<String, String> {
        bundle("app/main.js", &|path| Ok(if path == "app/main.js" { main } else { other }.into()))
    }

    #[test]
    fn a_module_comes_once_and_before_its_importer_without_its_comments() {
        let main = "import {\n  a,\n  b as c,\n} from \"../lib.js\";\nimport * as all from \"./../lib.js\";";
        let other =
            "/**\n * Words.\n */\nexport const a = \"//\";\n// More.\nexport async function b() {}";
        assert_eq!(
            bundle_of(main, other).unwrap(),
            "// lib.js\nconst $0 = (() => {\nconst a = \"//\";\nasync function b() {}\nreturn { a, b };\n})();\n\
             // app/main.js\nconst $1 = (() => {\nconst {a,b: c,} = $0;\nconst all = $0;\nreturn {  };\n})();\n"
        );
    }

    #[test]
    fn what_would_not_work_when_bundled_is_refused() {
        let main = "import { a } from \"./other.js\";";
        assert!(bundle_of(main, "import { b } from \"./main.js\";").unwrap_err().contains("ring"));
        for line in [
            "export let a;",
            "export default 1;",
            "export { a };",
            "import a from \"./a.js\";",
            "import { a } from \"a\";",
        ] {
            assert!(bundle_of(main, line).unwrap_err().ends_with(line));
        }
    }
}

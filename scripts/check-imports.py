"""Fails if Rust files of one crate import each other, directly or in a ring.

An import counts against the file that defines the name, so a `mod.rs` that only re-exports is no
part of a ring. Tests may import anything.
"""

import graphlib
import re
import sys
from pathlib import Path

Module = tuple[str, ...]


def expand(tree: str) -> list[list[str]]:
    """The paths in a `use` tree such as `a::{b, c::{d, e}}`."""
    paths: list[list[str]] = []
    prefixes: list[list[str]] = [[]]
    for name, end in re.findall(r"([^{},]*)([{},]|$)", tree):
        path = prefixes[-1] + [part for part in name.split(" as ")[0].strip().split("::") if part]
        if end == "{":
            prefixes.append(path)
            continue
        if name.strip():
            paths.append(path)
        if end == "}":
            prefixes.pop()
    return paths


def rings(source: Path) -> list[str]:
    """One ring of the crate whose `src` folder this is, or none."""
    files: dict[Module, Path] = {}
    for file in source.rglob("*.rs"):
        module = file.relative_to(source).with_suffix("").parts
        if not {"tests", "testing"} & set(module):
            files[module[:-1] if module[-1] in ("mod", "lib", "main") else module] = file

    def imports(module: Module) -> list[Module]:
        """Each imported name, as a path from the crate's root."""
        code = re.split(r"^#\[cfg\(test\)\]\nmod \w+ \{", files[module].read_text(), flags=re.M)[0]
        found = []
        for tree in re.findall(r"^(?:pub\S* )?use ((?:crate|super|self)::[^;]*);", code, re.M):
            for path in expand(tree):
                at = () if path[0] == "crate" else module
                for part in path:
                    at = (
                        at[:-1]
                        if part == "super"
                        else at + (part,) * (part not in ("crate", "self"))
                    )
                found.append(at)
        own = re.findall(r"^(?:pub\S* )?use (\w+::[^;]*);", code, re.M)
        children = [tuple(path) for tree in own for path in expand(tree)]
        return found + [module + path for path in children if module + path[:1] in files]

    def definer(path: Module) -> Module:
        if path in files:
            return path
        module = next(path[:end] for end in range(len(path), -1, -1) if path[:end] in files)
        passed_on = (other for other in imports(module) if other[-1] == path[len(module)])
        return next((definer(other) for other in passed_on), module)

    def is_used(module: Module, path: Module) -> bool:
        code = re.sub(
            r"^(pub\S* )?(use|mod) [^;{]*(\{[^;]*)?;|//.*",
            "",
            files[module].read_text(),
            flags=re.M,
        )
        return path[-1] == "*" or re.search(rf"\b{path[-1]}\b", code) is not None

    graph = {
        module: {definer(path) for path in imports(module) if is_used(module, path)} - {module}
        for module in files
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return [" <- ".join(str(files[module]) for module in error.args[1])]
    return []


sources = [*Path().glob("*/src"), *Path().glob("*/*/src")]
found = [
    ring for source in sources if source.with_name("Cargo.toml").exists() for ring in rings(source)
]
if found:
    sys.exit(
        "These files import each other; move what they share into its own file:\n"
        + "\n".join(found)
    )

"""Fails on an import cycle, in Rust, Python or TypeScript, and on an upward import in the library.

Two modules are compared where their paths part, so `a/x.rs` using `b/y.rs` counts as `a` using `b`.
A folder's own `mod.rs` and its files are one unit, and may use each other. Tests may use anything.
"""

import ast
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# These are the library's layers, lowest first. A module may use only those on earlier lines.
LAYERS = [
    {"hint"},
    {"error"},
    {"integer", "named", "brent"},
    {"platform", "files", "classics"},
    {"cells"},
    {"random"},
    {"rule", "topology", "chance"},
    {"format"},
    {"job"},
    {"engine"},
    {"world"},
    {"objects"},
    {"study"},
    {"output"},
    {"check", "render"},
    {"internal"},
]
LIBRARY = "lifework"

Module = tuple[str, ...]
Import = tuple[Module, Module]

COMMENT_OR_TEXT = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|\br(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'"""
)
TEST_ITEM = re.compile(r"#\[cfg\(test\)\]\s*(?:mod \w+ \{[\s\S]*?^\}|(?:pub\S* )?use [^;]*;)", re.M)
USE = re.compile(r"\buse ([^;]*);")
FUNCTION = re.compile(r"\bfn (\w+)")
SHARED_TYPE = re.compile(r"^impl (?:crate::)?(?:World|Pattern|Job) \{[\s\S]*?^\}", re.M)
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")


def is_test(module: Module) -> bool:
    return any(part in ("tests", "testing") or part.endswith("_tests") for part in module)


def used_paths(tree: str) -> Iterator[tuple[str, Module]]:
    """Each name that a Rust `use` brings in, with its path: `a::{b, c as d}` gives `b` and `d`."""
    groups: list[list[str]] = [[]]
    path: list[str] = []
    for token in re.findall(r"as \w+|\w+|[{},*]", tree + ","):
        if token == "{":
            groups.append(groups[-1] + path)
            path = []
        elif token in ",}":
            if whole := [part for part in groups[-1] + path if part != "self"] if path else None:
                yield whole[-1].removeprefix("as "), tuple(part for part in whole if " " not in part)
            path = []
            groups = groups[:-1] if token == "}" else groups
        else:
            path.append(token)


def rust_code(source: Path) -> dict[Module, str]:
    """The code of each module of a crate, without comments, strings and tests."""
    code: dict[Module, str] = {}
    for file in source.rglob("*.rs"):
        module = tuple(part for part in file.relative_to(source).with_suffix("").parts if part != "mod")
        if not is_test(module):
            text = TEST_ITEM.sub("", COMMENT_OR_TEXT.sub("", file.read_text(encoding="utf-8")))
            code[() if module == ("lib",) else module] = text
    return code


def method_calls(code: dict[Module, str]) -> Iterator[Import]:
    """The calls of methods that one module gives to another's type, which need no import.

    Types are not known here, so only a method whose name no other function has can be followed.
    """
    definitions = Counter(name for text in code.values() for name in FUNCTION.findall(text))
    users = [module for module, text in code.items() if re.search(r"\b(?:World|Pattern|Job)\b", text)]
    for module, text in code.items():
        for block in SHARED_TYPE.findall(text):
            for name in (name for name in FUNCTION.findall(block) if definitions[name] == 1):
                yield from ((user, module) for user in users if f".{name}(" in code[user])


def rust_imports(source: Path) -> Iterator[Import]:
    """Each pair of a module and one that defines something that it names, through any re-exports."""
    code = rust_code(source)
    uses = {
        module: [use for tree in USE.findall(code[module]) for use in used_paths(tree)] for module in code
    }

    def home(module: Module, path: Module) -> Module:
        for place, name in enumerate(path):
            if name in ("crate", "super"):
                module = module[:-1] if name == "super" else ()
            elif (*module, name) in code:
                module = (*module, name)
            else:
                origin = dict(uses.get(module, [])).get(name)

                return (
                    module
                    if origin is None or origin[0] == name
                    else home(module, origin + path[place + 1 :])
                )
        return module

    for module, text in code.items():
        inline = [tuple(path.split("::")) for path in INLINE_PATH.findall(USE.sub("", text))]
        for path in [path for _, path in uses[module]] + inline:
            yield module, home(module, path)


def python_imports(folder: Path) -> Iterator[Import]:
    """The imports among a folder's files, those inside functions and for type checking included."""
    for file in folder.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom | ast.Import):
                whole = node.module if isinstance(node, ast.ImportFrom) else None
                for name in [whole] if whole else [alias.name for alias in node.names]:
                    yield (file.stem,), (name,)


def typescript_imports(source: Path) -> Iterator[Import]:
    for file in source.rglob("*.ts"):
        for name in re.findall(r"""\bfrom ["'](\.[^"'?]*)["']""", file.read_text(encoding="utf-8")):
            target = (file.parent / name.removesuffix(".ts").removesuffix(".js")).resolve()
            if target.is_relative_to(source):
                yield file.relative_to(source).with_suffix("").parts, target.relative_to(source).parts


def between_siblings(imports: Iterable[Import]) -> dict[Import, Import]:
    """Each pair of modules in one folder of which the first uses the second, with an import that shows it."""
    pairs = {}
    for user, used in sorted(imports):
        depth = next(
            (depth for depth, (one, other) in enumerate(zip(user, used, strict=False)) if one != other), None
        )
        if depth is not None:
            pairs[user[: depth + 1], used[: depth + 1]] = (user, used)
    return pairs


def worded(example: Import) -> str:
    return " uses ".join("/".join(module) for module in example)


def cycles(imports: Iterable[Import]) -> Iterator[str]:
    pairs = between_siblings(imports)
    while True:
        graph = defaultdict(list)
        for user, used in pairs:
            graph[used].append(user)
        try:
            return TopologicalSorter(graph).prepare()
        except CycleError as error:
            ring = error.args[1]
            yield "a cycle: " + ", ".join(
                worded(pairs.pop(pair)) for pair in zip(ring, ring[1:], strict=False)
            )


def upward(imports: Iterable[Import], layers: list[set[str]]) -> Iterator[str]:
    height = {name: height for height, layer in enumerate(layers) for name in layer}
    for user, used in sorted(set(imports)):
        if user and used and user[0] != used[0]:
            if unlisted := {user[0], used[0]} - height.keys():
                yield f"{unlisted.pop()} has no place in LAYERS"
            elif height[user[0]] <= height[used[0]]:
                yield "an upward import: " + worded((user, used))


def faults(root: Path) -> Iterator[str]:
    readers = {
        rust_imports: root.glob("crates/*/src"),
        python_imports: [*root.glob("crates/*/python/*"), *root.glob("bench")],
        typescript_imports: root.glob("web/src"),
    }
    for read, folders in readers.items():
        for folder in sorted(folders):
            imports = list(read(folder))
            is_library = folder == root / "crates" / LIBRARY / "src"
            layered = [*imports, *method_calls(rust_code(folder))] if is_library else []
            for fault in [*upward(layered, LAYERS), *cycles(imports)]:
                yield f"{folder.relative_to(root).as_posix()}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parents[1])) or None)

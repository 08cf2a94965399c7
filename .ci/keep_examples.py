"""Adds the examples of a release's documentation to those that the tests run against every later build.

usage: python3 .ci/keep_examples.py RELEASE
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
KEPT = ROOT / "crates/lifework/tests/fixtures/examples.md"
SOURCES = [
    "README.md",
    "docs/*.md",
    "crates/lifework/src/*.rs",
    "crates/lifework-search/src/*.rs",
    "examples/*.rs",
    "examples/*.py",
]
LANGUAGES = {".py": "python", ".rs": "rust"}
BLOCK = re.compile(r"^```(.*)\n([\s\S]*?)^```", re.M)
DOC_COMMENT = re.compile(r"^\s*//[/!] ?(.*)", re.M)
# In a console block a command follows a prompt, and its output follows it.
CALLS = {
    "sh": re.compile(r"^(life .*?)(?: +#(?P<none> none$)?.*)?$", re.M),
    "console": re.compile(r"^\$ (life .*?)(?: +#.*)?$(?P<none>\nnone:)?", re.M),
}


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


def examples(path: str, text: str) -> Iterator[tuple[str, str]]:
    """The language and code of each example in a file. Each `life` command is an example of its own."""
    if path.startswith("examples/"):
        if re.search("^```", text, re.M):
            sys.exit(f"{path} cannot be kept, since one of its lines would end its block")
        yield LANGUAGES[Path(path).suffix], text
        return
    is_rust = path.endswith(".rs")
    for language, code in BLOCK.findall("\n".join(DOC_COMMENT.findall(text)) if is_rust else text):
        if language in CALLS:
            # A search that proves that there is nothing exits 1, so the tests have to be told of it.
            for call in CALLS[language].finditer(code):
                yield "sh", f"{call[1]}   # none\n" if call["none"] else f"{call[1]}\n"
        elif language in LANGUAGES.values():
            yield language, code
        elif is_rust and language in ("", "no_run"):
            yield f"rust,{language}".rstrip(","), code


def extended(kept: str, release: str, path: str, text: str) -> str:
    """The kept examples, and after them those of a file that are new."""
    # A page's commands run in one folder, where each may read what an earlier one wrote. So a command
    # is new unless this same page has shown it.
    of_page = "".join(section for section in kept.split("\n## ") if section.startswith(f"{path} in "))
    found = list(examples(path, text))
    blocks = [(language, code) for language, code in found if language != "sh" and f"\n{code}" not in kept]
    if calls := "".join(code for language, code in found if language == "sh" and f"\n{code}" not in of_page):
        blocks.insert(0, ("sh", calls))
    heading = f"\n## {path} in {release}\n" if blocks else ""
    return kept + heading + "".join(f"\n```{language}\n{code}```\n" for language, code in blocks)


def keep(release: str) -> None:
    kept = KEPT.read_text(encoding="utf-8")
    for found in git("grep", "--files-with-matches", "", release, "--", *SOURCES).splitlines():
        kept = extended(kept, release, found.removeprefix(f"{release}:"), git("show", found))
    KEPT.write_text(kept, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    keep(sys.argv[1])

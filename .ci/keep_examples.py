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
SOURCES = ["README.md", "docs/*.md", "crates/lifework/src/*.rs"]
BLOCK = re.compile(r"^```(.*)\n([\s\S]*?)^```", re.M)
DOC_COMMENT = re.compile(r"^\s*//[/!] ?(.*)", re.M)


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


def examples(release: str, path: str) -> Iterator[tuple[str, str]]:
    """The language and code of each example in a file. Each `life` command is an example of its own."""
    text = git("show", f"{release}:{path}")
    is_rust = path.endswith(".rs")
    for language, code in BLOCK.findall("\n".join(DOC_COMMENT.findall(text)) if is_rust else text):
        if language == "sh":
            calls = [line.split(" #")[0].strip() for line in code.splitlines() if line.startswith("life ")]
            yield from (("sh", f"{call}\n") for call in calls)
        elif language in ("python", "rust"):
            yield language, code
        elif is_rust and language in ("", "no_run"):
            yield f"rust,{language}".rstrip(","), code


def keep(release: str) -> None:
    kept = KEPT.read_text(encoding="utf-8")
    for found in git("grep", "--files-with-matches", "```", release, "--", *SOURCES).splitlines():
        path = found.removeprefix(f"{release}:")
        new = [(language, code) for language, code in examples(release, path) if f"\n{code}" not in kept]
        blocks = [(language, code) for language, code in new if language != "sh"]
        if calls := "".join(code for language, code in new if language == "sh"):
            blocks.insert(0, ("sh", calls))
        if blocks:
            kept += f"\n## {path} in {release}\n"
            kept += "".join(f"\n```{language}\n{code}```\n" for language, code in blocks)
    KEPT.write_text(kept, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    keep(sys.argv[1])

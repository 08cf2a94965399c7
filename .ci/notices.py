"""Writes LICENSE-THIRD-PARTY, which a wheel then carries: the licences of the crates that are built into it.

The wheel holds the command too, so the same file serves for that. With `page`, it prints the page's instead.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


def cargo(*arguments: str) -> str:
    call = ["cargo", *arguments, "--locked"]
    return subprocess.run(call, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def notices(*selection: str) -> str:
    tree = cargo("tree", *selection, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    users: defaultdict[str, list[str]] = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            licences = [file for file in files if file.is_file() and file.name.lower().startswith(NAMES)]
            texts = [file.read_text(encoding="utf-8", errors="replace").strip() for file in licences]
            authors = ", ".join(crate["authors"]) or "its authors"
            for text in texts or [f"By {authors}, under {crate['license']}. See {crate['repository']}"]:
                users[text].append(f"{crate['name']} {crate['version']}")
    return "".join(f"{'=' * 80}\n{', '.join(crates)}\n\n{text}\n\n" for text, crates in users.items())


if __name__ == "__main__":
    if sys.argv[1:] == ["page"]:
        text = notices("-p", "lifework-web", "--all-features", "--target", "wasm32-unknown-unknown")
        sys.stdout.buffer.write(f"\n## Crates in the WebAssembly modules\n\n{text}".encode())
    else:
        (ROOT / "LICENSE-THIRD-PARTY").write_text(notices("-p", "lifework-py"), encoding="utf-8")

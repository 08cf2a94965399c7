import doctest
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

import lifework

ROOT = Path(__file__).parents[3]
RELEASED = ROOT / "crates/lifework/tests/fixtures/examples.md"
PAGES = [RELEASED, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# An example that a release showed and a page still shows is run once, under the page's name.
EXAMPLES = {
    code: f"{page.name}:{number}"
    for page in PAGES
    for number, code in enumerate(
        re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    )
}
EXAMPLES |= {script.read_text(encoding="utf-8"): script.name for script in sorted(ROOT.glob("examples/*.py"))}
SMALLER = {"GENERATIONS = 512, 20_000": "GENERATIONS = 128, 400", "FLIPS = 256, 20_000": "FLIPS = 64, 3000"}


@pytest.mark.parametrize("code", EXAMPLES, ids=EXAMPLES.get)
def test_an_example_in_the_manual_runs(code, tmp_path):
    for full, small in SMALLER.items():
        code = code.replace(full, small)
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=300)


def test_the_notebook_gives_the_outputs_that_it_shows(tmp_path):
    def texts(notebook):
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        return [output.data["text/plain"] for output in outputs if "data" in output]

    notebook = nbformat.read(ROOT / "examples/ensembles.ipynb", as_version=4)
    shown = texts(notebook)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=300)
    assert shown and texts(notebook) == shown


def test_every_link_leads_to_a_file_and_a_heading():
    def prose(page):
        return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)

    def anchors(page):
        headings = re.findall(r"^#+ (.*)", prose(page), re.M)
        return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    pages = [page for folder in (".", "docs", "examples", "samples") for page in (ROOT / folder).glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https:)([^ )]+)\)", prose(page))]
    assert len(links) > 100
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {link}"


def test_the_example_in_the_docstring_holds():
    results = doctest.testmod(lifework)
    assert results.attempted > 0 and results.failed == 0

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import lifework

ROOT = Path(__file__).parents[3]
RELEASED = ROOT / "crates/lifework/tests/fixtures/examples.md"
PAGES = [RELEASED, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# An example that a release showed and a page still shows is run once, under the page's name.
EXAMPLES = {
    code: f"{page.name}:{number}"
    for page in PAGES
    for number, code in enumerate(re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S))
}
SMALLER = {"GENERATIONS = 512, 20_000": "GENERATIONS = 128, 400", "FLIPS = 256, 20_000": "FLIPS = 64, 3000"}


@pytest.mark.parametrize("code", EXAMPLES, ids=EXAMPLES.get)
def test_an_example_in_the_manual_runs(code, tmp_path):
    for full, small in SMALLER.items():
        code = code.replace(full, small)
    (tmp_path / "example.py").write_text(code)
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, timeout=300)


def test_the_example_in_the_docstring_holds():
    results = doctest.testmod(lifework)
    assert results.attempted > 0 and results.failed == 0

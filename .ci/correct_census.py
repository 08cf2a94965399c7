"""`correct_census.py IN OUT`: mend apgsearch's count of the soups `k_open0` to `k_open99999`.

It takes some boats for gliders; docs/analysis.md has the cause. The right figures are apgsearch's own, from
a build without its short cut for objects of five cells. Any other table is copied as it is.
"""

import json
import sys
from pathlib import Path

MISTAKEN = {"xq4_153": 192_263, "xs5_253": 97_430}
RIGHT = {"xq4_153": 192_044, "xs5_253": 97_649}

table = json.loads(Path(sys.argv[1]).read_text())
if MISTAKEN.items() <= table["objects"].items():
    table["objects"] |= RIGHT
Path(sys.argv[2]).write_text(json.dumps(table))

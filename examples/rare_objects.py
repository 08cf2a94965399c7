"""Takes a census of soups, and draws the objects that they leave in objects.png."""

import lifework as lw

census = lw.census(seed="k_open", soups=5000)
rarest_first = sorted(census.objects.items(), key=lambda entry: entry[1])
for apgcode, count in rarest_first[:10]:
    identity = lw.Pattern.load(apgcode).identify()
    print(f"{count:3}  {identity.fate:10}  {identity.name or apgcode}")
assert census.names[rarest_first[-1][0]] == "block"

census.save_sheet("objects.png")

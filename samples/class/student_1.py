"""An answer to the first exercise that keeps the live cells in a set."""

import sys
from collections import Counter
from pathlib import Path

WIDTH, HEIGHT = 80, 40

data = Path(sys.argv[1]).read_bytes()
alive = {divmod(bit, WIDTH) for bit in range(WIDTH * HEIGHT) if data[bit // 8] & (128 >> bit % 8)}
for _ in range(int(sys.argv[2])):
    around = Counter((y + v, x + u) for y, x in alive for v in (-1, 0, 1) for u in (-1, 0, 1) if u or v)
    alive = {cell for cell, count in around.items() if count == 3 or (count == 2 and cell in alive)}
    alive = {(y, x) for y, x in alive if 0 <= y < HEIGHT and 0 <= x < WIDTH}
for y in range(HEIGHT):
    print("".join("O" if (y, x) in alive else " " for x in range(WIDTH)))

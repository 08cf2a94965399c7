"""An answer to the first exercise that pads its grid. It has a slip for `life check` to find."""

import sys

grid = [[0] * 82 for _ in range(42)]
with open(sys.argv[1], "rb") as file:
    for index, byte in enumerate(file.read()):
        for bit in range(8):
            grid[1 + index // 10][1 + index % 10 * 8 + bit] = byte >> (7 - bit) & 1

for _ in range(int(sys.argv[2])):
    before = grid.copy()
    for y in range(1, 41):
        for x in range(1, 81):
            block = sum(sum(row[x - 1 : x + 2]) for row in before[y - 1 : y + 2])
            grid[y][x] = int(block == 3 or (block == 4 and before[y][x] == 1))

for row in grid[1:41]:
    print("".join(" O"[cell] for cell in row[1:81]))

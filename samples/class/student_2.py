"""An answer to the first exercise that keeps a list of rows. It has a slip for `life check` to find."""

import sys


def neighbours(grid: list[list[int]], row: int, column: int) -> int:
    count = 0
    for y in (row - 1, row, row + 1):
        for x in (column - 1, column, column + 1):
            if (y, x) != (row, column) and 0 < y < 40 and 0 < x < 80:
                count += grid[y][x]
    return count


def step(grid: list[list[int]]) -> list[list[int]]:
    later = [[0] * 80 for _ in range(40)]
    for row in range(40):
        for column in range(80):
            count = neighbours(grid, row, column)
            if count == 3 or (count == 2 and grid[row][column]):
                later[row][column] = 1
    return later


with open(sys.argv[1], "rb") as file:
    bits = [int(bit) for byte in file.read() for bit in f"{byte:08b}"]
grid = [bits[start : start + 80] for start in range(0, 3200, 80)]
for _ in range(int(sys.argv[2])):
    grid = step(grid)
for cells in grid:
    print("".join("O" if cell else " " for cell in cells))

"""Measures how far the flip of one cell spreads through a random torus."""

import numpy as np

import lifework as lw

RUNS, GENERATIONS = 40, 300

histories = []
for seed in range(RUNS):
    world = lw.World.random(width=128, height=128, density=0.35, seed=seed)
    twin = world.copy()
    twin[0, 0] = not twin[0, 0]
    histories.append(world.damage(twin, GENERATIONS))  # the cells in which they differ, in each generation

damage = np.array(histories)
print("generation  mean damage  standard error")
for generation in (1, 3, 10, 30, 100, GENERATIONS):
    differences = damage[:, generation - 1]
    print(f"{generation:10}  {differences.mean():11.1f}  {differences.std(ddof=1) / RUNS**0.5:14.1f}")
assert damage[:, 0].max() <= 9, "in one generation, a cell reaches only itself and its neighbours"

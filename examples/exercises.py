"""Both exercises, from Python."""

import lifework as lw

# The first exercise starts from 400 bytes, ten to a row. These hold a glider in the top left corner.
# For a file, use lw.World.load("samples/garden").
data = bytearray(400)
data[0], data[10], data[20] = 0b0100_0000, 0b0010_0000, 0b1110_0000
world = lw.World.parse(bytes(data))
world.advance(200)
print(world.to_text("text"), end="")
assert world.population == 4, "the glider meets the dead edge, and becomes a block"

# The second starts from a random torus.
torus = lw.World.random(width=12, height=4, density=0.5, seed=1)
for _ in range(3):
    print("Generation", torus.generation)
    print(torus.to_numpy())
    torus.advance(1)

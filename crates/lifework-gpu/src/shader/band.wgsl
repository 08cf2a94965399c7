// What a large grid's shaders share. A row holds each plane in turn: a ghost word, the cells, and more
// ghosts.

struct Band {
    width: u32,
    height: u32,
    // The words from one plane's row to the next.
    stride: u32,
    planes: u32,
    // The band's first row in the grid.
    top: u32,
    rows: u32,
    rows_above: u32,
    rows_below: u32,
    // How many rows one thread steps.
    strip: u32,
}

@group(0) @binding(0) var<uniform> band: Band;

// A bit for each of the 32 columns from `x` that is in the grid.
fn inside(x: i32) -> u32 {
    return ones_below(i32(band.width) - x) & ~ones_below(-x);
}

fn ones_below(count: i32) -> u32 {
    return select(0xffffffffu, (1u << u32(max(count, 0))) - 1, count < 32);
}

// What the shaders of a large grid share. A row holds each plane in turn: a ghost chunk, the cells, and another ghost.
//
// A chunk is 128 cells in four words, and is *woven*: cell x is bit x / 4 of word x % 4. So the neighbours of a word
// are the words beside it, and only the first and the last need a shift.

struct Band {
    width: u32,
    height: u32,
    // The chunks from one plane's row to the next.
    stride: u32,
    planes: u32,
    // The band's first row in the grid.
    top: u32,
    rows: u32,
    rows_above: u32,
    rows_below: u32,
    // How many rows one thread steps.
    strip: u32,
    // A fence multiplies by this, which the compiler cannot know to be 1.
    one: u32,
}

@group(0) @binding(0) var<uniform> band: Band;

const THREADS = 64u;
const EACH_WORD = vec4(0u, 1, 2, 3);

fn thread_number(id: vec3u) -> u32 {
    return id.y * (GROUPS_A_ROW * THREADS) + id.x;
}

// Those cells of a row's chunk that are in the grid.
fn woven_inside(chunk: u32) -> vec4u {
    let cells = min(band.width - min(128 * chunk, band.width), 128);
    let bits = (cells + 3 - EACH_WORD) / 4;
    return select(vec4(0xffffffffu), (vec4(1u) << bits) - 1, bits < vec4(32));
}

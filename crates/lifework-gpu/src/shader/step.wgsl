// A thread walks down a strip, WORDS wide with half a word of halo at each side, through DEPTH generations.
// Each generation follows one row behind the one before, so only the last two rows of each are held, in
// registers. Threads share nothing, so this assumes no size of subgroup.

@group(0) @binding(1) var<storage, read> above: array<u32>;
@group(0) @binding(2) var<storage, read> own: array<u32>;
@group(0) @binding(3) var<storage, read> below: array<u32>;
@group(0) @binding(4) var<storage, read_write> next: array<u32>;

fn work(group: u32, member: u32) {
    let thread = group * THREADS + member;
    let across = (band.width + 32 * (WORDS - 1) - 1) / (32 * (WORDS - 1));
    let column = thread % across * (WORDS - 1);
    let top = i32(thread / across * band.strip);
    let rows = i32(band.rows);
    if top >= rows {
        return;
    }
    let pitch = band.planes * band.stride;
    let left = i32(32 * column) - 16;
    //DECLARATIONS
    for (var y = top - DEPTH; y < min(top + i32(band.strip), rows) + DEPTH; y++) {
        if y < 0 {
            let start = (band.rows_above - 1 - u32(-1 - y) % band.rows_above) * pitch + column;
            //LOADS above
        } else if y >= rows {
            let start = u32(y - rows) % band.rows_below * pitch + column;
            //LOADS below
        } else {
            let start = u32(y) * pitch + column;
            //LOADS own
        }
        //GENERATIONS
        if y - DEPTH >= top {
            let start = u32(y - DEPTH) * pitch + column + 1;
            //STORES
        }
    }
}

// All ones for a row of the band's numbering that is in the grid.
fn row_inside(y: i32) -> u32 {
    return 0 - u32(u32(i32(band.top) + y) < band.height);
}

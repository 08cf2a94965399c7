// A thread walks down a strip one chunk wide, two rows at a time, through DEPTH generations. Each generation follows
// one row behind the one before, so only the last two rows of each are held, in registers.
//
// The threads of a *team* have strips side by side, and pass each other the words at their edges. The first and the
// last are a halo, and store nothing. A team runs on from the end of a row of strips into the next, across the ghosts.

@group(0) @binding(1) var<storage, read> above: array<vec4u>;
@group(0) @binding(2) var<storage, read> own: array<vec4u>;
@group(0) @binding(3) var<storage, read> below: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> next: array<vec4u>;

// What a thread stores.
struct Strip {
    column: u32,
    top: i32,
    rows: u32,
}

fn walk(team: u32, lanes: u32, lane: u32) {
    let chunks = band.stride - 2;
    let first = team * (lanes - 2);
    if first / band.stride * band.strip >= band.rows {
        return;
    }
    let column = (first + lane) % band.stride;
    let top = i32((first + lane) / band.stride * band.strip);
    let is_stored = lane - 1 < lanes - 2 && column - 1 < chunks;
    let strip = Strip(column, top, select(0u, u32(clamp(i32(band.rows) - top, 0, i32(band.strip))), is_stored));
    // A row of whole chunks needs no ghosts, since the chunk at its other end will do.
    let source = select(column, 1 + (column + chunks - 1) % chunks, band.width % 128 == 0);
    let columns = select(vec4u(), woven_inside(column - 1), column > 0);
    var y = top - DEPTH;
    //DECLARATIONS
    for (var pair = 0u; pair < u32(DEPTH) + (band.strip + 1) / 2; pair++) {
        //PAIR
        wait_for_team();
        y += 2;
    }
}

fn load(y: i32, plane: u32, column: u32) -> vec4u {
    var chunk: vec4u;
    if u32(y) < band.rows {
        chunk = own[place_of(u32(y), plane, column)];
    } else if y < 0 {
        chunk = above[place_of(band.rows_above - 1 - u32(-1 - y) % band.rows_above, plane, column)];
    } else {
        chunk = below[place_of((u32(y) - band.rows) % band.rows_below, plane, column)];
    }
    return chunk;
}

fn store(y: i32, plane: u32, strip: Strip, chunk: vec4u) {
    if u32(y - strip.top) < strip.rows {
        next[place_of(u32(y), plane, strip.column)] = chunk;
    }
}

fn place_of(y: u32, plane: u32, column: u32) -> u32 {
    return (y * PLANES + plane) * band.stride + column;
}

// The cells to the west of a chunk's first word, from its last word and that of the chunk before.
fn west_of(last: u32, before: u32) -> u32 {
    return (last << 1) | (before >> 31);
}

// The cells to the east of a chunk's last word, from its first word and that of the chunk after.
fn east_of(first: u32, after: u32) -> u32 {
    return (first >> 1) | (after << 31);
}

// All ones for a row of the band's numbering that is in the grid.
fn row_inside(y: i32) -> u32 {
    return 0 - u32(u32(i32(band.top) + y) < band.height);
}

// A thread writes the 16 cells that lie past each end of one row of a torus, whose last chunk is not full.

@group(0) @binding(1) var<storage, read_write> cells: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if thread_number(id) >= band.rows * band.planes {
        return;
    }
    let first = thread_number(id) * band.stride + 1;
    let last = band.width / 128;
    var before = vec4u();
    var end = cells[first + last] & woven_inside(last);
    var after = vec4u();
    for (var x = 0u; x < 16; x++) {
        before |= copied(first, band.width - 1 - x % band.width, 127 - x);
        let place = band.width % 128 + x;
        let cell = copied(first, x % band.width, place % 128);
        end |= select(vec4u(), cell, place < 128);
        after |= select(cell, vec4u(), place < 128);
    }
    cells[first - 1] = before;
    cells[first + last] = end;
    cells[first + last + 1] = after;
}

// A chunk that has cell `x` of a row at `place`, and nothing else.
fn copied(row: u32, x: u32, place: u32) -> vec4u {
    let cell = (cells[row + x / 128][x % 4] >> (x / 4 % 32)) & 1;
    return select(vec4u(), vec4(cell << (place / 4)), EACH_WORD == vec4(place % 4));
}

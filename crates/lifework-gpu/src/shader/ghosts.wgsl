// A thread writes the 16 cells that lie past each end of one row of a torus.

@group(0) @binding(1) var<storage, read_write> cells: array<u32>;

fn work(group: u32, own: u32) {
    let thread = group * THREADS + own;
    if thread >= band.rows * band.planes {
        return;
    }
    let first = thread * band.stride + 1;
    var before = 0u;
    var after = 0u;
    for (var x = 0u; x < 16; x++) {
        let from_start = x % band.width;
        let from_end = band.width - 1 - from_start;
        after |= ((cells[first] >> from_start) & 1) << x;
        before |= ((cells[first + from_end / 32] >> (from_end % 32)) & 1) << (31 - x);
    }
    let last = first + band.width / 32;
    let used = band.width % 32;
    cells[first - 1] = before;
    cells[last] = (cells[last] & ones_below(i32(used))) | (after << used);
    cells[last + 1] = (after >> 1) >> (31 - used);
}

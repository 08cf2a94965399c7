// A thread fills one word at random, and clears its other planes.

@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<uniform> fill: Fill;

fn work(group: u32, own: u32) {
    let thread = group * THREADS + own;
    let column = thread % ((band.width + 31) / 32);
    let y = thread / ((band.width + 31) / 32);
    if y < band.rows {
        let first = y * band.planes * band.stride + 1 + column;
        cells[first] = random_word(fill, column, band.top + y) & inside(i32(32 * column));
        for (var plane = 1u; plane < band.planes; plane++) {
            cells[first + plane * band.stride] = 0u;
        }
    }
}

// A thread fills one word at random.

@group(0) @binding(1) var<storage, read_write> cells: array<u32>;
@group(0) @binding(2) var<uniform> fill: Fill;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = thread_number(id) % ((band.width + 31) / 32);
    let y = thread_number(id) / ((band.width + 31) / 32);
    if y < band.rows {
        cells[y * band.planes * band.stride + 1 + column] =
            random_word(fill, column, band.top + y) & inside(i32(32 * column));
    }
}

// A thread counts a short column of words, and its workgroup adds what they found to the band's totals.

@group(0) @binding(1) var<storage, read> cells: array<u32>;
// The population, and then maxima: one past the last live column and row, and the complements of the first.
@group(0) @binding(2) var<storage, read_write> totals: array<atomic<u32>, 5>;

var<workgroup> found: array<atomic<u32>, 5>;

fn work(group: u32, own: u32) {
    let thread = group * THREADS + own;
    let column = thread % ((band.width + 31) / 32);
    let top = thread / ((band.width + 31) / 32) * 32;
    var population = 0u;
    var columns = 0u;
    var rows = 0u;
    for (var y = top; y < min(top + 32, band.rows); y++) {
        var word = 0u;
        for (var plane = 0u; plane < band.planes; plane++) {
            word |= cells[(y * band.planes + plane) * band.stride + 1 + column];
        }
        word &= inside(i32(32 * column));
        population += countOneBits(word);
        columns |= word;
        rows |= u32(word != 0) << (y - top);
    }
    if population > 0 {
        atomicAdd(&found[0], population);
        atomicMax(&found[1], 32 * column + firstLeadingBit(columns) + 1);
        atomicMax(&found[2], band.top + top + firstLeadingBit(rows) + 1);
        atomicMax(&found[3], ~(32 * column + firstTrailingBit(columns)));
        atomicMax(&found[4], ~(band.top + top + firstTrailingBit(rows)));
    }
    workgroupBarrier();
    if own == 0 {
        atomicAdd(&totals[0], atomicLoad(&found[0]));
    } else if own < 5 {
        atomicMax(&totals[own], atomicLoad(&found[own]));
    }
}

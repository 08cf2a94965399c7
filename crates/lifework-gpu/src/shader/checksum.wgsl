// A workgroup adds the checksum of some words to the counters. `ledger.rs` has the same sum for the host.

struct Span {
    first: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> span: Span;
@group(0) @binding(1) var<storage, read> words: array<u32>;

var<workgroup> total: atomic<u32>;

fn work(group: u32, own: u32) {
    var sum = 0u;
    for (var place = group * WORDS + own; place < min((group + 1) * WORDS, span.count); place += THREADS) {
        let once = (words[span.first + place] ^ ((place + 1) * 0x9e3779b9u)) * 0x85ebca6bu;
        let twice = (once ^ (once >> 15)) * 0xc2b2ae35u;
        sum += twice ^ (twice >> 16);
    }
    atomicAdd(&total, sum);
    workgroupBarrier();
    if own == 0 {
        atomicAdd(&counters[1], atomicLoad(&total));
    }
}

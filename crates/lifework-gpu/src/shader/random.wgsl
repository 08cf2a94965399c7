// WGSL has no 64-bit numbers, so each is a pair, low half first.

struct Fill {
    key_low: u32,
    key_high: u32,
    threshold_low: u32,
    threshold_high: u32,
    is_full: u32,
}

const GOLDEN = vec2(0x7f4a7c15u, 0x9e3779b9u);

fn sum(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn product(a: vec2u, b: vec2u) -> vec2u {
    let one = (a.x >> 16) * (b.x & 0xffff) + (((a.x & 0xffff) * (b.x & 0xffff)) >> 16);
    let other = (a.x & 0xffff) * (b.x >> 16) + (one & 0xffff);
    let carry = (a.x >> 16) * (b.x >> 16) + (one >> 16) + (other >> 16);
    return vec2(a.x * b.x, carry + a.x * b.y + a.y * b.x);
}

fn xor_shifted(a: vec2u, places: u32) -> vec2u {
    return a ^ vec2((a.x >> places) | (a.y << (32 - places)), a.y >> places);
}

// The first output of SplitMix64.
fn draw(state: vec2u) -> vec2u {
    let first = product(xor_shifted(sum(state, GOLDEN), 30), vec2(0x1ce4e5b9u, 0xbf58476du));
    return xor_shifted(product(xor_shifted(first, 27), vec2(0x133111ebu, 0x94d049bbu)), 31);
}

// The 32 cells from (32 * column, y) rightwards.
fn random_word(fill: Fill, column: u32, y: u32) -> u32 {
    var state = draw(draw(vec2(fill.key_low ^ y, fill.key_high)) ^ vec2(column / 2, 0));
    var threshold = vec2(fill.threshold_low, fill.threshold_high);
    var alive = 0 - fill.is_full;
    var open = ~alive;
    while open != 0 && (threshold.x | threshold.y) != 0 {
        let drawn = draw(state)[column % 2];
        let bit = 0 - (threshold.y >> 31);
        alive |= open & bit & ~drawn;
        open &= ~(drawn ^ bit);
        state = sum(state, GOLDEN);
        threshold = sum(threshold, threshold);
    }
    return alive;
}

// A thread weaves one chunk whose cells are in their plain order, or turns a woven one back into that.

@group(0) @binding(1) var<storage, read> given: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> made: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = thread_number(id);
    if place >= band.rows * band.planes * band.stride {
        return;
    }
    var chunk = vec4u();
    for (var word = 0u; word < 4; word++) {
        let cells = vec4(given[place][word]);
        if WEAVES {
            chunk |= gathered(cells >> EACH_WORD) << vec4(8 * word);
        } else {
            chunk |= spread(cells >> (8 * EACH_WORD)) << vec4(word);
        }
    }
    made[place] = chunk;
}

// Every fourth bit of each word, as a byte.
fn gathered(words: vec4u) -> vec4u {
    var bits = words & vec4(0x11111111);
    bits = (bits | (bits >> vec4(3))) & vec4(0x03030303);
    bits = (bits | (bits >> vec4(6))) & vec4(0x000f000f);
    return (bits | (bits >> vec4(12))) & vec4(0xff);
}

// The low byte of each word, in every fourth bit.
fn spread(words: vec4u) -> vec4u {
    var bits = words & vec4(0xff);
    bits = (bits | (bits << vec4(12))) & vec4(0x000f000f);
    bits = (bits | (bits << vec4(6))) & vec4(0x03030303);
    return (bits | (bits << vec4(3))) & vec4(0x11111111);
}

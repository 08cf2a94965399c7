// Without subgroups a team is a workgroup, whose threads post their words in its memory.

// Odd and even generations post in different places, so that one barrier a generation is enough.
var<workgroup> posted: array<array<array<u32, THREADS + 2>, EDGES>, 2>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    walk(group.y * GROUPS_A_ROW + group.x, THREADS, lane);
}

fn post(word: u32, generation: u32, edge: u32, lane: u32) {
    posted[generation % 2][edge][lane + 1] = word;
}

fn wait_for_team() {
    workgroupBarrier();
}

fn from_west(word: u32, generation: u32, edge: u32, lane: u32) -> u32 {
    return posted[generation % 2][edge][lane];
}

fn from_east(word: u32, generation: u32, edge: u32, lane: u32) -> u32 {
    return posted[generation % 2][edge][lane + 2];
}

// A team is a subgroup, of any size. Its threads read each other's registers, so they post nothing and never wait.

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_subgroups) teams: u32,
    @builtin(subgroup_id) team: u32,
    @builtin(subgroup_size) lanes: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    walk((group.y * GROUPS_A_ROW + group.x) * teams + team, lanes, lane);
}

fn post(word: u32, generation: u32, edge: u32, lane: u32) {}

fn wait_for_team() {}

fn from_west(word: u32, generation: u32, edge: u32, lane: u32) -> u32 {
    return subgroupShuffleUp(word, 1u);
}

fn from_east(word: u32, generation: u32, edge: u32, lane: u32) -> u32 {
    return subgroupShuffleDown(word, 1u);
}

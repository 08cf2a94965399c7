// Every shader starts here, and does its own job in `work`. A workgroup whose threads have all come to the end
// counts itself, which is the proof that it ran.

// The workgroups that have finished, and the sum of all checksums.
@group(0) @binding(COUNTERS) var<storage, read_write> counters: array<atomic<u32>, 2>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) own: u32) {
    work(group.y * GROUPS_A_ROW + group.x, own);
    storageBarrier();
    if own == 0 {
        atomicAdd(&counters[0], 1u);
    }
}

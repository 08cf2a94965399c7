// A workgroup carries out like orders for a team of slots, each in one bit of every word. A thread keeps a tile
// of cells in its registers, and sees the cells around it in the workgroup's memory.
//
// A line after EACH is written out for every word of the tile, with its $index and its $place in `near`. One
// after BITS is written out for each $bit of a word. With no index left to compute, arrays stay in registers.

// Four words for each team, two for each of their members, and the fills.
@group(0) @binding(0) var<storage, read> program: array<u32>;
// For each slot, the population from bit 16, the steps from bit 3, and the differences.
@group(0) @binding(1) var<storage, read_write> outcomes: array<u32>;

struct Team {
    // Where its members are in the program. Each has its slot and flags, and then where its fill is.
    first: u32,
    members: u32,
    steps: u32,
    flags: u32,
}

// A slot's grids: the lead, the generation before it, and the mark.
const LEAD_GRID = 0u;
const BEFORE_GRID = 1u;
const MARK_GRID = 2u;

// A plane has one more column and row, which stay dead, and are what lies past a dead edge.
const PITCH = WIDTH + 1;
const AREA = PITCH * (HEIGHT + 1);
const TILE = TILE_WIDTH * TILE_HEIGHT * PLANES;

var<workgroup> near: array<u32, AREA * PLANES>;
// The lanes that differ from two generations ago, and from their marks. Steps take turns at the two pairs.
var<workgroup> differing: array<array<atomic<u32>, 2>, 2>;
// The lanes that differ from the generation before.
var<workgroup> moving: atomic<u32>;
// Each lane's population, and its changes.
var<workgroup> counts: array<array<atomic<u32>, 32>, 2>;
// Where each lane's first grid is stored.
var<workgroup> starts: array<u32, 32>;
var<private> team: Team;
var<private> block: array<u32, 32>;

// Where marks move, the lower 16 lanes hold the leads, and the upper 16 their marks.
fn is_paired() -> bool {
    return (team.flags & MOVES_MARK) != 0;
}

fn slot_of(member: u32) -> u32 {
    return program[team.first + 2 * member] >> 2;
}

fn start_of(member: u32, grid: u32) -> u32 {
    return (3 * slot_of(member) + grid) * GRID;
}

// Spare lanes repeat the last member, and so store the same cells as it does.
fn start_for_lane(lane: u32) -> u32 {
    let is_mark = is_paired() && lane >= 16;
    return start_of(min(select(lane, lane - 16, is_mark), team.members - 1), select(LEAD_GRID, MARK_GRID, is_mark));
}

// Fills and marks the slots that ask for it. A thread has the same words here as in `gather`.
fn prepare(own: u32) {
    for (var member = 0u; member < team.members; member++) {
        let flags = program[team.first + 2 * member] & (FILL | MARK);
        let at = program[team.first + 2 * member + 1];
        for (var word = own; word < GRID && flags != 0; word += THREADS) {
            if (flags & FILL) != 0 {
                let fill = Fill(program[at], program[at + 1], program[at + 2], program[at + 3], program[at + 4]);
                let cells = filled(fill, word);
                stored[start_of(member, LEAD_GRID) + word] = cells;
                stored[start_of(member, BEFORE_GRID) + word] = cells;
            }
            stored[start_of(member, MARK_GRID) + word] = stored[start_of(member, LEAD_GRID) + word];
        }
    }
}

// Turns 32 cells of each of 32 lanes into 32 lanes of each of 32 cells, or back, by swapping ever smaller squares.
fn transpose_block() {
    //TRANSPOSE
}

// Where the first cell of a slot's word is in `near`.
fn place_of(word: u32) -> u32 {
    return word / WORDS * AREA + word % WORDS / COLUMNS * PITCH + word % COLUMNS * 32;
}

// Brings one grid of each slot into `near`. Neighbouring threads read neighbouring words.
fn gather(grid: u32, own: u32) {
    workgroupBarrier();
    for (var word = own; word < GRID; word += THREADS) {
        //BITS block[$bit] = stored[starts[$bit] + grid * GRID + word];
        transpose_block();
        let place = place_of(word);
        let is_whole = word % COLUMNS + 1 < COLUMNS;
        //BITS if $bit < LAST_WIDTH || is_whole { near[place + $bit] = block[$bit]; }
    }
    workgroupBarrier();
}

// Takes the grids in `near` back to their slots.
fn scatter(grid: u32, own: u32) {
    workgroupBarrier();
    for (var word = own; word < GRID; word += THREADS) {
        let place = place_of(word);
        let is_whole = word % COLUMNS + 1 < COLUMNS;
        //BITS block[$bit] = 0u; if $bit < LAST_WIDTH || is_whole { block[$bit] = near[place + $bit]; }
        transpose_block();
        //BITS stored[starts[$bit] + grid * GRID + word] = block[$bit];
    }
    workgroupBarrier();
}

// Counts each lane's cells that are set in any of the first planes. A thread counts four lanes, a byte each.
fn count(which: u32, planes: u32, own: u32) {
    var bytes = 0u;
    for (var place = own / 8; place < AREA; place += THREADS / 8) {
        var cells = near[place];
        for (var plane = 1u; plane < planes; plane++) {
            cells |= near[plane * AREA + place];
        }
        bytes += (cells >> (own % 8)) & 0x01010101;
    }
    for (var shift = 0u; shift < 32; shift += 8) {
        atomicAdd(&counts[which][shift + own % 8], (bytes >> shift) & 255);
    }
    workgroupBarrier();
}

// The outcome for a lane, given the lanes that differ from one and two generations ago, and from their marks.
fn outcome(lane: u32, steps: u32, lanes: vec3u, population: u32) -> u32 {
    let differences = dot((lanes >> vec3(lane)) & vec3(1u), vec3(1u, 2, 4));
    // A still life shows only when it matches two generations ago, which is a step after it has stopped.
    let is_late = (team.flags & STOPS) != 0 && (differences & 3) == 0 && steps > 1;
    return (population << 16) | ((steps - u32(is_late)) << 3) | differences;
}

fn work(group: u32, own: u32) {
    team = Team(program[4 * group], program[4 * group + 1], program[4 * group + 2], program[4 * group + 3]);
    prepare(own);
    if own < 32 {
        starts[own] = start_for_lane(own);
    }

    // The last tiles overlap those before them, and write the same cells, so that no tile needs a mask.
    const ACROSS = (WIDTH + TILE_WIDTH - 1) / TILE_WIDTH;
    let left = min(own % ACROSS * TILE_WIDTH, WIDTH - TILE_WIDTH);
    let top = min(own / ACROSS * TILE_HEIGHT, HEIGHT - TILE_HEIGHT) * PITCH;
    const AROUND = vec2(WIDTH, HEIGHT) + vec2(u32(!WRAPS));
    let west = (left + AROUND.x - 1) % AROUND.x;
    let east = (left + TILE_WIDTH) % AROUND.x;
    let north = (top / PITCH + AROUND.y - 1) % AROUND.y * PITCH;
    let south = (top / PITCH + TILE_HEIGHT) % AROUND.y * PITCH;

    var mark: array<u32, TILE>;
    var before: array<u32, TILE>;
    var now: array<u32, TILE>;
    var next: array<u32, TILE>;
    for (var grids = select(3u, 1u, is_paired()); grids > 0; grids--) {
        gather(grids - 1, own);
        //EACH mark[$index] = before[$index]; before[$index] = now[$index]; now[$index] = near[$place];
    }

    // A lane that has stopped goes on being stepped, which costs less than holding it still.
    var open = 0xffffffffu >> (32 - team.members);
    var differences = vec2(0xffffffffu);
    for (var steps = 0u; ; steps++) {
        let matching = select(0u, open & ~(differences.x & differences.y), (team.flags & STOPS) != 0);
        let leaving = select(matching, open, steps == team.steps);
        let logs = HAS_HISTORY && (team.flags & LOGS) != 0 && steps > 0;
        if leaving != 0 || logs {
            var moved = select(0u, 0xffffffffu, steps == 0 || is_paired());
            //EACH moved |= now[$index] ^ before[$index];
            atomicOr(&moving, moved);
            count(0u, PLANES, own);
            if logs {
                //CHANGES
                workgroupBarrier();
                count(1u, 1u, own);
                //EACH near[$place] = now[$index];
                workgroupBarrier();
            }
            if own < team.members {
                let counted = vec2(atomicExchange(&counts[0][own], 0u), atomicExchange(&counts[1][own], 0u));
                if logs {
                    history[slot_of(own) * MOST_STEPS + steps - 1] = counted;
                }
                if ((leaving >> own) & 1) != 0 {
                    outcomes[slot_of(own)] = outcome(own, steps, vec3(atomicLoad(&moving), differences), counted.x);
                }
            }
            open &= ~leaving;
        }
        if open == 0 {
            break;
        }

        //STEP
        var found = vec2u();
        if is_paired() {
            found.x = 0xffffffffu;
            //EACH found.y |= next[$index] ^ (next[$index] >> 16);
        } else {
            //EACH found |= vec2(before[$index], mark[$index]) ^ vec2(next[$index]);
        }
        atomicOr(&differing[steps % 2][0], found.x);
        atomicOr(&differing[steps % 2][1], found.y);
        workgroupBarrier();
        //EACH before[$index] = now[$index]; now[$index] = next[$index]; near[$place] = next[$index];
        differences = vec2(atomicLoad(&differing[steps % 2][0]), atomicLoad(&differing[steps % 2][1]));
        if own < 2 {
            atomicStore(&differing[1 - steps % 2][own], 0u);
            atomicStore(&moving, 0u);
        }
        workgroupBarrier();
    }

    for (var grid = LEAD_GRID; grid <= select(BEFORE_GRID, LEAD_GRID, is_paired()); grid++) {
        scatter(grid, own);
        //EACH near[$place] = before[$index];
    }
}

// A workgroup carries out the order for one slot. That has two grids, the lead and the mark, each with its
// latest two generations in two places that take turns.

struct Order {
    fill: Fill,
    flags: u32,
    steps: u32,
}

// What is kept from one launch to the next, and read back.
struct State {
    steps: u32,
    // Three bits: whether the lead differs from the generation before, the one before that, and the mark.
    differences: u32,
    population: u32,
    lead_turn: u32,
    mark_turn: u32,
    has_stepped: u32,
}

@group(0) @binding(0) var<storage, read> orders: array<Order>;
@group(0) @binding(1) var<storage, read_write> states: array<State>;

var<workgroup> near: array<u32, NEAR_WORDS>;
// The differences, the population and the changes of three steps in turn, so one barrier a step is enough.
var<workgroup> tallies: array<array<atomic<u32>, 3>, 3>;
var<workgroup> population: atomic<u32>;
var<private> base: u32;

// A grid that fits is held in the workgroup's own memory.
fn load(place: u32) -> u32 {
    if NEAR_WORDS > 1 {
        return near[place];
    }
    return stored[base + place];
}

fn store(place: u32, word: u32) {
    if NEAR_WORDS > 1 {
        near[place] = word;
    } else {
        stored[base + place] = word;
    }
}

fn wait_for_all() {
    if NEAR_WORDS == 1 {
        storageBarrier();
    }
    workgroupBarrier();
}

// The left neighbours, the cells and the right neighbours of a word, in a row from -1 to HEIGHT.
fn line_at(plane: u32, column: u32, y: u32) -> vec3u {
    let row = plane + (y + HEIGHT) % HEIGHT * COLUMNS;
    let west = (column + COLUMNS - 1) % COLUMNS;
    let cells = load(row + column);
    let left = select(0u, load(row + west) >> (width_of(west) - 1), WRAPS || column > 0);
    let right = select(0u, load(row + (column + 1) % COLUMNS) & 1, WRAPS || column < COLUMNS - 1);
    let three = vec3((cells << 1) | left, cells, (cells >> 1) | (right << (width_of(column) - 1)));
    return select(vec3u(), three, WRAPS || y < HEIGHT);
}

fn stepped(grid: u32, word: u32) -> array<u32, PLANES> {
    let column = word % COLUMNS;
    let y = word / COLUMNS;
    //STEP
}

fn work(slot: u32, own: u32) {
    let order = orders[slot];
    if order.steps == 0 && order.flags == 0 {
        return;
    }
    var state = State();
    if (order.flags & FILL) == 0 {
        state = states[slot];
    }
    base = slot * 4 * GRID;
    for (var place = own; NEAR_WORDS > 1 && place < 4 * GRID; place += THREADS) {
        near[place] = stored[base + place];
    }
    wait_for_all();
    for (var word = own; word < WORDS && (order.flags & (FILL | MARK)) != 0; word += THREADS) {
        for (var place = word; place < GRID; place += WORDS) {
            var cells = load(state.lead_turn * GRID + place);
            if (order.flags & FILL) != 0 {
                cells = filled(order.fill, place);
                store(state.lead_turn * GRID + place, cells);
            }
            store((2 + state.mark_turn) * GRID + place, cells);
        }
    }
    state.differences = 7;
    wait_for_all();

    let stops = (order.flags & STOPS) != 0;
    let moves_mark = (order.flags & MOVES_MARK) != 0;
    for (state.steps = 0; state.steps < order.steps && (state.differences == 7 || !stops); state.steps++) {
        let now = state.lead_turn * GRID;
        let later = (state.lead_turn ^ 1) * GRID;
        var differences = vec3u();
        var counts = vec2u();
        for (var word = own; word < WORDS; word += THREADS) {
            var lead = stepped(now, word);
            var mark: array<u32, PLANES>;
            if moves_mark {
                mark = stepped((2 + state.mark_turn) * GRID, word);
            }
            var alive = vec2u();
            for (var plane = 0u; plane < PLANES; plane++) {
                let place = plane * WORDS + word;
                if moves_mark {
                    store((3 - state.mark_turn) * GRID + place, mark[plane]);
                } else {
                    mark[plane] = load((2 + state.mark_turn) * GRID + place);
                }
                let before = load(now + place);
                differences |= vec3(before, load(later + place), mark[plane]) ^ vec3(lead[plane]);
                alive |= vec2(lead[plane], before);
                store(later + place, lead[plane]);
            }
            counts += countOneBits(vec2(alive.x, alive.x ^ alive.y));
        }
        let turn = state.steps % 3;
        atomicOr(&tallies[turn][0], dot(min(differences, vec3(1u)), vec3(1u, 2, 4)));
        if (order.flags & LOGS) != 0 {
            atomicAdd(&tallies[turn][1], counts.x);
            atomicAdd(&tallies[turn][2], counts.y);
        }
        wait_for_all();
        // While the mark moves, only the comparison with it counts.
        state.differences = atomicLoad(&tallies[turn][0]) | select(0u, 2u, state.has_stepped == 0) | select(0u, 3u, moves_mark);
        if own == 0 && (order.flags & LOGS) != 0 {
            history[slot * MOST_STEPS + state.steps] = vec2(atomicLoad(&tallies[turn][1]), atomicLoad(&tallies[turn][2]));
        }
        if own < 3 {
            atomicStore(&tallies[(turn + 2) % 3][own], 0u);
        }
        state.lead_turn ^= 1;
        state.mark_turn ^= u32(moves_mark);
        state.has_stepped = 1;
    }

    var count = 0u;
    for (var word = own; word < WORDS; word += THREADS) {
        var alive = 0u;
        for (var place = word; place < GRID; place += WORDS) {
            alive |= load(state.lead_turn * GRID + place);
        }
        count += countOneBits(alive);
    }
    atomicAdd(&population, count);
    for (var place = own; NEAR_WORDS > 1 && place < 4 * GRID; place += THREADS) {
        stored[base + place] = near[place];
    }
    storageBarrier();
    workgroupBarrier();
    if own == 0 {
        state.population = atomicLoad(&population);
        states[slot] = state;
    }
}

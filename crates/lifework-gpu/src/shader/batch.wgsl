// A workgroup carries out the order for one slot. That has two grids, the lead and the mark, each with its
// latest two generations in two places that take turns.

struct Order {
    fill: Fill,
    flags: u32,
    steps: u32,
}

const FILL = 1u;
const MARK = 2u;
const MOVES_MARK = 4u;
const STOPS = 8u;
const LOGS = 16u;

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
@group(0) @binding(2) var<storage, read_write> stored: array<u32>;
@group(0) @binding(3) var<storage, read_write> history: array<vec2u>;

const COLUMNS = (WIDTH + 31) / 32;
const WORDS = COLUMNS * HEIGHT;
const GRID = WORDS * PLANES;
// A thread steps a *stack* of four words, one below the other, which share the sums of their lines.
const STACKS = COLUMNS * ((HEIGHT + 3) / 4);
const LAST_WIDTH = WIDTH - 32 * (COLUMNS - 1);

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

fn width_of(column: u32) -> u32 {
    return select(32u, LAST_WIDTH, column == COLUMNS - 1);
}

fn inside(column: u32) -> u32 {
    return 0xffffffffu >> (32 - width_of(column));
}

// The left neighbours, the cells and the right neighbours of a word, in a row from -1 down.
fn line_at(plane: u32, column: u32, y: u32) -> vec3u {
    let row = plane + (y + HEIGHT) % HEIGHT * COLUMNS;
    let west = (column + COLUMNS - 1) % COLUMNS;
    let cells = load(row + column);
    let left = select(0u, load(row + west) >> (width_of(west) - 1), WRAPS || column > 0);
    let right = select(0u, load(row + (column + 1) % COLUMNS) & 1, WRAPS || column < COLUMNS - 1);
    let three = vec3((cells << 1) | left, cells, (cells >> 1) | (right << (width_of(column) - 1)));
    return select(vec3u(), three, WRAPS || y < HEIGHT);
}

// The words of a stack in one plane. Any that lie below the grid repeat its last row.
fn places_of(stack: u32) -> vec4u {
    return min(stack / COLUMNS * 4 + vec4(0u, 1, 2, 3), vec4(HEIGHT - 1)) * COLUMNS + stack % COLUMNS;
}

fn load_stack(plane: u32, stack: u32) -> vec4u {
    let places = plane + places_of(stack);
    return vec4(load(places.x), load(places.y), load(places.z), load(places.w));
}

fn store_stack(plane: u32, stack: u32, words: vec4u) {
    let places = plane + places_of(stack);
    let is_inside = rows_inside(stack);
    store(places.x, words.x);
    if is_inside.y {
        store(places.y, words.y);
    }
    if is_inside.z {
        store(places.z, words.z);
    }
    if is_inside.w {
        store(places.w, words.w);
    }
}

fn rows_inside(stack: u32) -> vec4<bool> {
    return stack / COLUMNS * 4 + vec4(0u, 1, 2, 3) < vec4(HEIGHT);
}

fn stepped(grid: u32, stack: u32) -> array<vec4u, PLANES> {
    let column = stack % COLUMNS;
    let y = stack / COLUMNS * 4;
    //STEP
}

// 1 if a stack's words have any cell in the grid.
fn has_any(words: vec4u, stack: u32) -> u32 {
    return u32(any((words != vec4u()) & rows_inside(stack)));
}

fn count_of(words: vec4u, stack: u32) -> u32 {
    return dot(countOneBits(words), vec4u(rows_inside(stack)));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) own: u32) {
    let order = orders[group.x];
    if order.steps == 0 && order.flags == 0 {
        return;
    }
    var state = states[group.x];
    base = group.x * 4 * GRID;
    for (var place = own; NEAR_WORDS > 1 && place < 4 * GRID; place += THREADS) {
        near[place] = stored[base + place];
    }
    wait_for_all();
    for (var word = own; word < WORDS && (order.flags & (FILL | MARK)) != 0; word += THREADS) {
        for (var place = word; place < GRID; place += WORDS) {
            var cells = load(state.lead_turn * GRID + place);
            if (order.flags & FILL) != 0 {
                cells = 0;
                if place == word {
                    cells = random_word(order.fill, word % COLUMNS, word / COLUMNS) & inside(word % COLUMNS);
                }
                store(state.lead_turn * GRID + place, cells);
            }
            store((2 + state.mark_turn) * GRID + place, cells);
        }
    }
    state.has_stepped = select(state.has_stepped, 0u, (order.flags & FILL) != 0);
    state.differences = 7;
    wait_for_all();

    let stops = (order.flags & STOPS) != 0;
    let moves_mark = (order.flags & MOVES_MARK) != 0;
    for (state.steps = 0; state.steps < order.steps && (state.differences == 7 || !stops); state.steps++) {
        let now = state.lead_turn * GRID;
        let later = (state.lead_turn ^ 1) * GRID;
        var differences = 0u;
        var counts = vec2u();
        for (var first = 0u; first < STACKS; first += THREADS) {
            let stack = first + own;
            if stack >= STACKS {
                break;
            }
            var lead = stepped(now, stack);
            var mark: array<vec4u, PLANES>;
            if moves_mark {
                mark = stepped((2 + state.mark_turn) * GRID, stack);
            }
            var is_alive = vec4u();
            var was_alive = vec4u();
            for (var plane = 0u; plane < PLANES; plane++) {
                if moves_mark {
                    store_stack((3 - state.mark_turn) * GRID + plane * WORDS, stack, mark[plane]);
                } else {
                    mark[plane] = load_stack((2 + state.mark_turn) * GRID + plane * WORDS, stack);
                }
                let before = load_stack(now + plane * WORDS, stack);
                differences |= has_any(lead[plane] ^ before, stack)
                    | (has_any(lead[plane] ^ load_stack(later + plane * WORDS, stack), stack) << 1)
                    | (has_any(lead[plane] ^ mark[plane], stack) << 2);
                is_alive |= lead[plane];
                was_alive |= before;
                store_stack(later + plane * WORDS, stack, lead[plane]);
            }
            if (order.flags & LOGS) != 0 {
                counts += vec2(count_of(is_alive, stack), count_of(is_alive ^ was_alive, stack));
            }
        }
        let turn = state.steps % 3;
        atomicOr(&tallies[turn][0], differences);
        if (order.flags & LOGS) != 0 {
            atomicAdd(&tallies[turn][1], counts.x);
            atomicAdd(&tallies[turn][2], counts.y);
        }
        wait_for_all();
        // While the mark moves, only the comparison with it counts.
        state.differences = atomicLoad(&tallies[turn][0]) | select(0u, 2u, state.has_stepped == 0) | select(0u, 3u, moves_mark);
        if own == 0 && (order.flags & LOGS) != 0 {
            history[group.x * MOST_STEPS + state.steps] = vec2(atomicLoad(&tallies[turn][1]), atomicLoad(&tallies[turn][2]));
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
        states[group.x] = state;
    }
}

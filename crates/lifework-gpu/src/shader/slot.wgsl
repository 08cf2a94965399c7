// What a batch's shaders share. In a slot, a grid holds each plane in turn, in rows of words of 32 cells.

const COLUMNS = (WIDTH + 31) / 32;
const WORDS = COLUMNS * HEIGHT;
const GRID = WORDS * PLANES;
const LAST_WIDTH = WIDTH - 32 * (COLUMNS - 1);

// The flags of an order.
const FILL = 1u;
const MARK = 2u;
const MOVES_MARK = 4u;
const STOPS = 8u;
const LOGS = 16u;

@group(0) @binding(2) var<storage, read_write> stored: array<u32>;
@group(0) @binding(3) var<storage, read_write> history: array<vec2u>;

fn width_of(column: u32) -> u32 {
    return select(32u, LAST_WIDTH, column == COLUMNS - 1);
}

fn inside(column: u32) -> u32 {
    return 0xffffffffu >> (32 - width_of(column));
}

// A word of a random grid, whose cells are all in the first plane.
fn filled(fill: Fill, place: u32) -> u32 {
    if place >= WORDS {
        return 0u;
    }
    return random_word(fill, place % COLUMNS, place / COLUMNS) & inside(place % COLUMNS);
}

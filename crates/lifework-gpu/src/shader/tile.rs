//! The cells that one thread of `lanes.wgsl` keeps in its registers, and the code that steps them.

use super::Stage;

/// How a workgroup shares out a grid. None of it changes a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tile {
    pub width: u32,
    pub height: u32,
    pub threads: u32,
}

impl Tile {
    /// The tile with the least work, if a workgroup with so many threads and bytes can hold the grid.
    pub fn choose(stage: &Stage, size: (u32, u32), most_threads: u32, shared_bytes: u32) -> Option<Self> {
        /// A thread holds three generations of its tile, in a little over 100 registers.
        const MOST_WORDS: u32 = 30;
        /// A longer loop would outgrow the cache of instructions.
        const MOST_GATES: u32 = 2000;
        /// What the shader shares beside the cells.
        const TALLY_BYTES: u64 = 512;
        let ((width, height), planes) = (size, stage.planes() as u32);
        let area = (u64::from(width) + 1) * (u64::from(height) + 1);
        if area > u64::from(shared_bytes).saturating_sub(TALLY_BYTES) / u64::from(4 * planes) {
            return None;
        }
        // Odd widths spread the threads over the banks of the shared memory.
        let sides = [1, 3, 5].into_iter().flat_map(|across| (1..=MOST_WORDS).map(move |down| (across, down)));
        let tiles =
            sides.filter(|&(across, down)| across <= width && down <= height).map(|(across, down)| {
                let threads = (width.div_ceil(across) * height.div_ceil(down)).next_multiple_of(32);
                Self { width: across, height: down, threads }
            });
        let fits = |tile: &Self| {
            tile.threads <= most_threads
                && tile.cells() * planes <= MOST_WORDS
                && tile.cells() * stage.gates() as u32 <= MOST_GATES
                // A thread counts its share of a lane's cells in a byte.
                && area.div_ceil(u64::from(tile.threads / 8)) <= 255
        };
        tiles.filter(fits).min_by_key(|tile| tile.operations(stage))
    }

    fn cells(self) -> u32 {
        self.width * self.height
    }

    /// About how many operations on words the whole workgroup does in a generation.
    pub fn operations(self, stage: &Stage) -> u64 {
        /// Each word is compared twice, moved and stored, and each thread has the loop's own work.
        const BESIDE_GATES: u32 = 6;
        const LOOP: u32 = 30;
        let (planes, ring) = (stage.planes() as u32, 2 * (self.width + self.height) + 4);
        let gates = self.cells() * stage.gates() as u32 + 2 * self.width * stage.gates_of_a_line() as u32;
        u64::from(self.threads) * u64::from(gates + planes * (BESIDE_GATES * self.cells() + ring) + LOOP)
    }

    /// Every plane, column and row of the tile. Columns and rows count from 1, after the ring around it.
    fn words(self, planes: usize) -> impl Iterator<Item = [u32; 3]> {
        let plane =
            move |plane| (0..self.cells()).map(move |at| [plane, 1 + at % self.width, 1 + at / self.width]);
        (0..planes as u32).flat_map(plane)
    }

    fn index(self, [plane, x, y]: [u32; 3]) -> u32 {
        (plane * self.height + y - 1) * self.width + x - 1
    }

    /// Where a word of the tile or of its ring is in the workgroup's memory.
    fn place(self, [plane, x, y]: [u32; 3]) -> String {
        let (row, down) = match y {
            0 => ("north", 0),
            _ if y > self.height => ("south", 0),
            _ => ("top", y - 1),
        };
        let (column, across) = match x {
            0 => ("west", 0),
            _ if x > self.width => ("east", 0),
            _ => ("left", x - 1),
        };
        format!("{row} + {column} + ({plane} * AREA + {down} * PITCH + {across})")
    }

    /// The statements that make `next` from `now` and the ring, a column at a time.
    fn step(self, stage: &Stage) -> String {
        let (mut text, planes) = (String::new(), stage.planes() as u32);
        let is_own = |[_, x, y]: [u32; 3]| (1..=self.width).contains(&x) && (1..=self.height).contains(&y);
        let name = |word @ [plane, x, y]: [u32; 3]| match is_own(word) {
            true => format!("now[{}]", self.index(word)),
            false => format!("ring{plane}_{x}_{y}"),
        };
        let with_ring = Self { width: self.width + 2, height: self.height + 2, ..self };
        let all = with_ring.words(stage.planes()).map(|[plane, x, y]| [plane, x - 1, y - 1]);
        for word in all.filter(|&word| !is_own(word)) {
            text += &format!("let {} = near[{}];\n", name(word), self.place(word));
        }
        for x in 1..=self.width {
            let prefix = format!("s{x}_");
            text += &stage.declarations(&prefix);
            for y in 0..self.height + 2 {
                let row = (0..planes).flat_map(|plane| [x - 1, x, x + 1].map(|x| name([plane, x, y])));
                let (statements, names) = stage.statements(&prefix, row);
                let outputs = (0..).zip(names).filter(|_| y >= 2);
                let keep = |(plane, name)| format!("next[{}] = {name};\n", self.index([plane, x, y - 1]));
                text += &format!("{{\n{statements}{}}}\n", String::from_iter(outputs.map(keep)));
            }
        }
        text
    }

    /// The statements that put the cells that were born or died in the first plane.
    fn changes(self, planes: usize) -> String {
        let change = |word @ [_, x, y]: [u32; 3]| {
            let [now, before] = ["now", "before"].map(|grid| {
                let words = (0..planes as u32).map(|plane| format!("{grid}[{}]", self.index([plane, x, y])));
                Vec::from_iter(words).join(" | ")
            });
            format!("near[{}] = ({now}) ^ ({before});\n", self.place(word))
        };
        self.words(1).map(change).collect()
    }

    /// `lanes.wgsl`, written out for this tile, so that each of its words can stay in a register.
    pub(super) fn shader(self, stage: &Stage) -> String {
        let expand = |line: &str| match line.trim().split_once(' ').unwrap_or((line.trim(), "")) {
            ("//STEP", _) => self.step(stage),
            ("//CHANGES", _) => self.changes(stage.planes()),
            ("//TRANSPOSE", _) => transposition(),
            ("//BITS", each) => (0..32).map(|bit| each.replace("$bit", &bit.to_string())).collect(),
            ("//EACH", each) => String::from_iter(self.words(stage.planes()).map(|word| {
                each.replace("$index", &self.index(word).to_string()).replace("$place", &self.place(word))
            })),
            _ => line.into(),
        };
        let text = Vec::from_iter(include_str!("lanes.wgsl").lines().map(expand)).join("\n");
        format!("const TILE_WIDTH = {}u; const TILE_HEIGHT = {}u;\n{text}", self.width, self.height)
    }
}

/// The statements that swap the rows and columns of a `block` of 32x32 bits.
fn transposition() -> String {
    let swaps = [16u32, 8, 4, 2, 1].into_iter().flat_map(|side| {
        let mask = u32::MAX / ((1 << side) + 1);
        (0..32).filter(move |upper| upper & side == 0).map(move |upper| {
            format!(
                "{{ let swapped = ((block[{upper}] >> {side}) ^ block[{lower}]) & {mask}u;
                 block[{upper}] ^= swapped << {side}; block[{lower}] ^= swapped; }}\n",
                lower = upper + side
            )
        })
    });
    swaps.collect()
}

#[cfg(test)]
mod tests {
    use lifework_kernel::{Counts, Netlist, States, Table};

    use super::*;

    #[test]
    fn each_kind_of_gpu_has_lanes_for_the_sizes_in_the_manual() {
        for has_ternary in [false, true] {
            let stage = Stage::new(&Netlist::new(Table::from_counts(Counts::LIFE), States::Two, has_ternary));
            for (threads, bytes, largest) in [(256, 32 << 10, 85), (384, 48 << 10, 105), (512, 64 << 10, 120)]
            {
                let tile = |side: u32| Tile::choose(&stage, (side, side), threads, bytes);
                assert!((1..=largest).all(|side| tile(side).is_some()) && tile(largest + 10).is_none());
            }
        }
    }
}

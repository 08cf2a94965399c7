//! The shaders' text. Each is a file of WGSL, whose marked lines are replaced by what follows from the rule.

mod gates;
mod stage;
mod tile;

use lifework_kernel::Netlist;
pub(crate) use stage::Stage;
pub(crate) use tile::Tile;

use crate::{Design, random};

/// The threads of a workgroup, outside a batch.
pub(crate) const THREADS: u64 = 64;
/// A device need take only 65,535 workgroups along one axis, so a larger launch is laid out in rows of this many.
pub(crate) const GROUPS_A_ROW: u32 = 1 << 15;
/// Where every shader has the counters, after its own buffers.
pub(crate) const COUNTERS_BINDING: u32 = 5;
/// The words that one workgroup sums.
pub(crate) const CHECKSUM_WORDS: u32 = 2048;

/// What one thread does in a launch. None of it changes a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// The width, from 2 to [`MOST_WORDS`](Self::MOST_WORDS), of which one word is the halo.
    pub words: u32,
    /// The generations, from 1 to [`MOST_DEPTH`](Self::MOST_DEPTH).
    pub depth: u32,
    /// The rows, without the halo.
    pub rows: u32,
}

impl Shape {
    /// The widest strip, for which rows are padded.
    pub const MOST_WORDS: u32 = 6;
    /// The most generations, which is how long half a word of halo lasts.
    pub const MOST_DEPTH: u32 = 16;
}

/// A whole shader, from one that has a function `work`.
fn with_entry(threads: u64, shader: &str) -> String {
    format!(
        "const THREADS = {threads}u; const GROUPS_A_ROW = {GROUPS_A_ROW}u; const COUNTERS = {COUNTERS_BINDING}u;
         {}\n{shader}",
        include_str!("entry.wgsl")
    )
}

pub(crate) fn checksum() -> String {
    with_entry(THREADS, &format!("const WORDS = {CHECKSUM_WORDS}u;\n{}", include_str!("checksum.wgsl")))
}

fn on_band(shader: &str) -> String {
    with_entry(THREADS, &[include_str!("band.wgsl"), shader].concat())
}

pub(crate) fn fill() -> String {
    on_band(&[random::SHADER, include_str!("fill.wgsl")].concat())
}

pub(crate) fn ghosts() -> String {
    on_band(include_str!("ghosts.wgsl"))
}

pub(crate) fn measure() -> String {
    on_band(include_str!("measure.wgsl"))
}

/// The shader that steps a large grid. It is written out in full, so that every value can stay in a register.
pub(crate) fn step(stage: &Stage, wraps: bool, Shape { words, depth, .. }: Shape) -> String {
    let each = |words: u32, line: &dyn Fn(u32, usize) -> String| -> String {
        (0..words).flat_map(|word| (0..stage.planes()).map(move |plane| line(word, plane))).collect()
    };
    let cells = |generation: u32, word: u32, plane: usize| format!("c{generation}_{word}_{plane}");
    let keep = |generation: u32, word: u32, plane: usize, value: &str| {
        let mask =
            if wraps { String::new() } else { format!(" & columns{word} & row_inside(y - {generation})") };
        format!("let {} = {value}{mask};\n", cells(generation, word, plane))
    };
    let mut declarations = each(words + 1, &|word, plane| format!("var in{word}_{plane} = 0u;\n"));
    declarations
        .extend((0..words).map(|word| format!("let columns{word} = inside(left + {});\n", 32 * word)));
    let mut generations = each(words, &|word, plane| {
        keep(0, word, plane, &format!("((in{word}_{plane} >> 16) | (in{}_{plane} << 16))", word + 1))
    });
    for (generation, word) in (0..depth).flat_map(|generation| (0..words).map(move |word| (generation, word)))
    {
        let row = (0..stage.planes()).flat_map(|plane| {
            let at = |word: Option<u32>| {
                word.filter(|&word| word < words).map_or("0u".into(), |word| cells(generation, word, plane))
            };
            let (west, own, east) = (at(word.checked_sub(1)), at(Some(word)), at(Some(word + 1)));
            [format!("({own} << 1) | ({west} >> 31)"), own.clone(), format!("({own} >> 1) | ({east} << 31)")]
        });
        let prefix = format!("s{generation}_{word}_");
        let (statements, names) = stage.statements(&prefix, row);
        declarations += &stage.declarations(&prefix);
        generations += &statements;
        generations
            .extend(names.iter().enumerate().map(|(plane, name)| keep(generation + 1, word, plane, name)));
    }
    let stores = each(words - 1, &|word, plane| {
        let (left, right) = (cells(depth, word, plane), cells(depth, word + 1, plane));
        format!("next[start + {plane} * band.stride + {word}] = ({left} >> 16) | ({right} << 16);\n")
    });
    let mut text = format!("const WORDS = {words}u;\nconst DEPTH = {depth}i;\n{}", include_str!("step.wgsl"));
    for buffer in ["above", "below", "own"] {
        let load =
            |word, plane| format!("in{word}_{plane} = {buffer}[start + {plane} * band.stride + {word}];\n");
        text = text.replace(&format!("//LOADS {buffer}"), &each(words + 1, &load));
    }
    let text = text.replace("//DECLARATIONS", &declarations).replace("//GENERATIONS", &generations);
    on_band(&text.replace("//STORES", &stores))
}

fn on_slots(design: &Design, threads: u32, most_steps: u32, shader: &str) -> String {
    let (Design { size: (width, height), wraps, .. }, planes) = (design, design.states.planes());
    let constants = format!(
        "const WIDTH = {width}u; const HEIGHT = {height}u; const WRAPS = {wraps}; const PLANES = {planes}u;
         const MOST_STEPS = {most_steps}u;\n"
    );
    with_entry(threads.into(), &[&constants, random::SHADER, include_str!("slot.wgsl"), shader].concat())
}

/// The shader that steps a batch in lanes.
pub(crate) fn lanes(design: &Design, stage: &Stage, tile: Tile, most_steps: u32, logs: bool) -> String {
    on_slots(
        design,
        tile.threads,
        most_steps,
        &format!("const HAS_HISTORY = {logs};\n{}", tile.shader(stage)),
    )
}

/// The shader that steps a batch in words. `near_words` is the size of a slot if the workgroup's own memory is
/// to hold it, and otherwise 1.
pub(crate) fn words(
    design: &Design,
    netlist: &Netlist,
    threads: u32,
    near_words: u32,
    most_steps: u32,
) -> String {
    let planes = netlist.outputs.len();
    let name = |signal: u16| match usize::from(signal).checked_sub(1) {
        None => "0u".into(),
        Some(input) if input < 9 * planes => format!("line{}[{}]", input / 3, input % 3),
        Some(_) => format!("gate{signal}"),
    };
    let lines = (0..3 * planes).map(|line| {
        format!("let line{line} = line_at(grid + {} * WORDS, column, y + {} - 1);\n", line / 3, line % 3)
    });
    let gates = (1 + 9 * planes..).zip(&netlist.gates).map(|(signal, &(table, inputs))| {
        format!("let gate{signal} = {};\n", gates::expression(table, inputs.map(name)))
    });
    let output =
        |&(signal, inverts): &(u16, bool)| gates::output(name(signal), inverts) + " & inside(column),";
    let outputs = netlist.outputs.iter().map(output);
    let step =
        format!("{}return array({});", String::from_iter(lines.chain(gates)), String::from_iter(outputs));
    let text = include_str!("words.wgsl").replace("//STEP", &step);
    on_slots(design, threads, most_steps, &format!("const NEAR_WORDS = {near_words}u;\n{text}"))
}

//! The shaders' text. Each is a file of WGSL, whose marked lines are replaced by what follows from the rule.

mod gates;
mod stage;

use lifework_kernel::Netlist;
pub(crate) use stage::Stage;

use crate::device::GROUPS_A_ROW;
use crate::{Design, random};

/// The threads of a workgroup on a large grid, as in `band.wgsl`.
pub(crate) const THREADS: u64 = 64;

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

fn on_band(shader: &str) -> String {
    format!("const GROUPS_A_ROW = {GROUPS_A_ROW}u;\n{}\n{shader}", include_str!("band.wgsl"))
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

/// The shader that steps a batch. `near_words` is the size of a slot if the workgroup's own memory is to hold
/// it, and otherwise 1.
pub(crate) fn batch(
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
    let (width, height) = design.size;
    format!(
        "const WIDTH = {width}u; const HEIGHT = {height}u; const WRAPS = {}; const PLANES = {planes}u;
         const THREADS = {threads}u; const NEAR_WORDS = {near_words}u; const MOST_STEPS = {most_steps}u;\n{}\n{}",
        design.wraps,
        random::SHADER,
        include_str!("batch.wgsl").replace("//STEP\n", &step),
    )
}

//! The shaders' text. Each is a file of WGSL, whose marked lines are replaced by what follows from the rule.

mod fences;
mod formula;
mod generation;
mod stage;
mod step;

use formula::{Formula, output};
use lifework_kernel::Netlist;
pub(crate) use stage::Stage;
pub(crate) use step::step;

use crate::device::GROUPS_A_ROW;
use crate::{Design, random};

/// The threads of a workgroup on a large grid, as in `band.wgsl`.
pub(crate) const THREADS: u64 = 64;

/// What one thread does in a launch. None of it changes a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// The generations, from 1 to [`MOST_DEPTH`](Self::MOST_DEPTH).
    pub depth: u32,
    /// The rows, without the halo.
    pub rows: u32,
    /// Whether the gates are written so that NVIDIA's compiler makes one instruction of each.
    pub has_fences: bool,
}

impl Shape {
    /// A torus has so many ghost cells past each end of a row.
    pub const MOST_DEPTH: u32 = 16;

    /// The shape for generations that are left over. Memory sets its speed, so it has short strips and many threads.
    pub(crate) fn single(self) -> Self {
        Self { depth: 1, rows: self.rows.min(32), ..self }
    }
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

/// The shader that weaves chunks, or that undoes it.
pub(crate) fn weave(weaves: bool) -> String {
    on_band(&format!("const WEAVES = {weaves};\n{}", include_str!("weave.wgsl")))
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
        None => "vec4u()".into(),
        Some(input) if input < 9 * planes => {
            let (line, place) = (input / 9 * 6 + input / 3 % 3, input % 3);
            format!(
                "vec4({})",
                String::from_iter((line..line + 4).map(|line| format!("line{line}[{place}],")))
            )
        }
        Some(_) => format!("gate{signal}"),
    };
    let lines = (0..6 * planes).map(|line| {
        format!("let line{line} = line_at(grid + {} * WORDS, column, y + {} - 1);\n", line / 6, line % 6)
    });
    let gates = (1 + 9 * planes..).zip(&netlist.gates).map(|(signal, &(table, inputs))| {
        format!("let gate{signal} = {};\n", Formula::shortest(table)[0].text(&inputs.map(name)))
    });
    let outputs = netlist
        .outputs
        .iter()
        .map(|&(signal, inverts)| output(name(signal), inverts) + " & vec4(inside(column)),");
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

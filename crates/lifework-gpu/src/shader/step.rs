//! The shader that steps a large grid. It is written out in full, so that every value can stay in a register.

use super::generation::Generation;
use super::stage::{Stage, WORDS};
use super::{Shape, on_band};

pub(crate) fn step(stage: &Stage, wraps: bool, has_subgroups: bool, shape: Shape) -> String {
    let (planes, depth, generation) =
        (stage.planes(), shape.depth, Generation::new(stage, shape.has_fences, !wraps));
    let each = |line: &dyn Fn(usize, usize) -> String| -> String {
        (0..2).flat_map(|row| (0..planes).map(move |plane| line(row, plane))).collect()
    };
    let keep = |age: u32, row: usize, plane: usize, value: String| {
        let masked = format!("{value} & columns & vec4(row_inside(y + {row} - {age}))");
        let value = match (wraps, shape.has_fences) {
            (true, _) => value,
            (false, false) => masked,
            // A mask is one more gate, which the next generation must not reach into.
            (false, true) => format!("({masked}) * band.one"),
        };
        format!("let c{age}_{row}_{plane} = {value};\n")
    };
    let mut declarations =
        each(&|row, plane| format!("var in{row}_{plane} = load(y + {row}, {plane}, source);\n"));
    let mut pair = each(&|row, plane| keep(0, row, plane, format!("in{row}_{plane}")));
    // The next rows are asked for now, so that they have come by the time that they are wanted.
    pair += &each(&|row, plane| format!("in{row}_{plane} = load(y + {row} + 2, {plane}, source);\n"));
    for age in 0..depth {
        let outputs = each(&|row, plane| {
            let words = generation.outputs[(row * planes + plane) * WORDS..][..WORDS].join(", ");
            keep(age + 1, row, plane, format!("vec4({words})"))
        });
        declarations += &generation.declarations.replace('#', &age.to_string());
        pair += &[&generation.statements[..], &outputs, &generation.ageing]
            .concat()
            .replace('#', &age.to_string());
    }
    pair +=
        &each(&|row, plane| format!("store(y + {row} - DEPTH, {plane}, strip, c{depth}_{row}_{plane});\n"));
    let team =
        if has_subgroups { include_str!("team_subgroup.wgsl") } else { include_str!("team_workgroup.wgsl") };
    on_band(&format!(
        "const DEPTH = {depth}i;\nconst PLANES = {planes}u;\nconst EDGES = {}u;\n{}\n{team}",
        generation.edges.max(1),
        include_str!("step.wgsl").replace("//DECLARATIONS", &declarations).replace("//PAIR", &pair),
    ))
}

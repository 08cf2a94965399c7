//! The [loops](crate::loops), for any circuit, as graphs.

use super::graph::{Graph, Node, Value};
use super::operand::{Address, MOST_SCRATCH_VECTORS, SCRATCH_VECTORS, Unary};
use crate::circuit::{Gate, Stencil, ZERO};
use crate::isa::Target;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Four rows in and two out, walking along them by two columns a turn.
    Rows,
    /// The left neighbours, cells and right neighbours of some lines in, and those lines out, two a turn.
    Lines,
    /// A square in place, by a generation a turn.
    Square,
    /// A square of 32 rows in place, by a generation a turn.
    HalfSquare,
    /// A square of 16 rows in place, by a generation a turn.
    QuarterSquare,
    /// One neighbourhood, in one turn. The result replaces its first cell.
    Nine,
}

pub(super) struct Loop {
    pub graph: Graph,
    /// Values that are computed before the loop, each with the one that takes its place in the next turn.
    pub carried: Vec<(Value, Value)>,
    /// What each turn writes.
    pub stores: Vec<(Value, Address)>,
    /// Where carried values go after the loop.
    pub results: Vec<(Value, Address)>,
    pub stride: u16,
    pub scratch_vectors: usize,
}

impl Shape {
    pub const fn of_square<const ROWS: usize>() -> Self {
        match ROWS {
            64 => Self::Square,
            32 => Self::HalfSquare,
            16 => Self::QuarterSquare,
            _ => panic!("no shape has so many rows"),
        }
    }

    pub fn build(self, stencil: &Stencil, target: Target) -> Loop {
        match self {
            Self::Rows => strips(stencil, target, 2, true),
            Self::Lines => strips(stencil, target, 1, false),
            Self::Square => square(stencil, target, 64),
            Self::HalfSquare => square(stencil, target, 32),
            Self::QuarterSquare => square(stencil, target, 16),
            Self::Nine => nine(stencil, target),
        }
    }
}

fn scratch_vectors(planes: usize) -> usize {
    if planes == 1 { SCRATCH_VECTORS } else { MOST_SCRATCH_VECTORS }
}

/// The next state, in each plane, of the middle of `cells(plane, line, place)`.
///
/// Two cells side by side have gates in common if one has the circuit's mirror image, which is the same
/// circuit under an isotropic rule.
fn cell(
    graph: &mut Graph,
    stencil: &Stencil,
    mirrors: [bool; 2],
    mut cells: impl FnMut(&mut Graph, usize, usize, usize) -> Value,
) -> Vec<Value> {
    let seen =
        |index: usize, axis: usize| if mirrors[axis] && stencil.is_isotropic { 2 - index } else { index };
    let inputs = (0..stencil.circuit.inputs)
        .map(|input| cells(graph, input / 9, seen(input / 3 % 3, 0), seen(input % 3, 1)));
    let inputs = Vec::from_iter(inputs);
    graph.circuit(&stencil.circuit, inputs.into_iter())
}

/// A walk along strips of vectors, in which a place has a vector for each plane. The first pointers are
/// the strips that are read, and the `outputs` come next. Places 1 and 2 are written, from places 0 to 3.
fn strips(stencil: &Stencil, target: Target, outputs: usize, are_rows: bool) -> Loop {
    let (mut graph, mut stores, planes) = (Graph::new(target.gates), Vec::new(), stencil.planes());
    let address = |strip: usize, place: usize, plane: usize| Address {
        pointer: strip as u8,
        offset: (place * planes + plane) as u16,
    };
    for (output, first) in (0..outputs).flat_map(|output| [(output, 0), (output, 1)]) {
        let next = cell(&mut graph, stencil, [first == 1, output == 1], |graph, plane, line, place| {
            // Lines are best laid across the walk, but only an isotropic rule can be turned.
            let (along, across) =
                if are_rows && !stencil.is_isotropic { (place, line) } else { (line, place) };
            graph.add(Node::Load(address(output + across, first + along, plane)))
        });
        for (plane, value) in next.into_iter().enumerate() {
            stores.push((value, address(outputs + 2 + output, first + 1, plane)));
        }
    }
    let stride = 2 * planes as u16;
    let carried = carried(&mut graph, stores.iter().map(|&(value, _)| value).collect(), stride);
    Loop { graph, carried, stores, results: Vec::new(), stride, scratch_vectors: scratch_vectors(planes) }
}

/// The values that some `wanted` ones need from the first two places, and that the turn before has computed.
///
/// Those places are never read again, since the turn before may have written over them.
fn carried(graph: &mut Graph, mut wanted: Vec<Value>, stride: u16) -> Vec<(Value, Value)> {
    let mut successors: Vec<Option<Value>> = vec![Some(ZERO)];
    for value in 1..graph.nodes.len() as Value {
        successors.push(match graph.node(value) {
            Node::Load(address) if address.offset < stride => {
                Some(graph.add(Node::Load(Address { offset: address.offset + stride, ..address })))
            }
            Node::Gate(gate) => match gate.inputs.map(|input| successors[usize::from(input)]) {
                [Some(a), Some(b), Some(c)] => graph.find(Node::Gate(Gate::new(gate.table, [a, b, c]))),
                _ => None,
            },
            _ => None,
        });
    }
    let (mut carried, mut is_seen) = (Vec::new(), vec![false; graph.nodes.len()]);
    while let Some(value) = wanted.pop() {
        if value == ZERO || std::mem::replace(&mut is_seen[usize::from(value)], true) {
            continue;
        }
        match successors.get(usize::from(value)) {
            Some(&Some(next)) => {
                carried.push((value, next));
                wanted.push(next);
            }
            _ => wanted.extend(graph.node(value).operands()),
        }
    }
    carried
}

/// A circuit with one plane, on nine vectors.
fn nine(stencil: &Stencil, target: Target) -> Loop {
    let (mut graph, address) =
        (Graph::new(target.gates), |offset: usize| Address { pointer: 0, offset: offset as u16 });
    let next = cell(&mut graph, stencil, [false; 2], |graph, _, line, place| {
        graph.add(Node::Load(address(3 * line + place)))
    });
    let stores = vec![(next[0], address(0))];
    Loop {
        graph,
        carried: Vec::new(),
        stores,
        results: Vec::new(),
        stride: 0,
        scratch_vectors: scratch_vectors(1),
    }
}

/// A loop over squares in place, whose pointer is to a square for each plane.
fn square(stencil: &Stencil, target: Target, rows: usize) -> Loop {
    let (mut graph, vectors) = (Graph::new(target.gates), rows / target.words);
    graph.delays_shifts = stencil.planes() > 1;
    let address =
        |plane: usize, vector: usize| Address { pointer: 0, offset: (plane * vectors + vector) as u16 };
    let (mut carried, mut results) = (Vec::new(), Vec::new());
    for vector in 0..vectors {
        let next = cell(&mut graph, stencil, [vector % 2 == 1, false], |graph, plane, line, place| {
            let rows = graph.add(Node::Load(address(plane, (vector + vectors + line - 1) % vectors)));
            let shift = [Some(Unary::ShiftUp), None, Some(Unary::ShiftDown)][place];
            let rotation = match vector + line {
                0 => Some(Unary::FromAbove),
                below => (below > vectors).then_some(Unary::FromBelow),
            };
            let operations = shift.into_iter().chain(rotation);
            operations.fold(rows, |value, operation| graph.add(Node::Unary(operation, value)))
        });
        for (plane, next) in next.into_iter().enumerate() {
            let rows = graph.add(Node::Load(address(plane, vector)));
            carried.push((rows, next));
            results.push((rows, address(plane, vector)));
        }
    }
    Loop {
        graph,
        carried,
        stores: Vec::new(),
        results,
        stride: 0,
        scratch_vectors: scratch_vectors(stencil.planes()),
    }
}

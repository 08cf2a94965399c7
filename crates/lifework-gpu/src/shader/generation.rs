//! A stage as WGSL statements.
//!
//! In their names `#` stands for the number of the generation. Its cells are `c#_ROW_PLANE`, and what it holds from one
//! pair of rows to the next is `h#_WIRE`.

use super::fences::Fences;
use super::formula::{Formula, output};
use super::stage::{Node, Stage, Wire};

pub(super) struct Generation {
    /// The variables that outlast a pair of rows.
    pub declarations: String,
    pub statements: String,
    /// The expressions for the stage's outputs.
    pub outputs: Vec<String>,
    /// The statements that keep what is held, once the outputs have been taken.
    pub ageing: String,
    /// How many words pass between neighbouring threads.
    pub edges: usize,
}

impl Generation {
    /// Outputs that will be masked are fenced, where anything is, since a mask is one more gate.
    pub fn new(stage: &Stage, has_fences: bool, is_masked: bool) -> Self {
        let (wires, needed) = (stage.nodes.len(), stage.needed());
        let mut fences = has_fences.then(|| Fences::new(stage));
        if let Some(fences) = fences.as_mut().filter(|_| is_masked) {
            stage.outputs.iter().for_each(|&(wire, _)| fences.is_fenced[wire] = true);
        }
        let mut writer = Writer { stage, fences, text: String::new(), is_written: vec![false; wires] };
        let edges = Vec::from_iter(needed.iter().filter_map(|&(wire, node)| match node {
            Node::West(source) => Some((wire, "west", writer.value(source))),
            Node::East(source) => Some((wire, "east", writer.value(source))),
            _ => None,
        }));
        writer.text.extend(
            edges.iter().enumerate().map(|(edge, (.., word))| format!("post({word}, #, {edge}, lane);\n")),
        );
        writer.text += "wait_for_team();\n";
        for (edge, (wire, side, word)) in edges.iter().enumerate() {
            writer.define(*wire, format!("{side}_of({word}, from_{side}({word}, #, {edge}, lane))"));
        }
        let outputs =
            stage.outputs.iter().map(|&(wire, inverts)| output(writer.value(wire), inverts)).collect();
        let (mut declarations, mut ageing) = (String::new(), String::new());
        for (wire, node) in needed {
            if let Node::Held(source) = node {
                declarations += &format!("var h#_{wire} = 0u;\n");
                ageing += &format!("h#_{wire} = {};\n", writer.value(source));
            }
        }
        Self { declarations, statements: writer.text, outputs, ageing, edges: edges.len() }
    }
}

/// It writes each gate when that is first wanted, which keeps few values waiting.
struct Writer<'a> {
    stage: &'a Stage,
    fences: Option<Fences>,
    text: String,
    is_written: Vec<bool>,
}

impl Writer<'_> {
    fn define(&mut self, wire: Wire, value: String) {
        self.text += &format!("let w#_{wire} = {value};\n");
        self.is_written[wire] = true;
    }

    fn value(&mut self, wire: Wire) -> String {
        match self.stage.nodes[wire] {
            Node::Zero => return "0u".into(),
            Node::Cells { row, plane, word } => return format!("c#_{row}_{plane}[{word}]"),
            Node::Held(_) => return format!("h#_{wire}"),
            Node::Gate(table, inputs) if !self.is_written[wire] => {
                let value = self.gate(wire, table, inputs);
                self.define(wire, value);
            }
            Node::Gate(..) | Node::West(_) | Node::East(_) => {}
        }
        format!("w#_{wire}")
    }

    fn gate(&mut self, wire: Wire, table: u8, inputs: [Wire; 3]) -> String {
        let names = inputs.map(|input| self.value(input));
        let chosen = self.fences.as_ref().and_then(|fences| fences.formulas[wire]);
        let is_fenced = self.fences.as_ref().is_some_and(|fences| fences.is_fenced[wire]);
        chosen.unwrap_or(&Formula::shortest(table)[0]).text(&names)
            + if is_fenced { " * band.one" } else { "" }
    }
}

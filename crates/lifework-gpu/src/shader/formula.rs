//! A gate of three inputs as a formula in WGSL's operators, which have two.

use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    And,
    Or,
    Xor,
    AndNot,
}

#[derive(Clone)]
pub(super) enum Formula {
    Input(usize),
    Operation(Operator, Box<[Formula; 2]>),
}

/// For each table, every formula that has as few operators as any.
static SHORTEST: LazyLock<Vec<Vec<Formula>>> = LazyLock::new(|| {
    use Operator::{And, AndNot, Or, Xor};
    let (mut formulas, mut by_size) = (vec![Vec::new(); 256], vec![vec![0xaa, 0xcc, 0xf0]]);
    (0..3).for_each(|input| formulas[by_size[0][input]].push(Formula::Input(input)));
    // Half of all tables give zero for zeros, and one of those is only zero.
    while by_size.iter().flatten().count() < 127 {
        let mut found = Vec::new();
        for (smaller, larger) in by_size.iter().zip(by_size.iter().rev()) {
            for (&a, &b) in smaller.iter().flat_map(|a| larger.iter().map(move |b| (a, b))) {
                for (table, operator) in [(a & b, And), (a | b, Or), (a ^ b, Xor), (a & !b, AndNot)] {
                    if table != 0 && formulas[table].is_empty() && (a < b || operator == AndNot) {
                        let pairs = formulas[a].iter().flat_map(|a| formulas[b].iter().map(move |b| [a, b]));
                        let joined =
                            pairs.map(|pair| Formula::Operation(operator, pair.map(Clone::clone).into()));
                        found.extend(joined.map(|formula| (table, formula)));
                    }
                }
            }
        }
        let mut tables = Vec::new();
        for (table, formula) in found {
            tables.extend(formulas[table].is_empty().then_some(table));
            formulas[table].push(formula);
        }
        by_size.push(tables);
    }
    formulas
});

impl Formula {
    /// The shortest formulas for a gate of a circuit, which gives zero for zeros.
    pub fn shortest(table: u8) -> &'static [Self] {
        &SHORTEST[usize::from(table)]
    }

    pub fn text(&self, inputs: &[String; 3]) -> String {
        match self {
            Self::Input(input) => inputs[*input].clone(),
            Self::Operation(operator, operands) => {
                let sign = match operator {
                    Operator::And => "& ",
                    Operator::Or => "| ",
                    Operator::Xor => "^ ",
                    Operator::AndNot => "& ~",
                };
                format!("({} {sign}{})", operands[0].text(inputs), operands[1].text(inputs))
            }
        }
    }
}

pub(super) fn output(signal: String, is_inverted: bool) -> String {
    if is_inverted { format!("~{signal}") } else { signal }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_of(formula: &Formula) -> u8 {
        match formula {
            Formula::Input(input) => [0xaa, 0xcc, 0xf0][*input],
            Formula::Operation(operator, operands) => match (operator, operands.each_ref().map(table_of)) {
                (Operator::And, [a, b]) => a & b,
                (Operator::Or, [a, b]) => a | b,
                (Operator::Xor, [a, b]) => a ^ b,
                (Operator::AndNot, [a, b]) => a & !b,
            },
        }
    }

    #[test]
    fn every_gate_has_formulas_and_all_of_them_are_right() {
        for table in (2..=254).step_by(2) {
            let formulas = Formula::shortest(table);
            assert!(
                !formulas.is_empty() && formulas.iter().all(|formula| table_of(formula) == table),
                "{table}"
            );
        }
    }
}

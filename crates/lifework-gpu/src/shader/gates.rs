//! A circuit as WGSL expressions.

use std::sync::LazyLock;

/// For each table of three inputs, a formula in `#a`, `#b` and `#c` with as few operators as any.
static FORMULAS: LazyLock<Vec<Option<String>>> = LazyLock::new(|| {
    let mut formulas = vec![None; 256];
    let mut by_size = vec![vec![0x00u8, 0xaa, 0xcc, 0xf0]];
    (by_size[0].iter().zip(["0u", "#a", "#b", "#c"]))
        .for_each(|(&table, name)| formulas[table as usize] = Some(name.to_string()));
    while by_size.iter().flatten().count() < 128 {
        let mut found = Vec::new();
        for (smaller, larger) in by_size.iter().zip(by_size.iter().rev()) {
            for (&a, &b) in smaller.iter().flat_map(|a| larger.iter().map(move |b| (a, b))) {
                for (table, operator) in [(a & b, "& "), (a | b, "| "), (a ^ b, "^ "), (a & !b, "& ~")] {
                    if let (None, Some(a), Some(b)) =
                        (&formulas[table as usize], &formulas[a as usize], &formulas[b as usize])
                    {
                        formulas[table as usize] = Some(format!("({a} {operator}{b})"));
                        found.push(table);
                    }
                }
            }
        }
        by_size.push(found);
    }
    formulas
});

/// Every gate of a circuit gives zero for zeros.
pub(super) fn expression(table: u8, [a, b, c]: [String; 3]) -> String {
    let formula = FORMULAS[usize::from(table)].as_ref().expect("the table is even");
    formula.replace("#a", &a).replace("#b", &b).replace("#c", &c)
}

pub(super) fn output(signal: String, is_inverted: bool) -> String {
    if is_inverted { format!("~{signal}") } else { signal }
}

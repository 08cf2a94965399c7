//! Gates of up to three inputs, and which of them a processor has.

/// The number of a signal in a circuit.
pub(crate) type Wire = u16;

/// The wire that is always zero. It fills the unused inputs of a gate.
pub(crate) const ZERO: Wire = 0;

/// The truth tables of a gate's own inputs, from which any other is written as a formula.
pub(crate) const A: u8 = 0xaa;
pub(crate) const B: u8 = 0xcc;
pub(crate) const C: u8 = 0xf0;

/// The tables of two inputs that are one instruction everywhere: all that give zero for zeros.
const PLAIN: [u8; 5] = [A & B, A | B, A ^ B, A & !B, B & !A];
const SELECTS: [u8; 6] =
    [A & B | !A & C, A & C | !A & B, B & A | !B & C, B & C | !B & A, C & A | !C & B, C & B | !C & A];

/// The gates that take one instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum GateSet {
    /// And, or, exclusive or, and and-not.
    Plain,
    /// The plain gates, and choosing one of two inputs by a third.
    Select,
    /// Any function of three inputs.
    Ternary,
}

impl GateSet {
    /// A table of the set that has these ones and these zeros. Where it is free, it follows `spare`.
    pub fn table_with(self, ones: u8, zeros: u8, spare: u8) -> Option<u8> {
        let selects: &[u8] = match self {
            Self::Plain => &[],
            Self::Select => &SELECTS,
            Self::Ternary => return Some(ones | spare & !zeros),
        };
        let first = usize::from(spare) % PLAIN.len();
        let mut tables = PLAIN[first..].iter().chain(&PLAIN[..first]).chain(selects);
        tables.find(|&table| table & ones == ones && table & zeros == 0).copied()
    }

    pub fn has(self, gate: Gate) -> bool {
        gate.arity() < 2 || self.table_with(gate.table, !gate.table, 0).is_some()
    }
}

/// The output is bit `a + 2b + 4c` of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Gate {
    pub table: u8,
    /// The inputs are distinct and in falling order, and each matters, so equal gates are spelled alike.
    pub inputs: [Wire; 3],
}

impl Gate {
    pub fn new(table: u8, inputs: [Wire; 3]) -> Self {
        let mut gate = Self { table, inputs }.sorted();
        let is_idle =
            [(A, 1), (B, 2), (C, 4)].map(|(rows, step)| (gate.table ^ gate.table << step) & rows == 0);
        if (0..3).any(|input| is_idle[input] && gate.inputs[input] != ZERO) {
            (0..3).filter(|&input| is_idle[input]).for_each(|input| gate.inputs[input] = ZERO);
            gate = gate.sorted();
        }
        gate
    }

    fn sorted(self) -> Self {
        let [a, b, c] = self.inputs;
        let (high, low) = (a.max(b).max(c), a.min(b).min(c));
        let inputs = match a ^ b ^ c ^ high ^ low {
            _ if high == low => [high, ZERO, ZERO],
            middle if middle == high || middle == low => [high, low, ZERO],
            middle => [high, middle, low],
        };
        Self { table: self.table_for(inputs), inputs }
    }

    /// The table that does the same when the inputs come in another order.
    pub fn table_for(self, order: [Wire; 3]) -> u8 {
        let rows = |wire: Wire| match wire {
            ZERO => 0,
            _ if wire == order[0] => A,
            _ if wire == order[1] => B,
            _ => C,
        };
        let [a, b, c] = self.inputs;
        apply(self.table, rows(a).into(), rows(b).into(), rows(c).into()) as u8
    }

    pub fn arity(self) -> usize {
        self.inputs.iter().filter(|&&wire| wire != ZERO).count()
    }

    /// The inputs that the gate uses.
    pub fn operands(&self) -> &[Wire] {
        &self.inputs[..self.arity()]
    }

    /// Applies the gate to each word of its inputs.
    #[inline(always)]
    pub fn evaluate<const WORDS: usize>(self, [a, b, c]: [&[u64; WORDS]; 3], output: &mut [u64; WORDS]) {
        macro_rules! each_word {
            (|$word:ident| $value:expr) => {
                for $word in 0..WORDS {
                    output[$word] = $value;
                }
            };
        }
        match self.table {
            // For a single word, a jump that cannot be predicted would cost more than it saves.
            table if WORDS == 1 => each_word!(|word| apply(table, a[word], b[word], c[word])),
            table if table == A & B => each_word!(|word| a[word] & b[word]),
            table if table == A | B => each_word!(|word| a[word] | b[word]),
            table if table == A ^ B => each_word!(|word| a[word] ^ b[word]),
            table if table == A & !B => each_word!(|word| a[word] & !b[word]),
            table if table == B & !A => each_word!(|word| b[word] & !a[word]),
            table => each_word!(|word| apply(table, a[word], b[word], c[word])),
        }
    }
}

/// Each input in turn selects a half of the table.
#[inline(always)]
pub(crate) fn apply(table: u8, a: u64, b: u64, c: u64) -> u64 {
    let select = |by: u64, zeros: u64, ones: u64| zeros ^ by & (zeros ^ ones);
    let row = |row: u8| u64::from(table >> row & 1).wrapping_neg();
    let low = select(b, select(a, row(0), row(1)), select(a, row(2), row(3)));
    select(c, low, select(b, select(a, row(4), row(5)), select(a, row(6), row(7))))
}

//! The table from a partly known transition to what it implies.

/// What is known of a transition's ten literals, as digits in base 3: unknown, false or true.
pub(crate) type Knowledge = u16;

pub(crate) const WEIGHTS: [Knowledge; 10] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];

/// The entry of a transition that the rule does not allow.
pub(crate) const IMPOSSIBLE: u32 = 1 << 31;

/// Each entry has a bit for each unknown literal that must be false, and 16 places higher for each that must be true.
pub(crate) struct Implications(Box<[u32; 1 << 16]>);

impl Implications {
    pub fn new(rule: &[bool; 512]) -> Self {
        /// Notes which values each literal has in some completion, for all knowledge with these higher digits.
        fn complete(values: &mut [u32], rule: &[bool; 512], slots: usize, cells: usize) {
            let Some(slot) = slots.checked_sub(1) else {
                let is_allowed = rule[cells & 511] == (cells >= 512);
                return values[0] = if is_allowed { (cells << 16 | !cells & 1023) as u32 } else { 0 };
            };
            let (unknown, known) = values.split_at_mut(WEIGHTS[slot].into());
            let (dead, alive) = known.split_at_mut(unknown.len());
            complete(dead, rule, slot, cells);
            complete(alive, rule, slot, cells | 1 << slot);
            unknown
                .iter_mut()
                .zip(dead.iter().zip(alive))
                .for_each(|(either, (one, other))| *either = *one | *other);
        }
        /// Takes from each entry the literals that it already knows.
        fn forget(values: &mut [u32], slots: usize, known: u32) {
            let Some(slot) = slots.checked_sub(1) else {
                let only = values[0] & !values[0].rotate_left(16) & !known;
                return values[0] = if values[0] == 0 { IMPOSSIBLE } else { only };
            };
            for (digit, part) in values.chunks_mut(WEIGHTS[slot].into()).enumerate() {
                forget(part, slot, if digit == 0 { known } else { known | 0x1_0001 << slot });
            }
        }
        let mut table = vec![0; 1 << 16];
        let used = &mut table[..3 * usize::from(WEIGHTS[9])];
        complete(used, rule, 10, 0);
        forget(used, 10, 0);
        Self(table.try_into().expect("it has that length"))
    }

    #[inline]
    pub fn of(&self, knowledge: Knowledge) -> u32 {
        self.0[usize::from(knowledge)]
    }
}

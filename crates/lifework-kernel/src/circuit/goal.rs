//! Looking among the wires that a circuit has for a way to make one more.

use super::gate::{Gate, GateSet, Wire, ZERO};
use super::netlist::Literal;
use super::truth::Truth;

/// A function that is wanted, and the cases in which its value matters.
#[derive(Clone, Copy)]
pub(super) struct Goal<const WORDS: usize> {
    pub value: Truth<WORDS>,
    pub care: Truth<WORDS>,
}

impl<const WORDS: usize> Goal<WORDS> {
    /// The same in fewer cases.
    pub fn within(self, cases: Truth<WORDS>) -> Self {
        Self { care: self.care & cases, ..self }
    }

    /// Those of some wires that meet the goal, as they are or inverted.
    pub fn matches(
        self,
        truths: &[Truth<WORDS>],
        wires: impl Iterator<Item = Wire>,
    ) -> impl Iterator<Item = Literal> {
        // Nearly every wire fails in a single word, if that is one in which the goal varies.
        let varies =
            |&word: &usize| ![0, self.care.0[word]].contains(&(self.value.0[word] & self.care.0[word]));
        let word =
            (0..WORDS).find(varies).or_else(|| (0..WORDS).find(|&word| self.care.0[word] != 0)).unwrap_or(0);
        let (value, care) = (self.value.0[word], self.care.0[word]);
        wires.filter_map(move |wire| {
            let truth = &truths[usize::from(wire)];
            let errors = (truth.0[word] ^ value) & care;
            if errors != 0 && errors != care {
                return None;
            }
            Some(Literal { wire, is_inverted: (*truth ^ self.value).constant_on(self.care)? })
        })
    }

    /// A gate that meets the goal, on the given inputs and one of `wires`. The second given may be zero.
    ///
    /// The given inputs part the cases into classes. Wherever the goal varies within one, the last
    /// input has to follow it or its complement. The goal is zero where all wires are.
    pub fn gate_with(
        self,
        [a, b]: [Wire; 2],
        truths: &[Truth<WORDS>],
        wires: impl Iterator<Item = Wire>,
        set: GateSet,
        spare: u8,
    ) -> Option<Gate> {
        let (first, second) = (truths[usize::from(a)], truths[usize::from(b)]);
        let classes = [!first & !second, first & !second, !first & second, first & second]
            .map(|class| class & self.care);
        let varying = classes.map(|class| self.value.constant_on(class).is_none());
        let hardest = (0..4).find(|&class| varying[class]).map_or(Truth::NEVER, |class| classes[class]);
        self.within(hardest).matches(truths, wires).find_map(|Literal { wire: c, .. }| {
            let third = truths[usize::from(c)];
            if (0..4)
                .any(|class| varying[class] && (third ^ self.value).constant_on(classes[class]).is_none())
            {
                return None;
            }
            let (inputs, last_step) = if b == ZERO { ([a, c, ZERO], 2) } else { ([a, b, c], 4) };
            let (mut ones, mut zeros) = (0, 1);
            for (row, class) in classes.into_iter().enumerate().take(last_step) {
                for (row, cases) in [(row, class & !third), (row + last_step, class & third)] {
                    ones |= u8::from(!(cases & self.value).is_never()) << row;
                    zeros |= u8::from(!(cases & !self.value).is_never()) << row;
                }
            }
            let gate = Gate::new(set.table_with(ones, zeros, spare).filter(|_| ones & zeros == 0)?, inputs);
            set.has(gate).then_some(gate)
        })
    }
}

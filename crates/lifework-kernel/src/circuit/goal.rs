//! Looking among the wires that a circuit has for a way to make one more.

use super::gate::{Gate, GateSet, Wire, ZERO};
use super::gate_list::Literal;
use super::truth::Truth;

/// A function that is wanted, and the cases in which its value matters.
#[derive(Clone, Copy)]
pub(super) struct Goal<const WORDS: usize> {
    pub value: Truth<WORDS>,
    pub care: Truth<WORDS>,
}

impl<const WORDS: usize> Goal<WORDS> {
    /// The goal in fewer cases.
    pub fn within(self, cases: Truth<WORDS>) -> Self {
        Self { care: self.care & cases, ..self }
    }

    /// The first of some wires that meets the goal, plain or inverted, and that `accept` makes something of.
    #[inline(always)]
    pub fn find<T>(
        self,
        truths: &[Truth<WORDS>],
        wires: [&[Wire]; 2],
        mut accept: impl FnMut(Literal) -> Option<T>,
    ) -> Option<T> {
        // Nearly every wire fails in a single word, if that is one in which the goal varies.
        let kinds = |word: usize| {
            let (value, care) = (self.value.0[word], self.care.0[word]);
            u8::from(value & care != 0) + u8::from(!value & care != 0)
        };
        let word = (0..WORDS).max_by_key(|&word| kinds(word)).unwrap_or(0);
        for part in wires {
            for &wire in part {
                let (truth, care) = (&truths[usize::from(wire)], self.care.0[word]);
                let errors = (truth.0[word] ^ self.value.0[word]) & care;
                if (errors == 0 || errors == care)
                    && let Some(is_inverted) = (*truth ^ self.value).constant_on(self.care)
                    && let Some(found) = accept(Literal { wire, is_inverted })
                {
                    return Some(found);
                }
            }
        }
        None
    }

    /// A gate that meets the goal, on the given inputs and one of `wires`. The second given may be zero.
    ///
    /// The given inputs part the cases into classes. Wherever the goal varies within one, the last
    /// input has to follow it or its complement. The goal is zero where all wires are.
    pub fn gate_with(
        self,
        [a, b]: [Wire; 2],
        truths: &[Truth<WORDS>],
        wires: [&[Wire]; 2],
        set: GateSet,
        spare: u8,
    ) -> Option<Gate> {
        let (first, second) = (truths[usize::from(a)], truths[usize::from(b)]);
        let (mut classes, mut varying) =
            ([!first & !second, first & !second, !first & second, first & second], [false; 4]);
        for (class, varies) in classes.iter_mut().zip(&mut varying) {
            *class = *class & self.care;
            *varies = self.value.constant_on(*class).is_none();
        }
        let hardest = (0..4).find(|&class| varying[class]).map_or(Truth::NEVER, |class| classes[class]);
        self.within(hardest).find(truths, wires, |Literal { wire: c, .. }| {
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

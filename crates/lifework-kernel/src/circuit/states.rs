//! Circuits for more than two states, built around that of the two-state rule that drives them.
//!
//! A state is held in binary, with a bit in each plane. Whatever depends on a few signals is written here as
//! a plain function, and synthesised from its truth table.

use super::decompose::Draft;
use super::gate::GateSet;
use super::gate_list::{Circuit, Literal, Stencil};
use super::goal::Goal;
use super::minimise::minimise;
use super::truth::Truth;

/// What a cell can be, beyond alive and dead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum States {
    /// A cell is only alive or dead.
    Two,
    /// There are this many states, and a cell that dies goes through all that follow 1.
    Generations(u16),
    /// The odd states are alive. Marks act on the neighbours in this [neighbourhood](super::Table).
    Marked(Marks, u16),
}

/// Which of the states of Golly's Super rules there can be. None of them arises where it was not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Marks {
    /// The states up to 6.
    History,
    /// All states but the boundary, 6, and the labels, which are the even ones from 14.
    Trails,
    /// All 26 states.
    Super,
}

impl States {
    /// How many states there are.
    pub fn count(self) -> usize {
        match self {
            Self::Two => 2,
            Self::Generations(count) => count.into(),
            Self::Marked(Marks::History, _) => 7,
            Self::Marked(..) => 26,
        }
    }

    /// The bits in a state.
    pub fn planes(self) -> usize {
        self.count().next_power_of_two().ilog2() as usize
    }

    fn has(self, state: usize) -> bool {
        let is_label_or_boundary = state == 6 || (state >= 14 && state.is_multiple_of(2));
        state < self.count() && !(matches!(self, Self::Marked(Marks::Trails, _)) && is_label_or_boundary)
    }

    /// The circuit of a `two_state` rule with these states, from some steps of a search for each part.
    pub(crate) fn around(self, two_state: Stencil, set: GateSet, steps: usize) -> Stencil {
        let mut builder = Builder { circuit: Circuit::new(9 * self.planes()), states: self, set, steps };
        let mut is_isotropic = two_state.is_isotropic;
        builder.circuit.outputs = match self {
            Self::Two => return two_state,
            Self::Generations(_) => builder.generations(&two_state.circuit),
            Self::Marked(_, neighbours) => {
                is_isotropic &= [0o757, 0o252].contains(&neighbours);
                builder.marked(&two_state.circuit, neighbours)
            }
        };
        Stencil { circuit: builder.circuit.pruned(), is_isotropic }
    }
}

const CENTRE: usize = 4;

struct Builder {
    circuit: Circuit,
    states: States,
    set: GateSet,
    steps: usize,
}

impl Builder {
    /// The bits of the state at one of the nine places.
    fn cell(&self, place: usize) -> Vec<Literal> {
        (0..self.states.planes()).map(|plane| Circuit::input(9 * plane + place)).collect()
    }

    /// A circuit for a function of up to nine bits, which is free where it gives nothing.
    fn part(&self, inputs: usize, outputs: usize, function: &dyn Fn(usize) -> Option<usize>) -> Circuit {
        fn part<const WORDS: usize>(
            values: &[Option<usize>],
            outputs: usize,
            set: GateSet,
            steps: usize,
        ) -> Circuit {
            let inputs = Vec::from_iter((0..values.len().ilog2() as usize).map(Truth::<WORDS>::variable));
            let value = |case: usize| values.get(case).copied().flatten();
            let (mut draft, care) = (Draft::new(&inputs, set), Truth::from_fn(|case| value(case).is_some()));
            draft.searches = true;
            for bit in 0..outputs {
                let value = Truth::from_fn(|case| value(case).is_some_and(|value| value >> bit & 1 == 1));
                let output = draft.make(Goal { value, care });
                draft.circuit.outputs.push(output);
            }
            let steps = if draft.circuit.gates.len() > outputs { steps } else { 0 };
            minimise(&draft.circuit, &inputs, care, set, steps)
        }
        let values = Vec::from_iter((0..1 << inputs).map(function));
        if inputs <= 6 {
            part::<1>(&values, outputs, self.set, self.steps)
        } else {
            part::<8>(&values, outputs, self.set, self.steps)
        }
    }

    /// A function of a few signals, which it is given as the bits of a number.
    fn apply(&mut self, inputs: &[Literal], function: impl Fn(usize) -> bool) -> Literal {
        let part = self.part(inputs.len(), 1, &|case| Some(function(case).into()));
        self.circuit.include(&part, inputs)[0]
    }

    fn or(&mut self, signals: &[Literal]) -> Literal {
        let three = self.part(3, 1, &|case| Some((case != 0).into()));
        self.or_with(&three, signals)
    }

    fn or_with(&mut self, three: &Circuit, signals: &[Literal]) -> Literal {
        let signal = |index: usize| signals.get(index).copied().unwrap_or(Literal::ZERO);
        let first = self.circuit.include(three, &[signal(1), signal(2), signal(0)])[0];
        match signals.get(3..) {
            None | Some([]) => first,
            Some(rest) => self.or_with(three, &[&[first], rest].concat()),
        }
    }

    /// For each of the nine places, whether its state passes each of some tests.
    fn decode(&mut self, tests: &[&dyn Fn(usize) -> bool]) -> [Vec<Literal>; 9] {
        let passed =
            |state| tests.iter().enumerate().map(|(bit, test)| usize::from(test(state)) << bit).sum();
        let part = self
            .part(self.states.planes(), tests.len(), &|state| self.states.has(state).then(|| passed(state)));
        std::array::from_fn(|place| {
            let cell = self.cell(place);
            self.circuit.include(&part, &cell)
        })
    }

    /// The next state, as a function of the centre's state and of one more signal.
    fn transition(&mut self, signal: Literal, next: impl Fn(usize, bool) -> usize) -> Vec<Literal> {
        let planes = self.states.planes();
        let part = self.part(planes + 1, planes, &|case| {
            self.states.has(case / 2).then(|| next(case / 2, case % 2 == 1))
        });
        let inputs = [&[signal], &self.cell(CENTRE)[..]].concat();
        self.circuit.include(&part, &inputs)
    }

    fn generations(&mut self, rule: &Circuit) -> Vec<Literal> {
        let (count, alive) = (self.states.count(), self.decode(&[&|state| state == 1]).concat());
        let lives = self.circuit.include(rule, &alive)[0];
        self.transition(lives, |state, lives| match state {
            0 | 1 if lives => 1,
            0 => 0,
            _ => (state + 1) % count,
        })
    }

    /// Whether any neighbour's state passes each test. The centre is among them, so that cells share the
    /// gates on each line; no test is used for a centre that passes it.
    fn any_neighbour(&mut self, neighbours: u16, tests: &[&dyn Fn(usize) -> bool]) -> Vec<Literal> {
        let (passes, three) = (self.decode(tests), self.part(3, 1, &|case| Some((case != 0).into())));
        let counts = |place: usize| place == CENTRE || neighbours >> (8 - place) & 1 == 1;
        let any = |test: usize| {
            let signal = |place: usize| if counts(place) { passes[place][test] } else { Literal::ZERO };
            let lines = [0, 3, 6]
                .map(|line| self.or_with(&three, &[signal(line + 1), signal(line), signal(line + 2)]));
            self.or_with(&three, &lines)
        };
        (0..tests.len()).map(any).collect()
    }

    fn marked(&mut self, rule: &Circuit, neighbours: u16) -> Vec<Literal> {
        let is_alive = Circuit::input(CENTRE);
        let lives = self.circuit.include(rule, &Vec::from_iter((0..9).map(Circuit::input)))[0];
        let boundary = self.any_neighbour(neighbours, &[&|state| state == 6])[0];
        let lives = self.apply(&[lives, boundary, is_alive], |case| case & 1 == 1 && case != 0b111);
        let mut next = self.transition(lives, |state, lives| match (state, lives) {
            (6, _) => 6,
            (4 | 8, true) => state - 1,
            (_, true) if state % 2 == 1 => state,
            (_, true) => 1,
            (5, false) => 4,
            (1 | 3 | 7 | 9 | 11, false) => state + 1,
            (_, false) if state % 2 == 1 || state == 14 => 0,
            (_, false) => state,
        });
        if self.states.has(7) {
            self.inherit(&mut next, lives, neighbours);
        }
        if self.states.has(14) {
            self.change_labels(&mut next, lives, neighbours);
            let is_erased = self.decode(&[&|state| matches!(state, 7 | 8 | 13..)])[CENTRE][0];
            let erased = self.apply(&[is_erased, boundary], |case| case == 0b11);
            next.iter_mut().for_each(|bit| *bit = self.apply(&[*bit, erased], |case| case == 0b01));
        }
        next
    }

    /// Under Super, gives a cell that would be born in state 1 the state that its parents agree on.
    fn inherit(&mut self, next: &mut [Literal], lives: Literal, neighbours: u16) {
        // A parent in state 1 or 5 does what a 3 and a 7 do together: it leaves nothing to inherit.
        let [three, seven, nine, eleven] = self.any_neighbour(
            neighbours,
            &[
                &|state| matches!(state, 1 | 3 | 5),
                &|state| matches!(state, 1 | 5 | 7),
                &|state| state == 9,
                &|state| state == 11,
            ],
        )[..] else {
            unreachable!("there are four tests")
        };
        // The parents from state 13 up agree if none has a one in a plane where another has a zero. The
        // highest plane follows from the others.
        let has = |plane: usize, bit: usize| {
            move |state: usize| state >= 13 && state % 2 == 1 && state >> plane & 1 == bit
        };
        let ones = self.any_neighbour(neighbours, &[&has(1, 1), &has(2, 1), &has(3, 1)]);
        let zeros = self.any_neighbour(neighbours, &[&has(1, 0), &has(2, 0), &has(3, 0)]);
        let high = self.or(&[ones[0], zeros[0]]);
        let mixed = (0..3).fold(seven, |mixed, plane| {
            self.apply(&[mixed, ones[plane], zeros[plane]], |case| case & 1 == 1 || case == 0b110)
        });
        let can_inherit = self.decode(&[&|state| state % 2 == 0 && !matches!(state, 4 | 6 | 8)])[CENTRE][0];
        let inherits = self.apply(&[can_inherit, lives], |case| case == 0b11);
        let has_trail =
            self.apply(&[inherits, nine, eleven, three, high], |case| case == 0b011 || case == 0b101);
        let has_none = self.apply(&[inherits, nine, eleven], |case| case == 0b001);
        let is_agreed = self.apply(&[has_none, high, mixed], |case| case == 0b011);
        let is_thirteen = self.apply(&[has_none, mixed, three], |case| case == 0b011);
        next[4] = self.apply(&[is_agreed, ones[1], ones[2], next[4]], |case| {
            case >= 8 || (case & 1 == 1 && case != 0b111)
        });
        let is_eleven = self.apply(&[has_trail, eleven], |case| case == 0b11);
        let fixed = [is_eleven, is_thirteen, self.or(&[has_trail, is_thirteen])];
        for plane in 0..3 {
            let inputs = [is_agreed, ones[plane], fixed[plane], next[plane + 1]];
            next[plane + 1] = self.apply(&inputs, |case| case >= 0b11);
        }
    }

    /// Under Super, changes a label that stays dead when the right state is beside it.
    fn change_labels(&mut self, next: &mut [Literal], lives: Literal, neighbours: u16) {
        const CHANGES: [(usize, usize); 5] = [(16, 14), (18, 22), (20, 18), (22, 20), (24, 18)];
        let is = |wanted: usize| move |state: usize| state == wanted;
        let near = self
            .any_neighbour(neighbours, &[&|state| state % 2 == 1 || state == 14, &is(22), &is(18), &is(20)]);
        let near = [near[0], near[1], near[2], near[3], self.or(&[near[0], near[2]])];
        let own = self.decode(&[&is(16), &is(18), &is(20), &is(22), &is(24)])[CENTRE].clone();
        let changes =
            [0, 1, 2, 3, 4].map(|label| self.apply(&[own[label], near[label], lives], |case| case == 0b011));
        for (plane, bit) in next.iter_mut().enumerate().skip(1) {
            let flips = changes.iter().zip(CHANGES).filter(|(_, (from, to))| (from ^ to) >> plane & 1 == 1);
            let flip = self.or(&Vec::from_iter(flips.map(|(&change, _)| change)));
            *bit = self.apply(&[*bit, flip], |case| case.count_ones() == 1);
        }
    }
}

//! A rule in the form that a search needs.

use lifework::{ErrorKind, Result, Rule, internal};

use super::geometry::{Frame, Point, Turn, dot, plus};

/// The places of a cell's neighbourhood, by their bits in a truth table's index.
pub(crate) const NEIGHBOURHOOD: [Point; 9] =
    [[1, 1], [0, 1], [-1, 1], [1, 0], [0, 0], [-1, 0], [1, -1], [0, -1], [-1, -1]];

#[derive(Debug, Clone)]
pub(crate) struct Law {
    /// Whether a cell that is not dying is alive next, by which cells of its [`NEIGHBOURHOOD`] are alive.
    pub table: [bool; 512],
    /// States past 1 are those of dying cells, under Generations.
    pub states: usize,
    pub is_hexagonal: bool,
    /// The turns of its grid that leave the rule as it is.
    pub turns: Vec<Turn>,
}

impl Law {
    pub fn new(rule: &Rule) -> Result<Self> {
        let refusal = |fault: &str| {
            let advice =
                "choose a two-state or Generations rule without birth on 0, such as B36/S23 or 345/2/4";
            let rule = internal::quoted(&rule.to_string());
            internal::error(
                ErrorKind::Unsupported,
                format!("{rule} cannot be searched, since {fault}; {advice}"),
            )
        };
        let table = internal::truth_table(rule).ok_or_else(|| refusal("it is of another family"))?;
        if table[0] {
            return Err(refusal("it has birth on 0"));
        }
        let is_hexagonal = internal::is_hexagonal(rule);
        let mut law = Self { table, states: rule.states(), is_hexagonal, turns: Turn::all(is_hexagonal) };
        let is_kept = |&turn: &Turn| law.turned(turn) == table;
        law.turns = law.turns.iter().copied().filter(is_kept).collect();
        Ok(law)
    }

    /// The table by which a pattern goes on as before, after a turn. A neighbour that a turn takes out of the
    /// square counts for nothing.
    pub fn turned(&self, turn: Turn) -> [bool; 512] {
        let bits = Self::moved_bits(turn.inverse());
        std::array::from_fn(|cells| {
            let before = (0..9).filter(|bit| cells >> bit & 1 == 1).filter_map(|bit| bits[bit]);
            self.table[before.map(|bit| 1 << bit).sum::<usize>()]
        })
    }

    /// The bit to which a turn takes each of the neighbourhood's.
    pub fn moved_bits(turn: Turn) -> [Option<usize>; 9] {
        NEIGHBOURHOOD.map(|place| NEIGHBOURHOOD.iter().position(|&image| image == turn.of(place)))
    }

    /// Whether a bit of the neighbourhood ever makes a difference.
    pub fn heeds(&self, bit: usize) -> bool {
        (0..512).any(|cells| self.table[cells] != self.table[cells ^ 1 << bit])
    }

    /// Whether the rule lets nothing finite make this move in so many generations.
    ///
    /// A pattern lies behind some straight front, which has to keep up with the move. Few cells behind the front bear
    /// on one that is well ahead of it a generation or two later, so all of their states can be tried. For Life that
    /// gives Conway's limits of c/2 and c/4.
    pub fn forbids(&self, shift: Point, period: i32) -> bool {
        const MOST_TRIED: usize = 10;
        let around = |reach| Frame { corner: [0, 0], size: [1, 1] }.grown(reach).points();
        // Dying cells hold births back, which could help a later one.
        let longest = if self.states == 2 { 2 } else { 1 };
        around(1).filter(|&normal| dot(normal, shift) > 0).any(|normal| {
            (1..=longest).any(|generations| {
                let lead = num_integer::Integer::div_ceil(&(generations * dot(normal, shift)), &period);
                let behind = Vec::from_iter(around(generations).filter(|&point| -dot(normal, point) >= lead));
                behind.len() <= MOST_TRIED
                    && (1..1 << behind.len()).all(|cells| !self.is_alive([0, 0], generations, &behind, cells))
            })
        })
    }

    /// Whether a cell is alive some generations after those of the `places` were that `cells` has a bit for.
    fn is_alive(&self, point: Point, generations: i32, places: &[Point], cells: u32) -> bool {
        if generations == 0 {
            return places.iter().position(|&place| place == point).is_some_and(|bit| cells >> bit & 1 == 1);
        }
        let was_alive =
            |bit: usize| self.is_alive(plus(point, NEIGHBOURHOOD[bit]), generations - 1, places, cells);
        self.table[(0..9).map(|bit| usize::from(was_alive(bit)) << bit).sum::<usize>()]
    }
}

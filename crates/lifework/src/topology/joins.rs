//! How the edges of a grid meet.

use crate::Integer;

crate::named::named! {
    /// What a cell at the edge of a grid sees beyond it.
    ///
    /// ```
    /// assert_eq!("wrap".parse::<lifework::Edges>()?, lifework::Edges::Wrap);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Edges: "kind of edges" {
        /// There are no edges: the world is the infinite plane.
        #[default]
        None = "none",
        /// Cells past the edge are always dead.
        Dead = "dead",
        /// Opposite edges are joined, which makes a torus.
        Wrap = "wrap",
        /// Opposite edges are joined, one pair with a twist: the top and bottom, unless a suffix says otherwise.
        Klein = "klein",
        /// Opposite edges are joined, both pairs with a twist, which makes a cross-surface.
        Cross = "cross",
        /// The top edge is joined to the left and the bottom to the right. The grid must be square.
        Sphere = "sphere",
    }
}

/// [`Edges`], with the details that only a suffix can give. Each pair is for columns, then rows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Joins {
    pub edges: Edges,
    /// Whether columns come in reverse order past the top and bottom, and rows past the sides.
    pub(super) twists: [bool; 2],
    /// How far columns and rows are shifted as they cross an edge. At most one is not 0.
    pub(super) shifts: [i64; 2],
}

impl From<Edges> for Joins {
    fn from(edges: Edges) -> Self {
        let twists = [matches!(edges, Edges::Klein | Edges::Cross), edges == Edges::Cross];
        Self { edges, twists, shifts: [0; 2] }
    }
}

impl Joins {
    /// The cell seen at a column and row outside a grid with these `sides`, counted from its top left cell.
    pub(super) fn locate(self, place: [Integer; 2], sides: [Option<u64>; 2]) -> Option<[Integer; 2]> {
        match self.edges {
            Edges::None | Edges::Dead => None,
            Edges::Sphere => on_sphere([place[0].to_i64()?, place[1].to_i64()?], sides[0]? as i64)
                .map(|place| place.map(Integer::from)),
            Edges::Wrap | Edges::Klein | Edges::Cross => Some([0, 1].map(|axis| {
                let Some(side) = sides[axis] else { return place[axis].clone() };
                // A twist is undone by two crossings, and a shift by as many as the side has lines.
                let crossings =
                    sides[1 - axis].map_or(0, |other| place[1 - axis].modulo(2 * side * other) / other);
                let line = match (self.twists[axis], crossings % 2) {
                    (true, 1) => Integer::from(-1 - self.shifts[axis]) - &place[axis],
                    (true, _) => place[axis].clone(),
                    (false, _) => Integer::from(self.shifts[axis]) * crossings + &place[axis],
                };
                line.modulo(side).into()
            })),
        }
    }
}

/// The cell seen just outside a sphere; nothing further is defined. Past a corner, the corner sees itself.
fn on_sphere([column, row]: [i64; 2], side: i64) -> Option<[i64; 2]> {
    let nearest = [column, row].map(|line| line.clamp(0, side - 1));
    match (column.abs_diff(nearest[0]), row.abs_diff(nearest[1])) {
        (1, 1) => Some(nearest),
        (0, 1) | (1, 0) => Some([nearest[1], nearest[0]]),
        _ => None,
    }
}

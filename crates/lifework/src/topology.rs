//! What lies past an edge.

use std::fmt;
use std::str::FromStr;

use crate::error::quoted;
use crate::{Error, Integer, Rect, Result};

/// The longest side of a grid, as in Golly.
pub(crate) const MAX_SIDE: u64 = 2_000_000_000;

/// What a cell at the edge of a grid sees beyond it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// There are no edges: the world is the infinite plane.
    None,
    /// Cells past the edge are always dead.
    Dead,
    /// Opposite edges are joined, which makes a torus.
    Wrap,
}

impl Edges {
    const NAMES: [(Self, &str); 3] = [(Self::Dead, "dead"), (Self::Wrap, "wrap"), (Self::None, "none")];
}

crate::named::by_name!(Edges, "kind of edges");

/// The size and edges of a world.
///
/// Coordinates are Golly's: x grows right, y grows down, and the top left cell of a W by H grid is
/// at (-floor(W/2), -floor(H/2)). A grid reads and prints as Golly's rule suffix, such as `T80,40`;
/// the infinite plane, which is the default, is the empty string.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    edges: Edges,
    width: Option<u64>,
    height: Option<u64>,
}

impl Default for Grid {
    fn default() -> Self {
        Self { edges: Edges::None, width: None, height: None }
    }
}

impl Grid {
    /// A grid of `width` columns and `height` rows.
    pub fn new(width: u64, height: u64, edges: Edges) -> Result<Self> {
        if edges == Edges::None {
            return Err(Error::argument("a grid with a size needs edges; only the infinite plane has none"));
        }
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            let message =
                format!("a grid cannot be {width}x{height}; each side must be from 1 to {MAX_SIDE}");
            return Err(Error::argument(message));
        }
        Ok(Self { edges, width: Some(width), height: Some(height) })
    }

    /// What lies past the edges.
    pub fn edges(&self) -> Edges {
        self.edges
    }

    /// The number of columns, unless they never end.
    pub fn width(&self) -> Option<u64> {
        self.width
    }

    /// The number of rows, unless they never end.
    pub fn height(&self) -> Option<u64> {
        self.height
    }

    /// The whole of a finite grid.
    pub fn extent(&self) -> Option<Rect> {
        let (width, height) = self.size()?;
        Some(Rect::new(first_line(width), first_line(height), width, height))
    }

    /// The width and height of a finite grid.
    pub(crate) fn size(&self) -> Option<(u64, u64)> {
        self.width.zip(self.height)
    }

    /// The coordinates inside the grid, for a message: "which spans x = -2 to 2 and y = -1 to 1".
    pub(crate) fn span(&self) -> String {
        let range = |side: Option<u64>, axis: char| match side {
            Some(side) => format!("{axis} = {} to {}", first_line(side), first_line(side) + side as i64 - 1),
            None => format!("every {axis}"),
        };
        format!("which spans {} and {}", range(self.width, 'x'), range(self.height, 'y'))
    }

    pub(crate) fn contains(&self, x: &Integer, y: &Integer) -> bool {
        let within =
            |line: &Integer, side| (Integer::ZERO..Integer::from(side)).contains(&(line - first_line(side)));
        self.width.is_none_or(|width| within(x, width)) && self.height.is_none_or(|height| within(y, height))
    }

    /// The cell of the grid that is seen at (`x`, `y`), or `None` past a dead edge.
    pub(crate) fn locate(&self, x: &Integer, y: &Integer) -> Option<(Integer, Integer)> {
        let wrapped = |line: &Integer, side: Option<u64>| match side {
            Some(side) => Integer::from((line - first_line(side)).modulo(side)) + first_line(side),
            None => line.clone(),
        };
        match self.edges {
            Edges::None | Edges::Dead => self.contains(x, y).then(|| (x.clone(), y.clone())),
            Edges::Wrap => Some((wrapped(x, self.width), wrapped(y, self.height))),
        }
    }
}

/// The coordinate of the first of `side` columns or rows.
pub(crate) fn first_line(side: u64) -> i64 {
    -((side / 2) as i64)
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let suffix: String = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        let refuse = || {
            let advice = "write it like T80,40 for a torus or P80,40 for dead edges";
            Error::argument(format!("cannot read the grid {}: {advice}", quoted(text)))
        };
        let (edges, sides) = match suffix.split_at_checked(1) {
            Some(("P", sides)) => (Edges::Dead, sides),
            Some(("T", sides)) => (Edges::Wrap, sides),
            _ if suffix.is_empty() => return Ok(Self::default()),
            _ => return Err(refuse()),
        };
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));
        Self::new(width.parse().map_err(|_| refuse())?, height.parse().map_err(|_| refuse())?, edges)
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.edges {
            Edges::None => return Ok(()),
            Edges::Dead => 'P',
            Edges::Wrap => 'T',
        };
        write!(formatter, "{letter}{},{}", self.width.unwrap_or(0), self.height.unwrap_or(0))
    }
}

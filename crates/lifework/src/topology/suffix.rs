//! Golly's notation for grids, which follows a rule after a colon.

use std::fmt;
use std::str::FromStr;

use super::{Edges, Grid, Joins};
use crate::error::quoted;
use crate::{Error, Result};

const LETTERS: [(char, Edges); 5] =
    [('P', Edges::Dead), ('T', Edges::Wrap), ('K', Edges::Klein), ('C', Edges::Cross), ('S', Edges::Sphere)];

/// A length, which is 0 for an infinite side, with `*` for a twist and then any shift: `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    length: u64,
    is_twisted: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (text, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (length, is_twisted) = text.strip_suffix('*').map_or((text, false), |length| (length, true));
        let shift = if shift.is_empty() { 0 } else { shift.parse().ok()? };
        Some(Self { length: if length.is_empty() { 0 } else { length.parse().ok()? }, is_twisted, shift })
    }
}

impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let suffix = text.split_whitespace().collect::<String>().to_ascii_uppercase();
        if suffix.is_empty() {
            return Ok(Self::default());
        }
        let refuse = |cause: &str| Error::argument(format!("cannot read the grid {}: {cause}", quoted(text)));
        let (edges, sides) = split(&suffix).ok_or_else(|| refuse("write it like T80,40, with P for dead edges, T for a torus, K for a Klein bottle, C for a cross-surface or S for a sphere"))?;
        let joins = joins(edges, sides).map_err(refuse)?;
        Self::joined(sides.map(|side| (side.length > 0).then_some(side.length)), joins)
    }
}

fn split(suffix: &str) -> Option<(Edges, [Side; 2])> {
    let (edges, sides) =
        LETTERS.iter().find_map(|&(letter, edges)| Some((edges, suffix.strip_prefix(letter)?)))?;
    let (width, height) = sides.split_once(',').unwrap_or((sides, ""));
    let width = Side::parse(width).filter(|_| !sides.is_empty())?;
    let height =
        if height.is_empty() { Side { is_twisted: false, shift: 0, ..width } } else { Side::parse(height)? };
    Some((edges, [width, height]))
}

fn joins(edges: Edges, sides: [Side; 2]) -> Result<Joins, &'static str> {
    let mut joins = Joins { shifts: sides.map(|side| side.shift), ..edges.into() };
    match (edges, sides.map(|side| side.is_twisted)) {
        (Edges::Klein, [true, true]) => return Err("only one side of a Klein bottle has a *"),
        (Edges::Klein, [across, _]) => joins.twists = [across, !across],
        (_, [false, false]) => {}
        _ => return Err("only a Klein bottle has a *"),
    }
    match joins.shifts.map(|shift| shift != 0) {
        [false, false] => Ok(joins),
        [true, true] => Err("only one side can have a shift"),
        shifted if edges == Edges::Wrap || edges == Edges::Klein && shifted == joins.twists => Ok(joins),
        _ => Err("only a torus, or the twisted side of a Klein bottle, can have a shift"),
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Joins { edges, twists, shifts } = self.joins;
        let Some((letter, _)) = LETTERS.iter().find(|&&(_, known)| known == edges) else { return Ok(()) };
        let [width, height] = [0, 1].map(|axis| {
            let twist = if edges == Edges::Klein && twists[axis] { "*" } else { "" };
            let shift = if shifts[axis] == 0 { String::new() } else { format!("{:+}", shifts[axis]) };
            format!("{}{twist}{shift}", self.sides[axis].unwrap_or(0))
        });
        match edges {
            Edges::Sphere => write!(formatter, "{letter}{width}"),
            _ => write!(formatter, "{letter}{width},{height}"),
        }
    }
}

//! Searching for a ship of a given width, row by row, after David Eppstein's "Searching for Spaceships".
//!
//! The rows of all generations make one sequence (`band`), in which the latest few decide what can follow. A ship is
//! a path from empty rows back to empty rows, and since there are only so many states, the search ends although the
//! ship may have any length. Nearly all of the time goes on looking ahead (`chain`).

mod band;
mod chain;
mod guide;
mod relation;
mod ship;
mod tables;

use std::sync::Arc;

pub(crate) use band::{Band, WIDEST, can_look_ahead};
use chain::Chain;
use guide::{Automaton, Guide};
pub(crate) use ship::Limits;
use ship::{Ship, Shipyard};
use tables::{Halved, Tables, WIDEST_WHOLE, Whole};

use crate::method::{Memo, Method, Piece, Walk};

/// The search goes so many rows deeper in each round.
const ROWS_A_ROUND: usize = 2;

/// What a search by rows is asked, beside its band.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Request {
    pub limits: Limits,
    /// The most rows that a box has along the ship's path.
    pub length: Option<i32>,
    pub wants_all: bool,
    pub piece: Piece,
    pub threads: usize,
    pub bytes: u64,
}

/// About how many bytes the tables of one relation take.
fn table_bytes(bits: u32) -> u64 {
    match bits {
        ..=WIDEST_WHOLE => 16 << (3 * bits),
        _ => (64 << (3 * bits.div_ceil(2))) * if bits >= 10 { 4 } else { 1 },
    }
}

/// The search, unless it needs more memory than it may have.
pub(crate) fn row_by_row(band: Band, request: Request) -> Option<Box<dyn Method>> {
    let Request { limits, length, wants_all, bytes, .. } = request;
    let period = band.period;
    let has_tables = band.can_look_ahead && table_bytes(band.bits) * band.relations.len() as u64 <= bytes / 2;
    // Without its tables the search has another tree, which would not be cut into the same pieces as the others'.
    if has_tables != band.can_look_ahead && request.piece.count > 1 {
        return None;
    }
    // A row of generation 0 comes here, after as many empty rows as anything looks back.
    let start = (band.memory + 4 * period).next_multiple_of(period);
    let span = |length| {
        (length as usize - 1) * period + (period - 1) * band.lag + num_integer::gcd(period, band.lag)
    };
    let end = length.map_or(usize::MAX / 2, |length| start + span(length));
    let counts_exactly = band.lag > 0 || band.steps[0].dying.is_empty();
    let takes_any = !wants_all && length.is_none() && (limits.population.is_none() || counts_exactly);
    let generations = (0..period).map(|place| band.row_at(place as isize).1 as usize).collect();
    let (bits, is_sheared) = (band.bits, band.relations.iter().any(|relation| relation.shears != [0, 0]));
    let memo = takes_any.then(|| Memo::new(bytes / 4));
    // In a box, ships that follow each other are a further solution.
    let allows_gaps = length.is_some() && wants_all;
    let yard =
        Arc::new(Shipyard { band: Arc::new(band), limits, start, end, allows_gaps, memo, generations });
    Some(match (bits, is_sheared) {
        _ if !has_tables => walk(yard, request, |yard| Automaton::new(yard.band.clone())),
        (..=WIDEST_WHOLE, _) => chained::<1, Whole>(yard, request),
        (7, false) => chained::<2, Halved<2, 1, false>>(yard, request),
        (8, false) => chained::<4, Halved<4, 1, false>>(yard, request),
        (9, false) => chained::<8, Halved<8, 1, false>>(yard, request),
        (10, false) => chained::<16, Halved<16, 1, false>>(yard, request),
        (11, false) => chained::<32, Halved<32, 2, false>>(yard, request),
        (_, false) => chained::<64, Halved<64, 2, false>>(yard, request),
        (7, true) => chained::<2, Halved<2, 1, true>>(yard, request),
        (8, true) => chained::<4, Halved<4, 1, true>>(yard, request),
        (9, true) => chained::<8, Halved<8, 1, true>>(yard, request),
        (10, true) => chained::<16, Halved<16, 2, true>>(yard, request),
        (_, true) => chained::<32, Halved<32, 2, true>>(yard, request),
    })
}

fn chained<const W: usize, T: Tables<W>>(yard: Arc<Shipyard>, request: Request) -> Box<dyn Method> {
    let tables = Arc::<[T]>::from_iter(yard.band.relations.iter().map(T::new));
    walk(yard, request, move |yard| {
        Chain::<W, T>::new(yard.band.clone(), tables.clone(), yard.start, yard.end)
    })
}

fn walk<G: Guide + 'static>(
    yard: Arc<Shipyard>,
    request: Request,
    guide: impl Fn(&Shipyard) -> G + Send + Sync + 'static,
) -> Box<dyn Method> {
    let stride = request.length.is_none().then_some(yard.band.period.max(2) * ROWS_A_ROUND);
    let plant = move || Ship::new(yard.clone(), guide(&yard));
    Box::new(Walk::new(plant, stride, request.threads, request.bytes / 4).of_piece(request.piece))
}

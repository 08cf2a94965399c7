//! Windows that are advanced together, several to a square where they fit.
//!
//! A glider fills three of a window's 64 columns, and cells spread by a column a generation at most.
//! So the live columns of a narrow window are cut out with that margin on each side, and laid beside
//! those of other windows, which they cannot touch.
//!
//! Which windows are narrow cannot be predicted, so each kind is a set of bits with a loop of its own.

use std::hint::select_unpredictable;

use crate::backend::Schedule;
use crate::isa::{Isa, Vector};
use crate::ones;
use crate::square::Square;

/// The windows in a batch: enough to keep the processor busy, and few enough to stay in its first cache.
pub(super) const WINDOWS: usize = 32;
/// The most columns, with margins, that are worth moving.
const NARROW: u32 = 32;

/// Where a narrow window was laid.
#[derive(Clone, Copy, Default)]
struct Position {
    host: usize,
    /// How far the window was rotated to the right.
    rotation: u32,
    /// The columns of the host that the window has.
    columns: u64,
}

pub(super) struct WindowBatch {
    squares: [Square; WINDOWS],
    /// For each window, a bit for each column with a live cell.
    live: [u64; WINDOWS],
    positions: [Position; WINDOWS],
}

impl WindowBatch {
    pub fn new() -> Box<Self> {
        let (live, positions) = Default::default();
        Box::new(Self { squares: [Square::EMPTY; WINDOWS], live, positions })
    }

    /// Fills a window with `rows(index)` for each vector, and tells whether it is empty.
    #[inline(always)]
    pub fn fill<I: Isa>(&mut self, isa: I, window: usize, rows: impl Fn(usize) -> I::Vector) -> bool {
        let mut live = isa.zero();
        Square::for_each_index::<I>(
            #[inline(always)]
            |index| {
                let rows = rows(index);
                self.squares[window].set_vector(index, rows);
                live = live.or(rows);
            },
        );
        self.live[window] = live.words().iter().fold(0, |all, word| all | word);
        self.live[window] == 0
    }

    /// Advances a set of windows that are not empty, and returns those that it moved.
    #[inline(always)]
    pub fn advance<I: Isa>(&mut self, isa: I, windows: u64, schedule: &Schedule, generations: u32) -> u64 {
        let mut narrow = 0;
        for window in ones(windows) {
            narrow |= u64::from(width(self.live[window % WINDOWS], generations) <= NARROW) << window;
        }
        let hosts = self.pack(isa, narrow, generations);
        Square::advance_some(&mut self.squares, windows & !narrow | hosts, isa, schedule, generations);
        narrow
    }

    /// Lays the narrow windows side by side in the squares of some of them, which it returns.
    #[inline(always)]
    fn pack<I: Isa>(&mut self, isa: I, narrow: u64, generations: u32) -> u64 {
        let (mut hosts, mut host, mut taken) = (0, 0, 64);
        for window in ones(narrow).map(|window| window % WINDOWS) {
            let (live, width) = (self.live[window], width(self.live[window], generations));
            let fits = taken + width <= 64;
            (host, taken) = select_unpredictable(fits, (host, taken), (window, 0));
            let rotation = (taken + generations).wrapping_sub(live.trailing_zeros()) % 64;
            self.positions[window] = Position { host, rotation, columns: ((1 << width) - 1) << taken };
            let kept = isa.splat(u64::from(fits).wrapping_neg());
            for index in 0..Square::vectors::<I>() {
                let rows = self.squares[window].vector(isa, index).rotate_up(rotation);
                let shared = &mut self.squares[host];
                shared.set_vector(index, shared.vector(isa, index).and(kept).or(rows));
            }
            hosts |= 1 << host;
            taken += width;
        }
        hosts
    }

    /// How many columns the live cells of a window spanned when it was filled. It is not empty.
    #[inline(always)]
    pub fn live_width(&self, window: usize) -> usize {
        width(self.live[window], 0) as usize
    }

    /// A vector of a window that was not moved.
    #[inline(always)]
    pub fn rows<I: Isa>(&self, isa: I, window: usize, index: usize) -> I::Vector {
        self.squares[window].vector(isa, index)
    }

    /// The vectors of a window that was moved. What has spread past one side comes back in the other's halo.
    #[inline(always)]
    pub fn moved_rows<I: Isa>(&self, isa: I, window: usize) -> impl Fn(usize) -> I::Vector {
        let Position { host, rotation, columns } = self.positions[window];
        #[inline(always)]
        move |index| {
            self.rows(isa, host % WINDOWS, index)
                .and(isa.splat(columns))
                .rotate_up(rotation.wrapping_neg() % 64)
        }
    }
}

/// The number of columns that can be alive after some generations.
#[inline(always)]
fn width(live: u64, generations: u32) -> u32 {
    64 - live.trailing_zeros() - live.leading_zeros() + 2 * generations
}

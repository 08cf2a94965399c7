//! How a grid is cut into patches, one to a lane, and how the work on them is blocked for cache.

use crate::InstructionSet;

/// One side of the grid, cut into patches that all store the same number of lines.
///
/// Where the side does not divide evenly, the first few patches are *short*: their last line is a
/// copy of the next patch's first. The kernel keeps both copies right without knowing of them.
#[derive(Debug, Clone, Copy)]
pub struct Axis {
    /// The lines of the grid.
    pub side: usize,
    /// The number of patches: a power of two, no larger than the side.
    pub patches: usize,
    /// The lines stored for each patch.
    pub lines: usize,
    short_patches: usize,
}

impl Axis {
    /// A side in at most this many patches.
    pub fn new(side: usize, most_patches: usize) -> Self {
        let patches = 1 << side.min(most_patches).ilog2();
        let lines = side.div_ceil(patches);
        Self { side, patches, lines, short_patches: lines * patches - side }
    }

    #[inline]
    pub(super) fn is_short(&self, patch: usize) -> bool {
        patch < self.short_patches
    }

    /// The line of the grid at which a patch starts.
    #[inline]
    pub(super) fn start(&self, patch: usize) -> usize {
        patch * self.lines - patch.min(self.short_patches)
    }

    /// The patch that a line of the grid belongs to, and the line within it.
    #[inline]
    pub(super) fn find(&self, line: usize) -> (usize, usize) {
        let patch = match line < self.start(self.short_patches) {
            true => line / (self.lines - 1),
            false => (line + self.short_patches) / self.lines,
        };
        (patch, line - self.start(patch))
    }

    /// As [`find`](Self::find), and then the copy at the end of the patch before, if that is short.
    #[inline]
    pub(super) fn copies(&self, line: usize) -> impl Iterator<Item = (usize, usize)> {
        let (patch, within) = self.find(line);
        let copy =
            (within == 0 && patch > 0 && self.is_short(patch - 1)).then(|| (patch - 1, self.lines - 1));
        std::iter::once((patch, within)).chain(copy)
    }

    /// One if any patch is short, and zero otherwise.
    #[inline]
    pub(super) fn overlap(&self) -> usize {
        usize::from(self.short_patches > 0)
    }
}

/// Patch (column, row) is in lane `column + columns.patches * row`.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    /// How the width is cut.
    pub columns: Axis,
    /// How the height is cut.
    pub rows: Axis,
    /// The bits in a state. A stored column has a vector for each, side by side.
    pub planes: usize,
}

/// A cell's first vector, counted from the first stored row's first ghost column, and its lane.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub vector: usize,
    pub lane: usize,
}

/// What the nearest two caches can be trusted to hold, on any processor of the last ten years.
const FIRST_CACHE_BYTES: usize = 30 << 10;
const SECOND_CACHE_BYTES: usize = 400 << 10;

impl Layout {
    /// The cut that should be fastest on one thread.
    pub fn new(set: InstructionSet, width: usize, height: usize, planes: usize) -> Self {
        Self::for_bands(set, (width, height), planes, 1)
    }

    /// The cut that should be fastest in so many bands, which are no more than are [useful](Self::useful_bands) to
    /// [that for one](Self::new). Wide patches spend less on seams, until rows outgrow the cache. Narrow ones
    /// have less to pass between bands.
    pub fn for_bands(
        set: InstructionSet,
        (width, height): (usize, usize),
        planes: usize,
        bands: usize,
    ) -> Self {
        /// A vector takes as long to reach another core as so many take to step.
        const CROSSING: usize = 9;
        let cuts = (0..=set.lanes().ilog2()).map(|power| {
            let columns = Axis::new(width, 1 << power);
            Self { columns, rows: Axis::new(height, set.lanes() / columns.patches), planes }
        });
        let cost = |layout: &Self| {
            let depth = layout.blocking(set, bands).depth;
            let rows = (layout.rows.lines / bands).next_multiple_of(2) + depth;
            let crossing = if bands > 1 { 2 * CROSSING * layout.stride() } else { 0 };
            let row_bytes = layout.stride() * set.vector_bytes();
            (rows * (layout.stride() + 2 * planes) + crossing) as f64
                * (1.0 + (row_bytes as f64 / 2400.0).log2().max(0.0) / 2.0)
        };
        let cuts = cuts.filter(|layout| layout.useful_bands() >= bands);
        cuts.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("there is always a cut")
    }

    /// The vectors in a stored row: its columns, made even, and a ghost column at each end.
    #[inline]
    pub fn stride(&self) -> usize {
        (self.columns.lines.next_multiple_of(2) + 2) * self.planes
    }

    /// The vectors in all stored rows.
    #[inline]
    pub fn vectors(&self) -> usize {
        self.stride() * self.rows.lines
    }

    #[inline]
    pub(super) fn lanes(&self) -> usize {
        self.columns.patches * self.rows.patches
    }

    /// The column and row of the patch in a lane. Spare lanes repeat the patches.
    #[inline]
    pub(super) fn patch(&self, lane: usize) -> (usize, usize) {
        (lane & (self.columns.patches - 1), lane >> self.columns.patches.ilog2() & (self.rows.patches - 1))
    }

    /// Where a cell of the grid is, and then any copies of it.
    pub(super) fn spots(&self, column: usize, row: usize) -> impl Iterator<Item = Spot> {
        self.rows.copies(row).flat_map(move |(patch_row, row)| {
            self.columns.copies(column).map(move |(patch_column, column)| Spot {
                vector: row * self.stride() + (1 + column) * self.planes,
                lane: patch_column + self.columns.patches * patch_row,
            })
        })
    }

    /// The most bands worth sharing the rows among: each must outweigh its halos and the waiting.
    pub fn useful_bands(&self) -> usize {
        (self.vectors() / 1024).min(self.rows.lines / 32).max(1)
    }

    /// The sizes of loops that suit the caches.
    pub fn blocking(&self, set: InstructionSet, bands: usize) -> Blocking {
        /// Keeps a batch, which cannot be interrupted, to a fraction of a second.
        const MOST_VECTOR_STEPS: usize = 1 << 26;
        let (rows, row_bytes) = (self.rows.lines / bands, self.stride() * set.vector_bytes());
        // A wave of n generations has 2n + 2 rows in hand.
        let fitting = |bytes: usize| (bytes / row_bytes / 2).saturating_sub(1);
        let wanted = if rows * row_bytes <= FIRST_CACHE_BYTES { 1 } else { (rows / 64).max(1) };
        let wanted = if bands > 1 { wanted.max((rows / 8).clamp(4, 8)) } else { wanted };
        let most = fitting(SECOND_CACHE_BYTES).min(MOST_VECTOR_STEPS * bands / self.vectors()).clamp(4, 32);
        let depth: usize = 1 << wanted.min(most).min(rows - self.rows.overlap()).ilog2();
        let wave = match fitting(FIRST_CACHE_BYTES) {
            0 | 1 => depth,
            wave => depth.div_ceil(depth.div_ceil(wave)),
        };
        let prefetches =
            if rows * row_bytes > 8 * SECOND_CACHE_BYTES { (2 * row_bytes).div_ceil(64 * depth) } else { 0 };
        Blocking { depth, wave, prefetches, stretch: fitting(SECOND_CACHE_BYTES / 2).max(1) }
    }
}

/// The sizes of the loops of a pass over a band.
#[derive(Debug, Clone, Copy)]
pub struct Blocking {
    /// Generations in a batch, and so rows in a halo. A power of two, as many periods are.
    pub depth: usize,
    /// Generations that move down the rows together, in the first cache.
    pub wave: usize,
    /// Pairs of rows that every wave of a batch crosses before any goes further, in the second cache.
    pub stretch: usize,
    /// Cache lines to ask for at each step, to keep ahead of the pass.
    pub prefetches: usize,
}

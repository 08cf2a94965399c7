//! Advancing a world that is cut into tiles, with temporal blocking.
//!
//! A *visit* puts a tile and some of its neighbours' cells in a 64x64 *window*, advances that by up
//! to [`HALO`] generations, and keeps the middle, which is still right. The middle lies `HALO` cells
//! from the window's corner, so the tiles move: right and down in one step, and back in the next.
//!
//! ```text
//! phase 0   |  tile 0  |  tile 1  |  tile 2  |
//!           [ window 0    ]
//! phase 1     |  tile 0  |  tile 1  |  tile 2  |
//!                     [    window 1 ]
//! phase 0   |  tile 0  |  tile 1  |  tile 2  |
//! ```
//!
//! A window therefore needs three neighbours and not eight. A tile keeps a square for each phase, and
//! a step reads one phase and writes the other, so one that is cut short has spoiled nothing. If a
//! window is as it was two steps ago, the square already holds the result, and the tile sleeps.

mod axis;
mod border;
mod page;
mod small;
mod step;
mod visit;
mod window;
mod window_batch;
mod work_list;

pub use axis::Axis;
pub use page::{HALO, Job, PAGE, Page, Place, TILE_SIDE, Tile, population};
pub use small::SmallResults;
pub use step::Step;
pub use window::reached_from;
pub use work_list::WorkList;

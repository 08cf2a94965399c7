//! The loops of the moving tiles. The library's `engine/moving_tiles/mod.rs` explains *visits* and *windows*.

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
pub use step::{SmallResults, Step};
pub use window::reached_from;
pub use work_list::WorkList;

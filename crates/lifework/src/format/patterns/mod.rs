//! The formats that hold cells, a file or a folder each.
//!
//! Beside them, [`detect`] tells them apart, [`post`] finds a pattern in a forum post, [`several`] cuts a
//! text into its patterns, [`whole`] chooses between RLE and macrocell, and [`shared`] is what they are
//! built from.

pub(super) mod apgcode;
pub(super) mod bits;
pub(super) mod coordinates;
pub(super) mod dblife;
pub(super) mod detect;
pub(super) mod json_rows;
pub(super) mod life105;
pub(super) mod life106;
pub(super) mod macrocell;
pub(super) mod mcell;
pub(super) mod npy;
pub(super) mod packed;
pub(super) mod pbm;
pub(super) mod plaintext;
pub(super) mod post;
pub(super) mod rle;
pub(super) mod several;
pub(super) mod shared;
pub(super) mod text;
mod whole;

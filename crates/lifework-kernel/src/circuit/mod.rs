//! Rules as logic gates. A circuit never asks where in the world a lane is: it is given the vectors
//! that hold each lane's neighbours.

mod counting;
mod life;
mod network;
mod program;
mod schedule;
mod sums;
mod table;

pub(crate) use network::Network;
pub(crate) use program::{Program, with_circuit};
pub use schedule::Schedule;
pub(crate) use sums::{Circuit, Pair, Sum};
pub use table::{Counts, Table};

//! Work that may take long, on a copy of the world.

mod exercises;
mod export;
mod identify;

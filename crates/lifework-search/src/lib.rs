//! Find still lifes, oscillators, spaceships and parents in Life and its relatives, or prove that there are none.
//!
//! ```
//! use lifework_search::Search;
//!
//! let ship = Search::of_width(5).period(4).moving(2, 0).smallest().first()?.unwrap();
//! assert_eq!((ship.population(), ship.apgcode()), (9, Some("xq4_6frc")));
//! # Ok::<(), lifework::Error>(())
//! ```
//!
//! A [`Search`] is the question, and [`Searching`] the work, which a [`Job`](lifework::Job) can watch, stop, save and
//! resume. There is no method to choose: backtracking, clause learning and a search row by row race on all threads.
//!
//! Everything documented here keeps working in later releases.

mod cells;
mod digest;
mod method;
mod question;
mod race;
mod rows;
mod searching;
mod space;

#[cfg(test)]
mod tests;

/// Has the examples of every release run against this build. They are here so that they can use both crates.
#[cfg(doctest)]
#[doc = include_str!("../../lifework/tests/fixtures/examples.md")]
struct Released;

pub use question::{Search, Solution, Template};
pub use searching::{Outcome, Searching, Watch};
pub use space::Likeness;

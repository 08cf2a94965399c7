//! Why a viewer did not do as it was asked. Each front end words these for its own controls.

use lifework::Integer;

/// A value, or the reason that there is none.
pub type Result<T> = std::result::Result<T, Error>;

/// A refusal, which has changed nothing.
#[derive(Debug)]
pub enum Error {
    /// The library refused.
    World(lifework::Error),
    /// The generation is before the run's first.
    BeforeStart {
        /// The run's first generation.
        earliest: Integer,
        /// Whether the run starts at an edit of a later generation than the world's first, past which undo goes.
        was_edited: bool,
    },
    /// No change is left to take back.
    NothingToUndo,
    /// No change has been taken back.
    NothingToRedo,
    /// No cells are selected.
    NoSelection,
    /// Nothing has been copied.
    NothingCopied,
    /// A pattern to be placed has no live cell.
    NothingToPlace,
    /// The selected cells would go round the grid and fall on each other.
    OverlapsItself,
    /// Single cells cannot be told apart at this zoom.
    TooFarToDraw,
}

impl From<lifework::Error> for Error {
    fn from(error: lifework::Error) -> Self {
        Self::World(error)
    }
}

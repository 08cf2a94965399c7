//! The characters that people draw cells with.

const LIVE: &str = "Oo*#Xx@+1█■●";
const DEAD: &str = ".-_0·░□○";

pub(crate) fn is_live_mark(mark: char) -> bool {
    LIVE.contains(mark)
}

/// Whether a mark stands for a dead cell. A space does not count, since it is a dead cell only in a picture
/// that has no other mark for one.
pub(crate) fn is_dead_mark(mark: char) -> bool {
    DEAD.contains(mark)
}

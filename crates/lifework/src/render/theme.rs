//! Light and dark pictures.

crate::named::named! {
    /// The colours of a picture.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Theme: "theme" {
        /// Dark cells on white.
        #[default]
        Light = "light",
        /// Bright cells on near black.
        Dark = "dark",
    }
}

impl Theme {
    /// Red, green and blue for dead cells, live ones, lines, and what is outside the grid.
    pub(super) fn basics(self) -> [[u8; 3]; 4] {
        match self {
            Self::Light => [[255, 255, 255], [20, 30, 55], [226, 229, 234], [205, 209, 216]],
            Self::Dark => [[13, 17, 23], [150, 240, 200], [30, 36, 46], [48, 54, 66]],
        }
    }
}

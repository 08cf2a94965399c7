//! Random cells, by the method that the manual gives under "Random grids".

/// `fn random_word(fill: Fill, column: u32, y: u32) -> u32`
pub(crate) const SHADER: &str = include_str!("shader/random.wgsl");

/// A random field of cells.
#[derive(Debug, Clone, Copy)]
pub struct Fill {
    /// The first output of SplitMix64 from the seed.
    pub key: u64,
    /// The density in units of 2^-64.
    pub threshold: u128,
}

impl Fill {
    /// The field as the shader's `Fill` has it.
    pub(crate) fn words(self) -> [u32; 5] {
        let Self { key, threshold } = self;
        [key as u32, (key >> 32) as u32, threshold as u32, (threshold >> 32) as u32, (threshold >> 64) as u32]
    }
}

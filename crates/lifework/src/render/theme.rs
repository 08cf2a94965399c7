//! Colours, and their places in a picture's palette.

/// The colours of a picture.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark cells on white.
    #[default]
    Light,
    /// Bright cells on near black.
    Dark,
}

crate::named::by_name!(Theme, "theme");

/// The palette runs from dead, at 0, through shades to alive.
const ALIVE: u8 = 29;
pub(super) const LINE: u8 = 30;
pub(super) const OUTSIDE: u8 = 31;

impl Theme {
    const NAMES: [(Self, &str); 2] = [(Self::Light, "light"), (Self::Dark, "dark")];

    /// Red, green and blue for each place.
    pub(super) fn palette(self) -> Vec<u8> {
        let [dead, alive, line, outside]: [[u8; 3]; 4] = match self {
            Self::Light => [[255, 255, 255], [20, 30, 55], [226, 229, 234], [205, 209, 216]],
            Self::Dark => [[13, 17, 23], [150, 240, 200], [30, 36, 46], [48, 54, 66]],
        };
        let mix = |step: u8, from: u8, to: u8| {
            (i32::from(from) + (i32::from(to) - i32::from(from)) * i32::from(step) / i32::from(ALIVE)) as u8
        };
        let shades = (0..=ALIVE).map(|step| std::array::from_fn(|part| mix(step, dead[part], alive[part])));
        shades.chain([line, outside]).flatten().collect()
    }
}

/// The shade for a live fraction. Large patterns are mostly empty, so even the least shows clearly.
pub(super) fn shade(density: f32) -> u8 {
    match density {
        0.0 => 0,
        1.0 => ALIVE,
        _ => (f32::from(ALIVE) * (0.45 + 0.55 * density.sqrt().sqrt())).round() as u8,
    }
}

//! A colour for each dot of a picture.

use lifework::{Theme, World};

use crate::ages::Ages;
use crate::scene::Picture;

/// Red, green, blue and opacity.
pub type Pixel = [u8; 4];
type Colour = [u8; 3];

const STAMP: Pixel = [244, 114, 182, 255];
/// Ages cost time, and cannot be made out in more cells than this.
const MOST_AGED_CELLS: usize = 600_000;
/// For so many generations, a cell that has died leaves a trace.
const TRACE: f32 = 14.0;

/// Colours cells by their states; or two states by age, and from further away by density.
#[derive(Default)]
pub struct Colouring {
    /// The light or the dark colours.
    pub theme: Theme,
    /// Whether all live cells of a two-state rule have one colour.
    pub is_plain: bool,
    ages: Ages,
}

impl Colouring {
    /// Takes the cells of the next picture as old.
    pub fn forget_ages(&mut self) {
        self.ages = Ages::default();
    }

    /// The colour of an age, from a new cell at 0 to an old one at 1.
    fn gradient(&self, along: f32) -> Colour {
        let stops = match self.theme {
            Theme::Dark => [[214, 255, 232], [94, 234, 178], [56, 189, 248], [129, 140, 248]],
            _ => [[6, 168, 120], [10, 134, 150], [34, 92, 190], [49, 46, 129]],
        };
        let first = ((3.0 * along) as usize).min(2);
        mix(stops[first], stops[first + 1], 3.0 * along - first as f32)
    }

    /// The dots of a picture of `world` at some generation, row by row. The dots of a `stamp` lie over them.
    pub fn pixels(
        &mut self,
        picture: &Picture,
        (world, generation): (&World, &lifework::Integer),
        stamp: Option<&World>,
    ) -> lifework::Result<Vec<Pixel>> {
        let (window, colours) = (picture.camera.window(), self.theme.colours(world.rule()));
        let (dead, densities) = (colours[0], &picture.densities);
        let shows_ages = !self.is_plain && window.zoom == 0 && densities.len() <= MOST_AGED_CELLS;
        let mut pixels = match &picture.states {
            Some(states) => Vec::from_iter(states.iter().map(|&state| opaque(colours[usize::from(state)]))),
            None if shows_ages => {
                let by_age: [Pixel; 512] = std::array::from_fn(|index| match index as f32 - 256.0 {
                    age @ 1.0.. => opaque(self.gradient((age.log2() / 6.0).min(1.0))),
                    age => opaque(mix(dead, self.gradient(0.6), 0.2 * (1.0 + age / TRACE).max(0.0).powi(2))),
                });
                let ages = self.ages.update(window.corner.clone(), window.columns, generation, densities);
                Vec::from_iter(ages.iter().map(|age| by_age[(age + 256) as usize]))
            }
            None => self.by_density(densities, dead, colours[1]),
        };
        if !shows_ages {
            self.forget_ages();
        }
        if let Some(stamp) = stamp {
            let ((x, y), size) = (&window.corner, (window.columns, window.rows));
            let stamped = stamp.densities(x, y, size, window.zoom as u32)?;
            for (dot, _) in pixels.iter_mut().zip(stamped).filter(|&(_, density)| density > 0.0) {
                *dot = STAMP;
            }
        }
        Ok(pixels)
    }

    /// Shades dots by density. The scale is logarithmic and starts at the fullest dot, since a large pattern
    /// is mostly empty.
    fn by_density(&self, densities: &[f32], dead: Colour, alive: Colour) -> Vec<Pixel> {
        const SHADES: usize = 24;
        let shades: [Pixel; SHADES] = std::array::from_fn(|shade| {
            let along = shade as f32 / (SHADES - 1) as f32;
            let colour = if self.is_plain { alive } else { self.gradient(0.2 + 0.8 * along) };
            opaque(mix(colour, dead, if self.is_plain { 0.5 } else { 0.2 } * along))
        });
        // The bits of a positive float grow as its logarithm does. A shade is a quarter of a halving.
        let fullest = densities.iter().map(|density| density.to_bits()).max().unwrap_or(0);
        let shade = |bits: u32| shades[(((fullest - bits) >> 21) as usize).min(SHADES - 1)];
        let dead = opaque(dead);
        let pixel = |&density: &f32| if density == 0.0 { dead } else { shade(density.to_bits()) };
        densities.iter().map(pixel).collect()
    }
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|part| {
        (f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share).round() as u8
    })
}

fn opaque([red, green, blue]: Colour) -> Pixel {
    [red, green, blue, u8::MAX]
}

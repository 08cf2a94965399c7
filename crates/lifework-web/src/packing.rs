//! A world as it goes to another worker, into a link or into the browser's store.

use lifework::{Integer, World};
use serde::Serialize;
use tsify::Tsify;

use crate::error::Result;
use crate::request::plain_loader;

/// A thumbnail has at most so many dots each way.
const THUMBNAIL_DOTS: u32 = 64;

/// Everything about a world, its rule table included.
pub fn pack(world: &World) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    world.write_compact(&mut bytes)?;
    Ok(bytes)
}

pub fn unpack(bytes: &[u8]) -> Result<World> {
    Ok(plain_loader().stored().parse(bytes)?)
}

/// What a list shows of a world.
#[derive(Serialize, Tsify)]
pub struct Preview {
    rule: String,
    population: String,
    /// The width of the thumbnail.
    columns: usize,
    /// For each dot of the thumbnail, row by row, how opaque it is from 0 to 255.
    shades: Vec<u8>,
}

impl Preview {
    pub fn of(world: &World) -> Result<Self> {
        let (rule, population) = (world.rule().to_string(), world.population().to_string());
        let Some(bounds) = world.bounds_with_marks() else {
            return Ok(Self { rule, population, columns: 1, shades: vec![0] });
        };
        let longer = bounds.width().max(bounds.height()) - 1;
        let zoom = (0..).find(|&zoom| &longer >> zoom < THUMBNAIL_DOTS).unwrap_or_default();
        let dots = |side: &Integer| 1 + (&(side - 1) >> zoom).to_u64().unwrap_or_default() as usize;
        let (columns, rows) = (dots(bounds.width()), dots(bounds.height()));
        let densities = world.densities(bounds.x(), bounds.y(), (columns, rows), zoom)?;
        let fullest = densities.iter().copied().fold(0.0, f32::max);
        let shade = |&density: &f32| if density > 0.0 { (95.0 + 160.0 * density / fullest) as u8 } else { 0 };
        Ok(Self { rule, population, columns, shades: densities.iter().map(shade).collect() })
    }
}

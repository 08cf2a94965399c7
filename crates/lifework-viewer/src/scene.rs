//! One generation as a viewer holds it: whole, or only as far as it is in view.

use lifework::{Integer, Rect, World};

use crate::camera::Camera;

/// What is told of a generation, which would be slow to ask for at every frame.
pub struct Figures {
    /// The generation's number.
    pub generation: Integer,
    /// The number of live cells.
    pub population: Integer,
    /// The box of the live cells and any marks.
    pub bounds: Option<Rect>,
}

impl Figures {
    pub(crate) fn of(world: &World) -> Self {
        let (population, bounds) = (world.population(), world.bounds_with_marks());
        Self { generation: world.generation().clone(), population, bounds }
    }
}

/// A copy of a world, out of its engine, to step back to, edit or save.
pub(crate) struct Scene {
    pub world: World,
    pub figures: Figures,
}

impl Scene {
    pub fn new(world: World) -> Self {
        Self { figures: Figures::of(&world), world }
    }

    /// About the most memory that the cells take. A block of 64x64 takes some 600 bytes, and has a live cell
    /// or a mark and lies within the bounds.
    pub fn bytes(&self) -> f64 {
        let across = |side: &Integer| side.to_f64() / 64.0 + 2.0;
        let bounds = self.figures.bounds.as_ref();
        let blocks = bounds.map_or(0.0, |bounds| across(bounds.width()) * across(bounds.height()));
        let has_marks = self.world.rule().without_marks() != *self.world.rule();
        600.0 * if has_marks { blocks } else { blocks.min(self.figures.population.to_f64()) }
    }
}

/// What a camera sees.
#[derive(Clone)]
pub struct Picture {
    /// The camera that took the picture, which may be a frame behind the viewer's.
    pub camera: Camera,
    /// The live fraction of each dot of its window, row by row.
    pub densities: Vec<f32>,
    /// The state of each dot, if the rule has more than two.
    pub states: Option<Vec<u8>>,
}

impl Picture {
    pub(crate) fn of(world: &World, camera: Camera) -> lifework::Result<Self> {
        let window = camera.window();
        let ((x, y), size, zoom) = (&window.corner, (window.columns, window.rows), window.zoom as u32);
        let states = (world.rule().states() > 2).then(|| world.states(x, y, size, zoom)).transpose()?;
        Ok(Self { densities: world.densities(x, y, size, zoom)?, states, camera })
    }
}

/// A generation that was looked at in its engine, and not copied.
pub(crate) struct Frame {
    pub figures: Figures,
    pub picture: Picture,
}

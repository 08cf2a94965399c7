//! One generation as a viewer holds it: whole, or only as far as it is in view.

use std::sync::Arc;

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
    /// All scenes that come from one opened world share this very string.
    pub title: Arc<str>,
}

impl Scene {
    pub fn new(world: World) -> Self {
        Self { figures: Figures::of(&world), world, title: "".into() }
    }

    /// A later or an edited form of this scene.
    pub fn followed_by(&self, world: World) -> Self {
        Self { title: self.title.clone(), ..Self::new(world) }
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

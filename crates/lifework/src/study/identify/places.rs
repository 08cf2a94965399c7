//! Where each object lies.

use crate::job::Reporter;
use crate::objects::{Catalogue, Orbit, Point, common_name};
use crate::{Edges, Integer, Result, World};

/// One object, and where it lies; see [`World::identify_places`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    apgcode: String,
    x: Integer,
    y: Integer,
}

impl Place {
    /// Catagolue's code for the object.
    pub fn apgcode(&self) -> &str {
        &self.apgcode
    }

    /// The common name, if it is a well-known one.
    pub fn name(&self) -> Option<&'static str> {
        common_name(&self.apgcode)
    }

    /// The top left corner of its box.
    pub fn corner(&self) -> (&Integer, &Integer) {
        (&self.x, &self.y)
    }
}

/// Every object, in reading order, at some age.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Places {
    pub age: u64,
    pub list: Vec<Place>,
}

impl Places {
    /// The `orbits` start from the [shape](super::shape_of) of `world`, which has this `age`.
    ///
    /// They are taken back to the `lifespan`, when they were first all there.
    pub fn of(
        orbits: &[Orbit],
        (world, age): (&World, u64),
        lifespan: u64,
        catalogue: &mut Catalogue,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let corner = world.bounds().filter(|_| world.grid().edges() == Edges::None);
        let (left, top) = corner.map(|bounds| (bounds.x().clone(), bounds.y().clone())).unwrap_or_default();
        let mut found = Vec::new();
        orbits
            .iter()
            .try_for_each(|orbit| catalogue.locate(&orbit.rewound(age - lifespan), &mut found, reporter));
        reporter.check()?;
        let place = |(apgcode, corner): (String, Point)| {
            let (x, y) = (&left + corner.x, &top + corner.y);
            let (x, y) = world.grid().locate(&x, &y).unwrap_or((x, y));
            Place { apgcode, x, y }
        };
        let mut list = Vec::from_iter(found.into_iter().map(place));
        list.sort_by(|one, other| (&one.y, &one.x).cmp(&(&other.y, &other.x)));
        Ok(Self { age: lifespan, list })
    }
}

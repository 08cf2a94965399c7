//! The objects in a periodic cluster, worked out once for each kind of cluster.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Dynamics, ObjectCount, Orbit, Shape, apgcode, separate};
use crate::{Error, Result, Rule};

/// The catalogue starts afresh at this size, so that no census outgrows its memory.
const MOST_ENTRIES: usize = 1 << 12;

/// The apgcode of each object in a cluster.
pub(crate) type Contents = Arc<[String]>;

pub(crate) struct Catalogue {
    dynamics: Dynamics,
    /// By a phase of the cluster, with its first cell at (0, 0).
    known: FxHashMap<Shape, Contents>,
}

impl Catalogue {
    /// Refuses a rule under which a pattern's orientation or the background matters.
    pub fn new(rule: &Rule) -> Result<Self> {
        let fault = match () {
            _ if rule.has_birth_on_zero() => "has birth on 0",
            _ if !rule.is_isotropic() => "is not the same in every rotation and reflection",
            _ => return Ok(Self { dynamics: Dynamics::new(rule, false), known: FxHashMap::default() }),
        };
        let advice = "choose an isotropic rule without birth on 0, such as B36/S23";
        Err(Error::unsupported(format!("objects have no apgcodes under {rule}, which {fault}; {advice}")))
    }

    pub fn dynamics(&self) -> &Dynamics {
        &self.dynamics
    }

    pub fn count<'a>(&mut self, orbits: impl IntoIterator<Item = &'a Orbit>) -> Vec<ObjectCount> {
        let objects = orbits.into_iter().flat_map(|orbit| self.contents(orbit).to_vec());
        ObjectCount::ranked(objects.map(|apgcode| (apgcode, 1)))
    }

    pub fn contents(&mut self, orbit: &Orbit) -> Contents {
        let first = &orbit.phases[0];
        let key = first.moved(first.cells()[0].times(-1));
        if let Some(contents) = self.known.get(&key) {
            return contents.clone();
        }
        let contents = self.take_apart(orbit);
        if self.known.len() >= MOST_ENTRIES {
            self.known.clear();
        }
        self.known.insert(key, contents.clone());
        contents
    }

    fn take_apart(&mut self, orbit: &Orbit) -> Contents {
        let (code, spelled) =
            apgcode::canonical(orbit.phases.iter().cloned(), orbit.motion(), apgcode::IN_A_CENSUS);
        let dynamics = self.dynamics.clone();
        let again =
            |shape| Orbit::find(shape, &dynamics, orbit.period()).expect("it is known to be periodic");
        // Where there are several ways to part it, the choice must not depend on how it happened to lie.
        let canonical = spelled.map(again);
        match separate::pieces(canonical.as_ref().unwrap_or(orbit), dynamics.rule(0)) {
            pieces if pieces.len() == 1 => [code].into(),
            pieces => pieces.into_iter().flat_map(|piece| self.contents(&again(piece)).to_vec()).collect(),
        }
    }
}

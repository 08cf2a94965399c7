//! The objects in a periodic cluster, worked out once for each kind of cluster.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Dynamics, ObjectCount, Orbit, Point, Shape, apgcode, separate};
use crate::job::Reporter;
use crate::{Error, Result, Rule, RuleSymmetry, Settings};

/// The catalogue starts afresh at this many cells, so that no census outgrows its memory. An entry takes
/// about as much room again as a few cells do.
const MOST_CELLS: u64 = 1 << 18;
const CELLS_AN_ENTRY: u64 = 8;

/// The apgcode of each object in a cluster.
pub(crate) type Contents = Arc<[String]>;

pub(crate) struct Catalogue {
    dynamics: Dynamics,
    /// The contents of each cluster by any of its phases, with its first cell at (0, 0).
    by_phase: FxHashMap<Shape, Contents>,
    cells: u64,
}

impl Catalogue {
    /// Refuses a rule under which a pattern's orientation or the background matters.
    pub fn new(rule: &Rule) -> Result<Self> {
        if !rule.is_two_state_3x3() {
            let advice = "choose one with two states that sees only the nearest neighbours";
            return Err(Error::unsupported(format!(
                "objects are not yet named or counted under {rule}; {advice}"
            )));
        }
        let fault = match () {
            _ if rule.has_birth_on_zero() => "has birth on 0",
            _ if rule.symmetry() != RuleSymmetry::Isotropic => {
                "is not the same in every rotation and reflection"
            }
            _ => {
                let dynamics = Dynamics::new(rule, 0, &Settings::default());
                return Ok(Self { dynamics, by_phase: FxHashMap::default(), cells: 0 });
            }
        };
        let advice = "choose an isotropic rule without birth on 0, such as B36/S23";
        Err(Error::unsupported(format!("objects have no apgcodes under {rule}, which {fault}; {advice}")))
    }

    pub fn dynamics(&self) -> &Dynamics {
        &self.dynamics
    }

    pub fn count<'a>(
        &mut self,
        orbits: impl IntoIterator<Item = &'a Orbit>,
        reporter: &mut Reporter,
    ) -> Result<Vec<ObjectCount>> {
        let contents = orbits.into_iter().map_while(|orbit| self.contents(orbit, reporter));
        let counts =
            ObjectCount::ranked(contents.flat_map(|contents| contents.to_vec()).map(|apgcode| (apgcode, 1)));
        reporter.check().map(|()| counts)
    }

    /// Adds each object of a cluster to `found`, with the corner of its box, unless the work is stopped.
    pub fn locate(
        &mut self,
        orbit: &Orbit,
        found: &mut Vec<(String, Point)>,
        reporter: &mut Reporter,
    ) -> Option<()> {
        let contents = self.contents(orbit, reporter)?;
        let pieces = if contents.len() > 1 {
            separate::pieces(orbit, &self.dynamics.table(0)?, reporter)?
        } else {
            Vec::new()
        };
        if pieces.len() < 2 {
            found.extend(contents.iter().map(|apgcode| (apgcode.clone(), orbit.phases[0].corners()[0])));
            return Some(());
        }
        pieces.into_iter().try_for_each(|piece| {
            let orbit = Orbit::find(piece, &self.dynamics, orbit.period(), reporter)?;
            self.locate(&orbit, found, reporter)
        })
    }

    /// The contents of a cluster that has been seen in any phase.
    pub fn recall(&self, phase: &Shape) -> Option<Contents> {
        self.by_phase.get(&key(phase)?).cloned()
    }

    /// The contents of a cluster, unless the work is stopped.
    pub fn contents(&mut self, orbit: &Orbit, reporter: &mut Reporter) -> Option<Contents> {
        reporter.spend(orbit.phases[0].population())?;
        if let Some(contents) = self.recall(&orbit.phases[0]) {
            return Some(contents);
        }
        let (code, spelled) =
            apgcode::canonical(orbit.phases.iter().cloned(), orbit.motion(), apgcode::IN_A_CENSUS, reporter)?;
        let contents = match spelled.as_ref().and_then(|canonical| self.recall(canonical)) {
            Some(contents) => contents,
            None => self.take_apart(orbit, code, spelled.clone(), reporter)?,
        };
        if self.cells >= MOST_CELLS {
            (self.by_phase, self.cells) = Default::default();
        }
        for phase in spelled.iter().chain(&orbit.phases) {
            if self.cells < 2 * MOST_CELLS {
                self.cells += phase.population() + CELLS_AN_ENTRY;
                self.by_phase.insert(key(phase)?, contents.clone());
            }
        }
        Some(contents)
    }

    /// Finds a new cluster's contents. `spelled` is what its `code` spells, unless it is oversized.
    fn take_apart(
        &mut self,
        orbit: &Orbit,
        code: String,
        spelled: Option<Shape>,
        reporter: &mut Reporter,
    ) -> Option<Contents> {
        let dynamics = self.dynamics.clone();
        let again = |shape, reporter: &mut Reporter| {
            let found = Orbit::find(shape, &dynamics, orbit.period(), reporter);
            reporter.spend(0).map(|()| found.expect("it is known to be periodic"))
        };
        // Where a cluster parts in several ways, the choice must not depend on how it happened to lie.
        let canonical = match spelled {
            Some(shape) => &again(shape, reporter)?,
            None => orbit,
        };
        let pieces = separate::pieces(canonical, &dynamics.table(0)?, reporter)?;
        if pieces.len() == 1 {
            return Some([code].into());
        }
        let mut contents = Vec::new();
        for piece in pieces {
            contents.extend_from_slice(&self.contents(&again(piece, reporter)?, reporter)?);
        }
        Some(contents.into())
    }
}

fn key(phase: &Shape) -> Option<Shape> {
    Some(phase.moved(phase.points().first()?.times(-1)))
}

//! Keeping a batch's slots busy: a run leaves when it ends, is known to recur, or reaches the limit.

use lifework_kernel::batch::{Grids, Slots};

use super::Run;
use super::grids::{Batch, Running};
use super::timing::Untimed;
use crate::Result;
use crate::brent::Brent;
use crate::job::Reporter;

/// The generations between refills, and between comparisons with the snapshots. Each is even.
const ROUND: u64 = 48;
const COMPARISON: u64 = 12;

type Ended<'a> = &'a mut dyn FnMut(Vec<Run>, Vec<Untimed>, &mut Reporter) -> Result<()>;

/// A run that waits for a slot.
pub(super) enum Arrival {
    Fresh(Run),
    /// A run from another batch, with its latest generation and the one before.
    Begun {
        run: Run,
        age: u64,
        grids: [Vec<u64>; 2],
    },
}

/// A run in a slot.
#[derive(Clone, Copy)]
struct Occupant {
    run: Run,
    /// The run's age at the start of this round.
    age: u64,
    brent: Brent<0, 2>,
}

impl Batch {
    /// Does rounds until `arrivals`, asked for so many, has no more and at most `too_few` runs are left.
    /// Returns those runs. After each round, `ended` is given the runs that were timed and those set aside.
    pub(super) fn do_rounds(
        &self,
        reporter: &mut Reporter,
        too_few: usize,
        arrivals: &mut dyn FnMut(usize) -> Vec<Arrival>,
        ended: Ended,
    ) -> Result<Vec<Arrival>> {
        let kernel = self.kernel.as_ref();
        let (mut grids, mut snapshots) = (self.running(kernel.empty()), kernel.empty());
        let mut occupants = vec![None::<Occupant>; kernel.slots()];
        loop {
            reporter.check()?;
            let vacant = Vec::from_iter((0..kernel.slots()).filter(|&slot| occupants[slot].is_none()));
            let arrived = arrivals(vacant.len());
            if arrived.is_empty() && kernel.slots() - vacant.len() <= too_few {
                let leave = |(slot, occupant): (usize, Option<Occupant>)| {
                    let Occupant { run, age, .. } = occupant?;
                    let grids = [&grids.now, &grids.before].map(|batch| kernel.unload(batch, slot));
                    Some(Arrival::Begun { run, age, grids })
                };
                return Ok(occupants.into_iter().enumerate().filter_map(leave).collect());
            }
            self.admit(&mut grids, &mut occupants, vacant.into_iter().zip(arrived));
            let due = occupants.iter_mut().enumerate().filter_map(|(slot, occupant)| {
                let Occupant { brent, age, .. } = occupant.as_mut()?;
                brent.renews(*age).then_some(slot)
            });
            kernel.copy(Slots::from_iter(due), &grids.now, &mut snapshots);
            let (mut found, mut untimed) = (Vec::new(), Vec::new());
            self.round((&mut grids, &snapshots), &mut occupants, &mut found, &mut untimed);
            occupants.iter_mut().flatten().for_each(|occupant| occupant.age += ROUND);
            ended(found, untimed, reporter)?;
        }
    }

    fn admit(
        &self,
        grids: &mut Running,
        occupants: &mut [Option<Occupant>],
        arrivals: impl Iterator<Item = (usize, Arrival)>,
    ) {
        let mut fresh = Vec::new();
        for (slot, arrival) in arrivals {
            let (run, age) = match arrival {
                Arrival::Fresh(run) => {
                    fresh.push((slot, run));
                    (run, 0)
                }
                Arrival::Begun { run, age, grids: [now, before] } => {
                    self.restore(&mut grids.now, [(slot, &now)]);
                    self.restore(&mut grids.before, [(slot, &before)]);
                    (run, age)
                }
            };
            occupants[slot] = Some(Occupant { run, age, brent: Brent::default() });
        }
        if !fresh.is_empty() {
            self.fill(&mut grids.now, fresh.iter().map(|(slot, run)| (*slot, run)));
        }
    }

    /// One round. Frees the slots of runs that end or are set aside.
    fn round(
        &self,
        (grids, snapshots): (&mut Running, &Grids),
        occupants: &mut [Option<Occupant>],
        found: &mut Vec<Run>,
        untimed: &mut Vec<Untimed>,
    ) {
        let kernel = self.kernel.as_ref();
        let slots_where = |occupants: &[Option<Occupant>], is_chosen: &dyn Fn(&Occupant) -> bool| {
            Slots::from_iter(
                (0..occupants.len()).filter(|&slot| occupants[slot].as_ref().is_some_and(is_chosen)),
            )
        };
        let (mut open, fresh) =
            (slots_where(occupants, &|_| true), slots_where(occupants, &|occupant| occupant.age == 0));
        let mut short_cycles = Vec::new();
        for passed in 0..ROUND {
            let mut leaving = Slots::default();
            if passed == self.limit % ROUND {
                leaving = slots_where(occupants, &|occupant| occupant.age + passed == self.limit);
            }
            if passed % COMPARISON == 0 {
                let just_copied =
                    slots_where(occupants, &|occupant| occupant.brent.sampled_at == occupant.age + passed);
                leaving = leaving.or(open.without(kernel.differences(&grids.now, snapshots).or(just_copied)));
            }
            for slot in open.and(leaving).iter() {
                let late = kernel.unload(&grids.now, slot);
                untimed.extend(occupants[slot].take().map(|occupant| Untimed {
                    run: occupant.run,
                    age: occupant.age + passed,
                    late,
                }));
            }
            open = open.without(leaving);
            // A fresh slot has no generation before its first.
            let changes = grids.step(kernel).or(if passed == 0 { fresh } else { Slots::default() });
            for slot in open.without(changes).iter() {
                short_cycles.extend(
                    occupants[slot].take().map(|occupant| (slot, occupant.run, occupant.age + passed - 1)),
                );
            }
            open = open.and(changes);
        }
        if short_cycles.is_empty() {
            return;
        }
        let blinks = kernel.differences(&grids.now, &grids.before);
        let by_parity = [&grids.now, &grids.before].map(|batch| kernel.populations(batch));
        found.extend(short_cycles.into_iter().map(|(slot, run, lifespan)| Run {
            cycle: Some((lifespan, 1 + u64::from(blinks.contains(slot)))),
            population: by_parity[lifespan as usize % 2](slot),
            ..run
        }));
    }
}

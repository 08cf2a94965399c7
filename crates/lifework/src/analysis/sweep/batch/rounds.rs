//! Keeping a stack's slots busy with runs.
//!
//! A step writes over the generation before last, so a period of 1 or 2 shows at once and exactly,
//! and the slot goes to another run. The few other runs are set aside once they are known to recur,
//! or reach the limit.

use super::timing::Suspect;
use super::{Batch, Jobs, Run, Running};
use crate::Result;
use crate::engine::{Stack, Stacker};
use crate::kernel::{Isa, Vector};

/// The generations between refills, and between comparisons with the marks. Both are even.
const ROUND: u64 = 48;
const GLANCE: u64 = 12;

/// A run that waits for a slot.
pub(super) enum Arrival {
    Fresh(Run),
    /// With its latest generation and the one before, from another stack.
    Begun {
        run: Run,
        age: u64,
        grids: [Vec<u64>; 2],
    },
}

/// A run in a slot.
#[derive(Clone, Copy)]
struct Tenant {
    run: Run,
    /// Its age at the start of this round, and when its mark was taken.
    age: u64,
    marked_at: u64,
}

impl<I: Isa, S: Stacker<I>> Batch<I, S> {
    /// Does rounds until `arrivals`, asked for so many, has no more and at most `too_few` runs are left.
    /// Returns those. After each round, `ended` is given the runs that it timed and those that it set aside.
    pub(super) fn do_rounds(
        &self,
        jobs: &Jobs,
        too_few: usize,
        arrivals: &mut dyn FnMut(usize) -> Vec<Arrival>,
        ended: &mut dyn FnMut(Vec<Run>, Vec<Suspect>) -> Result<()>,
    ) -> Result<Vec<Arrival>> {
        let stacker = &self.stacker;
        let (mut grids, mut marks) = (self.running(stacker.empty()), stacker.empty());
        let mut tenants = vec![None::<Tenant>; S::SLOTS];
        loop {
            jobs.check()?;
            let vacant = Vec::from_iter((0..S::SLOTS).filter(|&slot| tenants[slot].is_none()));
            let arrived = arrivals(vacant.len());
            if arrived.is_empty() && S::SLOTS - vacant.len() <= too_few {
                let leave = |(slot, tenant): (usize, Option<Tenant>)| {
                    let Tenant { run, age, .. } = tenant?;
                    let grids = [&grids.now, &grids.before].map(|stack| stacker.unload(stack, slot));
                    Some(Arrival::Begun { run, age, grids })
                };
                return Ok(tenants.into_iter().enumerate().filter_map(leave).collect());
            }
            self.admit(&mut grids, &mut tenants, vacant.into_iter().zip(arrived));
            // A mark is renewed ever more rarely, so that at last it outwaits any period.
            let due = tenants.iter_mut().enumerate().filter_map(|(slot, tenant)| {
                let tenant = tenant.as_mut().filter(|tenant| 2 * tenant.age >= 3 * tenant.marked_at)?;
                tenant.marked_at = tenant.age;
                Some(slot)
            });
            stacker.copy(stacker.isa().lanes(due), &grids.now, &mut marks);
            let (mut found, mut suspects) = (Vec::new(), Vec::new());
            self.round((&mut grids, &marks), &mut tenants, &mut found, &mut suspects);
            tenants.iter_mut().flatten().for_each(|tenant| tenant.age += ROUND);
            ended(found, suspects)?;
        }
    }

    fn admit(
        &self,
        grids: &mut Running<I::Vector>,
        tenants: &mut [Option<Tenant>],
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
            tenants[slot] = Some(Tenant { run, age, marked_at: 0 });
        }
        if !fresh.is_empty() {
            self.fill(&mut grids.now, fresh.iter().map(|(slot, run)| (*slot, run)));
        }
    }

    /// One round. Frees the slots of runs that end or are set aside.
    fn round(
        &self,
        (grids, marks): (&mut Running<I::Vector>, &Stack<I::Vector>),
        tenants: &mut [Option<Tenant>],
        found: &mut Vec<Run>,
        suspects: &mut Vec<Suspect>,
    ) {
        let (stacker, isa) = (&self.stacker, self.stacker.isa());
        let slots_where = |tenants: &[Option<Tenant>], is_chosen: &dyn Fn(&Tenant) -> bool| {
            isa.lanes((0..tenants.len()).filter(|&slot| tenants[slot].as_ref().is_some_and(is_chosen)))
        };
        let (mut open, fresh) =
            (slots_where(tenants, &|_| true), slots_where(tenants, &|tenant| tenant.age == 0));
        let mut short_cycles = Vec::new();
        for passed in 0..ROUND {
            let mut leaving = isa.zero();
            if passed == self.limit % ROUND {
                leaving = slots_where(tenants, &|tenant| tenant.age + passed == self.limit);
            }
            if passed % GLANCE == 0 {
                let just_marked = slots_where(tenants, &|tenant| tenant.marked_at == tenant.age + passed);
                leaving = leaving.or(stacker.differences(&grids.now, marks).or(just_marked).not());
            }
            for slot in open.and(leaving).live_lanes() {
                let late = stacker.unload(&grids.now, slot);
                suspects.extend(tenants[slot].take().map(|tenant| Suspect {
                    run: tenant.run,
                    age: tenant.age + passed,
                    late,
                }));
            }
            open = open.and_not(leaving);
            // A fresh slot has no generation before its first.
            let changes = grids.step(stacker).or(if passed == 0 { fresh } else { isa.zero() });
            for slot in open.and_not(changes).live_lanes() {
                short_cycles
                    .extend(tenants[slot].take().map(|tenant| (slot, tenant.run, tenant.age + passed - 1)));
            }
            open = open.and(changes);
        }
        if short_cycles.is_empty() {
            return;
        }
        let blinks = stacker.differences(&grids.now, &grids.before);
        let by_parity = [&grids.now, &grids.before].map(|stack| stacker.populations(stack));
        found.extend(short_cycles.into_iter().map(|(slot, run, lifespan)| Run {
            cycle: Some((lifespan, 1 + u64::from(blinks.lane(slot)))),
            population: by_parity[lifespan as usize % 2](slot),
            ..run
        }));
    }
}

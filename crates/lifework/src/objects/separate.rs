//! Taking a periodic cluster apart into pieces that would each do the same alone.
//!
//! An *island* is a set of live cells that touch, in one generation or from one to the next. A live
//! cell and all that it depends on lie in one island, so a piece made of whole islands can go wrong
//! in only one way: a cell that overcrowding kept dead is born, once the other pieces are gone.

use indexmap::IndexSet;
use lifework_kernel::ones;
use rustc_hash::FxHashMap;

use super::partition::Partition;
use super::{Orbit, Point, Shape};
use crate::job::Reporter;
use crate::rule::{CENTRE, Neighbourhood, Table};

/// The search for a colouring is given up after this many steps, and the cluster counts as one object.
const MOST_STEPS: u32 = 1 << 20;
/// By the four colour theorem, a still life that can be parted at all needs no more.
const MOST_COLOURS: usize = 4;

/// A cell that stays dead, as the neighbours that each of several islands gives it.
type Site = Vec<(usize, Neighbourhood)>;

/// The first phase in two pieces or more, which may come apart further; or whole, if it is one object.
pub(super) fn pieces(orbit: &Orbit, rule: &Table, reporter: &mut Reporter) -> Option<Vec<Shape>> {
    let (mut islands, mut sites) = islands_and_sites(orbit, rule, reporter)?;
    // Where just two islands meet and one would give birth alone, they cannot be parted.
    while regroup(&mut sites, &mut islands, rule) {
        reporter.spend(sites.len() as u64)?;
    }
    if sites.iter().any(|site| gives_birth(site, rule, Some)) {
        let mut linked = Partition::new(orbit.phases.iter().map(|phase| phase.points().len()).sum());
        join_sites(&sites, &mut linked);
        let order = IndexSet::<usize>::from_iter(sites.iter().flatten().map(|&(island, _)| island));
        let first = linked.leader(order[0]);
        let is_one_web =
            (0..orbit.phases[0].points().len()).all(|cell| linked.leader(islands.leader(cell)) == first);
        match is_one_web.then(|| colouring(&sites, &order, rule, reporter)).flatten() {
            Some(colours) => join_colours(&order, &colours, &mut islands),
            None => join_sites(&sites, &mut islands),
        }
    }
    reporter.spend(0)?;
    Some(islands.group(orbit.cells_at(0)).into_iter().map(Shape::from_iter).collect())
}

/// The islands, over the cells of all phases in turn, and the dead cells that have several neighbours.
fn islands_and_sites(orbit: &Orbit, rule: &Table, reporter: &mut Reporter) -> Option<(Partition, Vec<Site>)> {
    let mut starts = vec![0];
    orbit.phases.iter().for_each(|phase| starts.push(starts[starts.len() - 1] + phase.points().len()));
    let (mut islands, mut sites) = (Partition::new(starts[orbit.phases.len()]), Vec::new());
    for (generation, phase) in orbit.phases.iter().enumerate() {
        reporter.spend(phase.population())?;
        // Both the visits and the next phase are in reading order, and moving keeps that order.
        let mut child = starts[(generation + 1) % orbit.phases.len()];
        phase.for_each_neighbourhood(|cell, around| {
            let neighbours = ones(around as u64).map(|bit| {
                let place = cell + Point::new(1 - bit as i64 % 3, 1 - bit as i64 / 3);
                let index = phase.points().binary_search(&place).expect("the neighbour is alive");
                (starts[generation] + index, 1 << bit)
            });
            if rule.next(around) {
                neighbours.for_each(|(parent, _)| _ = islands.join(parent, child));
                child += 1;
            } else if around & CENTRE != 0 {
                let own = starts[generation] + phase.points().partition_point(|&other| other < cell);
                neighbours.for_each(|(neighbour, _)| _ = islands.join(neighbour, own));
            } else if is_at_risk(around, rule) {
                sites.push(neighbours.collect());
            }
        });
    }
    Some((islands, sites))
}

/// Whether some of a dead cell's neighbours would bring it to life without the others.
fn is_at_risk(around: Neighbourhood, rule: &Table) -> bool {
    std::iter::successors(Some(around), |&some| Some(some.checked_sub(1)? & around))
        .any(|some| rule.next(some))
}

/// Rewrites the sites by whole islands, keeps those that matter, and tells whether it joined any islands.
fn regroup(sites: &mut Vec<Site>, islands: &mut Partition, rule: &Table) -> bool {
    let mut has_joined = false;
    sites.retain_mut(|site| {
        site.iter_mut().for_each(|(island, _)| *island = islands.leader(*island));
        site.sort_unstable();
        let by_island = site.chunk_by(|one, other| one.0 == other.0);
        *site = by_island.map(|parts| (parts[0].0, parts.iter().map(|&(_, cells)| cells).sum())).collect();
        let cells = |chosen: u64| ones(chosen).map(|part| site[part].1).sum();
        let matters = (1..1 << site.len()).any(|chosen| rule.next(cells(chosen)));
        if matters && site.len() == 2 {
            has_joined |= islands.join(site[0].0, site[1].0);
        }
        matters && site.len() > 2
    });
    sites.sort_unstable();
    sites.dedup();
    has_joined
}

/// Whether the islands of some one colour would bring the cell to life.
fn gives_birth(site: &Site, rule: &Table, colour: impl Fn(usize) -> Option<usize>) -> bool {
    site.iter().any(|&(island, _)| {
        let alike = site.iter().filter(|&&(other, _)| colour(other) == colour(island));
        rule.next(alike.map(|&(_, cells)| cells).sum())
    })
}

fn join_sites(sites: &[Site], islands: &mut Partition) {
    for site in sites {
        site.iter().for_each(|&(island, _)| _ = islands.join(site[0].0, island));
    }
}

fn join_colours(order: &IndexSet<usize>, colours: &[usize], islands: &mut Partition) {
    let mut firsts = FxHashMap::default();
    for (&island, colour) in order.iter().zip(colours) {
        islands.join(*firsts.entry(colour).or_insert(island), island);
    }
}

/// A colour for each island of `order` that lets nothing be born, from as few as will do but at least two.
fn colouring(
    sites: &[Site],
    order: &IndexSet<usize>,
    rule: &Table,
    reporter: &mut Reporter,
) -> Option<Vec<usize>> {
    // A site is checked as soon as the last of its islands has a colour.
    let mut due = vec![Vec::new(); order.len()];
    for site in sites {
        due[site.iter().filter_map(|(island, _)| order.get_index_of(island)).max()?].push(site);
    }
    (2..=MOST_COLOURS).find_map(|palette| {
        let mut colours = vec![0];
        for _ in 0..MOST_STEPS {
            reporter.spend(colours.len() as u64)?;
            let colour = |island| Some(colours[order.get_index_of(&island)?]);
            let is_sound = !due[colours.len() - 1].iter().any(|site| gives_birth(site, rule, colour));
            if is_sound && colours.len() < order.len() {
                colours.push(0);
                continue;
            }
            if is_sound && colours.iter().any(|&colour| colour > 0) {
                return Some(colours);
            }
            // Colours come into use in order, so that no colouring is tried again under other names.
            loop {
                let next = colours.pop()? + 1;
                if next < palette && next <= colours.iter().max()? + 1 {
                    break colours.push(next);
                }
            }
        }
        None
    })
}

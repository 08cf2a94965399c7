//! Parents and templates.

use lifework::Pattern;

use super::brute::{Cells, Dice, Orbit, Universe, sorted};
use super::{compare, seeds};
use crate::space::{Frame, Point};
use crate::{Likeness, Search, Template};

fn soup(universe: &Universe, frame: Frame, dice: &mut Dice) -> Cells {
    frame
        .points()
        .map(|point| (point, dice.below(universe.states.into()) as u8))
        .filter(|&(_, state)| state > 0)
        .collect()
}

#[test]
fn ancestors_are_those_of_brute_force() {
    let mut outcomes = [0; 2];
    for seed in seeds(210) {
        let (universe, mut dice) = (Universe::random(seed), Dice::new(!seed));
        let generations = 1 + dice.below(3) as usize;
        let start = soup(&universe, Frame { corner: [-7, 5], size: [3, 2] }, &mut dice);
        let child = universe.history(&start).nth(if dice.below(4) == 0 { 0 } else { generations }).unwrap();
        let Some(frame) = Frame::around(child.iter().map(|&(point, _)| point)) else { continue };
        let is_small =
            |margin: &i32| f64::from(universe.states).powi(frame.grown(*margin).area() as i32) < 2e4;
        let Some(margin) = (0..2).rev().find(is_small) else { continue };
        let is_ancestor = |cells: &Cells| universe.history(cells).nth(generations).unwrap() == child;
        let all =
            Vec::from_iter(universe.fillings(frame.grown(margin).points().collect()).filter(is_ancestor));
        let pattern = Pattern::from_states(child.iter().map(|&([x, y], state)| (x, y, state))).unwrap();
        let search = Search::parents_of(pattern)
            .rule(universe.rule.clone())
            .margin(margin as u64)
            .generations(generations as u64);
        for likeness in universe.likenesses().into_iter().filter(|&likeness| likeness != Likeness::Glide) {
            let has = |cells: &&Cells| {
                universe.has(&Orbit { phases: vec![Cells::clone(cells)], shift: [0, 0] }, likeness)
            };
            let right = Vec::from_iter(all.iter().filter(has).cloned());
            if right.len() < 200
                && (likeness == Likeness::default() || dice.below(if right.is_empty() { 30 } else { 2 }) == 0)
            {
                compare(&search.clone().symmetry(likeness), &universe, &right, 1, dice.below(1000));
                outcomes[usize::from(right.is_empty())] += 1;
            }
        }
    }
    assert!(outcomes[0] > 35 && outcomes[1] > 35, "{outcomes:?}");
}

fn state(cells: &Cells, point: Point) -> u8 {
    cells.iter().find(|&&(own, _)| own == point).map_or(0, |&(_, state)| state)
}

#[test]
fn templates_are_filled_in_as_by_brute_force() {
    let mut counts = [0; 3];
    for seed in seeds(140) {
        let (universe, mut dice) = (Universe::random(seed), Dice::new(!seed));
        let frame =
            Frame { corner: [0, 0], size: [[4, 3], [3, 3], [3, 2]][usize::from(universe.states) - 2] };
        let is_inside =
            |phases: &[Cells]| phases.iter().flatten().all(|&(point, _)| frame.index(point).is_some());
        let fillings = Vec::from_iter(universe.fillings(frame.points().collect()));
        let is_periodic = dice.below(2) == 0;
        let last = usize::from(!is_periodic) + dice.below(3) as usize;
        let run = |cells: &Cells| {
            let history = Vec::from_iter(universe.history(cells).take(last + 1));
            let orbit = is_periodic.then(|| universe.orbit(cells.clone(), 3, is_inside)).flatten();
            let motion = orbit.map(|orbit| (orbit.phases.len(), orbit.shift));
            (is_inside(&history) && motion.is_some() == is_periodic).then_some((history, motion))
        };
        let runs = Vec::from_iter(fillings.iter().filter_map(run));
        let Some((model, motion)) = runs.get(dice.below(1 << 30) as usize % runs.len().max(1)) else {
            continue;
        };
        let has_still = dice.below(3) == 0;
        let drawn = Vec::from_iter((0..=last).filter(|&time| time == last || dice.below(3) > 0));
        let pictures = Vec::from_iter(drawn.into_iter().map(|time| {
            let mut mark = |point| match dice.below(6) {
                0 => char::from(b'0' + state(&model[time], point)),
                1 | 2 if has_still => '=',
                _ => '?',
            };
            (time, Vec::from_iter(frame.points().map(&mut mark)))
        }));
        let follows = |history: &Vec<Cells>| {
            let marks = || {
                pictures.iter().flat_map(|(time, marks)| {
                    frame.points().zip(marks).map(|(at, &mark)| (at, mark, state(&history[*time], at)))
                })
            };
            let mut still = sorted(
                marks()
                    .filter(|&(_, mark, state)| mark == '=' && state > 0)
                    .map(|(at, _, state)| (at, state)),
            );
            still.dedup();
            let is_kept = |(at, mark, own): (Point, char, u8)| match mark {
                '=' => own == state(&still, at),
                mark => mark == '?' || mark as u8 - b'0' == own,
            };
            marks().all(is_kept) && universe.step(&still) == still
        };
        let right = Vec::from_iter(
            runs.iter()
                .filter(|(history, own)| own == motion && follows(history))
                .map(|(history, _)| history[0].clone()),
        );
        let text = pictures.iter().map(|(time, marks)| {
            format!(
                "generation {time}\n{}\n",
                Vec::from_iter(marks.chunks(frame.size[0] as usize).map(String::from_iter)).join("\n")
            )
        });
        let mut search = Search::of_template(String::from_iter(text).parse::<Template>().unwrap())
            .rule(universe.rule.clone());
        if let &Some((period, [dx, dy])) = motion {
            search = search.period(period as u64).moving(dx.into(), dy.into());
        }
        if right.len() < 300 {
            compare(&search, &universe, &right, motion.map_or(1, |(period, _)| period), dice.below(1000));
            counts[if has_still { 2 } else { usize::from(is_periodic) }] += usize::from(!right.is_empty());
        }
    }
    assert!(counts.iter().all(|&count| count > 8), "{counts:?}");
}

#[test]
fn a_catalyst_is_found_among_the_still_lifes_of_a_patch() {
    let picture = |top: &str| format!("{top}{}{}", "..........\n", "....======\n".repeat(5));
    let text = picture(".O........\n..O.......\nOOO.......\n")
        + "generation 12\n"
        + &picture(&"..........\n".repeat(3));
    let mut eaters = Search::of_template(text.parse().unwrap()).smallest().start(&super::threads(1)).unwrap();
    assert_eq!(eaters.next().unwrap().unwrap().population(), 5 + 7);
}

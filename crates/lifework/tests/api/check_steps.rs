//! Step functions that are written here as a student would write them, with one slip or two.

use lifework::Cause::{self, *};
use lifework::{Diagnosis, Edges, Loader, Verdict, check_step};

type Grid = Vec<Vec<bool>>;

/// The parts of a step function, each of which a slip replaces.
#[derive(Clone, Copy)]
struct Student {
    offsets: &'static [(isize, isize)],
    /// The row or column that is read for one that may be outside a side of this length.
    line: fn(isize, isize) -> Option<isize>,
    /// Nothing is written for `None`.
    rule: fn(bool, usize) -> Option<bool>,
    margin: usize,
    is_in_place: bool,
    by_columns: bool,
    resets_count: bool,
}

type Slip = fn(&mut Student);

const AROUND: [(isize, isize); 9] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1), (0, 0)];
const RIGHT: Student = Student {
    offsets: AROUND.split_at(8).0,
    line: |line, side| Some((line + side) % side),
    rule: |is_alive, count| Some(count == 3 || (is_alive && count == 2)),
    margin: 0,
    is_in_place: false,
    by_columns: false,
    resets_count: true,
};

impl Student {
    fn step(self, grid: &[Vec<bool>], spare: &mut Grid) -> Grid {
        let (height, width, mut grid, mut count) = (grid.len(), grid[0].len(), grid.to_vec(), 0);
        let mut places = Vec::from_iter(
            (self.margin..height - self.margin)
                .flat_map(|y| (self.margin..width - self.margin).map(move |x| (y, x))),
        );
        places.sort_by_key(|&(y, x)| if self.by_columns { (x, y) } else { (y, x) });
        let mut next = if self.margin > 0 || self.is_in_place { grid.clone() } else { std::mem::take(spare) };
        next.resize(height, vec![false; width]);
        for (y, x) in places {
            let cell = |&(down, across): &(isize, isize)| {
                let (row, column) = (
                    (self.line)(y as isize + down, height as isize)?,
                    (self.line)(x as isize + across, width as isize)?,
                );
                grid[row as usize][column as usize].then_some(())
            };
            count = count * usize::from(!self.resets_count) + self.offsets.iter().filter_map(cell).count();
            next[y][x] = (self.rule)(grid[y][x], count).unwrap_or(next[y][x]);
            if self.is_in_place {
                grid[y][x] = next[y][x];
            }
        }
        *spare = grid;
        next
    }
}

fn check(loader: &Loader, slips: &[Slip]) -> Diagnosis {
    let (mut student, mut spare, mut latest) = (RIGHT, Grid::new(), Grid::new());
    slips.iter().for_each(|slip| slip(&mut student));
    let step = |grid: &[Vec<bool>]| {
        // A new start is a new run of the program.
        if grid != latest {
            spare.clear();
        }
        latest = student.step(grid, &mut spare);
        Ok(latest.clone())
    };
    check_step(loader, step).unwrap()
}

const DEAD_EDGES: Slip = |student| student.line = |line, side| (0..side).contains(&line).then_some(line);
const OF_ORDER: [(Slip, Cause, &str); 2] = [
    (|student| student.is_in_place = true, InPlaceUpdate, "in place"),
    (|student| (student.is_in_place, student.by_columns) = (true, true), InPlaceUpdate, "column by column"),
];
const OF_COUNTING: [(Slip, Cause, &str); 5] = [
    (|student| student.offsets = &AROUND, CountsItself, "own neighbours"),
    (|student| student.offsets = &AROUND[..7], MissingNeighbour, "the bottom right neighbour"),
    (
        |student| student.offsets = &[(-1, -1), (-1, 1), (1, -1), (1, 1)],
        MissingNeighbour,
        "top, left, right and bottom",
    ),
    (
        |student| student.rule = |is_alive, count| Some(count == if is_alive { 2 } else { 3 }),
        WrongRule,
        "B3/S2,",
    ),
    (
        |student| student.rule = |is_alive, count| Some(count >= 3 - usize::from(is_alive) && count < 5),
        WrongRule,
        "B34/S234",
    ),
];
const OF_EDGES: [(Slip, Cause, &str); 6] = [
    (DEAD_EDGES, DeadEdges, "edges are dead"),
    (|student| student.line = |line, side| (line >= 0).then_some(line % side), NegativeModulo, "negative"),
    (|student| student.line = |line, side| Some(line.clamp(0, side - 1)), WrongEdges, "the edge again"),
    (|student| student.line = |line, side| Some(line.rem_euclid(side - 1)), WrongEdges, "one too small"),
    (
        |student| student.line = |line, side| Some(if line < 0 { 5 } else { line % side }),
        NegativeModulo,
        "negative",
    ),
    (|student| student.margin = 1, FrozenBorder, "outermost"),
];

#[test]
fn a_right_function_is_right_for_its_own_edges_and_rule() {
    let (torus, dead) = (Loader::default(), Loader::default().edges(Edges::Dead));
    let high_life: Slip =
        |student| student.rule = |is_alive, count| Some(count == 3 || count == if is_alive { 2 } else { 6 });
    assert_eq!(check(&torus, &[]).verdict(), Verdict::Right);
    assert_eq!(check(&dead.clone().size(7, 5), &[DEAD_EDGES]).verdict(), Verdict::Right);
    assert_eq!(check(&torus.rule("B36/S23").unwrap(), &[high_life]).verdict(), Verdict::Right);
    assert_eq!(check(&dead, &[]).causes(), [WrappedEdges]);
}

#[test]
fn each_slip_is_named_alone() {
    let others: [(Slip, Cause, &str); 3] = [
        (|student| student.resets_count = false, CountNotReset, "runs on"),
        (
            |student| {
                student.rule = |is_alive, count| (is_alive || count == 3).then_some(count == 3 || count == 2)
            },
            StaleCells,
            "stays dead",
        ),
        (|student| student.rule = |is_alive, _| Some(is_alive), NeverSteps, "start"),
    ];
    for &(slip, cause, words) in OF_ORDER.iter().chain(&OF_COUNTING).chain(&OF_EDGES).chain(&others) {
        let diagnosis = check(&Loader::default(), &[slip]);
        assert!(
            diagnosis.causes() == [cause] && diagnosis.summary().contains(words),
            "{cause}: {:?} {}",
            diagnosis.causes(),
            diagnosis.summary()
        );
    }
}

#[test]
fn two_slips_at_once_are_both_named() {
    for (ones, others) in [
        (&OF_ORDER[..1], &OF_COUNTING[..]),
        (&OF_ORDER[1..], &OF_EDGES[..3]),
        (&OF_COUNTING[..4], &OF_EDGES[..2]),
    ] {
        for (one, other) in ones.iter().flat_map(|one| others.iter().map(move |other| (one, other))) {
            let diagnosis = check(&Loader::default(), &[one.0, other.0]);
            assert_eq!(diagnosis.causes(), [one.1, other.1], "{}", diagnosis.summary());
        }
    }
}

#[test]
fn a_rule_that_no_count_gives_is_shown_by_its_least_wrong_neighbourhood() {
    let step = |grid: &[Vec<bool>]| {
        let mut next = RIGHT.step(grid, &mut Grid::new());
        for (y, x) in (0..24).flat_map(|y| (0..40).map(move |x| (y, x))) {
            next[y][x] &= !(grid[y][(x + 39) % 40] && grid[y][(x + 1) % 40]);
        }
        Ok(next)
    };
    let diagnosis = check_step(&Loader::default(), step).unwrap();
    assert_eq!(diagnosis.causes(), [WrongRule]);
    assert!(diagnosis.details().contains("should be alive a step later"), "{}", diagnosis.details());
}

#[test]
fn a_slip_that_holds_in_a_part_of_the_grid_is_named_with_that_part() {
    let step = |grid: &[Vec<bool>]| {
        let mut next = RIGHT.step(grid, &mut Grid::new());
        let short = Student { offsets: &AROUND[..7], ..RIGHT }.step(grid, &mut Grid::new());
        (0..24).for_each(|y| next[y][23..].copy_from_slice(&short[y][23..]));
        Ok(next)
    };
    let wanted =
        "it leaves out the bottom right neighbour; and that only in rows 0 to 23 and columns 23 to 39";
    assert_eq!(check_step(&Loader::default(), step).unwrap().summary(), wanted);
}

#[test]
fn the_smallest_failing_grid_is_shown() {
    let diagnosis = check(&Loader::default(), &[OF_COUNTING[1].0]);
    assert!(diagnosis.details().contains("N = 1 and 3 live cells"), "{}", diagnosis.details());
    assert_eq!(diagnosis.first_wrong(), Some(&1.into()));
}

#[test]
fn a_function_that_fails_or_changes_the_size_gets_a_verdict() {
    let failed = check_step(&Loader::default(), |_| Err("no\n\x1b[2Jgood".into())).unwrap();
    assert_eq!(
        (failed.verdict(), failed.cause(), failed.summary()),
        (Verdict::Failed, Some(Crash), "it fails:  [2Jgood")
    );
    let short = check_step(&Loader::default(), |grid| Ok(grid[1..].to_vec())).unwrap();
    assert_eq!((short.verdict(), short.cause()), (Verdict::Wrong, Some(WrongSize)));
}

//! Checking the output of programs that are written here as a student would write them.

use std::io::{Read, repeat};

use lifework::{Cause, Checker, Diagnosis, Edges, ErrorKind, Format, Loader, Verdict, World};

const WIDTH: usize = 24;
const HEIGHT: usize = 14;
const LAST: usize = 6;

type Cells = Vec<bool>;

#[derive(Clone, Copy)]
struct Program {
    wraps: bool,
    slip: Option<Cause>,
}

impl Program {
    fn cell(self, cells: &Cells, x: isize, y: isize) -> bool {
        let (width, height) = (WIDTH as isize, HEIGHT as isize);
        let index = match self.slip {
            Some(Cause::RowsRunTogether) => y * width + x,
            Some(Cause::NegativeModulo) => y % height * width + x % width,
            slip if self.wraps != matches!(slip, Some(Cause::WrappedEdges | Cause::DeadEdges)) => {
                (y + height) % height * width + (x + width) % width
            }
            _ if (0..width).contains(&x) => y * width + x,
            _ => -1,
        };
        usize::try_from(index).is_ok_and(|index| cells.get(index) == Some(&true))
    }

    fn step(self, cells: &Cells) -> Cells {
        let mut next = cells.clone();
        let margin = usize::from(self.slip == Some(Cause::FrozenBorder));
        for y in margin..HEIGHT - margin {
            for x in margin..WIDTH - margin {
                let read = if self.slip == Some(Cause::InPlaceUpdate) { &next } else { cells };
                let places = (0..9).filter(|&place| place != 4 || self.slip == Some(Cause::CountsItself));
                let is_alive =
                    |place: &isize| self.cell(read, x as isize + place % 3 - 1, y as isize + place / 3 - 1);
                let count = places.filter(is_alive).count();
                next[y * WIDTH + x] = count == 3 || (count == 2 && read[y * WIDTH + x]);
            }
        }
        next
    }

    /// Generations 0 to `last`, with `marks` for a dead and a live cell.
    fn pictures(self, start: &World, last: usize, marks: [&str; 2]) -> Vec<String> {
        let digits = start.to_bytes(Format::Bits).unwrap();
        let read = Vec::from_iter(digits.iter().filter(|&&digit| digit != b'\n').map(|&digit| digit == b'1'));
        let swap = if self.slip == Some(Cause::BitOrder) { 7 } else { 0 };
        let first: Cells = (0..read.len()).map(|index| read[index ^ swap]).collect();
        let (rows, columns, down, across) = match self.slip {
            Some(Cause::Transposed) => (WIDTH, HEIGHT, 1, WIDTH),
            _ => (HEIGHT, WIDTH, WIDTH, 1),
        };
        let draw = |cells: Cells| {
            let mark = |row: usize, column: usize| marks[usize::from(cells[row * down + column * across])];
            String::from_iter(
                (0..rows).map(|row| String::from_iter((0..columns).map(|column| mark(row, column))) + "\n"),
            )
        };
        std::iter::successors(Some(first), |cells| Some(self.step(cells))).take(last + 1).map(draw).collect()
    }
}

fn start(wraps: bool, seed: u64) -> World {
    let loader = Loader::default().edges(if wraps { Edges::Wrap } else { Edges::Dead });
    loader.random(WIDTH as u64, HEIGHT as u64, 0.4, seed).unwrap()
}

fn right_pictures(last: usize) -> Vec<String> {
    Program { wraps: false, slip: None }.pictures(&start(false, 1), last, [" ", "O"])
}

fn checker() -> Checker {
    Checker::new(&start(false, 1)).unwrap().generations(LAST)
}

fn own_start() -> Checker {
    Checker::from_first_picture(Loader::default()).unwrap()
}

/// The verdict, the first wrong generation and the last right one.
fn outcome(diagnosis: &Diagnosis) -> (Verdict, Option<u64>, Option<u64>) {
    let [wrong, right] =
        [diagnosis.first_wrong(), diagnosis.right_up_to()].map(|generation| generation?.to_u64());
    (diagnosis.verdict(), wrong, right)
}

/// The ways in which programs put one picture after another.
fn layouts(pictures: &[String]) -> [String; 6] {
    let headed =
        pictures.iter().enumerate().map(|(number, picture)| format!("Generation {number}:\n{picture}\n"));
    [
        pictures.concat(),
        pictures.join("\n"),
        pictures.join("\n").replace('\n', "\r\n"),
        pictures.join("=========\n"),
        String::from_iter(headed),
        String::from_iter(pictures.iter().map(|picture| format!("\x1b[2J\x1b[H{picture}"))),
    ]
}

const MARKS: [[&str; 2]; 6] = [[" ", "O"], [".", "*"], ["0", "1"], ["0 ", "1 "], ["-", "#"], ["  ", "██"]];

#[test]
fn right_output_is_right_in_any_marks_and_layout() {
    for (seed, marks) in (0..).zip(MARKS) {
        for wraps in [false, true] {
            let start = start(wraps, seed);
            let all = Program { wraps, slip: None }.pictures(&start, LAST, marks);
            let checker = Checker::new(&start).unwrap().generations(LAST);
            let ends = [all[0].clone(), all[LAST].clone()];
            for output in [&all[..], &all[1..], &all[LAST..], &ends].into_iter().flat_map(layouts) {
                for diagnosis in [checker.parse(&output), checker.read(output.as_bytes())].map(Result::unwrap)
                {
                    assert_eq!(
                        outcome(&diagnosis),
                        (Verdict::Right, None, Some(6)),
                        "{diagnosis:?}\n{output}"
                    );
                }
            }
            for output in layouts(&all).iter().filter(|_| wraps) {
                let diagnosis = own_start().parse(output).unwrap();
                assert_eq!(outcome(&diagnosis), (Verdict::Right, None, Some(6)), "{diagnosis:?}\n{output}");
            }
        }
    }
}

#[test]
fn each_slip_is_named_from_the_last_picture_or_from_all() {
    use Cause::*;
    for slip in
        [InPlaceUpdate, CountsItself, WrappedEdges, RowsRunTogether, FrozenBorder, BitOrder, Transposed]
    {
        for (seed, marks) in (0..).zip(MARKS).take(4) {
            let start = start(false, seed);
            let all = Program { wraps: false, slip: Some(slip) }.pictures(&start, LAST, marks);
            let first_wrong = u64::from(!matches!(slip, BitOrder | Transposed));
            let checker = Checker::new(&start).unwrap().generations(LAST);
            for (output, first_wrong) in [(all[LAST].clone(), 6), (all.join("\n"), first_wrong)] {
                let diagnosis = checker.parse(&output).unwrap();
                assert_eq!(diagnosis.cause(), Some(slip), "{diagnosis:?}\n{output}");
                assert_eq!(outcome(&diagnosis).1, Some(first_wrong), "{slip}");
            }
        }
    }
}

#[test]
fn each_slip_is_named_in_a_program_that_makes_its_own_torus() {
    use Cause::*;
    for slip in [InPlaceUpdate, CountsItself, DeadEdges, RowsRunTogether, FrozenBorder, NegativeModulo] {
        for (seed, marks) in (0..).zip(MARKS).take(4) {
            for output in
                layouts(&Program { wraps: true, slip: Some(slip) }.pictures(&start(true, seed), LAST, marks))
            {
                let diagnosis = own_start().parse(&output).unwrap();
                assert_eq!(diagnosis.cause(), Some(slip), "{diagnosis:?}\n{output}");
                assert_eq!(outcome(&diagnosis), (Verdict::Wrong, Some(1), Some(0)));
            }
        }
    }
}

#[test]
fn a_generation_too_many_or_too_few_is_told_from_stopping_early() {
    let all = right_pictures(LAST + 1);
    for output in [all[LAST - 1].clone(), all[LAST + 1].clone(), all.join("\n")] {
        let diagnosis = checker().parse(output).unwrap();
        assert_eq!((diagnosis.verdict(), diagnosis.cause()), (Verdict::Wrong, Some(Cause::OffByOne)));
    }
    let cut_short = all[..4].join("\n") + "\n" + &all[4][..100];
    for output in [all[..4].join("\n"), cut_short] {
        let diagnosis = checker().parse(output).unwrap();
        assert_eq!((outcome(&diagnosis), diagnosis.cause()), ((Verdict::Incomplete, None, Some(3)), None));
    }
}

#[test]
fn a_cause_is_given_only_if_it_makes_exactly_the_pictures() {
    let mut all = Program { wraps: false, slip: Some(Cause::InPlaceUpdate) }.pictures(
        &start(false, 1),
        LAST,
        [".", "O"],
    );
    all[LAST] = all[LAST].replacen('.', "O", 1);
    let diagnosis = checker().parse(all.join("\n")).unwrap();
    assert_eq!((outcome(&diagnosis), diagnosis.cause()), ((Verdict::Wrong, Some(1), Some(0)), None));
}

#[test]
fn another_rule_is_described_by_its_counts() {
    let mut world = Loader::default().rule("B3/S234").unwrap().random(30, 20, 0.4, 1).unwrap();
    let mut output = world.to_bytes(Format::Bits).unwrap();
    world.advance(1).unwrap();
    output.extend(world.to_bytes(Format::Bits).unwrap());
    let diagnosis = own_start().parse(output).unwrap();
    let wanted = "Every live cell with 4 live neighbours stays alive, but should die.";
    assert!(diagnosis.details().contains(wanted), "{diagnosis:?}");
}

#[test]
fn right_output_that_never_meets_an_edge_says_so() {
    let blinker = Loader::default().edges(Edges::Dead).parse(".....\n.....\n.OOO.\n.....\n.....").unwrap();
    let diagnosis = Checker::new(&blinker).unwrap().generations(2).parse(blinker.to_string()).unwrap();
    assert!(diagnosis.verdict() == Verdict::Right && diagnosis.details().contains("edges are untested"));
    assert_eq!(checker().parse(&right_pictures(LAST)[LAST]).unwrap().details(), "");
}

#[test]
fn what_is_unreadable_says_why() {
    let last = &right_pictures(LAST)[LAST];
    for (output, reason) in [
        (String::new(), "printed nothing"),
        ("Segmentation fault\n".into(), "'Segmentation fault'"),
        (last.replace(' ', ".").replacen(".O.", ".2.", 1), "the character '2'"),
        ("[[0 1 0 ... 1 0 0]\n [1 1 0 ... 0 0 1]\n ...\n [0 0 1 ... 1 1 0]]".into(), "NumPy has left"),
        (
            "[[0. 1. 0. ... 1. 0. 0.]\n [1. 1. 0. ... 0. 0. 1.]\n [1. 0. 0. ... 0. 1. 1.]]\n".repeat(9),
            "NumPy has left",
        ),
        ("#include <stdio.h>\nint main() {}\n".into(), "source code"),
        (last.replace(' ', "\0"), "the character '\\0'"),
        (last.replace(' ', ".").replacen('\n', ".\n", 1), "has 25 cells"),
    ] {
        let diagnosis = checker().parse(output).unwrap();
        assert!(
            diagnosis.verdict() == Verdict::Unreadable && diagnosis.summary().contains(reason),
            "{diagnosis:?}"
        );
    }
}

#[test]
fn utf_16_and_trimmed_rows_read_like_plain_output() {
    let all = right_pictures(LAST).join("\n");
    let utf_16 = Vec::from_iter(format!("\u{feff}{all}").encode_utf16().flat_map(u16::to_le_bytes));
    let trimmed = String::from_iter(all.lines().flat_map(|line| [line.trim_end(), "\n"]));
    for output in [utf_16, trimmed.into_bytes(), all.replacen(' ', "\u{a0}", 400).into_bytes()] {
        assert_eq!(outcome(&checker().parse(output).unwrap()), (Verdict::Right, None, Some(6)));
    }
}

#[test]
fn a_stream_that_never_ends_gets_a_verdict() {
    let all = right_pictures(LAST).join("\n");
    for (opening, byte, verdict) in [
        (&all[..], b'x', Verdict::Right),
        ("", b'y', Verdict::Unreadable),
        ("", 0, Verdict::Unreadable),
        ("", b'\n', Verdict::Wrong),
    ] {
        let diagnosis = checker().read(opening.as_bytes().chain(repeat(byte))).unwrap();
        assert_eq!(diagnosis.verdict(), verdict, "{byte}: {diagnosis:?}");
    }
}

#[test]
fn a_strict_check_demands_the_bytes() {
    let (all, strict) = (right_pictures(LAST), checker().strict(true));
    assert_eq!(strict.parse(&all[LAST]).unwrap().verdict(), Verdict::Right);
    for (output, reason) in [
        (all[LAST].replace('\n', "\r\n"), "line 1, column 25 has a carriage return"),
        (all[LAST].clone() + "\n", "line 15, column 1 has a line end where the end of the output"),
        (all.join("\n"), "several generations"),
    ] {
        let diagnosis = strict.parse(output).unwrap();
        assert!(
            diagnosis.verdict() == Verdict::Wrong && diagnosis.summary().contains(reason),
            "{diagnosis:?}"
        );
    }
    assert_eq!(own_start().strict(true).parse("").unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn any_marks_on_the_smallest_grids_get_a_verdict() {
    for (seed, (width, height)) in (0..).zip([(1, 1), (1, 4), (4, 1), (2, 2), (3, 3), (2, 5), (8, 3)]) {
        let random = |seed| Loader::default().edges(Edges::Dead).random(width, height, 0.6, seed).unwrap();
        let pictures = String::from_iter((1..4).map(|other| format!("{}\n", random(seed + 100 * other))));
        for output in
            [pictures.clone(), pictures.replace(' ', "."), pictures.replace('O', ".").replace(' ', "")]
        {
            for checker in [Checker::new(&random(seed)).unwrap().generations(2), own_start()] {
                assert!(!checker.parse(&output).unwrap().summary().is_empty());
            }
        }
    }
}

#[test]
fn the_plane_cannot_be_checked() {
    assert_eq!(Checker::new(&World::load("glider").unwrap()).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

//! Outputs in the layouts that students print: a right one is right, and one with a wrong cell never is.

use lifework::{Cause, Checker, Diagnosis, Edges, Format, Loader, Verdict, World};

type Picture = Vec<Vec<bool>>;

const LAST: usize = 6;
const CASES: u64 = 150;

/// A dead cell, a live one, and what stands between two.
const CELLS: [[&str; 3]; 26] = [
    [" ", "O", ""],
    [" ", "*", " "],
    ["  ", "██", ""],
    ["  ", "[]", ""],
    ["  ", "🟩", ""],
    ["   ", " X ", ""],
    ["0", "1", ""],
    ["0", "1", " "],
    ["0 ", "1 ", ""],
    ["0", "1", ", "],
    ["0", "1", "\t"],
    ["0.0", "1.0", " "],
    [".", "#", ""],
    ["..", "##", ""],
    [" .", " @", ""],
    ["-", "0", " "],
    ["X", "O", ""],
    ["O", "X", " "],
    ["D", "A", ""],
    ["False", "True", " "],
    ["false", "true", ", "],
    ["[ ]", "[X]", ""],
    ["' '", "'*'", ", "],
    ["⬛", "⬜", ""],
    ["\x1b[40m  \x1b[0m", "\x1b[42m  \x1b[0m", ""],
    ["\x1b[90m.\x1b[0m", "\x1b[1;32mo\x1b[0m", " "],
];

/// Ways to set a row's cells on a line, given its number.
const ROWS: [fn(usize, &str) -> String; 8] = [
    |_, row| row.into(),
    |_, row| row.trim_end().into(),
    |_, row| format!("|{row}|"),
    |_, row| format!("[{row}]"),
    |_, row| format!("    {row}"),
    |y, row| format!("{y}: {row}"),
    |y, row| format!("{y:2} {row}"),
    |y, row| format!("Row {:02} | {row} |", y + 1),
];

/// Ways to set a picture among others, given its generation.
const FRAMES: [fn(usize, &str) -> String; 9] = [
    |_, picture| format!("{picture}\n"),
    |_, picture| picture.into(),
    |age, picture| format!("Generation {age}\n{picture}"),
    |age, picture| format!("\n--- Step {age} of 100 (10 by 10) ---\n\n{picture}\n"),
    |age, picture| format!("\x1b[H\x1b[2J{picture}gen {age}, {} alive\n", picture.len() % 97),
    |_, picture| format!("+------+\n{picture}+------+\n"),
    |_, picture| format!("{}{picture}", "\n".repeat(50)),
    |_, picture| format!("{picture}\n").replace('\n', "\r\n"),
    |age, picture| format!("GAME OF LIFE, t = {age}\n{picture}*******\n"),
];

fn pictures(start: &World, last: usize) -> Vec<Picture> {
    let mut world = start.try_clone().unwrap();
    let picture = |_| {
        let digits = String::from_utf8(world.to_bytes(Format::Bits).unwrap()).unwrap();
        world.advance(1).unwrap();
        digits.lines().map(|row| row.bytes().map(|digit| digit == b'1').collect()).collect()
    };
    (0..=last).map(picture).collect()
}

fn drawn(picture: &Picture, [dead, live, between]: [&str; 3], line: fn(usize, &str) -> String) -> String {
    let row = |cells: &Vec<bool>| {
        Vec::from_iter(cells.iter().map(|&cell| if cell { live } else { dead })).join(between)
    };
    picture.iter().enumerate().map(|(y, cells)| line(y, &row(cells)) + "\n").collect()
}

fn torus(seed: u64) -> World {
    World::random(12, 9, 0.4, seed).unwrap()
}

fn digits(seed: u64, last: usize) -> Vec<String> {
    pictures(&torus(seed), last).iter().map(|picture| drawn(picture, ["0", "1", " "], ROWS[0])).collect()
}

fn own_start(output: &str) -> Diagnosis {
    Checker::from_first_picture(Loader::default()).unwrap().parse(output).unwrap()
}

#[test]
fn a_right_series_is_right_in_any_layout_and_one_wrong_cell_never_passes() {
    let mut faults = Vec::new();
    for case in 0..CASES {
        let mut state = case.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 8;
        let mut pick = |choices: usize| (state % choices as u64, state /= choices as u64).0 as usize;
        let (cells, line, frame) =
            (CELLS[pick(CELLS.len())], ROWS[pick(ROWS.len())], FRAMES[pick(FRAMES.len())]);
        let (width, height, is_given) = (10 + pick(30), 8 + pick(16), pick(2) == 0);
        let loader = Loader::default().edges(if is_given { Edges::Dead } else { Edges::Wrap });
        let start = loader.random(width as u64, height as u64, 0.4, case).unwrap();
        let checker = match is_given {
            true => Checker::new(&start).unwrap().generations(LAST),
            false => Checker::from_first_picture(loader).unwrap(),
        };
        let (mut all, first) = (pictures(&start, LAST), if is_given { [0, 1, LAST][pick(3)] } else { 0 });
        for wanted in [Verdict::Right, Verdict::Wrong] {
            let output =
                String::from_iter((first..=LAST).map(|age| frame(age, &drawn(&all[age], cells, line))));
            let diagnosis = checker.parse(&output).unwrap();
            // Where rows are trimmed and the size is not known, a wrong cell may be the reading's fault.
            let may_be_in_doubt = wanted == Verdict::Wrong && !is_given && cells[0].trim().is_empty();
            if diagnosis.verdict() != wanted
                && !(may_be_in_doubt && diagnosis.verdict() == Verdict::Unreadable)
            {
                let opening = String::from_iter(output.trim_start().chars().take(3 * width + 40));
                faults.push(format!(
                    "{case}, given {is_given}, {width}x{height}, not {wanted}: {} {}: {opening:?}",
                    diagnosis.verdict(),
                    diagnosis.summary()
                ));
            }
            all[LAST - pick(LAST + 1 - first.max(1))][pick(height)][pick(width)] ^= true;
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

/// Draws only the cells that change, each after the code that `go_to` gives for its row and column, and a counter.
fn changes(all: &[Picture], opening: &str, go_to: fn(usize, usize) -> String) -> String {
    let mut output = opening.to_owned();
    for (age, picture) in all.iter().enumerate() {
        for (y, x) in (0..9).flat_map(|y| (0..12).map(move |x| (y, x))) {
            if picture[y][x] != (age > 0 && all[age - 1][y][x]) {
                output += &(go_to(y, x) + if picture[y][x] { "@" } else { " " });
            }
        }
        output += &format!("{}Step {age}", go_to(10, 0));
    }
    output
}

#[test]
fn what_surrounds_the_rows_does_not_count() {
    let (all, cells) = (digits(1, 5), pictures(&torus(1), 5));
    let each = |draw: &dyn Fn(&Picture) -> String| String::from_iter(cells.iter().map(draw));
    let list = |picture: &Picture, between: &str| drawn(picture, ["0", "1", between], ROWS[3]);
    let outputs = [
        format!("Enter a size from 1 to 10: {}", all.join("\n")),
        format!("Rows? Columns? 1 {}", all.join("\n")),
        each(&|picture| format!("array([{}])\n", list(picture, ", ").trim_end().replace('\n', ",\n       "))),
        each(&|picture| format!("[{}]\n", list(picture, ", ").trim_end().replace('\n', ", "))),
        each(&|picture| {
            let wrapped = |row: &str| format!("{}\n {}", &row[..14], &row[14..]);
            format!("[{}]\n", Vec::from_iter(list(picture, " ").lines().map(wrapped)).join("\n "))
        }),
        each(&|picture| {
            format!(
                "[{}]\n",
                drawn(picture, ["False", " True", " "], ROWS[3]).trim_end().replace('\n', "\n ")
            )
        }),
        each(&|picture| {
            format!(
                "{0}\n{1}{0}\n",
                "#".repeat(14),
                drawn(picture, [" ", "#", ""], |_, row| format!("#{row}#"))
            )
        }),
        each(&|picture| format!("{}\n{}", "-".repeat(12), drawn(picture, ["-", "*", ""], ROWS[0]))),
        each(&|picture| {
            drawn(picture, ["   ", " X ", "|"], |_, row| format!("+---+---+\n|{row}|")) + "+---+---+\n\n"
        }),
        each(&|picture| format!("   0 1 2 3 4 5 6 7 8 9 0 1\n{}", drawn(picture, ["0", "1", " "], ROWS[6]))),
        each(&|picture| {
            format!(
                "\x1b[2J{}",
                drawn(picture, [".", "O", ""], |y, row| format!("\x1b[{};5H{row}", y + 2)).replace('\n', "")
            )
        }),
        each(&|picture| {
            drawn(
                picture,
                [".", "O", ""],
                |y, row| if y % 2 == 0 { row.replace('O', "o") } else { row.into() },
            ) + "\n"
        }),
        each(&|picture| {
            let half = |y: usize, x: usize| usize::from(picture.get(y).is_some_and(|row| row[x]));
            let line =
                |y| String::from_iter((0..12).map(|x| [' ', '▄', '▀', '█'][2 * half(y, x) + half(y + 1, x)]));
            String::from_iter((0..9).step_by(2).map(|y| line(y) + "\n")) + "next\n"
        }),
        each(&|picture| {
            drawn(picture, ["0", "1", ""], |_, row| format!("{} {} {}", &row[..4], &row[4..8], &row[8..]))
                + "\n"
        }),
        each(&|picture| {
            let live = (0..108).map(|turn| turn * 7 % 108).filter(|cell| picture[cell / 12][cell % 12]);
            let put = live.map(|cell| format!("\x1b[{};{}HO", cell / 12 + 1, cell % 12 + 1));
            format!("\x1b[2J{}\x1b[11;1Hdone\n", String::from_iter(put))
        }),
        String::from_iter((0..6).map(|age| {
            let (old, new) = (&cells[age.max(1) - 1], &cells[age]);
            let mark = |y: usize, x: usize| {
                [' ', '+', '.', 'O'][2 * usize::from(old[y][x]) + usize::from(new[y][x])]
            };
            String::from_iter(
                (0..9).map(|y| format!("|{}|\n", String::from_iter((0..12).map(|x| mark(y, x))))),
            ) + "next\n"
        })),
        each(&|picture| {
            let count = |y: usize, x: usize| {
                (0..9).filter(|at| picture[(y + at / 3) % 9][(x + at % 3) % 12]).count() / 3
            };
            let row = |y| String::from_iter((0..12).map(|x| format!("{} ", count(y, x))));
            format!(
                "{}counts:\n{}\n",
                drawn(picture, ["0", "1", " "], ROWS[0]),
                String::from_iter((0..9).map(|y| row(y) + "\n"))
            )
        }),
        changes(&cells, "\x1b[2J", |y, x| format!("\x1b[{};{}H", y + 2, x + 1)),
        changes(&cells, "\x1b[1;60r\x1b[H\x1b[J", |y, x| format!("\x1b[{};{}H", y + 1, x + 1)),
    ];
    for output in outputs {
        let given = Checker::new(&torus(1)).unwrap().generations(5).parse(&output).unwrap();
        for diagnosis in [own_start(&output), given] {
            assert_eq!(
                (diagnosis.verdict(), diagnosis.right_up_to()),
                (Verdict::Right, Some(&5.into())),
                "{diagnosis:?}\n{output}"
            );
        }
    }
}

/// The pictures of these generations, each under a heading in which `{}` is its generation.
fn series(generations: &[usize], heading: &str) -> String {
    let all = digits(2, 40);
    generations
        .iter()
        .map(|&age| format!("{}\n{}", heading.replace("{}", &age.to_string()), all[age]))
        .collect()
}

#[test]
fn generations_may_be_repeated_or_left_out_as_programs_do_on_purpose() {
    let empty = digits(2, 0)[0].replace('1', "0");
    for output in [
        series(&[0, 1, 1, 2, 2, 3], "Grid:"),
        series(&[0, 0, 1, 1, 2, 2, 3, 3], "Generation {}"),
        series(&[0, 0, 1, 2, 3, 3], ""),
        series(&[0, 2, 4, 6], "Generation {}"),
        series(&[0, 1, 2, 5, 10, 20], "t = {}"),
        series(&[0, 5, 10, 15], ""),
        series(&[0, 17], "Grid:"),
        format!("{empty}\n{}", series(&[0, 1, 2], "")),
        format!("{}After 12 generations:{}", series(&[0, 1, 2], ""), series(&[12], "")),
    ] {
        assert_eq!(own_start(&output).verdict(), Verdict::Right, "{output}");
    }
}

#[test]
fn generations_that_are_repeated_or_left_out_by_mistake_are_named() {
    let numbered = |generations: &[usize]| {
        String::from_iter(
            generations.iter().enumerate().map(|(place, &age)| series(&[age], &format!("Step {place}"))),
        )
    };
    for (output, cause) in [
        (series(&[0, 0, 0, 0], ""), Cause::NeverSteps),
        (series(&[0, 0], "12 by 9"), Cause::NeverSteps),
        (series(&[0, 1, 1, 1, 1, 1], ""), Cause::NoCopyBack),
        (series(&[0, 2, 4, 6], ""), Cause::WrongGeneration),
        (series(&[0, 0, 2, 2, 4, 4], ""), Cause::WrongGeneration),
        (numbered(&[0, 0, 1, 1, 2, 2, 3]), Cause::WrongGeneration),
        (series(&[0, 1, 2], "").replace('0', "x").replace('1', "0").replace('x', "1"), Cause::Inverted),
    ] {
        let diagnosis = own_start(&output);
        assert_eq!(
            (diagnosis.verdict(), diagnosis.cause()),
            (Verdict::Wrong, Some(cause)),
            "{diagnosis:?}\n{output}"
        );
    }
}

#[test]
fn rows_that_curses_moves_by_scrolling_are_followed() {
    let start = Loader::default().edges(Edges::Dead).parse(".....\n.....\n.OOO.\n.....\n.....").unwrap();
    let first = "\x1b[1;60r\x1b[H.....\r\n.....\r\n.OOO.\r\n.....\r\n.....";
    let second = "\x1b[3;4r\x1b[3;1H\x1bM\x1b[1;60r\x1b[2;3HO\r\n..O..\r\n..O..";
    let third = "\x1b[2;5r\x1b[5;1H\n\x1b[1;60r\x1b[2;3H.\r\n.OOO.\r\n\n.....";
    let diagnosis = Checker::new(&start).unwrap().parse([first, second, third].concat()).unwrap();
    assert_eq!((diagnosis.verdict(), diagnosis.right_up_to()), (Verdict::Right, Some(&2.into())));
}

#[test]
fn what_follows_the_last_right_picture_is_checked_too() {
    let (all, asked) = (digits(2, 6), Checker::new(&torus(2)).unwrap());
    let verdict = |checker: &Checker, output: &str| {
        let [file, stream] = [checker.parse(output), checker.read(output.as_bytes())].map(Result::unwrap);
        assert_eq!(file, stream);
        (file.verdict(), file.cause())
    };
    let crash = "Traceback (most recent call last):\n  File \"life.py\", line 9\nIndexError: list index out of range\n";
    assert_eq!(verdict(&asked, &all[0]), (Verdict::Incomplete, None));
    assert_eq!(verdict(&asked, &all[5]), (Verdict::Incomplete, None));
    assert_eq!(verdict(&asked, &(all.join("\n") + crash)), (Verdict::Incomplete, None));
    assert_eq!(
        verdict(&asked, &(all.join("\n") + &crash.replace("IndexError", "KeyboardInterrupt"))).0,
        Verdict::Right
    );
    let spoilt =
        series(&[0, 1, 2, 3, 4], "Generation {}").replace(&all[2], &all[2].replacen(" 0 ", " 2 ", 2));
    assert_eq!(verdict(&asked, &spoilt), (Verdict::Unreadable, None));
    let asked = asked.generations(6);
    assert_eq!(verdict(&asked, &format!("{}\nFinal:\n{}", all.join("\n"), all[6])), (Verdict::Right, None));
    assert_eq!(verdict(&asked, &format!("{}\nFinal:\n{}", all.join("\n"), all[5])).0, Verdict::Wrong);
    assert_eq!(verdict(&asked, &all[0]), (Verdict::Wrong, Some(Cause::NeverSteps)));
    for extra in ["0 0 0 0 0 0 0 0 0 0 0 0", "0 1 1 0 0 0 0 1 0 0 0 0"] {
        assert_eq!(
            verdict(&asked, &format!("{}{extra}\n", all[6])),
            (Verdict::Wrong, Some(Cause::WrongSize))
        );
    }
}

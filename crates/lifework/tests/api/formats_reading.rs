//! Files as they really arrive: each is read rightly or refused.

use std::io::{Read, repeat};

use lifework::{Edges, Error, ErrorKind, Format, Loader, Settings, World};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const RLE: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<World, Error> {
    Loader::default().read(bytes.as_ref(), "input")
}

#[track_caller]
fn assert_glider(bytes: impl AsRef<[u8]>, warning: Option<&str>) {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let world = read(&bytes).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(world.live_cells().unwrap(), GLIDER, "{shown:?}");
    let warnings = world.warnings().concat();
    assert!(warning.map_or(warnings.is_empty(), |part| warnings.contains(part)), "{shown:?}: {warnings}");
}

#[track_caller]
fn assert_refused(outcome: Result<World, Error>, kind: ErrorKind, part: &str) {
    let error = outcome.expect_err(part);
    assert!(error.kind() == kind && error.to_string().contains(part), "wanted {part:?}: {error:?}");
}

#[test]
fn every_spelling_survives_every_wrapper_and_encoding() {
    let spellings = [
        RLE,
        "bo$2bo$3o!",
        "#N Glider\n#\n#####\n#C small!\nbo$2bo$3o!",
        "X=3,Y=3,Rule=b3/s23\nbo$ 2bo $\n3o !",
        "x = 3, y = 3, rule = B3 / S23 bo$2bo$3o! found on a Monday\nboo\n",
        "x = 3,\ny = 3,\nrule = B3/S23\n\n.A$2.A$\n#C between\n3\nA!\n[[ ZOOM 8 ]]",
        "    #N Glider\n    x = 3, y = 3\n    bo$2bo$3o!",
        " O \n  O\nOOO\n",
        " O\n  O\nOOO",
        "!Name: Glider\n!\n.*\n..*\n***\n",
        "\n    .#.\n    ..#\n    ###\n    ",
        ". o .\n. . o\no o o\n",
        "010\n001\n111\n\n",
        "# saved by NumPy\n0.00e+00 1.00e+00 0.00e+00\n0.00e+00 0.00e+00 1.00e+00\n1.00e+00 1.00e+00 1.00e+00",
        "0, 1, 0\n0,0,1\n\"1\",\"1\",\"1\"\n,,\n",
        "sep=;\n0,0;1,0;0,0\n0;0;1\n1;1;1",
        "FALSE\tTRUE\tFALSE\nFALSE\tFALSE\tTRUE\nTRUE\tTRUE\tTRUE",
        "xq4_456",
        "#C Catagolue\n  xq4_456/b3s23 \n",
        "#Life 1.05\n#D small\n#N\n#P\n.*\n..*\n***",
        "#Life 1.05 \n#R 23/3\n#P 0 2\n***\n\n#P 1 0 \n* \n.*\n",
        "#P 0 -1\n.\n.O\n..O\nOOO\n",
        "x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!",
        "#Life 1.06\n2 2\n1 0\n  2\t1\n0 2\n1, 2\n1 0\n",
    ];
    for text in spellings {
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            assert_glider(text.replace('\n', end), None);
        }
        assert_glider(format!("\u{feff}{}", text.replace(' ', "\u{a0}")), None);
        assert_glider(format!("[code]{text}[/code]"), None);
        assert_glider(format!("```text\n{text}\n```\n").replace("\n\n```", "\n```"), None);
        assert_glider(text.lines().map(|line| format!("> > {line}\n")).collect::<String>(), None);
        for mark in ["\u{feff}", ""] {
            let units: Vec<u16> = format!("{mark}{text}").encode_utf16().collect();
            assert_glider(units.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>(), None);
            assert_glider(units.iter().flat_map(|unit| unit.to_be_bytes()).collect::<Vec<_>>(), None);
        }
    }
}

#[test]
fn closing_wrappers_all_go_at_the_first_reading() {
    for ending in ["``````", "[/code] ```", "```[/code][/code]"] {
        assert_glider(format!(".O.\n..O\nOOO{ending}"), None);
        let mut written = Vec::new();
        read(format!("#C small{ending}\n{RLE}")).unwrap().write(Format::Rle, &mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), format!("#C small\n{RLE}"));
    }
}

#[test]
fn a_line_end_may_fall_anywhere_in_a_long_file() {
    for padding in 65_520..65_540 {
        assert_glider(format!("!{}\r\n O\r\n  O\r\nOOO\r\n", "-".repeat(padding)), None);
    }
}

#[test]
fn each_guess_is_a_warning() {
    for (text, warning) in [
        ("x = 3, y = 3\nbo$2bo$3o", "no '!'"),
        ("x = 1, y = 1\nbo$2bo$3o!", "header says 1x1"),
        ("x = 3, y = 3, color = (1,2,3), rule = B3/S23\nbo$2bo$3o!", "'color'"),
        ("x = 3, y = 3\nbx$2by$3z!", "x, y and z"),
        ("Look at this:\n\nx = 3, y = 3\nbo$2bo$3o!", "before the header"),
        ("x = 3, y = 3\nbo$2bo$3o!\n\nx = 1, y = 1\no!", "line 4: another pattern"),
        ("x = 3, y = 3\nbo$2bo$3o!\n2o$2o!", "more cells"),
        ("010\n001\n111\n\n111\n", "line 5: another pattern"),
        ("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n#Life 1.06\n9 9", "another pattern"),
        ("0,1,0,\n0,0,1,\n1,1,1,\n", "empty fields"),
        ("xq4_456\nxs4_33", "line 2: another pattern"),
        ("#Life 1.05\n.*\n..*\n\n***", "empty line"),
        ("#Life 1.05\n.*\n..*\n***\n#Life 1.05\n*", "line 5: another pattern"),
        ("x = 3, y = 3, rule = LifeHistory\nBAB$DBC$A2E!", "odd states"),
        ("x = 3, y = 3, rule = B3/S23Super XpAH$2NG$IKW!", "odd states"),
        (".O.\n..*\nOOO", "'O', '*'"),
    ] {
        assert_glider(text, Some(warning));
    }
    assert!(read("OO\n\nOO\n").unwrap().warnings()[0].starts_with("input: line 2: the empty line"));
}

#[test]
fn what_cannot_be_read_rightly_is_refused() {
    for (text, part) in [
        ("", "input: it is empty"),
        ("\n\n", "no pattern"),
        ("#C only\n#####\n", "no pattern"),
        ("<!DOCTYPE html>\n<html>404</html>", "web page"),
        ("boo\n", "not a pattern"),
        ("x = 3, y = 3\n", "cut short"),
        ("x = 3, y = 3\nbo$2bo$3", "cut short"),
        ("x = 3, y = 3\nbo$2bo$\n> 3o%!", "line 3, column 5: '%'"),
        ("x = 3, y = 3\n0o!", "line 2, column 1"),
        ("x = three, y = 3\no!", "'three'"),
        ("#CXRLE Pos=1\no!", "position"),
        ("#CXRLE Gen=-1\no!", "generation"),
        ("x = 1, y = 1, rule = Wibble\no!", "line 1: cannot use the rule 'Wibble'"),
        ("x = 1, y = 1, rule = B3/S23=4\no!", "'B3/S23=4'"),
        ("x = 1, y = 1, rule = B3/S23:Q4\no!", "'Q4'"),
        ("x = 6, y = 1, rule = B3/S23:T4,4\n6o!", "outside the 4x4 grid"),
        (".O.\n.?O\n", "line 2, column 2"),
        ("###\n#?#\n###", "line 2, column 2"),
        (".O.\nOO O\n", "dots and spaces"),
        ("010\n01\n", "line 2: this row has 2 cells"),
        ("0,1,0\n0,2,0\n", "line 2, column 3: '2'"),
        ("#DIV/0!,1\n1,1\n", "line 1, column 1: '#DIV/0!'"),
        ("1,1,0\n#WERT!,1,1\n", "line 2, column 1: '#WERT!'"),
        ("NaN,1,0\n1,1,1\n", "'NaN' is neither"),
        ("0,1,0\n1,,1\n", "neither 0 nor 1"),
        ("0 1\n0001 0000\n", "'0001'"),
        ("xs5_33", "of 5 cells, but its shape has 4"),
        ("xp2_", "cut short"),
        ("xp2_7y", "column 6"),
        ("xq4_15B", "column 7: 'B'"),
        ("xq4_15\n3", "line 2"),
        ("#Life 1.05\n#P 1 one\n*", "line 2: '1 one' is not a position"),
        ("#Life 1.05\n#P 1 1\n*?", "line 3, column 2"),
        ("x = 2, y = 1, rule = 345/2/400\no%!", "256 states"),
        ("#Life 1.06\n0 0\n1 2 3\n", "line 3"),
    ] {
        assert_refused(read(text), ErrorKind::InvalidPattern, part);
    }
    assert_refused(read("x = 2, y = 1, rule = /2/3\nAC!"), ErrorKind::Unsupported, "multi-state");
    for format in [Format::Summary, Format::Json, Format::Csv] {
        let mut report = Vec::new();
        World::default().write(format, &mut report).unwrap();
        assert_refused(read(report), ErrorKind::Unsupported, &format!("a {format} report"));
    }
}

#[test]
fn numbers_are_exact_at_any_size() {
    assert_eq!(read("o4294967297bo!").unwrap().live_cells().unwrap(), [(0, 0), (4294967298, 0)]);
    assert_eq!(read("x = 12, y = 1\n1\n2o!").unwrap().population(), 12);
    let far = read(format!("#CXRLE Pos=-5,7 Gen=1{0}\no1{0}$o!", "0".repeat(30))).unwrap();
    assert!(far.get(-5, 10u128.pow(30) + 7) && *far.generation() == 10u128.pow(30));
    assert_eq!(far.live_cells().unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn endless_and_enormous_input_is_refused() {
    let loader = Loader::default().settings(Settings::default().max_memory(1 << 20));
    assert_refused(loader.read(repeat(0), "zeros"), ErrorKind::InvalidPattern, "binary");
    for byte in *b"o\n#" {
        assert_refused(
            loader.read(b"x = 1\n".chain(repeat(byte)), "endless"),
            ErrorKind::OutOfMemory,
            "limit",
        );
    }
    assert_refused(loader.parse(format!("1{}o!", "0".repeat(30))), ErrorKind::OutOfMemory, "limit");
    assert_refused(loader.parse(format!("{}bo!", "9".repeat(50_000))), ErrorKind::InvalidPattern, "limit");
    assert_refused(loader.random(1 << 20, 1 << 20, 0.5, 1), ErrorKind::OutOfMemory, "limit");
    assert_refused(
        loader.format(Format::Packed).read(repeat(0), "zeros"),
        ErrorKind::InvalidPattern,
        "over 400",
    );
}

#[test]
fn four_hundred_bytes_are_packed_unless_all_of_them_are_text() {
    let padded = |start: &[u8], byte| [start, &vec![byte; 400 - start.len()]].concat();
    for (bytes, population, warns) in [
        (padded(&[0x80], 0), 1, false),
        (padded(b"", 0xff), 3200, false),
        (padded(b"", b'*'), 1200, false),
        (padded(b"\xff\xfe", 0), 15, false),
        (padded(b"o!", 0xff), 3192, false),
        (padded(b"\x1f\x8b\x08", 0), 10, true),
        (padded(b"x = 1\n%", b'!'), 805, true),
        ([&padded(b"", 1)[..], b"\r\n"].concat(), 400, true),
    ] {
        let world = read(bytes).unwrap();
        assert_eq!((world.grid().to_string(), world.population()), ("P80,40".into(), population.into()));
        assert_eq!(!world.warnings().is_empty(), warns, "{population}");
    }
    assert_eq!(read(padded(&[0x80], 0)).unwrap().live_cells().unwrap(), [(-40, -20)]);
    assert_glider(padded(format!("{RLE}#C ").as_bytes(), b'.'), None);
    assert_glider(padded(b" O\n  O\nOOO", b' '), Some("--input-format packed"));
    assert_refused(
        read([0; 399]),
        ErrorKind::InvalidPattern,
        "399 bytes of binary data, but a packed 80x40 grid is 400",
    );
    let three_by_three = Loader::default().format(Format::Packed).size(3, 3);
    assert_refused(three_by_three.read(&[0u8][..], "short"), ErrorKind::InvalidPattern, "is 2 bytes");
    assert_refused(three_by_three.read(&[0u8, 1][..], "wide"), ErrorKind::InvalidPattern, "past the end");
}

#[test]
fn rule_size_and_edges_are_settled_separately() {
    let plain = Loader::default;
    let torus = "x = 3, y = 1, rule = B36/S23:T10,8\n3o!";
    for (loader, text, rule, grid, first) in [
        (plain(), torus, "B36/S23", "T10,8", (-1, 0)),
        (plain().rule("B2/S").unwrap(), torus, "B2/S", "T10,8", (-1, 0)),
        (plain().rule("B2/S:P6,6").unwrap(), torus, "B2/S", "P6,6", (-1, 0)),
        (plain().edges(Edges::Dead), torus, "B36/S23", "P10,8", (-1, 0)),
        (plain().edges(Edges::None), torus, "B36/S23", "", (0, 0)),
        (plain().size(5, 5), "x = 3, y = 1, rule = B3/S23:P9,9\n3o!", "B3/S23", "P5,5", (-1, 0)),
        (plain().size(10, 10), "3o!", "B3/S23", "T10,10", (-5, -5)),
        (plain().size(4, 4), "x = 3, y = 9\n3o!", "B3/S23", "T4,4", (-2, -2)),
        (plain().edges(Edges::Wrap), "00000\n00000\n11100\n00000", "B3/S23", "T5,4", (-2, 0)),
        (plain().edges(Edges::Dead), "#Life 1.06\n10 20\n12 21", "B3/S23", "P3,2", (-1, -1)),
        (plain(), "#P 10 -4\n#r 23/36\no!", "B36/S23", "", (10, -4)),
        (plain().rule("B3/S23").unwrap(), "x = 1, y = 1, rule = Odd==:T4,4\no!", "B3/S23", "T4,4", (0, 0)),
    ] {
        let world = loader.parse(text).unwrap();
        assert_eq!(
            (world.rule().to_string(), world.grid().to_string()),
            (rule.into(), grid.into()),
            "{text}"
        );
        assert_eq!(world.live_cells().unwrap()[0], first, "{text}");
    }
}

#[test]
fn settings_that_contradict_each_other_are_a_wrong_call() {
    let suffixed = Loader::default().rule("B3/S23:T8,8").unwrap();
    for (loader, part) in [
        (suffixed.clone().edges(Edges::Dead), "edges"),
        (suffixed.size(9, 8), "size 9x8"),
        (Loader::default().size(8, 8).edges(Edges::None), "edges"),
        (Loader::default().size(0, 8), "0x8"),
    ] {
        assert_refused(loader.parse(RLE), ErrorKind::InvalidArgument, part);
        assert_refused(loader.random(8, 8, 0.5, 1), ErrorKind::InvalidArgument, part);
    }
    assert_refused(
        Loader::default().size(4, 9).random(8, 8, 0.5, 1),
        ErrorKind::InvalidArgument,
        "does not fit",
    );
}

#[test]
fn a_soup_is_the_same_in_any_larger_world() {
    let soup = World::random(9, 6, 0.5, 7).unwrap().live_cells().unwrap();
    let plain = Loader::default;
    for (loader, grid) in
        [(plain(), "T9,6"), (plain().edges(Edges::None), ""), (plain().size(10, 7), "T10,7")]
    {
        let world = loader.random(9, 6, 0.5, 7).unwrap();
        assert_eq!((world.grid().to_string(), world.seed()), (grid.into(), Some(7)));
        assert_eq!(world.live_cells().unwrap(), soup);
    }
}

#[test]
fn a_rule_on_a_line_of_its_own_is_run_or_refused_but_never_dropped() {
    let rule = |text: &str| text.parse::<World>().map(|world| world.rule().to_string()).ok();
    for text in ["#r\t23/36\n3o!", "#Life 1.05\n#RB36/S23\n#P 0 0\n***", "[M2]\n#r B36/S23\n***$\n4 0 0 0 1"]
    {
        assert_eq!(rule(text).as_deref(), Some("B36/S23"), "{text}");
    }
    for text in ["#R 345/2/400\n3o!", "#Life 1.06\n#R B36/S239\n0 0"] {
        assert_eq!(rule(text), None, "{text}");
    }
    assert_eq!(rule("#Rotor/stator2\n#R 3 4\n3o!").as_deref(), Some("B3/S23"));
}

#[test]
fn a_comment_that_could_be_a_row_gets_a_warning() {
    assert!("#O\nOO\n".parse::<World>().unwrap().warnings()[0].contains("if it is a row"));
}

#[test]
fn the_pattern_in_a_forum_post_is_found() {
    let posts = [
        "Here you go: [code]x = 3, y = 3, rule = B3/S23\nb2o$2o$bo![/code] Enjoy",
        "x = 2 each period, I think.\n[CODE]b2o$2o$bo![/CODE]",
        "A picture:\n\n[code]\n.OO\nOO.\n.O.\n[/code]\nThanks!",
        "[quote=\"A\"][code]3o![/code][/quote] Mine is better: [code]b2o$2o$bo![/code]",
        "Code: Select allx = 3, y = 3, rule = B3/S23\nb2o$2o$bo!",
        "#C Compare [code]3o![/code] from the forum\nb2o$2o$bo!",
    ];
    for post in posts {
        let world: World = post.parse().expect(post);
        assert_eq!(world.to_string(), " OO\nOO \n O \n", "{post}");
        assert_eq!(world.warnings().len(), usize::from(post.contains("quote")), "{post}");
    }
    assert!("Look:\n\n[code]3o$?![/code]".parse::<World>().unwrap_err().to_string().starts_with("line 3"));
}

//! Files as they really arrive: each is read rightly or refused.

use std::io::{Read, repeat};

use lifework::{Chance, Checkpoint, Edges, Engine, Error, ErrorKind, Format, Loader, Settings, World};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const RLE: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<World, Error> {
    Loader::default().read(bytes.as_ref(), "input")
}

#[track_caller]
fn assert_glider(bytes: impl AsRef<[u8]>) {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let world = read(&bytes).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(world.live_cells().unwrap(), GLIDER, "{shown:?}");
    assert_eq!(world.hinted_warnings(), [], "{shown:?}");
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
            assert_glider(text.replace('\n', end));
        }
        assert_glider(format!("\u{feff}{}", text.replace(' ', "\u{a0}")));
        assert_glider(format!("[code]{text}[/code]"));
        assert_glider(format!("```text\n{text}\n```\n").replace("\n\n```", "\n```"));
        assert_glider(text.lines().map(|line| format!("> > {line}\n")).collect::<String>());
        for mark in ["\u{feff}", ""] {
            let units: Vec<u16> = format!("{mark}{text}").encode_utf16().collect();
            assert_glider(units.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>());
            assert_glider(units.iter().flat_map(|unit| unit.to_be_bytes()).collect::<Vec<_>>());
        }
    }
}

#[test]
fn closing_wrappers_all_go_at_the_first_reading() {
    for ending in ["``````", "[/code] ```", "```[/code][/code]"] {
        assert_glider(format!(".O.\n..O\nOOO{ending}"));
        let mut written = Vec::new();
        read(format!("#C small{ending}\n{RLE}")).unwrap().write(Format::Rle, &mut written).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), format!("#C small\n{RLE}"));
    }
}

#[test]
fn a_line_end_may_fall_anywhere_in_a_long_file() {
    for padding in 65_520..65_540 {
        assert_glider(format!("!{}\r\n O\r\n  O\r\nOOO\r\n", "-".repeat(padding)));
    }
}

#[test]
fn harmless_oddities_are_read_silently() {
    for text in [
        "x = 3, y = 3\nbo$2bo$3o",
        "x = 3, y = 3\nbo$2bo$3o$\n",
        "x = 4, y = 3\nbo2b$2bob$3ob",
        "x = 3, y = 5\nbo$2bo$3o3!",
        "x = 1, y = 1\nbo$2bo$3o!",
        "x = -3, y = -3, rule =\nbo$2bo$3o!",
        "x = 3, y = 3, color = (1,2,3), name = Seeds, rule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 3\nbx$2by$3z!",
        "Look at this:\n\nx = 3, y = 3\nbo$2bo$3o!",
        "0,1,0,\n0,0,1,\n1,1,1,\n",
        ".O.\n..*\nOoO",
    ] {
        assert_glider(text);
    }
}

#[test]
fn a_file_of_several_patterns_gives_the_first_and_a_stream_gives_all() {
    for text in [
        "x = 3, y = 3\nbo$2bo$3o!\n\n#N Block\nx = 2, y = 2\n2o$2o!",
        "x = 3, y = 3\nbo$2bo$3o!\n2o$2o!",
        "x = 3, y = 3\nbo$2bo$3o\n#CXRLE Pos=9,9\nx = 2, y = 2\n2o$2o\n",
        "> x = 3, y = 3\n> bo$2bo$3o!\n> x = 2, y = 2\n> 2o$2o!",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n#Life 1.06\n8 8\n8 9\n9 8\n9 9",
        "#Life 1.05\n.*\n..*\n***\n\n#Life 1.05\n**\n**",
        "#MCell 4.20\n#L .A$..A$3A\n#MCell 4.20\n#L AA$AA",
        "# Two codes\nxq4_456\nxs4_33",
    ] {
        assert_glider(text);
        let worlds = Loader::default().read_all(text.as_bytes(), "input").unwrap();
        assert_eq!(Vec::from_iter(worlds.iter().map(World::population)), [5, 4], "{text}");
    }
}

#[test]
fn rle_that_is_cut_above_its_last_row_is_refused() {
    let whole = "x = 5, y = 4, rule = B3/S23\nbo2bo$o$o3bo$4o!";
    for length in "x =".len()..whole.len() - "!".len() {
        assert!(read(&whole[..length]).is_err(), "{}", &whole[..length]);
    }
    assert_eq!(read(&whole[..whole.len() - 1]).unwrap().population(), 9);
}

#[test]
fn any_other_cut_that_can_be_seen_is_refused() {
    for text in [
        "bo$2bo$3o",
        "x = 0, y = 0\nbo$2bo$3o",
        "x = 3, y = 3\nbo$2bo$ob",
        "x = 3, y = 1, rule = /2/256\nAx",
        "x = 3, y = 3\nbo$2bo\nx = 1, y = 1\no!",
        ".O..\n..O.\nOO",
        "010\n001\n11",
        "[[0 1 0]\n [0 0 1]\n",
        "#Life 1.05\n#D A glider\n",
        "#Life 1.05\n#P 0 0\n**\n#P 9 9\n",
        "! \"glider\" (cells 5 length 3 width 3 generation 0)\n1k1h@!\n.O\n2.O\n",
        "[M2] (golly 4.2)\n#R B3/S23\n.*$..*$***$\n",
        "[M2] (lifework)\n#R B3/S23\n.*$..*$***$\n4 1 0 0 0\n",
    ] {
        assert_refused(read(text), ErrorKind::InvalidPattern, "cut short");
    }
}

#[test]
fn a_series_of_pictures_is_no_pattern() {
    let random = |width, height| World::random(width, height, 0.4, 1).unwrap();
    let classics = ["block", "blinker", "glider", "pulsar"].map(|name| World::load(name).unwrap());
    let drawn = ["OOO", "OO\nOO", "O"].map(|picture| read(picture).unwrap());
    for start in classics.into_iter().chain(drawn).chain([random(6, 5), random(1, 1), random(80, 40)]) {
        for format in [Format::Text, Format::Bits, Format::Cells, Format::Pbm, Format::Npy] {
            let mut world = start.try_clone().unwrap();
            let mut series = world.to_bytes(format).unwrap();
            world.advance(1).unwrap();
            series.extend((!matches!(format, Format::Pbm | Format::Npy)).then_some(b'\n'));
            series.extend(world.to_bytes(format).unwrap());
            assert_refused(read(series), ErrorKind::InvalidPattern, "series");
        }
    }
    for text in [
        " O\n  O\nOOO\n\nO O\n OO\n O\n",
        "Generation 0\n O\n  O\nOOO\nGeneration 1\nO O\n OO\n O\n",
        "Step 0\n0 1 0\n0 0 1\nStep 1\n1 0 1\n0 1 1\n",
        "# t=0\n0 1 0\n0 0 1\n# t=1\n1 0 1\n0 1 1\n",
        "[[[0, 1], [1, 1]], [[1, 1], [0, 1]]]",
        &"\0".repeat(800),
    ] {
        assert_refused(read(text), ErrorKind::InvalidPattern, "series");
    }
}

#[test]
fn an_empty_line_in_one_picture_is_a_dead_row() {
    for (text, height) in [
        ("!Bi-block\nOO\nOO\n\nOO\nOO\n", 5),
        ("  OOO\n\nO     O\nO     O\nO     O\n\n  OOO\n", 7),
        ("OO\nOO\n.\nOO\nOO\n", 5),
        ("OO\nOO\n \nOO\nOO\n", 5),
        ("2 5\nOO\nOO\n\nOO\nOO\n", 5),
    ] {
        assert_eq!(*read(text).unwrap().bounds().unwrap().height(), height, "{text}");
    }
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
        ("#CXRLE Gen=soon\no!", "generation"),
        ("#P 1 one\no!", "position"),
        ("x = 3, y = 3\nbo$2bo!$3o!", "line 2, column 8: more cells follow"),
        ("x = 3, y = 3\nbo$2bo$3!", "the count 3"),
        ("#Life 1.05\n.*\n..*\n\n***", "line 5: an empty line"),
        ("#O\nOO\n", "a comment or a row"),
        ("#####\n#.O.#\n#####", "'#', 'O' could all mean alive"),
        ("#Life 1.06\n0 0\n#REF! 2\n", "line 3: '#REF! 2'"),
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
    let population = |bytes: &[u8]| bytes.iter().map(|byte| byte.count_ones()).sum::<u32>();
    let starts: [&[u8]; 8] =
        [b"", b"\x80", b"\xff\xfe", b"o!", b"\n", b"\x1f\x8b\x08", b"PK\x03\x04", b"P4\n"];
    let repeated = (0..=255).map(|byte| padded(b"", byte));
    for bytes in repeated.chain(starts.into_iter().flat_map(|start| [padded(start, 0), padded(start, 0xff)]))
    {
        let world = read(&bytes).unwrap_or_else(|error| panic!("{:?}: {error}", &bytes[..5]));
        assert_eq!(
            (world.grid().to_string(), world.population()),
            ("P80,40".into(), population(&bytes).into())
        );
        assert_eq!(world.hinted_warnings(), []);
    }
    assert_eq!(read(padded(&[0x80], 0)).unwrap().live_cells().unwrap(), [(-40, -20)]);
    assert_eq!(read([&padded(b"", 1)[..], b"\r\n"].concat()).unwrap().population(), 400);
    assert_glider(padded(format!("{RLE}#C ").as_bytes(), b'.'));
    assert_glider(padded(b" O\n  O\nOOO", b' '));
    for (bytes, part) in [
        (padded(b"x = 1\n%", b'!'), "line 2, column 1: '%'"),
        (padded(b"x = 1, y = 1 o%", b'!'), "is not a size"),
        (padded(b".O.\n.?.\n", b'.'), "line 2, column 2: '?'"),
        (padded(b"P4\n80 40\n", 0), "fewer pixels"),
        (padded(b"PK\x03\x04\x14\0\0\0\x08\0", 0), "zip"),
    ] {
        assert_refused(read(bytes), ErrorKind::InvalidPattern, part);
    }
    assert_refused(
        Loader::default().size(40, 80).parse([0; 400]),
        ErrorKind::InvalidPattern,
        "name the format",
    );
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
fn a_rule_is_obeyed_wherever_it_is_stated() {
    for text in [
        "#Rule B36/S23\n3o!",
        "!Rule: HighLife\nOOO",
        "!Rule: HighLife (B36/S23)\nOOO",
        "[M2]\n#Rule=B36/S23\n***$\n4 0 0 0 1",
        "Rule: B36/S23\nx = 3, y = 1\n3o!",
        "A replicator (B36/S23)\n1,1,1",
        "Run under S23/B36\n1,1,1",
        "First run with rule=b36s23\n1,1,1",
        "First run with rule:B36/S23\n.O.\nOOO",
        "B36/S23\n1,1,1",
        "B36/S23\n3 1\n111",
        "\"b36s23\",,\n1,1,1",
        "B36/S23\nx = 3, y = 1\n3o!",
        r#"{"Rule": "B36/S23", "grid": [[1, 1, 1]]}"#,
    ] {
        assert_eq!(read(text).unwrap().rule().to_string(), "B36/S23", "{text}");
    }
    for text in
        ["#C Rule: B36/S23\n3o!", "#Rule B36/S23\nx = 3, y = 1, rule = Life\n3o!", "!Rule of thumb\nOOO"]
    {
        let copy = read(text).unwrap().to_bytes(Format::Cells).unwrap();
        assert_eq!(
            [read(text), read(copy)].map(|world| world.unwrap().rule().to_string()),
            ["B3/S23"; 2],
            "{text}"
        );
    }
    assert_eq!(read("!Rule: notlife (Wright)\nOOO").unwrap().rule().to_string(), "B2k3-k/S23-a");
    for rule in ["Bugs", "Land Rush", "Conway-", "HighLfie", "B36/S23, torus"] {
        assert!(read(format!("!Rule: {rule}\nOOO")).is_err(), "{rule}");
    }
}

#[test]
fn a_key_that_would_change_the_run_is_never_passed_over() {
    for (text, part) in [
        ("x = 3, y = 1, rul = B36/S23\n3o!", "line 1, column 15: the key 'rul'"),
        ("x = 3, y = 1,\nruel = Mine\n3o!", "line 2, column 1: the key 'ruel'"),
        ("rul = B36/S23\nx = 3, y = 1\n3o!", "'rul'"),
        ("x = 3, y = 1, regel = HighLife\n3o!", "'regel'"),
        ("x = 3, y = 1, wrap = 1\n3o!", "'wrap'"),
        ("x = 3, y = 1, gen = 7\n3o!", "'gen'"),
        ("x = 3, y = 1, rule = Life, rule = Seeds\n3o!", "two rules"),
        ("x = 3, y = 1\n3o!\nrule = B36/S23", "line 3: the rule stands under"),
        ("#CXRLE Pos=0,0 Gne=4\n3o!", "'Gen'"),
        ("#MCell 4.20\n#RUL 23/36\n#L 3A", "'#RUL'"),
        ("Toroidal: yes\n1,1,1", "'Toroidal'"),
        (r#"{"rulestring": "B36/S23", "grid": [[1, 1, 1]]}"#, "'rulestring'"),
        (r#"{"rule": {"birth": [3]}, "grid": [[1, 1, 1]]}"#, "not a rule"),
        (r#"{"width": 20, "grid": [[1, 1, 1]]}"#, "'width' is '20'"),
    ] {
        assert_refused(read(text), ErrorKind::InvalidPattern, part);
    }
}

#[test]
fn a_negative_generation_counts_up_through_zero() {
    let folder = tempfile::tempdir().unwrap();
    for (index, (rule, noise)) in
        [("B3/S23", 0.0), ("B03/S23", 0.0), ("B3/S23:T9,9", 0.1)].into_iter().enumerate()
    {
        let start = || {
            let mut world =
                read(format!("#CXRLE Pos=0,0 Gen=-5\nx = 3, y = 3, rule = {rule}\nbo$2bo$3o!")).unwrap();
            world.set_chance(Some(Chance::new(1.0, noise, 1).unwrap())).unwrap();
            world
        };
        assert_eq!(start().has_live_background(), rule == "B03/S23");
        let mut unbroken = start();
        unbroken.set_settings(Settings::default().engine(Engine::Reference)).unwrap();
        unbroken.advance(9).unwrap();
        assert_eq!(*unbroken.generation(), 4);

        let (path, mut halted, mut resumed) = (folder.path().join(format!("{index}.mc")), start(), start());
        let mut checkpoint = Checkpoint::begin(&path, &mut halted, 9).unwrap();
        halted.advance(2).unwrap();
        checkpoint.save(&halted).unwrap();
        drop(checkpoint);
        assert_eq!(Checkpoint::begin(&path, &mut resumed, 9).unwrap().remaining(), 7);
        let reloaded =
            [Format::Rle, Format::Macrocell].map(|format| read(halted.to_bytes(format).unwrap()).unwrap());
        for mut world in reloaded.into_iter().chain([resumed]) {
            assert_eq!(*world.generation(), -3);
            world.set_chance(halted.chance()).unwrap();
            world.advance(7).unwrap();
            assert_eq!(world.live_cells().unwrap(), unbroken.live_cells().unwrap(), "{rule}");
        }
    }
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
        assert_eq!(world.hinted_warnings(), [], "{post}");
    }
    assert!("Look:\n\n[code]3o$?![/code]".parse::<World>().unwrap_err().to_string().starts_with("line 3"));
}

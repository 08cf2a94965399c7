//! The files that courses and hobby programs use: each is read rightly, or refused with its cause.

use std::io::{Cursor, Write};

use lifework::{Edges, Format, Hint, Loader, Result, World};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// The glider in a box 4 wide and 3 high.
const ROWS: [u8; 12] = [0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0];
const RLE: &[u8] = b"x = 3, y = 3\nbo$2bo$3o!\n";

#[track_caller]
fn assert_glider(world: Result<World>) {
    let world = world.unwrap();
    assert_eq!(world.live_cells().unwrap(), GLIDER);
    assert_eq!(world.hinted_warnings(), []);
}

#[track_caller]
fn assert_refused(world: Result<World>, cause: &str) {
    let error = world.expect_err(cause).to_string();
    assert!(error.contains(cause), "wanted {cause:?}: {error}");
}

fn read(bytes: impl AsRef<[u8]>) -> Result<World> {
    Loader::default().parse(bytes)
}

fn own_size(loader: Loader, bytes: impl AsRef<[u8]>) -> (Option<u64>, Option<u64>) {
    let world = loader.edges(Edges::Dead).parse(bytes).unwrap();
    (world.grid().width(), world.grid().height())
}

#[test]
fn rows_read_under_any_size_line_and_in_any_usual_marks() {
    let sizes = ["", "4 3\n", "3 4\n", "4x3\n", "4,3\n", "3\n4\n", "4\n3\n"];
    for marks in
        [["0", "1"], ["0 ", "1 "], [".", "*"], ["-", "#"], ["_", "@"], [".", "x"], ["-", "X"], ["□", "■"]]
    {
        let rows = String::from_iter(
            ROWS.chunks(4).flat_map(|row| row.iter().map(|&cell| marks[cell as usize]).chain(["\n"])),
        );
        for text in sizes.map(|size| format!("{size}{rows}")) {
            println!("{text}");
            assert_glider(read(&text));
            assert_eq!(own_size(Loader::default(), text), (Some(4), Some(3)));
        }
    }
    assert_glider(read("3\n010\n001\n111\n"));
    assert_glider(read("[[0 1 0]\n [0 0 1]\n [1 1 1]]\n"));
    assert_eq!(read("#--#\n#-##\n").unwrap().population(), 5);
}

#[test]
fn rows_that_are_in_doubt_are_refused() {
    assert_refused(read("5 5\n.O.\n..O\nOOO\n"), "the size is 5 by 5, but 3 rows of 3 cells follow");
    assert_refused(read("4 4\n0100\n0010\n1110\n"), "cut short");
    assert_refused(read("x@x\nxx@\n@@@\n"), "alive");
}

#[test]
fn bare_coordinates_need_their_order_named() {
    for text in [
        "1 0\n2 1\n0 2\n1 2\n2 2\n",
        "5\n1,0\n2,1\n0,2\n1,2\n2,2",
        "(1, 0)\n(2, 1)\n(0, 2)\n(1, 2)\n(2, 2)\n",
    ] {
        assert_eq!(read(text).unwrap_err().hints(), [Hint::Formats(&["xy", "yx"])]);
        assert_glider(Loader::default().format(Format::Xy).parse(text));
    }
    assert_glider(Loader::default().format(Format::Yx).parse("0 1\n1 2\n2 0\n2 1\n2 2\n"));
    assert_eq!(read("x y\n10 20\n11 20\n").unwrap().live_cells().unwrap(), [(10, 20), (11, 20)]);
    assert_refused(read("6\n1 0\n2 1\n0 2\n1 2\n2 2\n"), "a count of 6, but lists 5");
    assert_refused(read("1 0\n2 1\n0 2\n1 two\n"), "line 4");
}

#[test]
fn a_heading_says_which_coordinate_comes_first() {
    let list = |heading: &str, row: &dyn Fn(usize, i64, i64) -> String| {
        let rows = GLIDER.iter().enumerate().map(|(index, &(x, y))| row(index, x, y) + "\n");
        format!("{heading}\n{}", String::from_iter(rows))
    };
    for text in [
        list("x,y", &|_, x, y| format!("{x},{y}")),
        list("Y X", &|_, x, y| format!("{y} {x}")),
        list("My glider;\n;\nRow;Column", &|_, x, y| format!("{y};{x}")),
        list("Live cells (col, row):", &|_, x, y| format!("({x}, {y})")),
        list("# r c", &|_, x, y| format!("{y}.000000e+00 {x}.000000e+00")),
        list(",cell_y,cell_x", &|index, x, y| format!("{},{y},{x}", 3 * index)),
        list("id,x,y", &|index, x, y| format!("{index},{x},{y}")),
        list("\"row\" \"col\"", &|index, x, y| format!("\"{}\" {y} {x}", index + 1)),
    ] {
        println!("{text}");
        assert_glider(read(text));
    }
    let titled = list("My glider", &|_, x, y| format!("{y} {x}"));
    assert_refused(read(&titled), "(yx)");
    assert_glider(Loader::default().format(Format::Yx).parse(titled));
    assert_eq!(read("x,y\n0,1\n1,1\n").unwrap().live_cells().unwrap(), [(0, 1), (1, 1)]);
    assert_refused(Loader::default().format(Format::Xy).parse("row,col\n2,3\n"), "puts the row first");
    assert_refused(read("x,y,alive\n0,0,1\n1,0,1\n2,0,1\n"), "line 2");
    assert_refused(read("t,x,y\n0,4,4\n0,4,5\n"), "line 3");
    assert_refused(Loader::default().format(Format::Xy).parse("1 two\n4 4\n"), "line 1");
    assert_refused(read("x,y\n,1\n4,4\n"), "line 2");
    assert_refused(read("x,y\n#DIV/0!,1\n4,4\n"), "line 2");
}

#[test]
fn a_closing_pair_of_minus_ones_is_never_a_cell() {
    for format in [Format::Xy, Format::Yx, Format::SizeXy, Format::Life106] {
        assert_refused(
            Loader::default().format(format).parse("9 9\n-2 3\n-1 -1\n"),
            "line 3: a last pair of -1 -1",
        );
    }
    assert_refused(read("x y\n2 3\n-1 -1\n"), "-1 -1");
    for text in ["x y\n-1 -1\n2 3\n", "#Life 1.06\n2 3\n-1 -1\n"] {
        assert_eq!(read(text).unwrap().live_cells().unwrap(), [(-1, -1), (2, 3)]);
    }
}

/// A heading, the label of the row of each number, and what parts the cells.
type Layout = (&'static str, fn(usize) -> String, &'static str);

/// The layouts in which pandas and R save four columns.
const TABLES: [Layout; 12] = [
    (",0,1,2,3\n", |row| format!("{row},"), ","),
    ("\t0\t1\t2\t3\n", |row| format!("{row}\t"), "\t"),
    ("id,0,1,2,3\n", |row| format!("{row},"), ","),
    (",a,b,c,d\n", |row| format!("r{row},"), ","),
    ("0,1,2,3\n", |_| String::new(), ","),
    ("   0  1  2  3\n", |row| format!("{row}  "), "  "),
    ("\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n", |row| format!("\"{}\",", row + 1), ","),
    ("\"V1\" \"V2\" \"V3\" \"V4\"\n", |row| format!("\"{}\" ", row + 1), " "),
    ("\"V1\",\"V2\",\"V3\",\"V4\"\n", |_| String::new(), ","),
    ("", |row| format!("\"{}\" ", row + 1), " "),
    ("     [,1] [,2] [,3] [,4]\n", |row| format!("[{},]    ", row + 1), "    "),
    ("  V1 V2 V3 V4\n", |row| format!("{}  ", row + 1), "  "),
];

#[test]
fn the_labels_of_a_table_are_no_cells_however_few_its_rows() {
    for (heading, label, separator) in TABLES {
        for (height, title) in [(1, ""), (2, ""), (3, ""), (3, "My glider\n\n")] {
            let row = |(y, cells): (usize, &[u8])| {
                label(y) + &Vec::from_iter(cells.iter().map(u8::to_string)).join(separator) + "\n"
            };
            let rows = String::from_iter(ROWS.chunks(4).take(height).enumerate().map(row));
            let text = format!("{title}{heading}{rows}");
            let wanted = Vec::from_iter(GLIDER.into_iter().filter(|&(_, y)| y < height as i64));
            assert_eq!(read(&text).expect(&text).live_cells().unwrap(), wanted, "{text}");
            assert_eq!(own_size(Loader::default(), &text), (Some(4), Some(height as u64)), "{text}");
        }
    }
    assert_glider(read("0,0,1,0\n1,0,0,1\n2,1,1,1\n"));
    assert_eq!(read(",0,1\n0,0,1\n1,1,0\n").unwrap().live_cells().unwrap(), [(1, 0), (0, 1)]);
    assert_eq!(read("0,1,1,1\n1,1,1,0\n").unwrap().population(), 6);
}

#[test]
fn rows_read_under_a_title() {
    for text in [
        "My glider,,\n0,1,0\n0,0,1\n1,1,1\n",
        "My glider\n0 1 0\n0 0 1\n1 1 1\n",
        "Exported: 2024-01-01\nRun 1\n\n3 3\n010\n001\n111\n",
        "Generation 0\n O\n  O\nOOO\n",
        "left,middle,right\n0,1,0\n0,0,1\n1,1,1\n",
    ] {
        println!("{text}");
        assert_glider(read(text));
    }
}

#[test]
fn a_table_that_could_be_read_in_two_ways_is_refused() {
    for (text, cause) in [
        ("time,left,right\n0,1,0\n1,0,1\n", "the labels of the rows"),
        (",0,1,2\n0,0,1,0\n2,1,1,1\n", "'2', where 1 is due"),
        (",1,0\n1,1,1\n", "'' is neither"),
        ("0 1\n0 1 0\n1 1 1\n", "this row has 3 cells"),
        ("NA,NA,NA\n0,1,0\n", "not a pattern"),
        ("yes,no,1\n0,1,0\n", "not a pattern"),
        ("    0  1 ...  8  9\n0   0  1 ...  1  0\n", "columns left out"),
        ("0,1,0\n0,0,1\nand so on\n", "line 3"),
        ("Glider\n------\n-#-\n--#\n###\n", "not a pattern"),
    ] {
        assert_refused(read(text), cause);
    }
    for (text, format, population) in [
        ("1 0\n0 1\n", Format::Bits, 2),
        ("0,1\n1,1\n1,1\n", Format::Bits, 5),
        ("[[1,0],[0,1]]", Format::Json, 2),
    ] {
        assert_refused(read(text), "format");
        assert_eq!(Loader::default().format(format).parse(text).unwrap().population(), population);
    }
}

#[test]
fn a_size_over_coordinates_is_never_taken_for_a_cell() {
    let (by_columns, by_rows) = ("8 6\n1 0\n2 1\n0 2\n1 2\n2 2\n", "6 8\n0 1\n1 2\n2 0\n2 1\n2 2\n");
    for (text, format) in [(by_columns, Format::SizeXy), (by_rows, Format::SizeYx)] {
        assert_refused(read(text), "size-xy if columns come first, or size-yx");
        assert_glider(Loader::default().format(format).parse(text));
        assert_eq!(own_size(Loader::default().format(format), text), (Some(8), Some(6)));
    }
    assert_refused(Loader::default().format(Format::SizeXy).parse("2 2\n0 2\n"), "count from 0");
}

#[test]
fn json_has_one_array_of_rows() {
    let rows = "[[0,1,0],[0,0,1],[1,1,1]]";
    assert_glider(read(rows));
    assert_glider(read(rows.replace('1', "true").replace('0', "false").replace(',', ",\n  ")));
    assert_glider(read(r#"[".O.", "..O", "OOO"]"#));
    assert_glider(read(format!(r#"{{"grid": {rows}}}"#)));
    assert_glider(read(format!(r#"{{"name": "Life", "size": [3, 3], "generations": 9, "grid": {rows}}}"#)));
    assert_refused(read(format!(r#"{{"a": {rows}, "b": {rows}}}"#)), "'a' and 'b' could each be the rows");
    assert_refused(read(format!(r#"{{"a": {rows}, "a": [[1]]}}"#)), "'a'");
    assert_refused(read("[[0,1],[1]]"), "row 2: it has 1 cells");
    assert_refused(read("[[1,0],[2,1]]"), "for coordinates");
    assert_refused(read(&rows[..20]), "not JSON");
}

fn npy(kind: &str, is_by_columns: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if is_by_columns { "True" } else { "False" };
    let header =
        format!("{:117}\n", format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}"));
    b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(data).collect()
}

#[test]
fn an_npy_array_may_be_of_any_plain_type_and_order() {
    let by_columns = (0..12).map(|index| ROWS[index % 3 * 4 + index / 3]);
    for array in [
        npy("|u1", false, "(3, 4)", ROWS),
        npy("|b1", true, "(3, 4)", by_columns),
        npy(">i4", false, "(3, 4)", ROWS.iter().flat_map(|&cell| i32::from(cell).to_be_bytes())),
        npy("<f8", false, "(3, 4)", ROWS.iter().flat_map(|&cell| f64::from(cell).to_le_bytes())),
    ] {
        assert_glider(read(&array));
        assert_eq!(own_size(Loader::default(), array), (Some(4), Some(3)));
    }
    assert_glider(read(npy("|u1", false, "(3, 4)", ROWS.map(|cell| 255 * cell))));
    assert_refused(read(npy("|i1", false, "(3, 4)", ROWS.map(|cell| 255 * cell))), "is -1");
    assert_refused(read(npy("|u1", false, "(2, 3, 2)", ROWS)), "series");
    assert_refused(read(npy("|u1", false, "(12,)", ROWS)), "shape [12]");
    assert_refused(read(npy("|u1", false, "(4, 4)", ROWS)), "cut short");
    assert_refused(read(npy("|u1", false, "(1, 2)", [1, 2])), "column 1 (from 0) is 2");
    // Under LifeHistory this is a pattern that has died.
    assert_refused(read(npy("|u1", false, "(1, 2)", [2, 2])), "is 2; give the rule");
}

#[test]
fn an_npy_header_may_be_spelled_as_other_programs_and_python_2_do() {
    for kind in ["u1", "=u1", "<u1", ">u1", "i1", "b1", "?", "B", "b", "bool", "uint8", "int8"] {
        assert_glider(read(npy(kind, false, "(3, 4)", ROWS)));
    }
    for kind in ["i4", "=i4", "|i4", "int32"] {
        let data = ROWS.iter().flat_map(|&cell| i32::from(cell).to_le_bytes());
        assert_glider(read(npy(kind, false, "(3L, 4L)", data)));
    }
    assert_refused(read(npy("b", false, "(1, 1)", [255])), "is -1");
    assert_refused(read(npy("<c8", false, "(1, 1)", [0; 8])), "of the type");
    assert_refused(read(npy("u3", false, "(1, 1)", [0; 3])), "cannot be read");
}

#[test]
fn an_npy_array_may_be_of_half_precision() {
    // The high byte of 1.0 is 0x3c, of 0.5 0x38, and of a NaN 0x7e.
    for kind in ["<f2", "float16"] {
        assert_glider(read(npy(kind, false, "(3, 4)", ROWS.iter().flat_map(|&cell| [0, 0x3c * cell]))));
    }
    assert_glider(read(npy(">f2", false, "(3, 4)", ROWS.iter().flat_map(|&cell| [0x3c * cell, 0]))));
    assert_refused(read(npy("<f2", false, "(1, 1)", [0, 0x38])), "is 0.5");
    assert_refused(read(npy("<f2", false, "(1, 1)", [0, 0x7e])), "is NaN");
}

#[test]
fn four_hundred_bytes_with_a_signature_are_no_packed_grid() {
    let array = npy("|u1", false, "(16, 17)", (0..272).map(|index| u8::from(index == 18)));
    let bitmap = [&b"P4\n8 391\n\0\x40"[..], &[0; 389]].concat();
    for bytes in [array, bitmap] {
        assert_eq!((bytes.len(), read(&bytes).unwrap().live_cells().unwrap()), (400, vec![(1, 1)]));
    }
}

#[test]
fn a_bitmap_is_plain_or_raw() {
    assert_glider(read("P1\n# a glider\n4 3\n0 1 0 0\n00101110\n"));
    assert_glider(read(b"P4\n# a glider\n4 3\n\x40\x2f\xe0"));
    assert_refused(read("P1\n4 3\n0100\n0010\n"), "fewer pixels");
    assert_refused(read(b"P4\n4 3\n\x40\x20"), "fewer pixels");
    assert_refused(read("P2\n1 1\n255\n7\n"), "black and white");
}

#[test]
fn a_bitmaps_comment_may_touch_any_word_of_its_header() {
    for header in
        ["#one\n4 3\n", " 4#one\n3\n", " 4 3#one\n", " 4 3#one\n\n", "#a\r4#b\r3#c\r", " 4 3#one\r\n"]
    {
        assert_glider(read(format!("P1{header}0100#two\n00101110\n")));
        assert_glider(read([b"P4", header.as_bytes(), b"\x40\x2f\xe0"].concat()));
    }
    // These pixels look like a line end and like the start of a comment.
    let cells = read(b"P4 8 2#one\n\n#").unwrap().live_cells().unwrap();
    assert_eq!(cells, [(4, 0), (6, 0), (2, 1), (6, 1), (7, 1)]);
    assert_refused(read(b"P4 4 3#one\n\x40\x2f\xe0\x40"), "longer than its header");
    assert_refused(read(b"P4 4 3#one"), "fewer pixels");
}

#[test]
fn npy_and_pbm_read_back_as_written() {
    for (seed, (width, height)) in (0..).zip([(1, 1), (7, 3), (64, 2), (65, 70), (80, 40)]) {
        let world = World::random(width, height, 0.5, seed).unwrap();
        for format in [Format::Npy, Format::Pbm] {
            let again = Loader::default().edges(Edges::Wrap).parse(world.to_bytes(format).unwrap()).unwrap();
            assert_eq!((again.grid(), again.to_string()), (world.grid(), world.to_string()), "{format}");
        }
    }
}

#[test]
fn mcell_and_dblife_are_read() {
    assert_glider(read("#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..\n#L B$3A\n"));
    assert_glider(read("! A glider\n1k1h@!\n.O\n2.O\n3O\n"));
    let board = read("#MCell 4.20\n#RULE 23/36\n#BOARD 9x7\n#WRAP 1\n#L 3A").unwrap();
    assert_eq!((board.rule().to_string(), board.grid().to_string()), ("B36/S23".into(), "T9,7".into()));
    assert_eq!(board.live_cells().unwrap(), [(-1, 0), (0, 0), (1, 0)]);
    let brain = read("#MCell 4.20\n#GAME Generations\n#RULE /2/3\n#L AB").unwrap();
    assert_eq!(brain.states(0, 0, (2, 1), 0).unwrap(), [1, 2]);
    assert_refused(read("#MCell 4.20\n#L .A$3"), "cut short");
    assert_refused(read("! A glider\n1k1h@!\n.O\n2"), "cut short");
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, content) in members {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn an_archive_gives_its_one_pattern_or_the_one_that_is_named() {
    let others = [("README.txt", &b"Hello"[..]), ("__MACOSX/._a.rle", b"\0"), ("Other.rule", b"@RULE Other")];
    assert_glider(read(zip(&[&others[..], &[("in/a.rle", RLE)]].concat())));
    let several = zip(&[("in/a.rle", RLE), ("in/b.rle", b"3o!")]);
    assert_refused(read(&several), "pick one from 'in/a.rle', 'in/b.rle'");
    assert_eq!(read(&several).unwrap_err().hints(), [Hint::Member]);
    for name in ["a.rle", "in/a.rle"] {
        assert_glider(Loader::default().member(name).parse(&several));
    }
    assert_refused(Loader::default().member("c.rle").parse(&several), "no member 'c.rle'");
    assert_refused(Loader::default().member("a.rle").parse(RLE), "no zip archive");
    assert_refused(read(&several[..several.len() - 30]), "zip archive cannot be read");
    let with_rule = zip(&[("a.rle", b"x = 1, y = 1, rule = Seeds\no!"), ("Seeds.rule", b"@RULE Seeds")]);
    assert_refused(read(with_rule), "'Seeds' has neither");
}

#[test]
fn what_a_system_adds_to_a_folder_is_no_pattern_in_its_archive() {
    for name in
        ["in/desktop.ini", "in\\Desktop.ini", "Thumbs.db", "ehthumbs.db", ".DS_Store", "Icon\r", "~$a.docx"]
    {
        assert_glider(read(zip(&[(name, b"[.ShellClassInfo]"), ("in/a.rle", RLE)])));
    }
}

#[test]
fn an_array_of_an_npz_file_has_the_name_that_numpy_knows() {
    let (glider, empty) = (npy("|u1", false, "(3, 4)", ROWS), npy("|u1", false, "(1, 1)", [0]));
    let arrays = zip(&[("start.npy", &glider), ("end.npy", &empty), ("bare", &glider), ("bare.npy", &empty)]);
    for name in ["start", "start.npy", "bare"] {
        assert_glider(Loader::default().member(name).parse(&arrays));
    }
    assert_refused(Loader::default().member("star").parse(&arrays), "no member 'star'");
}

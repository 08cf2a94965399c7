//! Whatever is written as a pattern reads back, and nothing that is read panics.

use std::io::BufRead;

use proptest::prelude::*;
use proptest::sample::select;

use super::patterns::macrocell;
use super::{Input, Snapshot};
use crate::cells::{BLOCK_LEVEL, Cells, MAX_LEVEL, Tree};
use crate::platform::MemoryLimit;
use crate::testing::seeded;
use crate::{Edges, Format, Loader, Settings, World};

fn side() -> impl Strategy<Value = u64> {
    prop_oneof![1..=24u64, select(vec![63, 64, 65, 127, 128, 129, 200])]
}

fn density() -> impl Strategy<Value = f64> {
    select(vec![0.0, 0.01, 0.5, 0.99, 1.0])
}

fn written(world: &World, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.write(format, &mut bytes).unwrap();
    bytes
}

/// A grid's cells, asked for one by one.
fn cells_in_reading_order(world: &World) -> Vec<bool> {
    let extent = world.grid().extent().unwrap();
    let (width, height) = world.grid().size().unwrap();
    (0..width * height).map(|cell| world.get(extent.x() + cell % width, extent.y() + cell / width)).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_grid_reads_back_from_every_format(width in side(), height in side(), density in density(), seed: u64) {
        let world = World::random(width, height, density, seed).unwrap();
        let (plain, sized) = (Loader::default(), Loader::default().size(width, height));
        for (format, loader) in [
            (Format::Text, plain.clone().edges(Edges::Wrap)),
            (Format::Bits, plain.clone().edges(Edges::Wrap)),
            (Format::Cells, plain.clone().edges(Edges::Wrap)),
            (Format::Life105, plain.clone()),
            (Format::Packed, sized.clone().edges(Edges::Wrap).format(Format::Packed)),
            (Format::Rle, plain.clone()),
            (Format::Macrocell, plain),
            (Format::Life106, sized),
        ] {
            let copy = loader.read(&written(&world, format)[..], "copy").unwrap();
            prop_assert_eq!(copy.grid(), world.grid(), "{}", format);
            prop_assert_eq!(copy.live_cells().unwrap(), world.live_cells().unwrap(), "{}", format);
            prop_assert!(copy.hinted_warnings().is_empty());
        }
    }

    #[test]
    fn pictures_and_packed_bytes_hold_the_cells_in_reading_order(width in side(), height in side(), seed: u64) {
        let world = World::random(width, height, 0.5, seed).unwrap();
        let cells = cells_in_reading_order(&world);
        let picture = |letters: [u8; 2]| -> Vec<u8> {
            let rows = cells.chunks(width as usize);
            rows.flat_map(|row| row.iter().map(|&cell| letters[usize::from(cell)]).chain(*b"\n")).collect()
        };
        let byte = |eight: &[bool]| eight.iter().zip(0..).map(|(&cell, bit)| u8::from(cell) << (7 - bit)).sum();
        prop_assert_eq!(written(&world, Format::Text), picture(*b" O"));
        prop_assert_eq!(written(&world, Format::Bits), picture(*b"01"));
        prop_assert_eq!(written(&world, Format::Packed), cells.chunks(8).map(byte).collect::<Vec<u8>>());
    }

    #[test]
    fn output_depends_on_the_cells_and_not_on_their_tree(side in side(), density in density(), seed: u64, x in -300..300, y in -300..300) {
        let soup = Loader::default().edges(Edges::None).random(side, side, density, seed).unwrap();
        let mut world = World::default();
        // The first cell fixes where the tree's squares lie.
        world.set(x, y).unwrap();
        world.set(1000, 1000).unwrap();
        world.clear(x, y).unwrap();
        soup.live_cells().unwrap().into_iter().for_each(|(x, y)| world.set(x, y).unwrap());
        world.clear(1000, 1000).unwrap();
        for format in [Format::Macrocell, Format::Life105] {
            prop_assert_eq!(written(&world, format), written(&soup, format));
        }
    }

    #[test]
    fn scattered_cells_keep_their_places(cells in prop::collection::vec((any::<i128>(), any::<i128>(), 0..128u32), 0..12)) {
        let mut world = World::default();
        for (x, y, shift) in &cells {
            world.set(x >> shift, y >> shift).unwrap();
        }
        for format in [Format::Rle, Format::Macrocell, Format::Life105, Format::Life106] {
            let copy = Loader::default().read(&written(&world, format)[..], "copy").unwrap();
            prop_assert_eq!(copy.population(), world.population());
            prop_assert!(cells.iter().all(|(x, y, shift)| copy.get(x >> shift, y >> shift)));
        }
    }
}

/// Scraps of every format, to be joined at random.
const SCRAPS: &str = "x|y|rule| = |=|,|3|0|1|64|99999999999999999999|-|b|o|$|!|\n|\r|\t| |#|#C |#P |#r |#CXRLE |Pos=|\
                      Gen=|#Life 1.06\n|[M2]\n|*$\n|4 1 0 0 1\n|#G |#Life 1.05\n|#R |xs4_|xp2_|z|B|pA|LifeSuper|\
                      B3/S23|:T|O|.|*|;|\"|```|[code]|> |é|\u{feff}|\u{a0}|\x1b|x = 3, y = 3\n";

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_text_is_refused_or_read_and_written_cleanly(
        scraps in prop::collection::vec(select(SCRAPS.split('|').collect::<Vec<_>>()), 0..12),
        format in prop::option::of(select(vec![Format::Text, Format::Bits, Format::Rle, Format::Macrocell, Format::Life105, Format::Life106, Format::Apgcode])),
    ) {
        let loader = Loader::default().settings(Settings::default().max_memory(1 << 20));
        let shown = match format.into_iter().fold(loader, Loader::format).parse(scraps.concat()) {
            Err(error) => error.to_string(),
            Ok(world) => {
                let rle = String::from_utf8(written(&world, Format::Rle)).unwrap();
                let copy: World = rle.parse().unwrap();
                prop_assert_eq!(written(&copy, Format::Life106), written(&world, Format::Life106));
                rle + &world.hinted_warnings().iter().map(ToString::to_string).collect::<String>()
            }
        };
        prop_assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{:?}", shown);
    }
}

#[test]
fn each_reader_notes_what_it_leaves_unread() {
    let long_comments = "#C A remark\n".repeat(100_000) + "3o!";
    for (text, unread) in [
        ("#N Blinker\nx = 3, y = 1\n3o! and a remark", None),
        ("[code]3o![/code]\n", None),
        ("A title\n0,1,0\n", None),
        (r#"{"rule": "B36/S23", "width": 3, "grid": [[0, 1, 0]]}"#, None),
        ("x = 3, y = 1\n3o!\nx = 1, y = 1\no!", Some("another pattern")),
        ("x = 3, y = 1, color = red\n3o!\n2o$2o!", Some("another pattern")),
        ("[M2]\n*$\n4 0 0 0 1\n[M2]\n", Some("another pattern")),
        ("#Life 1.05\n*\n#Life 1.05\n*", Some("another pattern")),
        ("#Life 1.06\n0 0\n#Life 1.06\n", Some("another pattern")),
        ("#MCell\n#L A\n#MCell\n#L A", Some("another pattern")),
        ("xs4_33\nxp2_7", Some("another pattern")),
        ("[code]3o![/code][code]o![/code]", Some("another pattern")),
        ("Look: [code]3o![/code]", Some("the rest of a post")),
        ("Look at this\nx = 3, y = 1\n3o!", Some("a message above the pattern")),
        ("x = 3, y = 1, color = red\n3o!", Some("other keys in its header")),
        (r#"{"name": "Dot", "grid": [[0, 1, 0]]}"#, Some("other keys of a JSON object")),
        ("a,b,c\n0,1,0\n", Some("the names of its columns")),
        ("0,1,1,1\n1,0,0,0\n2,0,0,0\n", Some("the labels of its rows")),
        ("P1\n# A dot\n1 1\n1\n", Some("the comments of a bitmap")),
        (&long_comments, Some("more than a megabyte of comments")),
    ] {
        let (length, limit) = (Some(text.len() as u64), MemoryLimit::default());
        let input = Input { is_stored: false, format: None, size: None, length, limit };
        assert_eq!(input.read(&mut text.as_bytes(), None).unwrap().unread, unread, "{text:.60}");
    }
}

/// A full square, 2^`level` cells wide, with its top left cell at (`x`, `y`).
fn full_square(level: u32, x: i64, y: i64) -> Cells {
    let double = |tree: Tree, _| Tree::branch(std::array::from_fn(|_| tree.clone()));
    let root = (BLOCK_LEVEL..level).fold(Tree::leaf(&[u64::MAX; _]), double);
    Cells::from_tree(root, level, x.into(), y.into())
}

#[test]
fn a_huge_shared_tree_is_realigned_node_by_node() {
    for (level, x, y) in [(33, 0, 1), (33, 5, -3), (100, -64, 77), (MAX_LEVEL - 2, 12345, -999)] {
        let (cells, limit, mut text) = (full_square(level, x, y), MemoryLimit::new(20 << 20), Vec::new());
        let (rule, grid, generation, comments) = &Default::default();
        let snapshot =
            Snapshot { cells: &cells, rule, grid, generation, comments, limit, stands_alone: false };
        macrocell::write(&snapshot, "", &mut text).unwrap();
        assert!(text.lines().count() <= 9 * level as usize);
        let copy = Loader::default().read(&text[..], "copy").unwrap();
        assert_eq!((copy.population(), copy.bounds()), (cells.population(), cells.bounds()));
    }
}

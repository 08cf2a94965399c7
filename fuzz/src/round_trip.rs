//! Writing a world and reading it back.

use lifework::Format::{Bits, Cells, Life105, Life106, Macrocell, Rle, Text};
use lifework::{ErrorKind, Format, Integer, World};

use crate::{MEMORY_LIMIT, loader};

/// Larger worlds go only through macrocell, which keeps each trial quick.
const MOST_CELLS: u64 = 1 << 14;

const FORMATS: [Format; 7] = [Rle, Macrocell, Text, Bits, Cells, Life105, Life106];

/// Tries one format, which `choice` picks.
pub fn check_round_trip(world: &World, choice: usize) {
    let format = match FORMATS[choice % FORMATS.len()] {
        _ if cells_with_marks(world).is_none_or(|cells| cells > MOST_CELLS) => Macrocell,
        Text | Bits | Cells | Life105 if area(world) > MOST_CELLS => Rle,
        format => format,
    };
    // Life 1.05 names the rule, but cannot carry the rule's file.
    if format == Life105 && !world.warnings_for(format, false).is_empty() {
        return;
    }
    let Some(bytes) = written(world, format) else { return };
    let text = String::from_utf8(bytes.clone()).expect("the output is text");
    assert!(!text.contains(|character: char| character.is_control() && character != '\n'), "{text:?}");
    let again = loader(64 * MEMORY_LIMIT).read(&bytes[..], "output");
    let again = again.unwrap_or_else(|error| panic!("{format}: {error}\n{text:.2000}"));
    if matches!(format, Rle | Macrocell) {
        assert_same(&again, world);
        assert_eq!(written(&again, format).map(String::from_utf8), Some(Ok(text)), "{format}");
    } else {
        assert_eq!((again.population(), shape(&again)), (world.population(), shape(world)), "{format}");
    }
}

pub fn assert_same(left: &World, right: &World) {
    assert_eq!((left.rule(), left.grid()), (right.rule(), right.grid()));
    assert_eq!(left.generation(), right.generation());
    assert_eq!((left.population(), left.bounds()), (right.population(), right.bounds()));
    assert_eq!(shape(left), shape(right));
    assert!(left.has_same_cells(right).unwrap_or(true));
}

fn written(world: &World, format: Format) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    match world.write(format, &mut bytes) {
        Ok(()) => Some(bytes),
        Err(error) if matches!(error.kind(), ErrorKind::OutOfMemory | ErrorKind::Unsupported) => None,
        Err(error) => panic!("{format}: {error}"),
    }
}

fn cells_with_marks(world: &World) -> Option<Integer> {
    Some(world.state_populations().ok()?.iter().fold(0.into(), |all: Integer, cells| all + cells))
}

/// At least the number of cells in the world's picture.
fn area(world: &World) -> Integer {
    let live = world.bounds().map_or(1.into(), |bounds| bounds.width() * bounds.height());
    live * world.grid().width().unwrap_or(1) * world.grid().height().unwrap_or(1)
}

/// The live cells, counted from the corner of their box, if they are few.
fn shape(world: &World) -> Option<Vec<(Integer, Integer)>> {
    let bounds = world.bounds().filter(|_| world.population() <= MOST_CELLS)?;
    // Life 1.06 lists cells at any distance, which `live_cells` does not.
    let list = String::from_utf8(written(world, Life106)?).unwrap();
    let cell = |line: &str| {
        let (x, y) = line.split_once(' ').unwrap();
        (x.parse::<Integer>().unwrap() - bounds.x(), y.parse::<Integer>().unwrap() - bounds.y())
    };
    Some(list.lines().filter(|line| !line.starts_with('#')).map(cell).collect())
}

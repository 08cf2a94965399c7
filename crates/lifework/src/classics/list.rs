//! Finders and years are those that LifeWiki's pattern files and the Life Lexicon record.

use super::Classic;
use super::ClassicKind::{Gun, Methuselah, Oscillator, Spaceship, StillLife};

pub(super) const CLASSICS: &[Classic] = &[
    Classic {
        name: "block",
        title: "Block",
        kind: StillLife,
        description: "Four cells in a square, which never change",
        finder: None,
        year: None,
        picture: "OO OO",
    },
    Classic {
        name: "boat",
        title: "Boat",
        kind: StillLife,
        description: "Five cells that never change",
        finder: None,
        year: None,
        picture: ".O. O.O .OO",
    },
    Classic {
        name: "beehive",
        title: "Beehive",
        kind: StillLife,
        description: "A ring of six cells, which a row of four turns into",
        finder: Some("John Conway"),
        year: None,
        picture: ".OO. O..O .OO.",
    },
    Classic {
        name: "loaf",
        title: "Loaf",
        kind: StillLife,
        description: "A ring of seven cells that never changes",
        finder: None,
        year: None,
        picture: ".OO. O..O O.O. .O..",
    },
    Classic {
        name: "eater",
        title: "Eater 1",
        kind: StillLife,
        description: "Swallows a well-aimed glider and mends itself",
        finder: Some("Bill Gosper"),
        year: Some(1971),
        picture: "OO.. O.O. ..O. ..OO",
    },
    Classic {
        name: "blinker",
        title: "Blinker",
        kind: Oscillator,
        description: "Period 2: a row of three that turns into a column",
        finder: Some("John Conway"),
        year: Some(1970),
        picture: "OOO",
    },
    Classic {
        name: "toad",
        title: "Toad",
        kind: Oscillator,
        description: "Period 2, with six cells in both phases",
        finder: Some("Simon Norton"),
        year: Some(1970),
        picture: ".OOO OOO.",
    },
    Classic {
        name: "beacon",
        title: "Beacon",
        kind: Oscillator,
        description: "Period 2: two blocks whose inner corners blink",
        finder: Some("John Conway"),
        year: Some(1970),
        picture: "OO.. OO.. ..OO ..OO",
    },
    Classic {
        name: "pulsar",
        title: "Pulsar",
        kind: Oscillator,
        description: "Period 3, swelling from 48 cells to 56 and 72",
        finder: Some("John Conway"),
        year: None,
        picture: "..OOO...OOO..
                  .............
                  O....O.O....O
                  O....O.O....O
                  O....O.O....O
                  ..OOO...OOO..
                  .............
                  ..OOO...OOO..
                  O....O.O....O
                  O....O.O....O
                  O....O.O....O
                  .............
                  ..OOO...OOO..",
    },
    Classic {
        name: "koks-galaxy",
        title: "Kok's galaxy",
        kind: Oscillator,
        description: "Period 8: four bars set like the sails of a mill",
        finder: Some("Jan Kok"),
        year: Some(1971),
        picture: "OOOOOO.OO
                  OOOOOO.OO
                  .......OO
                  OO.....OO
                  OO.....OO
                  OO.....OO
                  OO.......
                  OO.OOOOOO
                  OO.OOOOOO",
    },
    Classic {
        name: "pentadecathlon",
        title: "Pentadecathlon",
        kind: Oscillator,
        description: "Period 15; a row of ten cells turns into it",
        finder: Some("John Conway"),
        year: None,
        picture: "..O....O.. OO.OOOO.OO ..O....O..",
    },
    Classic {
        name: "glider",
        title: "Glider",
        kind: Spaceship,
        description: "Moves 1 cell diagonally every 4 generations",
        finder: Some("Richard K. Guy"),
        year: Some(1970),
        picture: ".O. ..O OOO",
    },
    Classic {
        name: "lwss",
        title: "Lightweight spaceship",
        kind: Spaceship,
        description: "The lightweight: 2 cells right every 4 generations",
        finder: Some("John Conway"),
        year: Some(1970),
        picture: "O..O. ....O O...O .OOOO",
    },
    Classic {
        name: "mwss",
        title: "Middleweight spaceship",
        kind: Spaceship,
        description: "The middleweight: as fast as lwss, 1 cell longer",
        finder: Some("John Conway"),
        year: Some(1970),
        picture: "..O... O...O. .....O O....O .OOOOO",
    },
    Classic {
        name: "hwss",
        title: "Heavyweight spaceship",
        kind: Spaceship,
        description: "The heavyweight: as fast as lwss, 2 cells longer",
        finder: Some("John Conway"),
        year: Some(1970),
        picture: "..OO... O....O. ......O O.....O .OOOOOO",
    },
    Classic {
        name: "loafer",
        title: "Loafer",
        kind: Spaceship,
        description: "Moves 1 cell left every 7 generations",
        finder: Some("Josh Ball"),
        year: Some(2013),
        picture: ".OO..O.OO
                  O..O..OO.
                  .O.O.....
                  ..O......
                  ........O
                  ......OOO
                  .....O...
                  ......O..
                  .......OO",
    },
    Classic {
        name: "copperhead",
        title: "Copperhead",
        kind: Spaceship,
        description: "Moves 1 cell up every 10 generations",
        finder: Some("zdr"),
        year: Some(2016),
        picture: ".OO..OO.
                  ...OO...
                  ...OO...
                  O.O..O.O
                  O......O
                  ........
                  O......O
                  .OO..OO.
                  ..OOOO..
                  ........
                  ...OO...
                  ...OO...",
    },
    Classic {
        name: "gosper-gun",
        title: "Gosper glider gun",
        kind: Gun,
        description: "Fires a glider every 30 generations, for ever",
        finder: Some("Bill Gosper"),
        year: Some(1970),
        picture: "........................O...........
                  ......................O.O...........
                  ............OO......OO............OO
                  ...........O...O....OO............OO
                  OO........O.....O...OO..............
                  OO........O...O.OO....O.O...........
                  ..........O.....O.......O...........
                  ...........O...O....................
                  ............OO......................",
    },
    Classic {
        name: "r-pentomino",
        title: "R-pentomino",
        kind: Methuselah,
        description: "Five cells that take 1,103 generations to settle",
        finder: None,
        year: None,
        picture: ".OO OO. .O.",
    },
    Classic {
        name: "diehard",
        title: "Die hard",
        kind: Methuselah,
        description: "Seven cells that vanish at generation 130",
        finder: None,
        year: None,
        picture: "......O. OO...... .O...OOO",
    },
    Classic {
        name: "acorn",
        title: "Acorn",
        kind: Methuselah,
        description: "Seven cells that take 5,206 generations to settle",
        finder: Some("Charles Corderman"),
        year: None,
        picture: ".O..... ...O... OO..OOO",
    },
    Classic {
        name: "rabbits",
        title: "Rabbits",
        kind: Methuselah,
        description: "Nine cells that take 17,331 generations to settle",
        finder: Some("Andrew Trevorrow"),
        year: Some(1986),
        picture: "O...OOO OOO..O. .O.....",
    },
];

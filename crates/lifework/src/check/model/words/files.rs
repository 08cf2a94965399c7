//! Slips in reading the file and in printing the grid, in words.

use super::{OWN_ROWS, Wording, listed, said};
use crate::check::Cause;
use crate::check::model::slip::{HighByte, Printer, Reader};
use crate::check::model::{Evidence, reader};

const BINARY: &str = "Any of the 256 values can be in the file, so read all of it as bytes: `fread` in C, mode \"rb\" in\n\
    Python, `Files.readAllBytes` in Java.";
const CELL_OF_BYTE: &str = "Cell i of a byte, from 0 to 7, is `(byte >> (7 - i)) & 1`.";

pub(super) fn of_reader(reader: Reader, evidence: &Evidence) -> Wording {
    let misread = |summary: &str, advice: &str| said(Cause::MisreadsFile, summary, advice);
    match reader {
        Reader::BitOrder => said(
            Cause::BitOrder,
            "it reads bytes from the lowest bit",
            format!("You read each byte backwards: its highest bit is the leftmost cell.\n{CELL_OF_BYTE}"),
        ),
        Reader::StopsAt(0xff) => said(
            Cause::StopsAtFf,
            "it stops reading at a byte of 0xFF",
            "Eight live cells make the byte 0xFF, which a `char` or Java's `byte` holds as -1, the same as EOF.\n\
             Keep what `fgetc` or `read` returns in an `int`.",
        ),
        Reader::StopsAt(byte) => misread(&format!("it stops reading at a byte of {byte:#04X}"), BINARY),
        Reader::OneLine => misread("it reads only one line of the file, up to a byte of 0x0A", BINARY),
        Reader::Strips => misread("it strips bytes that would be white space from the file's ends", BINARY),
        Reader::SkipsWhitespace => misread("it skips bytes that would be white space in a text", BINARY),
        Reader::TranslatesLineEnds => {
            misread("it reads the file as text, which turns 0x0D into 0x0A", BINARY)
        }
        Reader::Decodes { .. } | Reader::HighBytes(HighByte::Becomes(0xfd | b'?')) => {
            misread("it reads the file as text, which spoils bytes of 0x80 and above", BINARY)
        }
        Reader::HighBytes(_) => misread(
            "it misreads bytes of 0x80 and above",
            &format!(
                "A `char` or Java's `byte` holds them as negative numbers. Use `byte & 0xFF`.\n{CELL_OF_BYTE}"
            ),
        ),
        Reader::Unpadded { .. } | Reader::UnpaddedFile => misread(
            "it loses the leading zeros of the bits that it reads",
            &format!(
                "A number's binary digits start at its first 1, but each byte is eight cells.\n{CELL_OF_BYTE}"
            ),
        ),
        Reader::ShiftedBits(_) => {
            misread("it takes each cell from the bit beside the right one", CELL_OF_BYTE)
        }
        Reader::Masked(mask) => {
            let places = |is_read: bool| {
                listed((0..8).filter(|i| (mask << i >= 0x80u8) == is_read).map(|i| i.to_string()))
            };
            let summary = match mask.count_ones() {
                1 => format!("it reads only cell {} of each byte", places(true)),
                _ => format!("it never reads cell {} of a byte", places(false)),
            };
            misread(
                &summary,
                &format!("{CELL_OF_BYTE}\nWithout the shift, `byte & mask` is not 1 but the mask."),
            )
        }
        Reader::LittleEndian(bytes) => misread(
            &format!("it reads each {bytes} bytes in the reverse order"),
            "An integer is read from its lowest byte. Read the file a byte at a time.",
        ),
        Reader::ByColumns => misread(
            "it fills the grid column by column",
            "The file holds one row after another: bit k is in row k / width, and column k % width.",
        ),
        Reader::SkipsFirstByte => {
            misread("it skips the file's first byte", "The first byte is the first eight cells.")
        }
        Reader::Truncated(bytes) => misread(&format!("it reads only the first {bytes} bytes"), BINARY),
        Reader::SharedRows { .. } => said(Cause::SharedRows, "all rows of its grid are one list", OWN_ROWS),
        Reader::Unknown => misread(
            &format!("it misreads the file or misprints it{}", misreading(evidence).unwrap_or_default()),
            &format!("The start is already wrong, before any generation is run.\n{CELL_OF_BYTE}"),
        ),
    }
}

/// What the pictures of starts have in common, or else their first wrong byte.
fn misreading(evidence: &Evidence) -> Option<String> {
    let shown = evidence
        .series
        .iter()
        .filter(|series| series.pictures[0].0 == 0 && evidence.size == evidence.picture_size);
    let files = shown
        .map(|series| reader::packed(&series.start).into_iter().zip(reader::packed(&series.pictures[0].1)));
    let bytes = Vec::from_iter(files.flat_map(Iterator::enumerate));
    let &(place, (given, read)) = bytes.iter().find(|(_, (given, read))| given != read)?;
    let mut meanings = [None; 256];
    let goes_by_value =
        bytes.iter().all(|&(_, (given, read))| *meanings[usize::from(given)].get_or_insert(read) == read);
    Some(match goes_by_value {
        // Decoders differ in how many bytes one replacement stands for, so no model fits them all.
        _ if given >= 0x80 && read == char::REPLACEMENT_CHARACTER as u8 => {
            ": it seems to read the file as text".into()
        }
        true => format!(": every byte {given:08b} gives the cells {read:08b}"),
        false => {
            format!(": the first wrong byte is number {place}, from 0, where {given:08b} gives {read:08b}")
        }
    })
}

pub(super) fn of_printer(printer: Printer, evidence: &Evidence) -> Wording {
    let ((width, height), (columns, rows)) = (evidence.size, evidence.picture_size);
    let size = format!(
        "{rows} row{} of {columns} cells, and not {height} of {width}",
        if rows == 1 { "" } else { "s" }
    );
    let loops = format!(
        "Print rows 0 to {} and, in each, columns 0 to {} and then a new line.",
        height - 1,
        width - 1
    );
    match printer {
        Printer::Transposed => said(
            Cause::Transposed,
            "it prints columns as rows",
            "Each column is printed as a row.\n\
             Where you print, make the outer loop go over the rows, and the inner one over the columns.",
        ),
        Printer::Mirrored { left_right, top_bottom } => {
            let ways = [left_right.then_some("right to left"), top_bottom.then_some("bottom to top")];
            let summary = format!("it reads or prints the grid from {}", listed(ways.into_iter().flatten()));
            said(
                Cause::Mirrored,
                summary,
                "The file's first bit is the top left cell, which is printed first.",
            )
        }
        Printer::Inverted => said(
            Cause::Inverted,
            "it prints live cells as dead, and dead ones as alive",
            "Every cell is the wrong way round. Swap the two marks where you print.",
        ),
        Printer::Window(left, top) if (columns, rows) == (width, height) => {
            let across = (left != 0).then_some(if left > 0 {
                "a column to the left"
            } else {
                "a column to the right"
            });
            let down = (top != 0).then_some(if top > 0 { "a row up" } else { "a row down" });
            said(
                Cause::Shifted,
                format!("its picture is shifted {}", listed(across.into_iter().chain(down))),
                "If your array has a border around the grid, use the same offset where you read, update and print.",
            )
        }
        Printer::Window(..) | Printer::Rewrapped => {
            said(Cause::WrongSize, format!("it prints {size}"), loops)
        }
        Printer::Reshaped => said(Cause::WrongSize, format!("its grid has {size}"), loops),
    }
}

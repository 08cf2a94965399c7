//! Words for an output that cannot be read.

use super::marks::by_frequency;
use super::rows::Rows;
use super::screen::{FRAME_END, Line};
use crate::error::quoted;

const ADVICE: &str = "print O for a live cell and a space or a dot for a dead one, or 1 and 0";
/// What shells and the runtimes of C, C++, Python, Java and Rust say of a program that has failed.
const LAST_WORDS: [&str; 12] = [
    "Segmentation fault",
    "core dumped",
    "Bus error",
    "Abort trap",
    "Floating point exception",
    "stack smashing",
    "double free",
    "terminate called",
    "Traceback (most recent",
    "Exception in thread",
    "\tat java.",
    "panicked at",
];
/// A program that says one of these was stopped by its user or its reader.
const STOPPED: [&str; 2] = ["KeyboardInterrupt", "BrokenPipe"];

/// The line that says why a program crashed, if these lines tell of that.
pub(in crate::check) fn crash<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let lines = Vec::from_iter(lines.skip_while(|line| !LAST_WORDS.iter().any(|words| line.contains(words))));
    let first =
        lines.first().filter(|_| !lines.iter().any(|line| STOPPED.iter().any(|name| line.contains(name))))?;
    // Python names the error last, and the others name it first.
    let error = lines.iter().rfind(|line| !line.starts_with(' ') && line.contains("Error"));
    Some(error.filter(|_| first.contains("Traceback")).unwrap_or(first).trim().into())
}

/// Why a line that looks like a row of `width` cells is none.
pub(super) fn broken_row(rows: &Rows, index: usize, width: usize) -> String {
    let (Line { number, text }, run) = (&rows.lines[index], &rows.runs[index]);
    let is_strange = |&(_, symbol): &(usize, char)| !rows.marks.alphabet().any(|known| known == symbol);
    let is_inside =
        |&(place, _): &(usize, char)| text[..place].contains(&rows.marks.dead) && place + 1 < text.len();
    match text.char_indices().filter(is_strange).find(is_inside) {
        Some((place, symbol)) => not_understood(*number, text, place, symbol),
        None => format!(
            "line {number}: this row has {} cells, but the grid is {width} cells wide",
            run.cells.len()
        ),
    }
}

fn not_understood(number: usize, text: &str, place: usize, symbol: char) -> String {
    let (symbol, column) = (quoted(&symbol.to_string()), text[..place].chars().count() + 1);
    format!("line {number}: the character {symbol} in column {column} is not understood as a cell; {ADVICE}")
}

/// What is plainly wrong with the lines, whatever their marks.
pub(super) fn evident(lines: &[Line]) -> Option<String> {
    let mut lines = lines.iter().filter(|line| line.text != FRAME_END);
    if let Some(line) = lines.clone().find(|line| line.text.contains(" ... ") && line.text.contains('[')) {
        let advice = "print it a row at a time, or call np.set_printoptions(threshold=sys.maxsize)";
        return Some(format!("line {}: NumPy has left most of the array out; {advice}", line.number));
    }
    lines.find_map(|Line { number, text }| {
        let is_drawn = text.len() > 2 && by_frequency(text.chars().take(200)).len() <= 4;
        let (place, symbol) = text.char_indices().find(|(_, symbol)| is_drawn && symbol.is_control())?;
        Some(not_understood(*number, text, place, symbol))
    })
}

/// What the lines are, where no picture of this size was found in them.
pub(super) fn no_picture(lines: &[Line], size: Option<(usize, usize)>) -> String {
    let wanted = size.map_or("of three rows or more, with two marks".into(), |(width, height)| {
        format!("{width} cells wide and {height} rows high")
    });
    match lines.iter().find(|line| !line.text.trim().is_empty()) {
        Some(line) => format!("it has no picture {wanted}; it starts with {}", quoted(&line.text)),
        None => "it is empty, so the program printed nothing".into(),
    }
}

//! Taking in as much of an output as its verdict needs.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::choice::{Start, choose};
use super::judge::Judge;
use super::reading::Printout;
use super::{Diagnosis, Verdict};
use crate::job::Reporter;
use crate::{Hint, Integer, Result};

/// Without a last generation, a stream is read for at most so many pictures, and about so many bytes.
const MOST_PICTURES: usize = 100_000;
const MOST_BYTES: usize = 1 << 24;
/// A stream that has shown no new picture for so many bytes or lines, beyond those of a picture, has no more.
const MOST_BYTES_BETWEEN: usize = 1 << 22;
const MOST_LINES_BETWEEN: usize = 1 << 16;
const BYTES_A_CELL: usize = 16;
/// About what a byte of output costs while it is held as text, as rows and as pictures.
const BYTES_HELD: u128 = 8;

/// Whether an output is known to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    File,
    Stream,
}

pub(super) fn check(
    output: &mut dyn Read,
    source: Source,
    question @ (start, last): (&Start, Option<&Integer>),
    reporter: &mut Reporter,
) -> Result<Diagnosis> {
    let (task, cells, rows) = match start {
        Start::Given { cells, task, .. } => (task.clone(), cells.width() * cells.height(), cells.height()),
        Start::FirstPicture(loader) => (super::task_of(loader, (1, 1))?, MOST_BYTES / BYTES_A_CELL, 0),
    };
    // PowerShell saves what a program prints as UTF-16, with a byte-order mark.
    let mut output = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(output);
    let (mut bytes, mut buffer) = (Vec::new(), vec![0; 1 << 16]);
    // The pictures so far, the bytes when the latest was found, and those at which to look again.
    let (mut pictures, mut latest, mut due) = (0, 0, if source == Source::File { usize::MAX } else { 0 });
    loop {
        let length = output.read(&mut buffer)?;
        bytes.extend_from_slice(&buffer[..length]);
        task.settings.memory.check(bytes.len() as u128 * BYTES_HELD, "holding the output")?;
        reporter.check()?;
        let is_cut = length > 0;
        if is_cut && bytes.len() < due {
            continue;
        }
        let judge = Judge::new(start, last, is_cut);
        let readings = choose(&Printout::new(&bytes, is_cut), question, None, reporter)?;
        let best = readings.as_ref().ok().map(|readings| &readings[0]);
        let count = best.map_or(0, |seen| seen.reading.pictures.len());
        if count > pictures {
            (pictures, latest) = (count, bytes.len());
        }
        let is_long = last.is_none() && (count >= MOST_PICTURES || (count > 2 && bytes.len() >= MOST_BYTES));
        let lines = memchr::memchr_iter(b'\n', &bytes[latest..]).count();
        let is_idle = bytes.len() - latest > MOST_BYTES_BETWEEN + BYTES_A_CELL * cells
            || lines > MOST_LINES_BETWEEN + 4 * rows;
        if !is_cut || is_long || is_idle || best.is_some_and(|seen| judge.has_enough(seen)) {
            return match readings {
                Ok(readings) => judge.judge(readings, reporter),
                Err(problem) => {
                    Ok(program_in(&bytes).map_or(Diagnosis::new(Verdict::Unreadable, problem), not_output))
                }
            };
        }
        // All is read afresh each time, so the looks are spaced by the growth, and by when the end should come.
        let wanted = last.and_then(Integer::to_u64).map_or(f64::INFINITY, |last| last as f64 + 3.0);
        due = (bytes.len() as f64 * (wanted / (count + 1) as f64).clamp(1.05, 2.0)) as usize;
    }
}

/// The language of source files with this extension.
pub(super) fn language(extension: &str) -> Option<&'static str> {
    Some(match extension.to_ascii_lowercase().as_str() {
        "c" => "C",
        "cpp" | "cc" | "cxx" => "C++",
        "py" => "Python",
        "java" => "Java",
        "rs" => "Rust",
        _ => return None,
    })
}

/// What some bytes are, if they are a program.
fn program_in(bytes: &[u8]) -> Option<&'static str> {
    let executables: [&[u8]; 4] = [b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let openings = ["#include", "#!/", "import ", "def ", "public class ", "fn main"].map(str::as_bytes);
    let is_source = |line: &[u8]| openings.iter().any(|opening| line.starts_with(opening));
    let executable = executables.iter().any(|magic| bytes.starts_with(magic)).then_some("an executable");
    executable.or(bytes.split(|&byte| byte == b'\n').take(100).any(is_source).then_some("source code"))
}

pub(super) fn not_output(what: &str) -> Diagnosis {
    let summary = format!("it is {what}, and not what a program printed; have it run");
    Diagnosis { hints: vec![Hint::Run], ..Diagnosis::new(Verdict::Unreadable, summary) }
}

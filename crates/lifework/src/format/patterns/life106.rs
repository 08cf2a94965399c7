//! Life 1.06: a header, then the x and y of each live cell on a line of its own.

use std::io::Write;

use super::coordinates::check_last_pair;
use super::shared::{ANOTHER_PATTERN, coordinates, is_life_header, push_number};
use crate::cells::CellsBuilder;
use crate::error::quoted;
use crate::format::stream::Lines;
use crate::format::{Format, PatternFile, Snapshot};
use crate::{Integer, Result};

const HEADER: &str = "#Life 1.06";

pub(crate) fn is_header(line: &str) -> bool {
    is_life_header(line, "1.06")
}

pub(crate) fn read(lines: &mut Lines, _: Option<Format>) -> Result<PatternFile> {
    let (mut pattern, mut builder) = (PatternFile::default(), CellsBuilder::new(lines.limit));
    let (mut started, mut has_header, mut last) = (false, false, None);
    while let Some(line) = lines.next()? {
        let text = line.text.trim();
        if is_header(text) {
            if std::mem::replace(&mut started, true) {
                pattern.leave_unread(ANOTHER_PATTERN);
                break;
            }
            has_header = true;
        } else if text.starts_with('#') {
            pattern.add_remark(&line)?;
        } else if !text.is_empty() {
            let advice = "each line holds two whole numbers, x and y";
            let (x, y) = coordinates(text)
                .ok_or_else(|| line.error(format_args!("{} is not a cell; {advice}", quoted(text))))?;
            builder.add_word(&x, &y, 1)?;
            (started, last) = (true, Some(([x, y], line.number)));
        }
    }
    if !has_header {
        check_last_pair(last.as_ref())?;
    }
    pattern.set_placed_cells(&builder.finish()?);
    Ok(pattern)
}

pub(crate) fn write(snapshot: &Snapshot, gap: &str, out: &mut dyn Write) -> Result<()> {
    snapshot.check_population(Format::Life106, 4)?;
    writeln!(out, "{gap}{HEADER}")?;
    let (mut line, mut row, mut ending) = (Vec::new(), None::<Integer>, String::new());
    Ok(snapshot.cells.try_for_each_run(|x, y, length| {
        if row.as_ref() != Some(y) {
            (row, ending) = (Some(y.clone()), format!(" {y}\n"));
        }
        (0..length).try_for_each(|step| {
            line.clear();
            push_number(&mut line, &(x + step));
            line.extend_from_slice(ending.as_bytes());
            out.write_all(&line)
        })
    })?)
}

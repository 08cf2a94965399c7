//! Telling, from one line alone, whether it is a row of a picture or of a matrix.

/// Rows of marks.
pub(crate) mod picture {
    use crate::format::patterns::shared::{is_dead_mark, is_live_mark};

    /// The commonest marks for a live cell. A row of these, dots and spaces is read a vector at a time.
    pub const LIVE: [u8; 5] = *b"Oo*#X";

    pub fn is_cell(byte: u8) -> bool {
        LIVE.iter().fold((byte == b' ') | (byte == b'.'), |known, &live| known | (byte == live))
    }

    /// Whether a line is all cells. It has no early exit, so that it is done a vector at a time.
    pub fn is_row(line: &str) -> bool {
        line.bytes().fold(true, |all, byte| all & is_cell(byte))
    }

    /// Like [`is_row`], with the rarer marks too.
    pub fn has_only_marks(line: &str) -> bool {
        line.chars().all(|mark| matches!(mark, ' ' | '\t') || is_live_mark(mark) || is_dead_mark(mark))
    }

    /// Whether a line is a comment. One that starts with `#` may be a row, or a row with one slip in it,
    /// which must not vanish.
    pub fn is_comment(line: &str) -> bool {
        match line.trim().as_bytes() {
            [b'!', ..] | [b'#', b'A'..=b'Z'] | [b'#', b'A'..=b'Z', b' ', ..] => true,
            [b'#', rest @ ..] => {
                rest.iter().filter(|&&byte| !is_cell(byte) && byte != b'\t').nth(1).is_some()
            }
            _ => false,
        }
    }
}

/// Rows of 0 and 1.
pub(crate) mod matrix {
    /// Whether a trimmed line is mostly a row. The reader can say best what is wrong with the rest.
    pub fn is_row(line: &str) -> bool {
        let line = without_brackets(line);
        let votes = || fields(line).map(|field| if value(field).is_some() { 1 } else { -1 });
        !line.is_empty() && (is_bare(line) || votes().take(64).sum::<i32>() > 0)
    }

    /// The length of a line that is wholly a row.
    pub fn cells_in(line: &str) -> Option<u64> {
        let row = without_brackets(line.trim());
        match is_bare(row) {
            true => Some(row.len() as u64),
            false => fields(row).try_fold(0, |count, field| value(field).map(|_| count + 1)),
        }
    }

    /// A row without the brackets in which Python and NumPy print it.
    pub fn without_brackets(row: &str) -> &str {
        match row.trim_start().starts_with('[') {
            true => row.trim_start_matches([' ', '\t', '[']).trim_end_matches([' ', '\t', ',', ']']),
            false => row,
        }
    }

    /// Whether a line starts with what a spreadsheet puts in a field that has no value, such as `#DIV/0!`.
    pub fn starts_with_error(line: &str) -> bool {
        let errors = ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
        errors.iter().any(|error| line.starts_with(error))
    }

    pub fn is_bare(row: &str) -> bool {
        row.bytes().fold(true, |all, byte| all & (byte | 1 == b'1'))
    }

    /// What parts a row's fields. Commas come after semicolons and tabs, since beside those they are decimal
    /// points.
    pub fn separator(row: &str) -> char {
        [';', '\t', ','].into_iter().find(|&mark| row.contains(mark)).unwrap_or(' ')
    }

    pub fn fields(row: &str) -> impl Iterator<Item = &str> {
        fields_parted_by(row, separator(row))
    }

    pub fn fields_parted_by(row: &str, separator: char) -> impl Iterator<Item = &str> {
        let fields = row.trim_end_matches(separator).split(separator);
        fields.filter(move |field| separator != ' ' || !field.is_empty()).map(str::trim)
    }

    pub fn value(field: &str) -> Option<bool> {
        let field = field.trim_matches('"');
        match field.as_bytes() {
            b"0" | b"False" | b"FALSE" | b"false" => Some(false),
            b"1" | b"True" | b"TRUE" | b"true" => Some(true),
            // As a number, the group of cells `0001` would pass for one cell.
            [b'0' | b'1', b'.' | b',' | b'e' | b'E', ..] | [b'-', b'0', b'.', ..] => {
                let number: f64 = field.parse().or_else(|_| field.replace(',', ".").parse()).ok()?;
                (number == 0.0 || number == 1.0).then_some(number == 1.0)
            }
            _ => None,
        }
    }
}

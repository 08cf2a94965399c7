//! Demanding the very bytes, as a marking script that uses `diff` would.

use std::io::Read;

use super::{Diagnosis, Verdict};
use crate::Result;
use crate::cells::Bitmap;
use crate::error::quoted;

/// What is wrong with the pictures, which `check_pictures` finds, counts for more than a wrong byte.
pub(super) fn check(
    end: &Bitmap,
    output: &mut dyn Read,
    check_pictures: impl FnOnce(&mut dyn Read) -> Result<Diagnosis>,
) -> Result<Diagnosis> {
    let wanted = &printed(end)[..];
    let mut opening = Vec::new();
    output.take(wanted.len() as u64 + 1).read_to_end(&mut opening)?;
    let diagnosis = check_pictures(&mut opening.chain(output))?;
    if diagnosis.verdict != Verdict::Right || opening == wanted {
        return Ok(diagnosis);
    }
    let same = wanted.iter().zip(&opening).take_while(|(one, other)| one == other).count();
    let lines = Vec::from_iter(wanted[..same].split(|&byte| byte == b'\n'));
    let (line, column) = (lines.len(), lines[lines.len() - 1].len() + 1);
    let (found, wanted) = (described(&opening[same..]), described(&wanted[same..]));
    let summary = match diagnosis.is_series {
        true => "its cells are right, but it shows several generations, and only the last is wanted".into(),
        false => format!(
            "its cells are right, but line {line}, column {column} has {found} where {wanted} should be"
        ),
    };
    let details = "Print the last generation and nothing else: O for a live cell, a space for a dead one, \
                   every row\nat its full width, and one \\n after each.\n";
    Ok(Diagnosis { verdict: Verdict::Wrong, summary, details: details.into(), ..diagnosis })
}

/// A picture as the first exercise prints it.
pub(super) fn printed(picture: &Bitmap) -> Vec<u8> {
    let row =
        |y| (0..picture.width()).map(move |x| if picture.get(x, y) { b'O' } else { b' ' }).chain([b'\n']);
    (0..picture.height()).flat_map(row).collect()
}

fn described(rest: &[u8]) -> String {
    match rest.first() {
        None => "the end of the output".into(),
        Some(b'\n') => "a line end".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(b' ') => "a space".into(),
        Some(&byte) if byte.is_ascii() => quoted(&char::from(byte).to_string()),
        Some(byte) => format!("the byte {byte:#04x}"),
    }
}

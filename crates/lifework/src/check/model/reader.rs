//! What a program with a slip makes of its input file.

use super::slip::{HighByte, Reader};

/// Cells in reading order as bytes, the first cell in the highest bit.
pub(in crate::check) fn packed(cells: &[u8]) -> Vec<u8> {
    cells
        .chunks(8)
        .map(|eight| (0..).zip(eight).fold(0, |byte, (place, cell)| byte | cell << (7 - place)))
        .collect()
}

fn bits(byte: u8) -> impl Iterator<Item = u8> {
    (0..8).rev().map(move |place| byte >> place & 1)
}

/// The cells that are read from a file of these `cells`, in rows of `width`.
pub(super) fn read(reader: Reader, cells: &[u8], width: usize) -> Vec<u8> {
    let (mut bytes, height) = (packed(cells), cells.len() / width);
    let mut each = |change: &dyn Fn(u8) -> u8| bytes.iter_mut().for_each(|byte| *byte = change(*byte));
    let mut read = None;
    match reader {
        Reader::BitOrder => each(&u8::reverse_bits),
        Reader::HighBytes(HighByte::Becomes(other)) => each(&|byte| if byte < 0x80 { byte } else { other }),
        Reader::HighBytes(HighByte::Negated) => each(&|byte| byte.cast_signed().unsigned_abs()),
        Reader::Unpadded { closes_up: false } => each(&|byte| byte.unbounded_shl(byte.leading_zeros())),
        Reader::ShiftedBits(places) => each(&|byte| if places > 0 { byte << 1 } else { byte >> 1 }),
        Reader::Masked(mask) => each(&|byte| byte & mask),
        Reader::StopsAt(end) => bytes.truncate(bytes.iter().take_while(|&&byte| byte != end).count()),
        Reader::Strips => bytes = bytes.trim_ascii().to_vec(),
        Reader::OneLine => bytes.truncate(bytes.iter().take_while(|&&byte| byte != b'\n').count() + 1),
        Reader::Decodes { replaces } => {
            let text = String::from_utf8_lossy(&bytes);
            let units =
                text.encode_utf16().filter(|&unit| replaces || unit != char::REPLACEMENT_CHARACTER as u16);
            bytes = units.map(|unit| unit as u8).collect();
        }
        Reader::Truncated(length) => bytes.truncate(length),
        Reader::SkipsFirstByte => drop(bytes.remove(0)),
        Reader::SkipsWhitespace => bytes.retain(|byte| !matches!(byte, b'\t'..=b'\r' | b' ')),
        Reader::TranslatesLineEnds => {
            let mut previous = 0;
            bytes.retain(|&byte| (std::mem::replace(&mut previous, byte), byte) != (b'\r', b'\n'));
            bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Reader::LittleEndian(word) => bytes.chunks_exact_mut(word).for_each(<[u8]>::reverse),
        Reader::Unpadded { closes_up: true } => {
            let digits = |&byte: &u8| bits(byte).skip(byte.leading_zeros().min(7) as usize);
            read = Some(bytes.iter().flat_map(digits).collect());
        }
        Reader::UnpaddedFile => read = Some(cells.iter().copied().skip_while(|&cell| cell == 0).collect()),
        Reader::ByColumns => {
            read = Some((0..cells.len()).map(|cell| cells[cell % width * height + cell / width]).collect());
        }
        Reader::SharedRows { keeps_live } => {
            let rows = if keeps_live { 0..height } else { height - 1..height };
            let column = |x: usize| rows.clone().fold(0, |cell, y| cell | cells[y * width + x]);
            read = Some(Vec::from_iter((0..width).map(column)).repeat(height));
        }
        Reader::Unknown => {}
    }
    let mut read: Vec<u8> = read.unwrap_or_else(|| bytes.into_iter().flat_map(bits).collect());
    read.resize(cells.len(), 0);
    read
}

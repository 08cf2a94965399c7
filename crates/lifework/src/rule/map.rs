//! `MAP` rules: the whole table in base 64, a bit for each state of the cells that count.

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{EIGHT, FOUR, Neighbourhood, SIX, Table};

const BASE_64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The bits of a [`Neighbourhood`] that make an index into a table, most significant first.
type Order = &'static [usize];

const MOORE: Order = &[8, 7, 6, 5, 4, 3, 2, 1, 0];
const VON_NEUMANN: Order = &[7, 5, 4, 3, 1];
/// S, SE, W, centre, E, NW, N, as in LifeViewer and in Golly's QuickLife and HashLife.
const HEXAGONAL: Order = &[1, 0, 5, 4, 3, 8, 7];
/// Reading order, which Golly takes for a rule with more states.
const MARKED_HEXAGONAL: Order = &[8, 7, 5, 4, 3, 1, 0];

/// The canonical name and the table, from what follows `MAP`. `has_states` means that more will be added.
pub(super) fn parse(text: &str, has_states: bool) -> Result<(String, Table), String> {
    let table = BASE_64.decode(text).unwrap_or_default();
    let order = [MOORE, HEXAGONAL, VON_NEUMANN].into_iter().find(|order| 8 * table.len() == 1 << order.len());
    let order = order.ok_or("MAP must be followed by 86, 22 or 6 characters of base 64")?;
    // The name drops the states, so its table has to be in the order of a rule without them.
    let table = if has_states && order == HEXAGONAL { from_marked_order(&table) } else { table };
    Ok((format!("MAP{}", BASE_64.encode(&table)), Table::from_fn(|cells| entry(&table, order, cells))))
}

/// The canonical spelling of a table that has been read, as it is written, and the neighbours that count.
pub(super) fn as_written(text: &str) -> (String, Neighbourhood) {
    let table = BASE_64.decode(text).unwrap_or_default();
    let neighbours = match table.len() {
        4 => FOUR,
        16 => SIX,
        _ => EIGHT,
    };
    (format!("MAP{}", BASE_64.encode(table)), neighbours)
}

fn index(order: Order, cells: Neighbourhood) -> usize {
    order.iter().fold(0, |index, place| index << 1 | cells >> place & 1)
}

fn entry(table: &[u8], order: Order, cells: Neighbourhood) -> bool {
    let index = index(order, cells);
    table[index / 8] << (index % 8) & 0x80 != 0
}

fn from_marked_order(marked: &[u8]) -> Vec<u8> {
    let mut table = vec![0; marked.len()];
    for cells in (0..super::NEIGHBOURHOODS).filter(|&cells| entry(marked, MARKED_HEXAGONAL, cells)) {
        let index = index(HEXAGONAL, cells);
        table[index / 8] |= 0x80 >> (index % 8);
    }
    table
}

/// Whether a canonical name is that of a hexagonal table.
pub(crate) fn is_hexagonal(name: &str) -> bool {
    name.strip_prefix("MAP").is_some_and(|table| table.len() == 22)
}

/// The name of the rule that a canonical `name` stands for if a hexagonal table is in reading order.
///
/// Version 1 of the saved formats means reading order, unless the file says otherwise.
pub(crate) fn respelled_from_reading_order(name: &str) -> String {
    let marked = is_hexagonal(name).then(|| parse(&name[3..], true).ok()).flatten();
    marked.map_or_else(|| name.into(), |(name, _)| name)
}

//! What the pattern formats share.
//!
//! A reader lays its cells down with a [`RowWriter`], and fills a [`PatternFile`]. A format with no header,
//! such as a picture, first finds its layout in a [`Sample`]. A writer is given a [`Snapshot`].

pub(super) mod comments;
pub(super) mod headings;
pub(super) mod keys;
mod labels;
mod marks;
mod own_rules;
mod pattern_file;
mod row_writer;
pub(super) mod rows;
mod sample;
mod script;
pub(super) mod series;
mod size_line;
mod snapshot;
mod states;
mod words;

pub(crate) use comments::{CHECKPOINT_MARK, Comments};
pub(super) use labels::Labels;
pub(crate) use marks::{is_dead_mark, is_live_mark};
pub(crate) use own_rules::{MACROCELL_MARK, OwnRule};
pub(crate) use pattern_file::{ANOTHER_PATTERN, Claim, PatternFile};
pub(super) use pattern_file::{RuleText, blaming_the_rule, require, require_content};
pub(super) use row_writer::RowWriter;
pub(super) use sample::{REACH, Sample};
pub(super) use size_line::SizeLine;
pub(crate) use snapshot::{MOST_BYTES, Snapshot};
pub(crate) use states::SeenStates;
pub(super) use words::{
    coordinate, coordinates, is_life_header, not_a_cell, push_number, symbol_at, whole_number,
};

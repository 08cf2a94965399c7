//! Finding the pattern in a forum post, among chatter and quotations.

use std::ops::Range;

use super::shared::ANOTHER_PATTERN;

/// A post cut down to its pattern.
pub(crate) struct Excerpt {
    /// The pattern's text. Earlier lines are left empty, so that messages give the post's own line numbers.
    pub text: Vec<u8>,
    /// What the post holds beside the pattern.
    pub unread: Option<&'static str>,
}

/// The first `[code]` block that is not quoted, or else the first of all. Nothing if there is none.
pub(crate) fn excerpt(post: &[u8]) -> Option<Excerpt> {
    let lower = post.to_ascii_lowercase();
    let count = |tag: &[u8], end: usize| memchr::memmem::find_iter(&lower[..end], tag).count();
    let blocks = blocks(&lower);
    let is_own = |block: &&Range<usize>| count(b"[quote", block.start) <= count(b"[/quote]", block.start);
    let block = blocks.iter().find(is_own).or(blocks.first())?;
    let line = 1 + count(b"\n", block.start);
    // A bare pattern may stand outside the block, and its header would give it away.
    let outside = [&lower[..block.start], &lower[block.end..]];
    let has_rival =
        blocks.len() > 1 || outside.iter().any(|text| memchr::memmem::find(text, b", y =").is_some());
    let has_chatter =
        outside.iter().map(|text| text.trim_ascii().len()).sum::<usize>() > "[code][/code]".len();
    let unread = if has_rival { Some(ANOTHER_PATTERN) } else { has_chatter.then_some("the rest of a post") };
    let text = [&vec![b'\n'; line - 1], &post[block.clone()]].concat();
    Some(Excerpt { text, unread })
}

/// The insides of the blocks, but for any in a pattern file's own comments.
fn blocks(lower: &[u8]) -> Vec<Range<usize>> {
    const OPENING: &[u8] = b"[code]";
    let is_in_comment = |at: usize| {
        let line = lower[..at].rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        matches!(line.trim_ascii_start(), [b'#' | b'!', ..])
    };
    let starts = memchr::memmem::find_iter(lower, OPENING).filter(|&at| !is_in_comment(at));
    let block = |start: usize| Some(start..start + memchr::memmem::find(&lower[start..], b"[/code]")?);
    starts.filter_map(|at| block(at + OPENING.len())).collect()
}

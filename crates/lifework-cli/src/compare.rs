//! `--compare`: where another program's pictures part from the true ones, and why.

use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lifework::{Edges, Format, Integer, Loader, Rect, World};

use crate::messages::{self, WrongCall};
use crate::output::as_file;
use crate::progress::Progress;

const MOST_CELLS: u64 = 1 << 22;
const MOST_BYTES: u64 = 1 << 28;
const CELLS_EXPLAINED: usize = 5;

/// Rows of bytes, as [`World::bit_rows`] gives them.
type Picture = Vec<u8>;

/// Checks the pictures in a file, of which the last should show `start` after `generations`.
pub fn check(start: &World, generations: Integer, path: &Path) -> Result<()> {
    let size = start.grid().width().zip(start.grid().height());
    let Some((width, height)) = size.filter(|(width, height)| width * height <= MOST_CELLS) else {
        bail!(WrongCall::new("--compare needs a bounded grid of up to 2048x2048 cells; give --size"));
    };
    let (size, name) = (
        (width as usize, height as usize),
        as_file(path).map_or("standard input".into(), |path| path.display().to_string()),
    );
    let theirs = read(path).and_then(|text| pictures(&text, size)).with_context(|| name.clone())?;
    let (last, count) = (start.generation() + &generations, theirs.len());
    ensure!(
        generations >= count - 1,
        "{name} has {count} pictures, too many to end at generation {last}; raise N"
    );

    let (mut now, mut before, mut out) = (start.try_clone()?, None, io::stdout().lock());
    let mut ahead = generations - (count - 1);
    for (index, picture) in theirs.iter().enumerate() {
        if ahead > 0 {
            Progress::new(&now, Some(ahead.clone())).advance(&mut now, ahead - 1, |_, _| {})?;
            before = Some(now.try_clone()?);
            now.advance(1)?;
        }
        if picture_of(&now)? != *picture {
            let mismatch = Mismatch { start, before: before.as_ref(), now: &now, theirs: picture, size };
            mismatch.explain(index > 0, &mut out)?;
            bail!("{name} differs at generation {}", now.generation());
        }
        ahead = 1.into();
    }
    match count {
        1 => writeln!(out, "{name} is right: it shows generation {last}")?,
        _ => writeln!(out, "{name} is right: it shows generations {} to {last}", &last - (count - 1))?,
    }
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    let source: Box<dyn Read> = match as_file(path) {
        Some(path) => Box::new(std::fs::File::open(path)?),
        None => Box::new(io::stdin()),
    };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it is too long to compare; print fewer generations");
    // PowerShell writes UTF-16, in which the marks for cells are their ASCII bytes with a zero beside each.
    bytes.retain(|&byte| byte != 0 && byte < 0xfe);
    Ok(String::from_utf8_lossy(&bytes).replace('\u{feff}', "").replace('█', "O"))
}

/// Headings and rules are passed over, and pictures may abut or have a line between them.
fn pictures(text: &str, (width, height): (usize, usize)) -> Result<Vec<Picture>> {
    let is_row = |line: &&str| line.chars().all(|mark| "Oo*#X01., ".contains(mark));
    let rows =
        Vec::from_iter(text.lines().map(without_codes).map(|line| line.trim_matches('|')).filter(is_row));
    let is_gap = |lines: &[&str]| lines.iter().all(|line| line.is_empty());
    let fits = |gap: &usize| rows.chunks(height + gap).all(|lines| lines.get(height..).is_some_and(is_gap));
    let Some(gap) = [1, 2, 0].into_iter().find(fits).filter(|_| !rows.is_empty()) else {
        bail!(
            "its {} rows of cells do not make pictures {height} rows high; print every row, with O and spaces or \
             with 1 and 0",
            rows.len()
        );
    };
    let picture = |(index, lines): (usize, &[&str])| -> Result<Picture> {
        let text = String::from_iter(lines[..height].iter().map(|line| format!("{line:width$}\n")));
        let format = if text.contains(['0', '1']) { Format::Bits } else { Format::Text };
        let world =
            Loader::default().format(format).parse(text).with_context(|| format!("picture {}", index + 1))?;
        world.warnings().iter().for_each(messages::warn);
        let is_wide = world.bounds().is_some_and(|live| live.x() + live.width() > width);
        ensure!(
            !is_wide,
            "picture {} is over {width} cells wide; print one character for each cell",
            index + 1
        );
        Ok(world.bit_rows(&Rect::new(0, 0, width, height))?)
    };
    rows.chunks(height + gap).enumerate().map(picture).collect()
}

/// A program that clears the screen, or moves the cursor, does so at the start of a row.
fn without_codes(mut line: &str) -> &str {
    while let Some((_, rest)) =
        line.strip_prefix("\x1b[").and_then(|code| code.split_once(char::is_alphabetic))
    {
        line = rest;
    }
    line
}

fn picture_of(world: &World) -> Result<Picture> {
    Ok(world.bit_rows(&world.grid().extent().expect("it is finite"))?)
}

struct Mismatch<'a> {
    start: &'a World,
    before: Option<&'a World>,
    now: &'a World,
    theirs: &'a Picture,
    size: (usize, usize),
}

impl Mismatch<'_> {
    fn explain(&self, was_right_before: bool, out: &mut impl Write) -> Result<()> {
        let ((width, height), ours) = (self.size, picture_of(self.now)?);
        let is_alive = |picture: &Picture, (x, y): (usize, usize)| {
            picture[y * width.div_ceil(8) + x / 8] >> (x % 8) & 1 == 1
        };
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let wrong =
            Vec::from_iter(cells.filter(|&cell| is_alive(&ours, cell) != is_alive(self.theirs, cell)));
        let generation = self.now.generation();
        let first = if was_right_before { ", the first that differs" } else { "" };
        writeln!(
            out,
            "Generation {generation}{first}: {} of {} cells are wrong.",
            wrong.len(),
            width * height
        )?;

        let is_at_edge = |&(x, y): &(usize, usize)| x == 0 || y == 0 || x + 1 == width || y + 1 == height;
        let is_first = was_right_before || self.before.is_none();
        let cause = self
            .known_mistake()?
            .or(wrong.iter().all(is_at_edge).then_some("All of them lie along the edge."));
        cause.map_or(Ok(()), |cause| writeln!(out, "{cause}"))?;
        if cause.is_none() && !is_first {
            writeln!(
                out,
                "The fault may be earlier. Print generations 0 to {generation} into one file, and compare that."
            )?;
        }
        for &(x, y) in wrong.iter().take(CELLS_EXPLAINED) {
            let state = if is_alive(&ours, (x, y)) { "alive" } else { "dead" };
            writeln!(out, "\nRow {y}, column {x} (from 0) should be {state}.")?;
            let (x, y) = (x as i64 - width as i64 / 2, y as i64 - height as i64 / 2);
            self.before.map_or(Ok(()), |before| show_neighbourhood(before, x, y, out))?;
        }
        Ok(())
    }

    /// Tries whether the picture is just what one of the usual slips would give.
    fn known_mistake(&self) -> Result<Option<&'static str>> {
        let (generations, start) = (self.now.generation() - self.start.generation(), picture_of(self.start)?);
        let gives_theirs = |start: &[u8], edges: Edges, generations: Integer| -> Result<bool> {
            let loader = Loader::default().rule(&self.start.rule().to_string())?.edges(edges);
            let mut world = loader.bit_rows(self.size.0, self.size.1, start)?;
            Progress::new(&world, None).advance(&mut world, generations, |_, _| {})?;
            Ok(picture_of(&world)? == *self.theirs)
        };
        let edges = self.start.grid().edges();
        let (other_edges, about_edges) = match edges {
            Edges::Dead => (
                Edges::Wrap,
                "It is what a torus gives: your edges wrap, but cells past them should be dead.",
            ),
            _ => (Edges::Dead, "It is what dead edges give, but these edges should be joined."),
        };
        let reversed = Vec::from_iter(start.iter().map(|byte| byte.reverse_bits()));
        let slips = [
            (
                &start,
                edges,
                &generations + 1,
                "It is right for one generation later: you take a step too many.",
            ),
            (
                &start,
                edges,
                &generations - 1,
                "It is right for one generation earlier: you take a step too few.",
            ),
            (&start, other_edges, generations.clone(), about_edges),
            (
                &reversed,
                edges,
                generations.clone(),
                "You read each byte backwards: its highest bit is the leftmost cell.",
            ),
        ];
        for (start, edges, generations, slip) in slips {
            if generations >= 0 && gives_theirs(start, edges, generations)? {
                return Ok(Some(slip));
            }
        }
        Ok(None)
    }
}

fn show_neighbourhood(before: &World, x: i64, y: i64, out: &mut impl Write) -> io::Result<()> {
    let state = if before.get(x, y) { "alive" } else { "dead" };
    writeln!(
        out,
        "In generation {} it was {state}, with live neighbours: {}",
        before.generation(),
        before.neighbours(x, y)
    )?;
    for row in y - 1..=y + 1 {
        let marks = (x - 1..=x + 1).map(|column| if before.get(column, row) { " O" } else { " ." });
        writeln!(out, "   {}", String::from_iter(marks))?;
    }
    Ok(())
}

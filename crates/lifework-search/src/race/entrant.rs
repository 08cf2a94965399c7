//! One method on one space, before and after it is set up.

use std::sync::{Arc, OnceLock};

use crate::cells::{Implications, Learning, Scan, backtracking, encode, restrict};
use crate::method::{Method, Ticks};
use crate::question::{Question, Region};
use crate::rows::{Band, Limits, Request, row_by_row};
use crate::space::{Frame, Group, Layout, Likeness, Mark, Point};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Technique {
    Backtracking,
    Learning,
    Rows,
}

/// How far a space reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// As the question's parent or template says.
    Given,
    /// The same, but taken a generation at a time.
    Forward,
    /// A box that is placed, or that is left to take its first placement.
    Frame(Frame),
    Box(Point),
    Width(i32),
}

#[derive(Debug, Clone)]
pub(super) struct Entrant {
    pub technique: Technique,
    pub extent: Extent,
    pub likeness: Likeness,
    pub group: Group,
    /// The [breadth](Scan::breadth) of a scan that would be about as much work.
    pub breadth: f64,
    /// The spaces that it can rule out, by their numbers. A short cut has none, and can only find something.
    pub spaces: std::ops::Range<usize>,
}

/// What every entrant is given.
pub(super) struct Kit<'a> {
    pub question: &'a Question,
    pub implications: &'a OnceLock<Arc<Implications>>,
    pub most: Option<usize>,
    pub wants_all: bool,
    pub threads: usize,
    pub bytes: u64,
}

/// A method that is ready, and something that tells whether what another has saved can be of use to it.
pub(super) type Ready = (Box<dyn Method>, Box<dyn Fn() -> String + Send + Sync>);

/// What one state of one cell costs while a problem is made.
const BYTES_A_NODE: u64 = 700;
const TICKS_A_NODE: Ticks = 1500;

impl Entrant {
    /// What it is called in a checkpoint.
    pub fn name(&self) -> String {
        let motions =
            Vec::from_iter(self.group.motions[1..].iter().map(|motion| (motion.turn.0, motion.shift)));
        let place = if let Extent::Frame(frame) = self.extent {
            format!(" at {:?}", frame.corner)
        } else {
            String::new()
        };
        format!("{self}{place} {motions:?}")
    }

    /// The number of cells in all generations and states.
    fn nodes(&self, question: &Question) -> u64 {
        let period = question.recurrence.map_or(0, |recurrence| recurrence.period);
        let (size, generations) = match (self.extent, &question.region) {
            (Extent::Frame(Frame { size, .. }) | Extent::Box(size), _) => (size, period),
            (_, Region::Template(template)) => (template.size, period.max(template.generations() as i32)),
            (_, Region::Parent { child, margin, generations }) => {
                let frame = Frame::around(child.iter().map(|&(point, _)| point));
                (frame.map_or([0, 0], |frame| frame.grown(margin + generations).size), *generations)
            }
            _ => ([0, 0], 0),
        };
        let factors = [size[0] + 2, size[1] + 2, generations, 2 * question.law.states as i32 - 3];
        factors.into_iter().fold(1, |product, factor| product.saturating_mul(factor as u64))
    }

    /// About how much work setting it up is.
    pub fn setting_up(&self, question: &Question) -> Ticks {
        match (self.technique, self.band_bits(question)) {
            (Technique::Rows, bits @ ..=6) => 20_000 + (6 << (3 * bits)),
            (Technique::Rows, bits @ ..=12) => 100 << (3 * ((bits + 1) / 2)),
            (Technique::Rows, _) => 20_000,
            _ => self.nodes(question).saturating_mul(TICKS_A_NODE),
        }
    }

    /// The width of a search by rows, and the length of its box if it has one.
    fn lane(&self, question: &Question) -> (i32, Option<i32>) {
        let is_sideways = question.recurrence.is_some_and(|recurrence| recurrence.shift[0] != 0);
        match self.extent {
            Extent::Width(width) => (width, None),
            Extent::Box(size) => (size[usize::from(is_sideways)], Some(size[usize::from(!is_sideways)])),
            Extent::Given | Extent::Forward | Extent::Frame(_) => (0, None),
        }
    }

    /// The number of cells in a row of a search by rows.
    pub fn band_bits(&self, question: &Question) -> i32 {
        match (self.lane(question).0, self.group.folds()) {
            (width, false) => width,
            (width, true) => {
                (width + i32::from(self.group.kind().iter().all(|motion| motion.shift == [0, 0]))) / 2
            }
        }
    }

    /// Sets the method up, unless it needs more memory than it may have.
    pub fn set_up(&self, kit: &Kit) -> Option<Ready> {
        let &Kit { question, most, wants_all, threads, bytes, .. } = kit;
        if let Some(recurrence) = question.recurrence.filter(|_| self.technique == Technique::Rows) {
            let ((width, length), piece) = (self.lane(question), question.piece);
            let limits = Limits {
                size: if let Extent::Box(size) = self.extent { Some(size) } else { None },
                population: most,
            };
            let band = Band::new(&question.law, recurrence, width, &self.group);
            let method = row_by_row(band, Request { limits, length, wants_all, piece, threads, bytes })?;
            return Some((method, Box::new(|| "rows 1".into())));
        }
        let bytes = bytes.checked_sub(self.nodes(question).saturating_mul(BYTES_A_NODE))?;
        let implications = kit.implications.get_or_init(|| Arc::new(Implications::new(&question.law.table)));
        let layout = self.layout(question);
        let scan = Scan::new(layout.frame.size, layout.recurrence, &layout.group);
        let scan =
            if self.extent == Extent::Forward { scan.by_generation(layout.first_cells()) } else { scan };
        let mut problem = encode(&layout, &question.law, scan, most);
        restrict(&mut problem, implications, question.piece);
        let problem = Arc::new(problem);
        let method: Box<dyn Method> = match self.technique {
            Technique::Learning => Box::new(Learning::new(
                &problem,
                implications.clone(),
                self.extent != Extent::Given,
                threads,
                bytes,
            )?),
            _ => {
                let spare = bytes.checked_sub(threads as u64 * problem.bytes())?;
                Box::new(backtracking(problem.clone(), implications.clone(), threads, spare))
            }
        };
        Some((method, Box::new(move || problem.fingerprint())))
    }

    fn layout(&self, question: &Question) -> Layout {
        let (group, recurrence) = (self.group.clone(), question.recurrence);
        let nowhere = Frame { corner: [0, 0], size: [0, 0] };
        let frame = match (self.extent, &question.region) {
            (Extent::Frame(frame), _) => frame,
            (Extent::Box(size), _) => group.placements(size).first().copied().unwrap_or(nowhere),
            (_, Region::Parent { child, margin, generations }) => {
                let start =
                    Frame::around(child.iter().map(|&(point, _)| point)).unwrap_or(nowhere).grown(*margin);
                return Layout::of_ancestors(child, start, *generations, group);
            }
            (_, Region::Template(template)) => Frame { corner: [0, 0], size: template.size },
            _ => nowhere,
        };
        let mut generations = vec![
            vec![Mark::Free; frame.area()];
            recurrence.map_or(0, |recurrence| recurrence.period as usize)
        ];
        if let Region::Template(template) = &question.region {
            generations.resize(generations.len().max(template.generations()), vec![Mark::Free; frame.area()]);
            template
                .pictures
                .iter()
                .for_each(|(generation, marks)| generations[*generation].clone_from(marks));
        }
        Layout {
            frame,
            generations,
            recurrence,
            group,
            floats: !matches!(self.extent, Extent::Given | Extent::Forward),
        }
    }
}

impl std::fmt::Display for Entrant {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self.technique {
            Technique::Backtracking => "backtracking",
            Technique::Learning => "clause learning",
            Technique::Rows => "row by row",
        })?;
        match self.extent {
            Extent::Given => {}
            Extent::Forward => formatter.write_str(", a generation at a time")?,
            Extent::Frame(Frame { size, .. }) | Extent::Box(size) => {
                write!(formatter, " in {}x{}", size[0], size[1])?
            }
            Extent::Width(width) => write!(formatter, " at width {width}")?,
        }
        if self.likeness == Likeness::default() { Ok(()) } else { write!(formatter, ", {}", self.likeness) }
    }
}

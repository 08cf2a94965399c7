//! Which generations the pictures may be meant to show.

use super::gather::Seen;
use crate::job::Reporter;
use crate::{Integer, Result};

/// One way to number the pictures: consecutively from `first`, unless the second jumps to the end.
pub(super) struct Numbering {
    pub first: Integer,
    pub jump: Option<Integer>,
    /// How many pictures the numbering covers, which leaves out any past the last generation.
    pub count: usize,
    /// How many pictures from the first on are then right, and how many cells of the next are wrong.
    pub right: usize,
    distance: usize,
}

impl Numbering {
    pub fn generation(&self, picture: usize) -> Integer {
        self.jump.clone().filter(|_| picture > 0).unwrap_or_else(|| &self.first + picture)
    }

    /// Whether a picture is the start, or comes straight after one that is right.
    pub fn is_single_step(&self, picture: usize) -> bool {
        let generation = self.generation(picture);
        generation <= 1 || (picture > 0 && generation == self.generation(picture - 1) + 1)
    }

    pub fn new(
        seen: &Seen,
        first: Integer,
        jump: Option<Integer>,
        count: usize,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let (mut numbering, mut run) = (Self { first, jump, count, right: 0, distance: 0 }, seen.true_run());
        while numbering.right < count && numbering.distance == 0 {
            let truth = run.picture_at(&numbering.generation(numbering.right), reporter)?;
            numbering.distance = truth.distance(&seen.pictures[numbering.right]);
            numbering.right += usize::from(numbering.distance == 0);
        }
        Ok(numbering)
    }

    pub fn is_right(&self) -> bool {
        self.right == self.count
    }

    pub fn end(&self) -> Integer {
        self.generation(self.count - 1)
    }
}

/// Each way in which the pictures may be meant, the likeliest first.
pub(super) fn numberings(seen: &Seen, reporter: &mut Reporter) -> Result<Vec<Numbering>> {
    let (count, mut ways) = (seen.pictures.len(), Vec::<(Integer, Option<Integer>)>::new());
    if let Some(last) = &seen.last {
        ways.extend((count == 2 && *last > 1).then(|| (Integer::ZERO, Some(last.clone()))));
        ways.extend((seen.is_start_given && *last > count).then(|| (last - count + 1, None)));
    }
    let has_second = seen.is_start_given && seen.last.as_ref().is_none_or(|last| *last >= 1);
    let mut firsts = [Some(0), has_second.then_some(1)];
    if count == 1 && seen.last == Some(1.into()) {
        firsts.reverse();
    }
    ways.extend(firsts.into_iter().flatten().map(|first| (first.into(), None)));
    let numbering = |(first, jump): (Integer, _)| {
        let room = seen.last.as_ref().and_then(|last| (last - &first + 1).to_u64()).unwrap_or(u64::MAX);
        Numbering::new(seen, first, jump, room.min(count as u64) as usize, reporter)
    };
    let mut numberings: Vec<_> = ways.into_iter().map(numbering).collect::<Result<_>>()?;
    // A lone picture is meant as the last, however far it is from that.
    numberings.sort_by_key(|way| (std::cmp::Reverse(way.right), if count > 1 { way.distance } else { 0 }));
    Ok(numberings)
}

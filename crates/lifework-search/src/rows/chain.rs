//! A guide that looks three rows ahead, through all generations at once.
//!
//! When a row is placed, the row `x` that lies below its former self has to make it, so the choices for `x` are known
//! nearly a period before its turn. `x` in turn has to be made, from its own former self `w` and some row below that;
//! and so has the row below `x`. Other programs try those few rows afresh at each node, with any `w` that the rule
//! allows.
//!
//! Here the choices for `w` are those that survived this same test one generation earlier, each with the set of rows
//! that were found possible below it. The test so reaches back through every generation, which leaves a half to a
//! quarter of the nodes, and it costs less, since few choices survive.
//!
//! A row's test does not depend on the rows since its former self. So it is begun as soon as that is placed, which
//! may end the branch early, and what it finds is kept for every choice of the rows between.

use std::sync::Arc;

use super::band::Band;
use super::guide::Guide;
use super::relation::Row;
use super::tables::{Tables, ones};
use crate::method::Ticks;

/// Some adjacent choices in a slot's store.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    end: u32,
}

const UNTESTED: Span = Span { start: u32::MAX, end: 0 };

/// All that is known of one place in the sequence.
#[derive(Default)]
struct Slot<const W: usize> {
    /// The place whose row has left this one its choices, and where they are in that one's store.
    giver: usize,
    span: Span,
    /// Which of them has been taken.
    taken: usize,
    /// For each, the choices that it leaves to the row below its former self, in this slot's store.
    gifts: Vec<Span>,
    /// The store, in which each choice has the set of the rows that may lie below it.
    choices: Vec<Row>,
    sets: Vec<[u64; W]>,
    /// The place of its former self, and of that one's.
    former: usize,
    older: usize,
    /// The relations with the former self in the middle, and with the two rows below the older one.
    relations: [usize; 3],
    /// The places that can be tested once this one's row is known.
    enables: Vec<usize>,
}

pub(super) struct Chain<const W: usize, T: Tables<W>> {
    band: Arc<Band>,
    /// The tables of each of the band's relations.
    tables: Arc<[T]>,
    /// The rows from this place on are empty.
    end: usize,
    slots: Vec<Slot<W>>,
    ticks: Ticks,
}

impl<const W: usize, T: Tables<W>> Chain<W, T> {
    /// A guide for a sequence that is empty before `start`, and from `end` on.
    pub fn new(band: Arc<Band>, tables: Arc<[T]>, start: usize, end: usize) -> Self {
        let mut chain = Self { band, tables, end, slots: Vec::new(), ticks: 0 };
        chain.lengthen(start);
        // The places long before the start have the one choice of an empty row, with any row below it.
        let first = start - 2 * chain.band.period;
        for slot in &mut chain.slots[..first] {
            (slot.choices, slot.sets) = (vec![0], vec![[!0; W]]);
        }
        for slot in &mut chain.slots {
            (slot.span, slot.gifts) = (Span { start: 0, end: 1 }, vec![UNTESTED]);
        }
        let rows = vec![0; start];
        (first..start).for_each(|place| _ = chain.admits(&rows, place));
        chain
    }

    /// Makes the slots for all that a row at this place bears on.
    fn lengthen(&mut self, place: usize) {
        let (band, period) = (&*self.band, self.band.period);
        let back = |place: usize| place.saturating_add_signed(band.step_at(place).earlier);
        for place in self.slots.len()..2 * (place + period + 1) {
            let (former, older) = (back(place), back(back(place)));
            let relations = [former, older + period, older + 2 * period].map(|at| band.step_at(at).relation);
            let above = place.saturating_sub(period);
            let giver = above.saturating_add_signed(band.step_at(above).later);
            self.slots.push(Slot { giver, former, older, relations, ..Slot::default() });
            let latest = [former, giver, older + period].into_iter().filter(|&needed| needed < place).max();
            latest.into_iter().for_each(|latest| self.slots[latest].enables.push(place));
        }
    }

    #[inline]
    fn choices(&self, place: usize) -> &[Row] {
        let Slot { giver, span, .. } = self.slots[place];
        &self.slots[giver].choices[span.start as usize..span.end as usize]
    }

    /// Tests one of a place's choices, unless that has been done.
    #[inline]
    fn gift(&mut self, rows: &[Row], place: usize, choice: usize) -> Span {
        if self.slots[place].gifts[choice].start == UNTESTED.start {
            self.slots[place].gifts[choice] = self.test(rows, place, choice);
        }
        self.slots[place].gifts[choice]
    }

    fn test(&mut self, rows: &[Row], place: usize, choice: usize) -> Span {
        let (period, outcome) = (self.band.period, self.choices(place)[choice]);
        let Slot { former, older, relations, .. } = self.slots[place];
        let [first, second, third] = relations.map(|relation| &self.tables[relation]);
        let Slot { span, taken, .. } = self.slots[older + period];
        let own = |taken| span.start as usize + taken..span.start as usize + taken + 1;
        let sources = match (older + period).cmp(&place) {
            std::cmp::Ordering::Less => own(taken),
            std::cmp::Ordering::Equal => own(choice),
            std::cmp::Ordering::Greater => span.start as usize..span.end as usize,
        };
        let (earlier, later) = self.slots.split_at_mut(place);
        let (Slot { choices, sets, .. }, source) = (&mut later[0], &earlier[former]);
        let (sources, allowed) = (&source.choices[sources.clone()], &source.sets[sources]);
        let beneath = &earlier[source.giver].sets[source.span.start as usize + source.taken];
        let (start, mut work, is_last) = (choices.len(), 0, former + 2 * period >= self.end);
        first.below(first.pair(rows[former - period], rows[former]), outcome, beneath, |least, group| {
            for row in ones(group).map(|bit| least + bit) {
                let mut set = [0; W];
                work += 8 * sources.len();
                for (&source, allowed) in sources.iter().zip(allowed) {
                    second.below(second.pair(rows[older], source), row, allowed, |least, group| {
                        if group != 0 {
                            third.add_outcomes(source, (least, group), &mut set);
                            work += 12 + W;
                        }
                    });
                }
                if is_last {
                    set = std::array::from_fn(|word| set[word] & u64::from(word == 0));
                }
                if set.iter().fold(0, |any, word| any | word) != 0 {
                    choices.push(row);
                    sets.push(set);
                }
            }
        });
        self.ticks += 30 + work as u64;
        Span { start: start as u32, end: choices.len() as u32 }
    }
}

impl<const W: usize, T: Tables<W>> Guide for Chain<W, T> {
    #[inline]
    fn next(&mut self, _: &[Row], place: usize, from: Row) -> Option<Row> {
        let (choices, latest) = (self.choices(place), self.slots[place].taken);
        let taken = match choices.get(latest) {
            _ if from == 0 => 0,
            Some(row) if row + 1 == from => latest + 1,
            _ => choices.partition_point(|&row| row < from),
        };
        let row = choices.get(taken).copied();
        self.slots[place].taken = taken;
        row
    }

    #[inline]
    fn admits(&mut self, rows: &[Row], place: usize) -> bool {
        let (gift, period) = (self.gift(rows, place, self.slots[place].taken), self.band.period);
        if gift.start == gift.end {
            return false;
        }
        if self.slots.len() < place + 2 * period + 2 {
            self.lengthen(place);
        }
        let receiver = self.slots[place].former + period;
        self.slots[receiver].span = gift;
        (0..self.slots[place].enables.len()).all(|number| {
            let later = self.slots[place].enables[number];
            let Slot { span, gifts, choices, sets, .. } = &mut self.slots[later];
            let count = (span.end - span.start) as usize;
            gifts.clear();
            gifts.resize(count, UNTESTED);
            choices.clear();
            sets.clear();
            (0..count).any(|choice| {
                let gift = self.gift(rows, later, choice);
                gift.start < gift.end
            })
        })
    }

    fn has_more(&self, place: usize, row: Row) -> bool {
        self.choices(place).last().is_some_and(|&last| last > row)
    }

    fn ticks(&self) -> Ticks {
        self.ticks
    }
}

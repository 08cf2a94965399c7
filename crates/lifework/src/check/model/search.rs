//! Finding the slips that explain the pictures.
//!
//! A model costs the cells that it gets wrong, and the rarity of its slips. The search adds, replaces or drops one
//! slip at a time, and follows the few cheapest models. Each gets the rule that fits it best, so a wrong rule hides
//! no other slip.

use super::program::{MOST_WORK, Program};
use super::slip::{self, Reader, Region, Slip, Steps, USUAL, WRONG_CELL};
use super::{Evidence, reader, rules};
use crate::Result;
use crate::job::Reporter;

const MODELS_FOLLOWED: usize = 3;
const MOST_SLIPS: usize = 4;
/// A model that costs more than this has many wrong cells left.
const NOISE: u64 = 100 * WRONG_CELL;
/// The most cells that one search updates.
const BUDGET: u64 = 1 << 29;
/// A program that always runs the same number of generations is looked for up to so many.
const MOST_FIXED_STEPS: u16 = 1000;

/// What the search has found.
#[derive(Default)]
pub(in crate::check) struct Fit {
    /// The slips that together give the pictures, if any were found.
    pub slips: Vec<Slip>,
    /// Other slips, each of which would give the same pictures by itself.
    pub rivals: Vec<Slip>,
    /// Failing that, slips that give all but a few cells.
    pub nearly: Vec<Slip>,
    /// Whether some models were too much work to try.
    pub is_partial: bool,
}

impl Fit {
    /// Whether the slips say exactly what the program does, and it shows the whole grid.
    pub fn is_definite(&self) -> bool {
        !self
            .slips
            .iter()
            .any(|slip| slip.is_vague() || matches!(slip, Slip::Prints(slip::Printer::Window(..))))
    }
}

/// How hard to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Effort {
    UsualSlips,
    Full,
}

#[derive(Clone)]
struct Model {
    slips: Vec<Slip>,
    wrong_cells: u64,
}

impl Model {
    fn cost(&self) -> u64 {
        self.wrong_cells * WRONG_CELL + self.slips.iter().map(|slip| slip.rarity()).sum::<u64>()
    }

    fn is_definite(&self) -> bool {
        self.wrong_cells == 0 && !self.slips.iter().any(|slip| slip.is_vague())
    }
}

struct Search<'a, 'b> {
    evidence: &'a Evidence,
    reporter: &'a mut Reporter<'b>,
    /// Whether the rule can be read off the pictures, since they are one step apart.
    is_stepwise: bool,
    tried: Vec<Vec<Slip>>,
    models: Vec<Model>,
    /// No model with rarer slips than this can win, however many cells it gets right.
    least_cost: u64,
    work: u64,
    is_partial: bool,
}

pub(in crate::check) fn fit(evidence: &Evidence, effort: Effort, reporter: &mut Reporter) -> Result<Fit> {
    let is_stepwise = evidence.is_stepwise();
    let mut candidates = candidates(evidence, is_stepwise, effort, reporter)?;
    candidates.retain(|slip| effort == Effort::Full || slip.rarity() <= USUAL);
    candidates.sort_by_key(|slip| slip.rarity());
    let (tried, models) = (Vec::new(), Vec::new());
    let mut search = Search {
        evidence,
        reporter,
        is_stepwise,
        tried,
        models,
        least_cost: u64::MAX,
        work: 0,
        is_partial: false,
    };
    search.attempt(Vec::new())?;
    let wrong_at_first = search.models.first().map(|model| model.wrong_cells);
    let mut followed = vec![Vec::new()];
    search.vary(&[], &candidates)?;
    let mut earlier_cost = u64::MAX;
    for _ in 1..if effort == Effort::Full { MOST_SLIPS } else { 1 } {
        search.models.sort_by_key(Model::cost);
        if search
            .models
            .first()
            .is_some_and(|best| best.is_definite() && followed.contains(&search.core(best)))
        {
            break;
        }
        // Where one more slip has mended next to nothing, further ones only fit noise.
        if std::mem::replace(&mut earlier_cost, search.least_cost) / 20 * 19 < search.least_cost
            && search.least_cost > NOISE
        {
            break;
        }
        let is_settled = search.models.first().is_some_and(Model::is_definite);
        // A model that gets no more cells right than a cheaper one has only gained a needless slip.
        let mut best = Vec::<&Model>::new();
        for model in &search.models {
            let is_needless = best.iter().any(|known| known.wrong_cells == model.wrong_cells);
            best.extend(
                (!is_needless && best.len() < if is_settled { 1 } else { MODELS_FOLLOWED }).then_some(model),
            );
        }
        for slips in Vec::from_iter(best.into_iter().map(|model| search.core(model))) {
            if !followed.contains(&slips) {
                // A model that is already exact can only gain by losing a slip.
                search.vary(&slips, if is_settled { &[] } else { &candidates })?;
                followed.push(slips);
            }
        }
    }
    search.explain_start(&candidates)?;
    if effort == Effort::Full && is_stepwise {
        search.explain_part()?;
    }
    if effort == Effort::Full && !is_stepwise && !search.models.iter().any(Model::is_definite) {
        // Long after a slip nothing is nearly right, so there is no telling which models to follow.
        candidates.retain(|slip| slip.rarity() <= USUAL);
        for &slip in &candidates {
            search.vary(&[slip], &candidates)?;
        }
    }
    Ok(search.conclude(wrong_at_first))
}

impl Search<'_, '_> {
    /// A model's slips without those that are fitted afresh each time.
    fn core(&self, model: &Model) -> Vec<Slip> {
        model.slips.iter().copied().filter(|slip| !(self.is_stepwise && slip.is_of_rule())).collect()
    }

    /// Tries pairs of slips in place of an unknown reader. Of two that spoil the start, neither alone mends any cell.
    fn explain_start(&mut self, candidates: &[Slip]) -> Result<()> {
        let Some(mut slips) = self.models.iter().min_by_key(|model| model.cost()).map(|best| self.core(best))
        else {
            return Ok(());
        };
        if slips.extract_if(.., |slip| *slip == Slip::Reads(Reader::Unknown)).count() == 0 {
            return Ok(());
        }
        let spoils_start =
            |slip: &Slip| matches!(slip, Slip::Reads(_) | Slip::Prints(_) | Slip::Steps(Steps::OffBy(1)));
        let spoilers = Vec::from_iter(candidates.iter().copied().filter(spoils_start));
        for &usual in spoilers.iter().filter(|slip| slip.rarity() <= USUAL) {
            self.vary(
                &Vec::from_iter(slips.iter().copied().filter(|slip| !slip.excludes(usual)).chain([usual])),
                &spoilers,
            )?;
        }
        Ok(())
    }

    /// Fits a rule to just the part of the grid in which the best model goes wrong.
    fn explain_part(&mut self) -> Result<()> {
        let best = self.models.iter().min_by_key(|model| model.cost()).filter(|best| best.wrong_cells > 0);
        let Some(best) = best.map(|best| self.core(best)) else { return Ok(()) };
        // A slip that mended a few cells by chance would move the part's bounds.
        for slips in [best.iter().copied().filter(|slip| slip.rarity() <= USUAL).collect(), best] {
            let Some(program) = Program::new(&slips, self.evidence)? else { continue };
            let (width, height) = self.evidence.size;
            let outcome =
                program.run(self.reporter)?.filter(|outcome| outcome.strayed.len() == width * height);
            let strayed = outcome.map(|outcome| outcome.strayed).unwrap_or_default();
            let cells = (0..strayed.len()).filter(|&cell| strayed[cell]);
            let span = |along: &dyn Fn(usize) -> usize| {
                cells.clone().map(along).min().zip(cells.clone().map(along).max())
            };
            if let Some((columns, rows)) = span(&|cell| cell % width).zip(span(&|cell| cell / width)) {
                self.work = self.work.min(BUDGET / 2);
                self.attempt([&slips[..], &[Slip::Within(Region { columns, rows })]].concat())?;
            }
        }
        Ok(())
    }

    fn vary(&mut self, slips: &[Slip], candidates: &[Slip]) -> Result<()> {
        for &dropped in slips {
            self.attempt(slips.iter().copied().filter(|&slip| slip != dropped).collect())?;
        }
        for &added in candidates {
            self.attempt(
                slips.iter().copied().filter(|slip| !slip.excludes(added)).chain([added]).collect(),
            )?;
        }
        Ok(())
    }

    fn attempt(&mut self, mut slips: Vec<Slip>) -> Result<()> {
        slips.sort_by_key(|slip| slip.place());
        let rarity: u64 = slips.iter().map(|slip| slip.rarity()).sum();
        if rarity > self.least_cost.max(USUAL) || self.tried.contains(&slips) {
            return Ok(());
        }
        self.tried.push(slips.clone());
        let Some(tally) = self.score(slips.clone())?.filter(|_| self.is_stepwise) else { return Ok(()) };
        let rule = rules::fit(&tally, &self.evidence.table, self.evidence.counts);
        if !rule.is_empty() {
            slips.extend(rule);
            slips.sort_by_key(|slip| slip.place());
            self.score(slips)?;
        }
        Ok(())
    }

    /// Runs a model and keeps it. Gives its tally, if it got any cell wrong.
    fn score(&mut self, slips: Vec<Slip>) -> Result<Option<rules::Tally>> {
        let Some(program) = Program::new(&slips, self.evidence)? else { return Ok(None) };
        let outcome = if self.work < BUDGET { program.run(self.reporter)? } else { None };
        self.is_partial |=
            outcome.is_none() && slips.len() <= 1 && slips.iter().all(|slip| slip.rarity() <= USUAL);
        let Some(outcome) = outcome else { return Ok(None) };
        self.work += outcome.work.min(MOST_WORK / 4);
        let model = Model { slips, wrong_cells: outcome.wrong_cells };
        self.least_cost = self.least_cost.min(model.cost());
        self.models.push(model);
        Ok((outcome.wrong_cells > 0).then_some(outcome.tally))
    }

    fn conclude(mut self, wrong_at_first: Option<u64>) -> Fit {
        /// A model is worth a mention if it leaves no more than one in so many wrong cells unexplained.
        const NEARLY: u64 = 20;
        self.models.sort_by_key(Model::cost);
        let fit = Fit { is_partial: self.is_partial, ..Fit::default() };
        let Some((best, others)) = self.models.split_first() else { return fit };
        // So many slips, several of which excuse whatever they touch, can be made to fit a grid that mostly dies.
        if best.slips.len() >= MOST_SLIPS && best.slips.iter().filter(|slip| slip.is_vague()).count() > 1 {
            return fit;
        }
        if best.wrong_cells > 0 {
            let is_near = wrong_at_first.is_none_or(|wrong| best.wrong_cells * NEARLY <= wrong);
            return Fit { nearly: if is_near { best.slips.clone() } else { Vec::new() }, ..fit };
        }
        let is_rival =
            |model: &&Model| model.is_definite() && model.slips.len() == 1 && best.slips.len() == 1;
        let rivals = others.iter().filter(is_rival).map(|model| model.slips[0]);
        let rivals = rivals.filter(|rival| rival.rarity() <= best.slips[0].rarity().max(USUAL)).collect();
        Fit { slips: best.slips.clone(), rivals, ..Fit::default() }
    }
}

/// The slips that could show in this evidence.
fn candidates(
    evidence: &Evidence,
    is_stepwise: bool,
    effort: Effort,
    reporter: &mut Reporter,
) -> Result<Vec<Slip>> {
    let mut slips = slip::of_stepping();
    if evidence.is_start_given {
        slips.extend(slip::of_counting());
        slips.extend(slip::of_input_and_output());
        slips.push(Slip::Reads(Reader::Unknown));
        slips.extend(last_byte_read(evidence).map(|length| Slip::Reads(Reader::Truncated(length))));
        if effort == Effort::Full && evidence.series.len() > 1 {
            slips.extend(
                evidence.true_age(MOST_FIXED_STEPS, reporter)?.map(|age| Slip::Steps(Steps::Always(age))),
            );
        }
    }
    slips.extend(last_change(evidence).map(|cell| Slip::UpdatesFirst(cell + 1)));
    if !is_stepwise {
        // What a program reads from nowhere would excuse any picture, unless each step is seen.
        slips.retain(|slip| !slip.is_vague());
        slips.extend(evidence.counts.into_iter().flat_map(rules::guesses));
    }
    // A first picture that nothing follows says nothing of reading, as opposed to any other slip.
    let has_start =
        evidence.series.iter().any(|series| series.pictures.len() > 1 && series.pictures[0].0 <= 1);
    slips.retain(|slip| has_start || *slip != Slip::Reads(Reader::Unknown));
    Ok(slips)
}

/// The bytes up to the last live cell in any picture of a start.
fn last_byte_read(evidence: &Evidence) -> Option<usize> {
    let starts = evidence.series.iter().flat_map(|series| &series.pictures).filter(|(age, _)| *age == 0);
    starts
        .filter_map(|(_, cells)| reader::packed(cells).iter().rposition(|&byte| byte != 0))
        .max()
        .map(|last| last + 1)
}

/// The last cell that changes from any picture to the next.
fn last_change(evidence: &Evidence) -> Option<usize> {
    let pairs = evidence.series.iter().flat_map(|series| series.pictures.windows(2));
    pairs.filter_map(|pair| pair[0].1.iter().zip(&pair[1].1).rposition(|(one, other)| one != other)).max()
}

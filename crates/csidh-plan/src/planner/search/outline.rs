//! The key spaces that a search visits: where it starts, and how it moves from one to the next.

use super::Search;
use crate::planner::definition::Definition;
use crate::{Batch, Keys, Rule};

/// The size and bound of each batch, and the largest degree with a radical walk.
#[derive(Clone)]
pub(super) struct Outline {
    pub(super) batches: Vec<(u16, u16)>,
    radical: u32,
}

impl Search<'_> {
    pub(super) fn definition(&self, outline: &Outline) -> Definition {
        let rule = match self.keys() {
            Keys::Nonnegative => Rule::Nonnegative,
            Keys::Parity => Rule::Parity,
            Keys::Balanced => Rule::Balanced,
            _ => Rule::Signed,
        };
        let used =
            outline.batches.iter().rposition(|&(_, bound)| bound > 0).map_or(0, |last| last + 1);
        let batches = outline.batches[..used].iter().copied();
        Definition { radical: outline.radical, ..Definition::new("new", rule, batches) }
    }

    pub(super) fn keys(&self) -> Keys {
        self.evaluator.description().keys
    }

    pub(super) fn is_batched(&self) -> bool {
        matches!(self.keys(), Keys::Batched | Keys::Balanced | Keys::Surface | Keys::Radical)
    }

    /// Lists the starting points of the search. In each, the batches have equal sizes and bounds,
    /// and only as many are used as are needed to reach the requested number of keys.
    pub(super) fn flat_outlines(&self) -> Vec<Outline> {
        if self.keys() == Keys::Balanced {
            return self.balanced_outlines();
        }
        let degrees = self.group.degrees;
        let radicals: &[u32] = match (self.keys(), self.group.first_odd()) {
            (Keys::Radical, 1) => &[2, 3, 5],
            (Keys::Radical, _) => &[3, 5],
            _ => &[0],
        };
        let walks_two = matches!(self.keys(), Keys::Surface | Keys::Radical);
        let mut outlines = Vec::new();
        for &radical in radicals {
            let single = degrees.partition_point(|degree| degree.prime <= radical.max(2));
            for size in 1..=if self.is_batched() { 12 } else { 1 } {
                let sizes = degrees[..single].chunks(1).chain(degrees[single..].chunks(size));
                let empty = Outline {
                    batches: sizes.map(|batch| (batch.len() as u16, 0)).collect(),
                    radical,
                };
                let filled = |bound| {
                    let mut outline = empty.clone();
                    (if walks_two { 0 } else { self.group.first_odd() }..empty.batches.len())
                        .find(|&i| {
                            outline.batches[i].1 = bound;
                            self.definition(&outline).as_key_space().bits >= self.bits
                        })?;
                    Some(outline)
                };
                outlines.extend((1..=Batch::MAX_BOUND).filter_map(filled).take(3));
            }
        }
        outlines
    }

    /// The starting points under the rule `balanced`. Each leaves out a few of the smallest degrees,
    /// whose steps fail most often, and cuts the others into equal batches with equal bounds.
    fn balanced_outlines(&self) -> Vec<Outline> {
        let degrees = self.group.degrees.len() as u16;
        let outline = |unused: u16, count: u16, bound: u16| {
            let size = |i: u16| (degrees - unused + i) / count;
            let used = (0..count).map(|i| (size(i), bound.min(size(i) / 2)));
            let batches = [(unused, 0)].into_iter().chain(used).filter(|&(size, _)| size > 0);
            Outline { batches: batches.collect(), radical: 0 }
        };
        let is_large =
            |outline: &Outline| self.definition(outline).as_key_space().bits >= self.bits;
        let mut outlines = Vec::new();
        for unused in [0, 4].map(|more| self.group.first_odd() as u16 + more) {
            for count in 1..=(degrees.saturating_sub(unused) / 2).min(12) {
                let bounds = 1..=degrees / 2;
                outlines.extend(bounds.map(|bound| outline(unused, count, bound)).find(is_large));
            }
        }
        outlines
    }

    /// Makes one small random change. The batches always cover every degree; unused ones
    /// have bound 0.
    pub(super) fn mutate(&self, outline: &mut Outline, dice: &mut Dice) {
        let batches = &mut outline.batches;
        let reach = batches.iter().rposition(|&(_, bound)| bound > 0).map_or(1, |last| last + 2);
        let len = reach.min(batches.len());
        let (i, j) = (dice.below(len), dice.below(len));
        match dice.below(if self.is_batched() { 16 } else { 2 }) {
            0 | 2 | 4 => batches[i].1 += 1,
            1 | 3 | 5 => batches[i].1 = batches[i].1.saturating_sub(1),
            // Moves a degree from one batch to another, shifting those between.
            6..=11 => {
                batches[j].0 += 1;
                batches[i].0 -= 1;
                batches.retain(|&(size, _)| size > 0);
            }
            12 if batches[i].0 > 1 => {
                let (size, bound) = batches[i];
                let part = 1 + dice.below(usize::from(size) - 1) as u16;
                // A balanced batch's bound grows with its size, so its parts share that too.
                let share = (u32::from(bound) * u32::from(part) / u32::from(size)) as u16;
                let [low, high] =
                    if self.keys() == Keys::Balanced { [share, bound - share] } else { [bound; 2] };
                batches.splice(i..=i, [(part, low), (size - part, high)]);
            }
            // Joins two neighbours.
            13 | 14 if self.keys() == Keys::Balanced && i + 1 < batches.len() => {
                let (size, bound) = batches.remove(i + 1);
                batches[i] = (batches[i].0 + size, batches[i].1 + bound);
            }
            // Removes a batch, and adds its size to other batches at random.
            13 if len > 1 => {
                for _ in 0..batches.remove(i).0 {
                    batches[dice.below(len - 1)].0 += 1;
                }
            }
            // Inserts a new batch, and takes its size from other batches at random.
            14 => {
                let (size, bound) = batches[i];
                batches.insert(i, (0, bound));
                for _ in 0..size {
                    let donor = dice.below(len + 1);
                    if batches[donor].0 > 1 {
                        batches[donor].0 -= 1;
                        batches[i].0 += 1;
                    }
                }
                batches.retain(|&(size, _)| size > 0);
            }
            15 if self.keys() == Keys::Radical => {
                let walked = self.group.degrees.iter().take_while(|degree| degree.prime <= 7);
                let pick = dice.below(4);
                outline.radical = walked.take(pick + 1).last().map_or(0, |degree| degree.prime);
            }
            // Moves a step from one batch to another.
            15 if self.keys() == Keys::Balanced && batches[i].1 > 0 => {
                batches[i].1 -= 1;
                batches[j].1 += 1;
            }
            _ => {}
        }
    }
}

/// A linear congruential generator with Knuth's constants. A search needs nothing better.
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new() -> Self {
        Self(1)
    }

    /// A number in (0, 1).
    pub(super) fn fraction(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 32) as f64 + 0.5) / (1u64 << 32) as f64
    }

    pub(super) fn below(&mut self, limit: usize) -> usize {
        (self.fraction() * limit as f64) as usize
    }
}

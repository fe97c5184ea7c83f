//! The search for a cheap key space of a given size.
//!
//! Chi-Domínguez and Rodríguez-Henríquez (section 4.4) adjust the bounds greedily, and *CTIDH* also
//! adjusts the batches. This search makes both kinds of change by simulated annealing. It starts
//! from equal bounds, minimises the predicted time, and is deterministic.

mod outline;

use std::collections::HashSet;

use self::outline::{Dice, Outline};
use super::definition::Definition;
use super::plans::{OwnedPlan, Planner};
use super::prices::Prices;
use crate::{Evaluator, Group, Keys, Level};

/// A request for a key space.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// The group of the parameter set.
    pub group: Group<'a>,
    /// The evaluator to optimise for, which must be one of [`Self::EVALUATORS`].
    pub evaluator: Evaluator,
    /// The base-2 logarithm of the minimum number of keys.
    pub bits: f64,
    /// How many key spaces to try. [`Self::STEPS`] is usually enough.
    pub steps: u64,
    /// The backends to optimise for.
    pub prices: Prices,
}

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Found {
    /// The key space, still to be named.
    pub space: Definition,
    /// Its predicted time, in multiplications.
    pub cost: f64,
}

#[derive(Clone)]
struct Trial {
    outline: Outline,
    plan: OwnedPlan,
    bits: f64,
    cost: f64,
}

impl Search<'_> {
    /// The evaluators that a search can optimise for.
    pub const EVALUATORS: [Evaluator; 7] = {
        use Evaluator::{Balanced, Csurf, Ctidh, DummyFree, Mcr, Oayt, Radical};
        [Mcr, Oayt, DummyFree, Ctidh, Balanced, Csurf, Radical]
    };

    /// A good default for `steps`.
    pub const STEPS: u64 = 60_000;

    const STARTS: usize = 6;

    /// Runs the search, reporting each step's number to `progress`.
    pub fn run(&self, mut progress: impl FnMut(u64)) -> Result<Found, &'static str> {
        if !Self::EVALUATORS.contains(&self.evaluator) {
            return Err("a search is for mcr, oayt, dummy-free, ctidh, balanced, csurf or radical");
        }
        if self.keys() == Keys::Surface && self.group.level != Level::Surface {
            return Err("csurf needs a set on the surface");
        }
        if !(self.bits.is_finite() && self.bits > 0.0) {
            return Err("the number of key bits must be positive");
        }
        let planner = Planner::at(self.prices, self.group);
        let flat = self.flat_outlines().into_iter();
        let mut starts: Vec<Trial> =
            flat.filter_map(|outline| self.try_outline(&planner, outline, None)).collect();
        starts.sort_by(|a, b| self.score(a).total_cmp(&self.score(b)));
        // The largest bound determines the number of rounds, and small moves rarely change it. So
        // several largest bounds are tried, each from its best starting point.
        let mut seen = HashSet::new();
        starts.retain(|start| {
            seen.insert(start.outline.batches.iter().map(|&(_, bound)| bound).max())
        });
        starts.truncate(Self::STARTS);

        let mut done = 0;
        let mut tick = || {
            done += 1;
            progress(done);
        };
        let steps_per_start = self.steps / 2 / starts.len().max(1) as u64;
        let winner = starts
            .into_iter()
            .map(|start| self.anneal(&planner, start, steps_per_start, &mut tick))
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
            .ok_or(
                "the set has too few degrees for that many key bits: a bound is at most 255, \
                 and under the rule balanced at most half of its batch",
            )?;
        let best = self.anneal(&planner, winner, self.steps / 2, &mut tick);

        Ok(Found { space: self.definition(&best.outline), cost: best.cost })
    }

    /// Anneals from `start`, and returns the cheapest key space found that is large enough.
    fn anneal(
        &self,
        planner: &Planner<'_>,
        start: Trial,
        steps: u64,
        tick: &mut impl FnMut(),
    ) -> Trial {
        let (mut best, mut current) = (start.clone(), start);
        let mut dice = Dice::new();
        for step in 0..steps {
            tick();
            // A change of bounds hardly affects the best trees, so they are replanned only
            // now and then.
            if step % 256 == 0 {
                current = self.replanned(planner, current);
            }
            let old = (!self.is_batched()).then_some(&current.plan);
            let mut outline = current.outline.clone();
            (0..=dice.below(3)).for_each(|_| self.mutate(&mut outline, &mut dice));
            let Some(trial) = self.try_outline(planner, outline, old) else { continue };
            if trial.bits >= self.bits && trial.cost < best.cost {
                best = trial.clone();
            }
            // The temperature starts at the change in score that a tenth of a key bit is worth, and
            // falls geometrically to a fiftieth of that.
            let temperature = 0.2 / self.bits * 0.02f64.powf(step as f64 / steps as f64);
            if self.score(&trial) < self.score(&current) - temperature * dice.fraction().ln() {
                current = trial;
            }
        }
        self.replanned(planner, best)
    }

    fn replanned(&self, planner: &Planner<'_>, trial: Trial) -> Trial {
        self.try_outline(planner, trial.outline.clone(), None).unwrap_or(trial)
    }

    /// The value that the annealing minimises: the logarithm of the cost, corrected for the size of
    /// the key space. Cost grows about as the square of the key bits. Missing bits are penalised by
    /// more than that and extra bits are rewarded by less, which keeps the size near the target.
    fn score(&self, trial: &Trial) -> f64 {
        let surplus = trial.bits / self.bits - 1.0;
        trial.cost.ln() - surplus * if surplus < 0.0 { 2.6 } else { 0.7 }
    }

    fn try_outline(
        &self,
        planner: &Planner<'_>,
        outline: Outline,
        old: Option<&OwnedPlan>,
    ) -> Option<Trial> {
        let space = self.definition(&outline);
        space.check(&self.group).ok()?;
        if !space.suits(self.evaluator, &self.group) {
            return None;
        }
        let plan = match old {
            Some(old) => planner.revise(&space, old),
            None => planner.plan(&space, self.evaluator),
        };
        if !plan.fits() {
            return None;
        }
        let cost = planner.predict(&space, &plan.as_plan(), &planner.weights).total;
        Some(Trial { bits: space.as_key_space().bits, cost, outline, plan })
    }
}

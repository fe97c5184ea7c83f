//! Computes the plan for an evaluator on a key space.

use std::cell::RefCell;
use std::collections::HashMap;

use super::cost::Weights;
use super::definition::Definition;
use super::forecast::Forecast;
use super::prices::Prices;
use super::splits;
use super::strategy::{self, Load};
use crate::{
    Batch, Codomain, Evaluator, Factor, Group, Leaf, Plan, Radicals, Rounds, Rule, Schedule, Split,
    Style, Tree,
};

/// A [`Plan`] that owns its parts.
#[derive(Clone, Debug)]
pub struct OwnedPlan {
    evaluator: Evaluator,
    radical_walks: Vec<Batch>,
    leaves: Vec<Leaf>,
    trees: usize,
    forks: Vec<u16>,
    schedule: Schedule,
    codomain: Codomain,
    scratch: usize,
}

impl OwnedPlan {
    /// Borrows it as a `Plan`.
    pub fn as_plan(&self) -> Plan<'_> {
        let Self {
            evaluator,
            ref radical_walks,
            ref leaves,
            trees,
            ref forks,
            schedule,
            codomain,
            scratch,
        } = *self;
        Plan {
            evaluator,
            radical_walks,
            leaves,
            trees,
            forks,
            schedule,
            codomain,
            scratch,
            variants: &[],
        }
    }

    /// Whether the plan fits the evaluators' fixed-size arrays for scratch space and
    /// waiting points.
    pub fn fits(&self) -> bool {
        let plan = self.as_plan();
        self.scratch <= Plan::MAX_SCRATCH
            && (0..self.trees).all(|round| strategy::depth(plan.tree(round)) <= Tree::MAX_DEPTH)
    }
}

/// Makes plans for one group.
#[derive(Debug)]
pub struct Planner<'a> {
    pub(super) group: Group<'a>,
    pub(super) weights: Weights,
    /// If set, plans never use √élu, and they compute codomains with this formula.
    velu: Option<Codomain>,
    /// The scratch space that a split should stay within, in field elements.
    most_scratch: usize,
    /// The splits chosen so far, by the batch's first degree, its size and the number of pushes.
    splits: RefCell<HashMap<(u16, u16, u16), Split>>,
}

impl<'a> Planner<'a> {
    /// The planner that minimises time on integer limbs.
    pub fn new(group: Group<'a>) -> Self {
        Self::at(Prices::Integers, group)
    }

    /// The planner that minimises time at these prices.
    pub fn at(prices: Prices, group: Group<'a>) -> Self {
        let (weights, most_scratch) = (prices.weights(group.bits), prices.most_scratch(group.bits));
        Self { group, weights, velu: None, most_scratch, splits: RefCell::default() }
    }

    /// The weights by which this planner measures cost.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// A planner that never uses √élu, for comparison. Only [`Codomain::Edwards`] suits an
    /// evaluator with dummy steps.
    pub fn velu_only(group: Group<'a>, codomain: Codomain) -> Self {
        Self { velu: Some(codomain), ..Self::new(group) }
    }

    /// The plan of `vartime` for any exponents.
    pub fn unbounded(&self) -> OwnedPlan {
        let space = Definition::new("", Rule::Signed, self.group.degrees.iter().map(|_| (1, 1)));
        self.with_trees(&space, self.outline(&space, Evaluator::Vartime), 1)
    }

    /// The plan of an evaluator on a key space that it can run.
    pub fn plan(&self, space: &Definition, evaluator: Evaluator) -> OwnedPlan {
        self.with_trees(space, self.outline(space, evaluator), usize::MAX)
    }

    /// The plan for a key space close to that of `old`. It keeps the old trees if they fit, which
    /// is quick and nearly optimal.
    pub(super) fn revise(&self, space: &Definition, old: &OwnedPlan) -> OwnedPlan {
        let plan = self.outline(space, old.evaluator);
        if plan.leaves.len() == old.leaves.len() {
            OwnedPlan { trees: old.trees, forks: old.forks.clone(), ..plan }
        } else {
            self.with_trees(space, plan, usize::MAX)
        }
    }

    /// Makes every part of a plan except its strategy trees.
    fn outline(&self, space: &Definition, evaluator: Evaluator) -> OwnedPlan {
        let description = evaluator.description();
        let largest_radical = match description.radicals {
            Radicals::OnlyTwo => 2,
            Radicals::Montgomery | Radicals::Tate => space.radical.max(2),
        };
        let is_radical = |batch: &Batch| self.degrees(*batch)[0].prime <= largest_radical;
        let used = space.batches.iter().copied().filter(|batch| batch.bound > 0);
        let (radical_walks, mut batches): (Vec<Batch>, Vec<Batch>) = used.partition(is_radical);
        let apart = |batch: Batch| {
            let bound = if space.rule == Rule::Balanced { 1 } else { batch.bound };
            batch.range().map(move |i| Batch { first: i as u16, size: 1, bound })
        };
        match evaluator.style() {
            Style::Vartime => batches = batches.into_iter().flat_map(apart).collect(),
            Style::Balanced => batches = batches.into_iter().flat_map(Batch::windows).collect(),
            Style::OnePoint | Style::TwoPoints | Style::DummyFree => {}
        }

        let schedule = match description.rounds {
            Rounds::Optimal | Rounds::FullTorsion => Schedule::Open,
            Rounds::Simba { groups, passes } => Schedule::Simba { groups, passes },
            Rounds::Fixed => Schedule::Fixed { rounds: self.rounds_for_any_key(&batches) },
        };
        if matches!(schedule, Schedule::Simba { .. }) {
            // A multiplicative strategy multiplies least often by the degree that it takes first,
            // so the largest degree goes first.
            batches.reverse();
        }
        let leaf = |batch| Leaf { batch, split: self.split(batch, evaluator) };
        let leaves: Vec<Leaf> = batches.into_iter().map(leaf).collect();
        OwnedPlan {
            evaluator,
            radical_walks,
            scratch: leaves.iter().map(|leaf| leaf.split.scratch()).max().unwrap_or(0),
            leaves,
            trees: 0,
            forks: Vec::new(),
            schedule,
            codomain: self.velu.unwrap_or(description.codomain),
        }
    }

    fn with_trees(&self, space: &Definition, plan: OwnedPlan, most_trees: usize) -> OwnedPlan {
        let trees: Vec<Vec<u16>> = match (plan.leaves.len(), plan.schedule) {
            (0, _) => Vec::new(),
            (_, Schedule::Open) => {
                // Late rounds have so few open leaves that they can share one tree.
                let is_heavy =
                    |loads: &[Load]| loads.iter().map(|load| load.open).sum::<f64>() > 1.0;
                let rounds = self.rounds(space, &plan.as_plan(), &self.weights);
                let count =
                    rounds.iter().take_while(|loads| is_heavy(loads)).count().clamp(1, most_trees);
                let tree = |loads: &Vec<Load>| strategy::optimal(loads, plan.evaluator.style());
                rounds[..count].iter().map(tree).collect()
            }
            (leaves, _) => vec![strategy::multiplicative(leaves)],
        };
        OwnedPlan { trees: trees.len(), forks: trees.concat(), ..plan }
    }

    pub(super) fn degrees(&self, batch: Batch) -> &'a [Factor] {
        &self.group.degrees[batch.range()]
    }

    /// Chooses the fastest split for a batch, assuming that a step pushes a typical number
    /// of points.
    fn split(&self, batch: Batch, evaluator: Evaluator) -> Split {
        let degrees = self.degrees(batch);
        if self.velu.is_some() {
            return Split::velu(degrees[degrees.len() - 1].prime);
        }
        let pushes = if evaluator.style().has_two_points() { 4 } else { 2 };
        let best = || splits::best(&self.weights, degrees, pushes.into(), self.most_scratch);
        *self.splits.borrow_mut().entry((batch.first, batch.size, pushes)).or_insert_with(best)
    }

    /// The probability that a round's attempt at a batch succeeds.
    pub(super) fn success(&self, batch: Batch, evaluator: Evaluator) -> f64 {
        let has_order = 1.0 - 1.0 / f64::from(self.degrees(batch)[0].prime);
        match evaluator.description().rounds {
            Rounds::FullTorsion => 1.0,
            // The round has only one point, which lies on the side that the step needs (the curve
            // or its twist) half of the time.
            Rounds::Fixed => has_order / 2.0,
            Rounds::Optimal | Rounds::Simba { .. } => has_order,
        }
    }

    /// The number of fixed rounds after which any key is finished, except with probability
    /// below 2⁻³².
    fn rounds_for_any_key(&self, batches: &[Batch]) -> usize {
        let mut forecasts: Vec<_> =
            batches.iter().map(|batch| Forecast::exactly(batch.bound)).collect();
        let mut rounds = 0;
        while forecasts.iter().map(Forecast::open).sum::<f64>() > 0.5f64.powi(32) {
            for (forecast, &batch) in forecasts.iter_mut().zip(batches) {
                forecast.visit(self.success(batch, Evaluator::FixedRound));
            }
            rounds += 1;
        }
        rounds
    }

    /// Computes the load of each leaf in each round, until the expected number of open leaves is
    /// negligible. For `vartime` and `balanced`, this covers only the rounds of one direction.
    pub(super) fn rounds(
        &self,
        space: &Definition,
        plan: &Plan<'_>,
        weights: &Weights,
    ) -> Vec<Vec<Load>> {
        let start = |leaf: &Leaf| {
            let (degrees, success) =
                (self.degrees(leaf.batch), self.success(leaf.batch, plan.evaluator));
            let forecast = match plan.evaluator.style() {
                Style::Vartime => space.forwards(leaf.batch.first),
                _ => Forecast::exactly(leaf.batch.bound),
            };
            let remove = weights.chain(degrees);
            // After a failure, `balanced` takes the degree out of the waiting points by a chain.
            let failed = if plan.evaluator.style() == Style::Balanced { remove } else { 0.0 };
            let push = success * weights.push(leaf.split) + (1.0 - success) * failed;
            (
                forecast,
                success,
                Load { open: 0.0, remove, shared: remove * weights.overlap(), push },
            )
        };
        let mut leaves: Vec<_> = plan.leaves.iter().map(start).collect();
        let mut rounds = Vec::new();
        while leaves.iter().map(|(forecast, ..)| forecast.open()).sum::<f64>() > 1e-3 {
            let mut loads: Vec<Load> = leaves.iter().map(|&(.., load)| load).collect();
            let (first, stride) = plan.schedule.visits(rounds.len());
            for (load, (forecast, success, _)) in
                loads.iter_mut().zip(&mut leaves).skip(first).step_by(stride)
            {
                load.open = forecast.open();
                forecast.visit(*success);
            }
            rounds.push(loads);
        }
        rounds
    }
}

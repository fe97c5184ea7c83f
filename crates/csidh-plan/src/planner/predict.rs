//! The mean cost of a plan, over random keys and random points.

use super::cost::Weights;
use super::definition::Definition;
use super::forecast::Forecast;
use super::plans::Planner;
use super::strategy;
use crate::{
    Batch, Codomain, Evaluator, Leaf, Plan, RadicalFormula, Rule, Schedule, Style, steps_below,
};

/// The mean cost of an action, without validation, in the units of some [`Weights`].
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The cost of the whole action.
    pub total: f64,
    /// The cost of the radical walks.
    pub radical_walks: f64,
    /// The cost of each round that is at all likely to be needed. For `vartime` and `balanced`, an entry covers
    /// the rounds of both directions.
    pub rounds: Vec<RoundPrediction>,
}

/// The expected values for one round.
#[derive(Clone, Copy, Debug)]
pub struct RoundPrediction {
    /// The number of open leaves.
    pub open: f64,
    /// The cost of drawing points and removing their cofactor.
    pub points: f64,
    /// The cost of the tree's edges: multiplications and pushes.
    pub strategy: f64,
    /// The cost of the kernels and codomains.
    pub isogenies: f64,
}

impl RoundPrediction {
    /// The round's cost.
    pub fn total(&self) -> f64 {
        self.points + self.strategy + self.isogenies
    }
}

impl Planner<'_> {
    /// Predicts the mean cost of a plan for this key space.
    pub fn predict(&self, space: &Definition, plan: &Plan<'_>, weights: &Weights) -> Prediction {
        let walk = |&batch: &Batch| self.radical_walk_cost(space, batch, plan.evaluator, weights);
        let radical_walks = plan.radical_walks.iter().map(walk).fold(0.0, |sum, cost| sum + cost);
        let rounds = match plan.schedule {
            Schedule::Fixed { rounds } => self.fixed_rounds(space, plan, rounds, weights),
            _ => self.strategy_rounds(space, plan, weights),
        };
        // Finding a 2-torsion point costs an exponentiation.
        let powers = if plan.codomain == Codomain::TwoTorsion { 1.0 } else { 0.0 };
        let total = radical_walks
            + rounds.iter().map(RoundPrediction::total).sum::<f64>()
            + powers * weights.power(self.group.bits)
            + weights.inversion();
        Prediction { total, radical_walks, rounds }
    }

    fn step_cost(&self, plan: &Plan<'_>, leaf: &Leaf, weights: &Weights) -> f64 {
        let degrees = self.degrees(leaf.batch);
        weights.isogeny_setup(leaf.split) + weights.codomain(degrees, leaf.split, plan.codomain)
    }

    fn strategy_rounds(
        &self,
        space: &Definition,
        plan: &Plan<'_>,
        weights: &Weights,
    ) -> Vec<RoundPrediction> {
        let style = plan.evaluator.style();
        let sides = match (style, space.rule) {
            (Style::Vartime, Rule::Nonnegative) => 1.0,
            (Style::Vartime | Style::Balanced, _) => 2.0,
            _ => 1.0,
        };
        let (whole_order, twos) = (weights.whole_order(&self.group), self.group.twos);
        let drawing = weights.elligator() + weights.doubling_setup(twos);
        // The two points are doubled one after the other, and only their chains run side by side.
        let chains = whole_order - weights.doublings(twos);
        // An open leaf contributes three costs: its step, the work saved because one of the drawn
        // points keeps the step's degree, and the chain that the other point then runs alone.
        let per_leaf = |leaf: &Leaf| {
            let degrees = self.degrees(leaf.batch);
            let others: f64 = degrees.windows(2).map(|pair| weights.chain(pair)).sum();
            let step =
                self.success(leaf.batch, plan.evaluator) * self.step_cost(plan, leaf, weights);
            (step, weights.chains(degrees) - others, weights.chain(&degrees[..1]))
        };
        let per_leaf: Vec<(f64, f64, f64)> = plan.leaves.iter().map(per_leaf).collect();

        let rounds = self.rounds(space, plan, weights).into_iter().enumerate();
        rounds
            .map(|(round, loads)| {
                let (edges, span) = strategy::cost(plan.tree(round), &loads, style);
                let (mut open, mut steps, mut spared, mut alone) = (0.0, 0.0, 0.0, 0.0);
                for (load, (step, saving, chain)) in loads.iter().zip(&per_leaf) {
                    open += load.open;
                    steps += load.open * step;
                    spared += load.open * saving;
                    alone += load.open * chain;
                }
                // The sum above holds for windows that do not overlap, as in nearly every retry.
                if style == Style::Balanced && round == 0 {
                    spared = self.spared_by_all_windows(plan, weights);
                }
                let side_by_side = (span.points(style) - span.any()) * (chains - alone);
                let points = span.any() * drawing + span.points(style) * whole_order
                    - spared
                    - weights.overlap() * side_by_side;
                RoundPrediction {
                    open: sides * open,
                    points: sides * points,
                    strategy: sides * edges,
                    isogenies: sides * steps,
                }
            })
            .collect()
    }

    /// The work that a point is spared because it keeps a degree from the window of every leaf.
    fn spared_by_all_windows(&self, plan: &Plan<'_>, weights: &Weights) -> f64 {
        let degrees = self.group.degrees;
        let removal = |index: usize| {
            let (fewest, most) = steps_below(plan.leaves.iter().map(|leaf| leaf.batch), index);
            weights.chain(&degrees[index + fewest..=index + most])
        };
        let others = self.group.first_odd()..degrees.len() - plan.leaves.len();
        weights.chains(self.group.odd_degrees()) - others.map(removal).sum::<f64>()
    }

    fn fixed_rounds(
        &self,
        space: &Definition,
        plan: &Plan<'_>,
        rounds: usize,
        weights: &Weights,
    ) -> Vec<RoundPrediction> {
        let bits = f64::from(self.group.bits);
        let ladder = |length: f64| {
            weights.curve_steps(2)
                * if plan.evaluator.is_constant_time() { bits } else { length.max(1.0) }
        };
        let forecast = |leaf: &Leaf| space.forwards(leaf.batch.first).both_ways();
        let mut forecasts: Vec<Forecast> = plan.leaves.iter().map(forecast).collect();
        let round = |_| {
            let mut round =
                RoundPrediction { open: 0.0, points: 0.0, strategy: 0.0, isogenies: 0.0 };
            let mut served_bits = 0.0;
            for (leaf, forecast) in plan.leaves.iter().zip(&mut forecasts).rev() {
                let degrees = self.degrees(leaf.batch);
                round.open += forecast.open();
                round.strategy += ladder(served_bits + 1.0) + weights.push(leaf.split);
                round.isogenies += self.step_cost(plan, leaf, weights);
                served_bits += forecast.open() / 2.0 * f64::from(degrees[0].prime).log2();
                forecast.visit(self.success(leaf.batch, plan.evaluator));
            }
            RoundPrediction { points: weights.elligator() + ladder(bits - served_bits), ..round }
        };
        (0..rounds).map(round).collect()
    }

    fn radical_walk_cost(
        &self,
        space: &Definition,
        batch: Batch,
        evaluator: Evaluator,
        weights: &Weights,
    ) -> f64 {
        let degree = self.degrees(batch)[0].prime;
        let power = weights.power(self.group.bits);
        let roots = |count: u32, order| f64::from(count) * (power + weights.radical_step(order));
        let attempt = weights.elligator()
            + weights.doubling_setup(self.group.twos)
            + weights.whole_order(&self.group)
            - weights.chain(self.degrees(batch));
        let kernel = attempt / self.success(batch, evaluator);
        let formula = evaluator.description().radicals.formula(degree, &self.group);
        let cost = |steps: u32| match formula {
            RadicalFormula::Two => roots(steps, 2),
            RadicalFormula::Four => roots(steps.div_ceil(2), 4),
            RadicalFormula::Odd => kernel + roots(steps - 1, degree),
            RadicalFormula::Nine => kernel + roots(steps.div_ceil(2) - 1, 9),
            RadicalFormula::Tate => kernel + roots(steps + 3, 3),
        };
        if evaluator.is_constant_time() {
            cost(batch.bound.into())
        } else {
            space.forwards(batch.first).both_ways().mean(cost)
        }
    }
}

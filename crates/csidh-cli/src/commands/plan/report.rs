//! A plan and its predicted cost, as text or JSON.

use std::fmt;

use csidh_plan::planner::{Definition, Planner, RoundPrediction, Weights};
use csidh_plan::{Batch, Plan, Split};
use serde::Serialize;

use super::degrees_label;
use super::strategy::Strategy;
use super::subject::Subject;

/// What `csidh plan` prints. Costs are means over random keys and points. They are in M + S, except
/// for `time`.
#[derive(Serialize)]
pub(super) struct Report {
    params: String,
    keyspace: String,
    evaluator: &'static str,
    bits: f64,
    cost: f64,
    /// The time in units of one multiplication, with squarings and additions weighted by
    /// their cost.
    time: f64,
    #[serde(skip)]
    batches: Vec<Walked>,
    #[serde(skip)]
    chains_cost: f64,
    rounds: Vec<Round>,
}

/// One row of the table of batches: the degrees, their bound and the isogeny formulas used.
struct Walked {
    degrees: String,
    bound: u16,
    method: String,
}

#[derive(Serialize)]
struct Round {
    open: f64,
    cost: f64,
    /// The number of multiplications at each fork, in preorder, assuming that no step has failed.
    strategy: Option<Vec<usize>>,
    #[serde(skip)]
    parts: RoundPrediction,
}

impl Report {
    pub(super) fn new(
        set: &Subject,
        planner: &Planner<'_>,
        space: &Definition,
        plan: &Plan<'_>,
    ) -> Self {
        let group = set.group();
        let counted = planner.predict(space, plan, &Weights::COUNT);

        let walked = |batch: Batch, method| Walked {
            degrees: degrees_label(&group, batch),
            bound: batch.bound,
            method,
        };
        let radicals =
            plan.radical_walks.iter().map(|&batch| walked(batch, "radical chain".to_owned()));
        let leaves = plan.leaves.iter().map(|leaf| walked(leaf.batch, formulas(leaf.split)));
        let round = |(number, parts): (usize, &RoundPrediction)| Round {
            open: parts.open,
            cost: parts.total(),
            strategy: Strategy::of_round(plan, number)
                .map(|strategy| strategy.forks.iter().map(|fork| fork.multiplications).collect()),
            parts: *parts,
        };
        Self {
            params: set.name().to_owned(),
            keyspace: space.name.clone(),
            evaluator: plan.evaluator.name(),
            bits: space.as_key_space().bits,
            cost: counted.total,
            time: planner.predict(space, plan, planner.weights()).total,
            batches: radicals.chain(leaves).collect(),
            chains_cost: counted.radical_walks,
            rounds: counted.rounds.iter().enumerate().map(round).collect(),
        }
    }

    pub(super) fn summary(&self) -> String {
        let Self { params, keyspace, evaluator, bits, cost, time, .. } = self;
        format!(
            "{params}, key space {keyspace} (2^{bits:.2} keys), evaluator {evaluator}\n\
             Predicted mean: {cost:.0} M+S, in the time of {time:.0} multiplications"
        )
    }
}

fn formulas(split: Split) -> String {
    if split.is_velu() {
        return "Vélu".to_owned();
    }
    format!("√élu, {} baby and {} giant steps", split.baby, split.giant)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n  degrees  bound  method", self.summary())?;
        for Walked { degrees, bound, method } in &self.batches {
            writeln!(f, "{degrees:>9}  {bound:>5}  {method}")?;
        }
        writeln!(f, "\n    round   open   points     tree  isogenies      M+S  strategy")?;
        if self.chains_cost > 0.0 {
            writeln!(f, "{:>9}{:>45.0}", "chains", self.chains_cost)?;
        }
        // Leave out the last rounds, which are too unlikely to show at this precision.
        for (round, number) in self.rounds.iter().zip(1..).filter(|(round, _)| round.open >= 0.05) {
            let RoundPrediction { open, points, strategy: tree, isogenies } = round.parts;
            write!(f, "{number:>9}  {open:>5.1}  {points:>7.0}  {tree:>7.0}  {isogenies:>9.0}")?;
            write!(f, "  {:>7.0}", round.cost)?;
            match &round.strategy {
                Some(forks) => writeln!(f, "  {forks:?}")?,
                None => writeln!(f)?,
            }
        }
        Ok(())
    }
}

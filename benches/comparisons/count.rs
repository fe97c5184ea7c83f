//! Mean numbers of field operations, counted and predicted.

use csidh_fp::count::{Counts, measure};
use csidh_plan::planner::{Planner, Prices, Weights};

use crate::common::{Action, is_small};
use crate::statistics::Estimate;
use crate::table::thousands;

/// The operation counts of several runs, one entry for each run.
pub(crate) struct Tally(pub(crate) Vec<Counts>);

impl Tally {
    /// Counts actions on random keys until the mean is precise enough to check that the planner's
    /// prediction is within 3% of it.
    pub(crate) fn of(action: &Action<'_>) -> Self {
        let (fewest, error) = if is_small(action.set) { (24, 0.006) } else { (12, 0.012) };
        let mut tally = Self(Vec::new());
        while tally.0.len() < fewest || tally.total().relative_error() > error {
            tally.0.push(count(action, tally.0.len() as u32));
        }
        tally
    }

    /// The mean number of multiplications and squarings, M + S.
    pub(crate) fn total(&self) -> Estimate {
        Estimate::mean(self.0.iter().map(total))
    }

    /// Formats the table cells `runs | M | S | a | M+S`. The means are in thousands.
    pub(crate) fn cells(&self, decimals: usize) -> [String; 5] {
        let mean = |part: fn(&Counts) -> u64| {
            let mean = Estimate::mean(self.0.iter().map(|counts| part(counts) as f64));
            format!("{:.decimals$}", mean.in_thousands().value)
        };
        [
            self.0.len().to_string(),
            mean(|counts| counts.mul),
            mean(|counts| counts.sqr),
            mean(|counts| counts.add),
            format!("{:.decimals$}", self.total().in_thousands()),
        ]
    }
}

pub(crate) fn total(counts: &Counts) -> f64 {
    (counts.mul + counts.sqr) as f64
}

/// Counts the field operations of one action with the key that `number` seeds.
pub(crate) fn count(action: &Action<'_>, number: u32) -> Counts {
    let key = action.key(number);
    measure(|| drop(action.run(&key, number)))
}

/// The mean M + S that the planner predicts.
pub(crate) fn predicted(action: &Action<'_>) -> f64 {
    predict(action, &Weights::COUNT)
}

/// The mean time that the planner predicts, in units of one multiplication.
pub(crate) fn predicted_time(action: &Action<'_>) -> f64 {
    predict(action, &Prices::Integers.weights(action.set.group.bits))
}

fn predict(action: &Action<'_>, weights: &Weights) -> f64 {
    Planner::new(action.set.group).predict(&action.definition(), &action.plan, weights).total
}

/// Formats the predicted M + S in thousands, with its deviation from the counted mean in percent.
pub(crate) fn prediction_cell(action: &Action<'_>, tally: &Tally) -> String {
    let predicted = predicted(action);
    format!("{} ({:+.1}%)", thousands(predicted), 100.0 * (predicted / tally.total().value - 1.0))
}

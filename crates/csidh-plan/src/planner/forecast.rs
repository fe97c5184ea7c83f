//! How many steps a leaf will still have to take.

use crate::{Batch, Rule};

/// A probability distribution: entry k is the probability that k steps are left.
#[derive(Clone, Debug)]
pub(super) struct Forecast(Vec<f64>);

impl Forecast {
    pub(super) fn exactly(steps: u16) -> Self {
        let mut chances = vec![0.0; usize::from(steps) + 1];
        chances[usize::from(steps)] = 1.0;
        Self(chances)
    }

    /// The distribution of the number of forward steps that a random key takes at one
    /// degree of a batch.
    pub(super) fn forwards(rule: Rule, batch: Batch) -> Self {
        let keys = count(rule, batch.size, batch.bound);
        let keys_with = |exponent: u16| match rule {
            Rule::Signed => count(rule, batch.size - 1, batch.bound - exponent),
            Rule::Nonnegative => 1.0,
            Rule::Parity => f64::from((batch.bound - exponent + 1) % 2),
            Rule::Balanced if exponent == 1 => {
                keys * f64::from(batch.bound) / f64::from(batch.size)
            }
            Rule::Balanced => 0.0,
        };
        let mut chances: Vec<f64> = (0..=batch.bound).map(|e| keys_with(e) / keys).collect();
        chances[0] = 1.0 - chances[1..].iter().sum::<f64>();
        Self(chances)
    }

    /// Turns a forecast of the forward steps into one of the steps in either direction, by
    /// symmetry.
    pub(super) fn both_ways(mut self) -> Self {
        self.0[1..].iter_mut().for_each(|chance| *chance *= 2.0);
        self.0[0] = 1.0 - self.open();
        self
    }

    /// The probability that a step is left.
    pub(super) fn open(&self) -> f64 {
        self.0[1..].iter().sum()
    }

    /// The expectation of `value(steps)`, where zero steps contribute nothing.
    pub(super) fn mean(&self, value: impl Fn(u32) -> f64) -> f64 {
        (0..).zip(&self.0).skip(1).map(|(steps, chance)| chance * value(steps)).sum()
    }

    /// Updates the forecast after a round that tries a step and succeeds with probability
    /// `success`.
    pub(super) fn visit(&mut self, success: f64) {
        for steps in 1..self.0.len() {
            let moved = self.0[steps] * success;
            self.0[steps] -= moved;
            self.0[steps - 1] += moved;
        }
    }
}

/// Counts the exponent vectors that one batch allows.
pub(super) fn count(rule: Rule, size: u16, bound: u16) -> f64 {
    match rule {
        Rule::Signed => count_signed(size, bound),
        Rule::Nonnegative | Rule::Parity => f64::from(bound + 1),
        Rule::Balanced => binomial(size, bound) * binomial(size.saturating_sub(bound), bound),
    }
}

fn binomial(n: u16, k: u16) -> f64 {
    (0..k).map(|i| f64::from(n.saturating_sub(i)) / f64::from(i + 1)).product()
}

fn count_signed(size: u16, bound: u16) -> f64 {
    // Of these vectors, 2^j · C(size, j) · C(bound, j) have exactly j nonzero exponents.
    let (size, bound, most) = (f64::from(size), f64::from(bound), size.min(bound));
    let next = |term: &mut f64, j: f64| {
        *term *= 2.0 * (size - j) * (bound - j) / ((j + 1.0) * (j + 1.0));
        Some(*term)
    };
    1.0 + (0..most).map(f64::from).scan(1.0, next).sum::<f64>()
}

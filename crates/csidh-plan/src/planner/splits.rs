//! Chooses how an isogeny divides its kernel between √élu and Vélu's formulas.

use super::cost::Weights;
use crate::{Codomain, Factor, Split};

/// With more baby steps, a sum of products would have too many terms.
const MOST_BABY_STEPS: u32 = 48;

impl Split {
    /// The split with these steps that serves all these degrees.
    pub fn new(baby: u16, giant: u16, paired: bool, candidates: &[Factor]) -> Self {
        let rest = |candidate: &Factor| {
            let (multiples, each) = (candidate.prime / 2, 2 * u32::from(baby));
            multiples - each * (multiples / each).min(giant.into())
        };
        Self { baby, giant, rest: candidates.iter().map(rest).fold(0, u32::max) as u16, paired }
    }
}

/// The fastest split for an isogeny of one of these degrees that pushes this many points. If it can,
/// it stays within `most_scratch` field elements.
pub(super) fn best(
    weights: &Weights,
    candidates: &[Factor],
    pushes: f64,
    most_scratch: usize,
) -> Split {
    let (smallest, largest) = (candidates[0].prime, candidates[candidates.len() - 1].prime);
    let rating = |split: Split| {
        let cost = weights.isogeny_setup(split)
            + weights.codomain(candidates, split, Codomain::Edwards)
            + pushes * weights.push(split);
        (split.scratch().saturating_sub(most_scratch), cost)
    };
    // Fewer giant steps than fit the largest degree can be cheaper: they may fill the backend's
    // ways, or leave no more to Vélu's formulas than a smaller degree does anyway.
    let fewer = if weights.wide_calls.is_some() { 3 } else { 1 };
    let mut best = (rating(Split::velu(largest)), Split::velu(largest));
    // Far more baby steps than giant steps never pay.
    for baby in 2..=(smallest / 2).min(largest.isqrt()).min(MOST_BABY_STEPS) {
        let most = largest / (4 * baby);
        for giant in most.saturating_sub(fewer).max(2)..=most {
            let unpaired = Split::new(baby as u16, giant as u16, false, candidates);
            for split in [unpaired, Split { paired: true, ..unpaired }] {
                let rating = rating(split);
                if rating < best.0 {
                    best = (rating, split);
                }
            }
        }
    }
    best.1
}

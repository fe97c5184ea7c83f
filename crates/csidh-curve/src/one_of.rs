//! A secret choice among public primes.

use csidh_plan::Factor;
use subtle::{ConditionallySelectable, ConstantTimeEq};

/// A secret choice among a few odd primes. Every function that takes it does the same work,
/// whichever candidate was chosen.
#[derive(Clone, Copy, Debug)]
pub struct OneOf<'a> {
    candidates: &'a [Factor],
    chosen: Factor,
}

impl<'a> OneOf<'a> {
    /// The candidate at a secret index. The candidates ascend.
    pub fn select(candidates: &'a [Factor], index: u32) -> Self {
        let mut chosen = candidates[0];
        for (i, candidate) in (1u32..).zip(&candidates[1..]) {
            let this = i.ct_eq(&index);
            chosen.prime.conditional_assign(&candidate.prime, this);
            chosen.chain.steps.conditional_assign(&candidate.chain.steps, this);
            chosen.chain.len.conditional_assign(&candidate.chain.len, this);
        }
        Self { candidates, chosen }
    }

    /// A public prime.
    pub fn only(factor: &'a Factor) -> Self {
        Self { candidates: core::slice::from_ref(factor), chosen: *factor }
    }

    /// The choice, which is secret unless there is one candidate.
    pub fn chosen(&self) -> &Factor {
        &self.chosen
    }

    /// The choice, if there is only one candidate.
    pub(crate) fn public(&self) -> Option<&'a Factor> {
        if let [only] = self.candidates { Some(only) } else { None }
    }

    /// The candidates, which are public.
    pub fn candidates(&self) -> &'a [Factor] {
        self.candidates
    }

    /// The number of steps in each candidate's addition chain.
    pub(crate) fn chain_lengths(&self) -> impl Iterator<Item = u32> {
        self.candidates.iter().map(|candidate| candidate.chain.len)
    }

    /// The smallest candidate.
    pub fn smallest(&self) -> u32 {
        self.candidates[0].prime
    }

    /// The largest candidate.
    pub fn largest(&self) -> u32 {
        self.candidates[self.candidates.len() - 1].prime
    }
}

//! A secret choice among public primes.

use csidh_plan::Factor;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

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

    /// The candidates, which are public.
    pub fn candidates(&self) -> &'a [Factor] {
        self.candidates
    }

    /// The number of steps in the longest candidate's addition chain.
    pub(crate) fn longest_chain(&self) -> u32 {
        self.candidates.iter().map(|candidate| candidate.chain.len).fold(0, u32::max)
    }

    /// The bit of the chosen chain at this step, which is secret.
    #[inline]
    pub(crate) fn bit(&self, step: u32) -> Choice {
        Choice::from((self.chosen.chain.steps >> step & 1) as u8)
    }

    /// That bit, if it is public because there is only one candidate.
    #[inline]
    pub(crate) fn public_bit(&self, step: u32) -> Option<bool> {
        if let [only] = self.candidates { Some(only.chain.steps >> step & 1 == 1) } else { None }
    }

    /// Whether the chosen chain has exactly this many steps, or `None` if no candidate's has.
    #[inline]
    pub(crate) fn chain_ends(&self, steps: u32) -> Option<Choice> {
        let may_end = self.candidates.iter().any(|candidate| candidate.chain.len == steps);
        may_end.then(|| self.chosen.chain.len.ct_eq(&steps))
    }

    /// The smallest candidate.
    pub fn smallest(&self) -> u32 {
        self.candidates[0].prime
    }
}

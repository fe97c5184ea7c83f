//! The `x86_64-fma` backend of one prime: signed limbs in doubles, multiplied exactly by fused
//! multiply-add.

mod constants;
mod formulas;
mod instructions;
mod reduction;

use num_bigint::BigUint;

pub(crate) use self::constants::Fma;
#[cfg(test)]
pub(crate) use self::instructions::Avx;
use self::instructions::PRECISION;
use crate::proof::{Contract, Range};
use crate::radix::Radix;
use crate::source::{Description, Module};
use crate::{Candidate, Result};

const NARROWEST: usize = 20;
const WIDEST: usize = 48;

/// The bits above p that the top limb needs for a sign and for unreduced sums.
const SPARE_BITS: usize = 4;

/// Writes the backend on the fewest limbs for which the arithmetic modulo `p` is provably right.
pub fn module(p: &BigUint) -> Result<Module> {
    crate::first_proved(candidates(p))
}

/// Fewer limbs come first, then factors without a carry, and then the finer high parts.
pub(crate) fn candidates(p: &BigUint) -> impl Iterator<Item = Fma> {
    let bits = p.bits() as usize + SPARE_BITS;
    let fewest = bits.div_ceil(WIDEST);
    (fewest..=fewest + fewest / 8 + 1).flat_map(move |limbs| {
        let (width, terms) = (bits.div_ceil(limbs).max(NARROWEST), Fma::longest_column(limbs));
        let choices = [(true, 0), (true, 1), (false, 0), (false, 1)].into_iter();
        choices
            .filter(move |&(loose, coarseness)| Fma::may_fit(terms, width, loose, coarseness))
            .map(move |(loose, coarseness)| Fma::new(p, limbs, width, loose, coarseness))
    })
}

impl Candidate for Fma {
    fn radix(&self) -> &Radix {
        &self.radix
    }

    fn contract(&self) -> Contract {
        let bounds =
            [vec![self.limb_bound(); self.radix.limbs - 1], vec![self.top_bound()]].concat();
        let sum_of =
            |count: i128| bounds.iter().map(|bound| Range(-count * bound, count * bound)).collect();
        let (carried, loose) = (sum_of(1), sum_of(if self.loose { 2 } else { 1 }));
        Contract { carried, loose, sums_are_small: true, largest_column: 1 << PRECISION }
    }

    fn description(&self) -> Result<Description> {
        let (limb, top, loose) = (self.limb_bound(), self.top_bound(), self.loose);
        Ok(Description {
            unit: "Fma",
            encoding: format!("Doubles {{ limb_bound: {limb}, top_bound: {top}, loose: {loose} }}"),
            constants: [1, 2, 0].map(|power| self.weight(power * self.radix.divided)),
            unit_constants: String::new(),
        })
    }
}

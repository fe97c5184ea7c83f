//! The `x86_64-ifma` backend of one prime: unsigned limbs of 49 or 50 bits, multiplied by AVX-512 IFMA.

mod bias;
mod constants;
mod formulas;
mod instructions;
mod reduction;

use num_bigint::BigUint;

pub(crate) use self::constants::Ifma;
#[cfg(test)]
pub(crate) use self::instructions::Avx512;
use crate::formulas::Backend;
use crate::proof::{Contract, Range};
use crate::radix::Radix;
use crate::source::{Description, Module};
use crate::{Candidate, Flaw, Result, require};

/// The most bits of a limb. The multiplier takes 52, so a sum or a difference can be a factor as it is.
const WIDEST: usize = 50;

/// The limbs by which the conversion to an integer divides an element, to bring it below 2p.
const SHRINK: usize = 2;

/// Writes the backend on the fewest limbs for which the arithmetic modulo `p` is provably right.
pub fn module(p: &BigUint) -> Result<Module> {
    crate::first_proved(candidates(p))
}

pub(crate) fn candidates(p: &BigUint) -> impl Iterator<Item = Ifma> {
    let fewest = |width: usize| (p.bits() as usize).div_ceil(width) + 1;
    let limbs = fewest(WIDEST);
    // With 49-bit limbs, the sum of two loose limbs fits the multiplier's 52-bit input. A product that
    // pairs its rows then need not carry an operand first, which pays unless p needs more limbs.
    let is_narrow = limbs >= Ifma::FEWEST_LIMBS_FOR_PAIRS && fewest(WIDEST - 1) == limbs;
    let choices = [(limbs, WIDEST - 1), (limbs, WIDEST), (limbs + 1, WIDEST)];
    choices
        .into_iter()
        .skip(usize::from(!is_narrow))
        .map(|(limbs, width)| Ifma::new(p, limbs, width))
}

impl Candidate for Ifma {
    fn radix(&self) -> &Radix {
        &self.radix
    }

    fn contract(&self) -> Contract {
        let carried = Vec::from_iter(self.carried().into_iter().map(|most| Range(0, most.into())));
        // A loose difference is the largest operand, since its bias exceeds every carried limb.
        let loose = carried.iter().zip(self.difference_bias());
        let loose = loose.map(|(limb, bias)| Range(0, limb.1 + i128::from(bias))).collect();
        Contract { carried, loose, sums_are_small: false, largest_column: u64::MAX.into() }
    }

    fn description(&self) -> Result<Description> {
        let (radix, limb_bound, top_bound) = (&self.radix, self.limb_bound(), self.top_bound);
        let largest = radix.weight(radix.limbs - 1) * (top_bound + 2);
        require(largest < radix.weight(SHRINK) * &radix.p, Flaw::Result)?;
        let power = |column| self.split(&(radix.weight(column) % &radix.p));
        Ok(Description {
            unit: "Ifma",
            encoding: format!("Unsigned {{ limb_bound: {limb_bound}, top_bound: {top_bound} }}"),
            constants: [radix.divided, 2 * radix.divided, SHRINK].map(power),
            unit_constants: self.unit_constants(),
        })
    }
}

impl Ifma {
    /// The items of a `csidh_fp::vector::IfmaPrime`.
    fn unit_constants(&self) -> String {
        let Self { radix, .. } = self;
        let lists = [
            ("MODULUS", self.split(&radix.p)),
            ("DIFFERENCE_BIAS", self.difference_bias()),
            ("PRODUCT_BIAS", self.product_bias()),
            ("REDUCTION_BIAS", self.reduction_bias()),
            ("FACTOR", self.factor.clone()),
            ("ROWS", self.rows.concat()),
        ];
        let half = if self.uses_karatsuba(false) { radix.limbs.div_ceil(2) } else { 0 };
        let counts = [
            ("HALF", half),
            ("PAIRED_COLUMNS", self.paired_columns(radix.limbs - half)),
            ("CARRIED_OPERANDS", self.carried_operands()),
            ("STEP", radix.step),
            ("FOLD", self.fold),
        ];
        let lists = lists.map(|(name, list)| format!("const {name}: &[u64] = &{list:?};"));
        let counts = counts.map(|(name, count)| format!("const {name}: usize = {count};"));
        format!("unit_constants: IfmaPrime {{ {} {} }},", lists.concat(), counts.concat())
    }
}

//! A prime in unsigned limbs, and the constants that its routines need.

use std::ops::Range;

use num_bigint::BigUint;

use super::instructions::{Avx512, FACTOR_BITS};
use crate::formulas::Backend;
use crate::instruction::Operation;
use crate::radix::Radix;

const LANES: usize = Avx512::LANES;

/// With top limbs below this, a sum of their loose products stays within one limb. Nothing is then
/// carried into the last column, as the proof confirms.
const SMALL_TOP: u64 = 1 << 20;

/// A table of rows is shortened to about this size, which leaves half of the smallest L1 data cache
/// to the operands.
const TABLE_BYTES: usize = 16 << 10;

/// p fits in all limbs but the top one, which takes the overflow of a reduction.
#[derive(Clone, Debug)]
pub(crate) struct Ifma {
    pub(super) radix: Radix,
    /// The largest top limb of a carried element.
    pub(super) top_bound: u64,
    /// The limbs of [`Radix::factor`].
    pub(super) factor: Vec<u64>,
    /// The most carried columns that one fold takes.
    pub(super) fold: usize,
    /// Row i is the weight of column `limbs` − 1 + i modulo p. There is one for each column of a fold,
    /// and one for their last carry unless that is always zero.
    pub(super) rows: Vec<Vec<u64>>,
}

impl Ifma {
    /// In a shorter product, the corrections for pairs of rows would cost more than the pairs save.
    pub(super) const FEWEST_LIMBS_FOR_PAIRS: usize = 20;

    pub(crate) fn new(p: &BigUint, limbs: usize, width: usize) -> Self {
        // Elements share a vector as long as all sums of their fold fit the registers.
        let ways = [4, 2].into_iter().find(|ways| limbs * ways <= Self::BLOCK * LANES).unwrap_or(1);
        let radix = Radix::new(p, limbs, width, ways);
        // Montgomery's reduction handles one element for each vector, so it is not used where four fit.
        let radix = if ways == 4 { radix } else { radix.with_montgomery(LANES) };
        let factor =
            digits(&radix.factor(), width, (radix.factor().bits() as usize).div_ceil(width));

        let folded = limbs - radix.divided;
        let row_bytes = 8 * (radix.most_ways * (limbs - 1)).next_multiple_of(LANES);
        let folds = (folded * row_bytes).div_ceil(TABLE_BYTES).max(1);
        let fold = folded.div_ceil(folds).max(1).next_multiple_of(LANES);
        let row = |index: usize| digits(&(radix.weight(limbs - 1 + index) % p), width, limbs - 1);
        let mut rows: Vec<_> = (0..=fold.min(folded)).map(row).collect();

        // Each row adds at most the top digit of p to the top limb, and the last row four times that.
        let top_of_p = digits(p, width, limbs - 1)[limbs - 2] + 1;
        let top_bound = (rows.len() as u64 + 4) * top_of_p + (4 << (64 - width));
        // The first row is that of the top limb, which an addition needs in any case.
        if top_bound < SMALL_TOP && (1..=fold).contains(&folded) {
            rows.pop();
        }
        Self { radix, top_bound, factor, fold, rows }
    }

    /// The largest carried limb: one of full width, and what a 64-bit column below it carries up.
    pub(super) fn limb_bound(&self) -> u64 {
        (1 << self.radix.width) + (1 << (64 - self.radix.width))
    }

    /// The largest value of each limb of a carried element.
    pub(super) fn carried(&self) -> Vec<u64> {
        [vec![self.limb_bound(); self.radix.limbs - 1], vec![self.top_bound]].concat()
    }

    /// The columns that each fold carries and then multiplies, from the top down.
    pub(super) fn folds(&self) -> Vec<Range<usize>> {
        let (first, end) = (self.radix.divided + self.radix.limbs - 1, 2 * self.radix.limbs - 1);
        let starts = (first..end.max(first + 1)).step_by(self.fold);
        starts.rev().map(|start| start..end.min(start + self.fold)).collect()
    }

    /// The columns that each stage of a reduction carries and multiplies: first Montgomery's steps, and
    /// then the folds.
    pub(super) fn stages(&self) -> Vec<Range<usize>> {
        self.radix.steps().chain(self.folds()).collect()
    }

    /// How many of its operands a product carries first. With pairs, the sum of a limb of each is a
    /// factor, and must fit in 52 bits.
    pub(super) fn carried_operands(&self) -> usize {
        let bias = self.difference_bias().into_iter().fold(0, u64::max);
        let fits = |loose: u64| (2 * self.limb_bound() + loose * bias) >> FACTOR_BITS == 0;
        match self.paired_columns(self.radix.limbs) {
            0 => 0,
            _ if self.uses_karatsuba(false) => 2,
            _ => usize::from(!fits(2)) + usize::from(!fits(1)),
        }
    }

    /// The highest limb of p, and so of any row, that is not zero.
    pub(super) fn last_digit(&self) -> usize {
        (self.radix.p.bits() as usize - 1) / self.radix.width
    }

    /// The limbs of an integer that is at most p.
    pub(super) fn split(&self, value: &BigUint) -> Vec<u64> {
        digits(value, self.radix.width, self.radix.limbs)
    }
}

/// The lowest `count` digits of an integer.
fn digits(value: &BigUint, width: usize, count: usize) -> Vec<u64> {
    let digit = |index: usize| (value >> (width * index)).iter_u64_digits().next().unwrap_or(0);
    (0..count).map(|index| digit(index) & ((1 << width) - 1)).collect()
}

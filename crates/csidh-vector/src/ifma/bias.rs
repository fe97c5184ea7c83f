//! Constants that are added to limbs before a subtraction, so that none becomes negative.
//!
//! Each leaves the value the same modulo p. A difference of elements needs one, and so do the
//! columns of a grid, whose corrections are subtracted column by column.

use num_bigint::BigUint;

use super::Ifma;
use super::instructions::FACTOR_BITS;
use crate::formulas::Backend;

impl Ifma {
    /// The most that a column gets from the low half of one product of factors up to `bound`, and the
    /// high half of another.
    fn both_halves(&self, bound: u64) -> u64 {
        let high = (u128::from(bound).pow(2) >> FACTOR_BITS) as u64;
        (1 << FACTOR_BITS) + (high << (FACTOR_BITS - self.radix.width))
    }

    /// A multiple of p with no limb below that of a carried element.
    pub(super) fn difference_bias(&self) -> Vec<u64> {
        self.complete(self.carried(), 0, BigUint::ZERO)
    }

    /// A multiple of p that covers all that a product subtracts: the corrections mn and xy of its pairs,
    /// and the two products that Karatsuba's method takes from the third.
    pub(super) fn product_bias(&self) -> Vec<u64> {
        let (limbs, half) = (self.radix.limbs, self.radix.limbs.div_ceil(2));
        let bound =
            |operand| self.limb_bound() * if operand < self.carried_operands() { 1 } else { 3 };
        let of_pair = self.both_halves(bound(0)) + self.both_halves(bound(1));
        let (each, columns) = match self.paired_columns(limbs) {
            0 => return Vec::new(),
            paired if !self.uses_karatsuba(false) => (limbs as u64 / 2 * of_pair, paired),
            _ => {
                let of_term = self.both_halves(2 * self.limb_bound());
                (half as u64 * (of_pair + of_term), 2 * half + self.paired_columns(limbs - half))
            }
        };
        self.complete(vec![each; columns + 1], 0, BigUint::ZERO)
    }

    /// Covers the corrections of a whole reduction, and cancels the products xy of its constants.
    pub(super) fn reduction_bias(&self) -> Vec<u64> {
        let products = |x: &[u64], y: &[u64], first: usize| -> BigUint {
            x.iter()
                .zip(y)
                .zip(first..)
                .map(|((&x, &y), column)| self.radix.weight(column) * x * y)
                .sum()
        };
        let (divided, step) = (self.radix.divided, self.radix.step);
        let in_steps = (0..divided)
            .step_by(2)
            .map(|row| products(&self.factor[1..], &self.factor, row + step + 1));
        let (folds, top, last) = (self.folds(), self.radix.limbs - 1, self.last_digit());
        let in_folds = folds.iter().flat_map(|fold| {
            let pairs = self.rows.chunks(2).take(fold.len() / 2);
            pairs.map(|pair| products(&pair[0][..last], &pair[1], fold.start - top))
        });

        let mut bounds = vec![0; step];
        let of_all_pairs = self.radix.limbs as u64 / 2 * self.both_halves(self.limb_bound());
        bounds.resize(folds[0].start - top + last + 1, of_all_pairs);
        self.complete(bounds, divided, in_steps.chain(in_folds).sum())
    }

    /// Adds less than p to the limbs from `first` on, so that they and `rest` sum to a multiple of p.
    fn complete(&self, mut limbs: Vec<u64>, first: usize, rest: BigUint) -> Vec<u64> {
        let p = &self.radix.p;
        let value =
            limbs.iter().zip(0..).fold(rest, |sum, (&limb, i)| sum + self.radix.weight(i) * limb);
        let missing = (p - value % p) * self.radix.weight(first).modinv(p).expect("p is odd") % p;
        let missing = self.split(&missing);
        limbs[first..].iter_mut().zip(missing).for_each(|(limb, digit)| *limb += digit);
        limbs
    }
}

//! A prime in signed limbs, and the constants that its reduction needs.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::instructions::{Avx, PRECISION};
use crate::instruction::Operation;
use crate::radix::Radix;

/// Fractions are multiples of 2^−`FRACTION_BITS`, and so is every sum of their integer multiples.
const FRACTION_BITS: i32 = 64;

/// Every constant here is a double, given by its bits.
#[derive(Clone, Debug)]
pub(crate) struct Fma {
    pub(super) radix: Radix,
    /// Whether a factor may be the sum of two carried elements, without a carry.
    pub(super) loose: bool,
    /// The high part of a product's term is a multiple of 2^(width + `coarseness`). Each step up doubles
    /// the room for high parts, and doubles the size of the low ones.
    pub(super) coarseness: usize,
    /// The limbs of [`Radix::factor`].
    pub(super) factor: Vec<u64>,
    /// The columns are counted from the first that Montgomery's steps leave. Row i is the weight of column
    /// `limbs` + i modulo p, between −p/2 and p/2. The last row is −p.
    pub(super) rows: Vec<Vec<u64>>,
    /// For each column, what one unit of it adds to the quotient by p after folding. Columns below
    /// `limbs` − 2 add too little to matter, and have 0.
    pub(super) fractions: Vec<u64>,
}

impl Fma {
    pub(crate) fn new(
        p: &BigUint,
        limbs: usize,
        width: usize,
        loose: bool,
        coarseness: usize,
    ) -> Self {
        // The rows grow with the number of elements in a vector, and must stay in the L1 cache.
        let radix = match limbs {
            ..=24 => Radix::new(p, limbs, width, 4),
            _ => Radix::new(p, limbs, width, 1).with_montgomery(Avx::LANES),
        };
        // A top limb of a bit or two joins the one below, which can spare a vector in every row.
        let count = (radix.factor().bits() as usize).saturating_sub(2).div_ceil(width);
        let factor = signed_digits(radix.factor().into(), count, width);
        let weight = |column| {
            if column < limbs { radix.weight(column).into() } else { nearest(&radix, column) }
        };
        let weights = Vec::from_iter((0..2 * limbs - radix.divided).map(weight));
        let p = BigInt::from(p.clone());
        let fraction = |(column, weight): (usize, &BigInt)| {
            let scaled =
                if column + 2 < limbs { BigInt::ZERO } else { (weight << FRACTION_BITS) / &p };
            (float(&scaled) * power_of_two(-FRACTION_BITS)).to_bits()
        };
        let fractions = weights.iter().enumerate().map(fraction).collect();
        let rows = weights[limbs..].iter().cloned().chain([-&p]);
        let rows = rows.map(|row| signed_digits(row, limbs, width)).collect();
        Self { radix, loose, coarseness, factor, rows, fractions }
    }

    /// Whether the terms of a product's longest column can fit its two sums. This only spares the proof
    /// some hopeless attempts.
    pub(super) fn may_fit(terms: usize, width: usize, loose: bool, coarseness: usize) -> bool {
        let (term, room) = (if loose { 4 } else { 1 }, 1 << (PRECISION as usize - width));
        terms * term < room << coarseness && terms * (term + (2 << coarseness)) < 4 * room
    }

    /// The largest magnitude of a carried limb: half of the radix, and a little for a carry.
    pub(super) fn limb_bound(&self) -> i128 {
        (1 << (self.radix.width - 1)) + (1 << (self.radix.width - 9))
    }

    /// The largest magnitude of the top limb. The estimate of the quotient leaves less than 4p.
    pub(super) fn top_bound(&self) -> i128 {
        let top = (&self.radix.p * 4u8) >> (self.radix.width * (self.radix.limbs - 1));
        top.to_i128().expect("the limbs hold p") + 3
    }

    /// The limbs of the weight of a column modulo p.
    pub(super) fn weight(&self, column: usize) -> Vec<u64> {
        signed_digits(nearest(&self.radix, column), self.radix.limbs, self.radix.width)
    }
}

/// The weight of a column modulo p, between −p/2 and p/2.
fn nearest(radix: &Radix, column: usize) -> BigInt {
    let half: BigUint = &radix.p >> 1;
    BigInt::from((radix.weight(column) + &half) % &radix.p) - BigInt::from(half)
}

/// 2^`exponent`, exactly, for the exponent of a normal double.
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn float(integer: &BigInt) -> f64 {
    integer.to_f64().expect("an integer converts to the nearest float")
}

/// Digits from −2^(width − 1) to 2^(width − 1), lowest first. The last takes all that is left.
fn signed_digits(mut value: BigInt, count: usize, width: usize) -> Vec<u64> {
    let next = |index: usize| {
        let half = BigInt::from(1) << (width - 1);
        let high = if index + 1 < count { (&value + half) >> width } else { BigInt::ZERO };
        let digit = &value - (&high << width);
        value = high;
        float(&digit).to_bits()
    };
    (0..count).map(next).collect()
}

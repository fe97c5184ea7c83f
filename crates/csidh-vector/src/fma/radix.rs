//! A prime in signed limbs, and the constants that its reduction needs.

use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use super::layout::Layout;
use crate::montgomery::Montgomery;

/// Elements are sums of `limbs` signed integers, limb i weighing 2^(`width` · i).
#[derive(Debug)]
pub(super) struct Radix {
    pub(super) p: BigInt,
    pub(super) limbs: usize,
    pub(super) width: usize,
    /// The steps of Montgomery's reduction, for a prime whose shape makes them cheap.
    pub(super) montgomery: Montgomery,
    /// The limbs of p + 1 above those of one step.
    pub(super) factor: Vec<i64>,
    /// The columns are counted from the first that those steps leave. Row i is the weight of column
    /// `limbs` + i modulo p, between −p/2 and p/2. The last row is −p.
    pub(super) rows: Vec<Vec<i64>>,
    /// For each column of a product, what one unit of it adds to the quotient by p after folding.
    /// Columns below `limbs` − 2 add too little to matter, and have 0.
    pub(super) fractions: Vec<f64>,
}

impl Radix {
    pub(super) const MIN_WIDTH: usize = 20;
    pub(super) const MAX_WIDTH: usize = 48;

    /// The bits above p that the top limb needs for a sign and for unreduced sums.
    pub(super) const SPARE_BITS: usize = 4;

    /// Fractions are multiples of 2^−`FRACTION_BITS`. So is every sum of their integer multiples,
    /// which therefore is zero or far above the subnormal numbers.
    pub(super) const FRACTION_BITS: i32 = 200;

    pub(super) fn new(p: &BigUint, limbs: usize, width: usize) -> Self {
        // Elements that share a vector are short, and their table stays in the first cache.
        let shares_vectors = Layout::widest(limbs) > 1;
        let montgomery =
            if shares_vectors { Montgomery::NONE } else { Montgomery::new(p, limbs, width, 4) };
        // A top limb of a bit or two joins the one below, which can spare a vector in every row.
        let upper = montgomery.factor(p, width);
        let count = (upper.bits() as usize).saturating_sub(2).div_ceil(width);
        let factor = signed_digits(upper.into(), count, width);
        let p = BigInt::from(p.clone());
        let half = &p >> 1;
        let weight = |column: usize| {
            let power = BigInt::from(1) << (width * column);
            if column < limbs { power } else { (power + &half) % &p - &half }
        };
        let weights: Vec<BigInt> = (0..2 * limbs - montgomery.columns).map(weight).collect();
        let fraction = |(column, weight): (usize, &BigInt)| {
            let scaled = float(&((weight << Self::FRACTION_BITS) / &p));
            if column + 2 < limbs { 0.0 } else { scaled * power_of_two(-Self::FRACTION_BITS) }
        };
        let fractions = weights.iter().enumerate().map(fraction).collect();
        let rows = weights[limbs..].iter().cloned().chain([-&p]);
        let rows = rows.map(|row| signed_digits(row, limbs, width)).collect();
        Self { p, limbs, width, montgomery, factor, rows, fractions }
    }

    /// The limbs of 2^`exponent` mod p, as the bits of doubles.
    pub(super) fn power_of_two(&self, exponent: usize) -> Vec<u64> {
        let (power, half) = (BigInt::from(1) << exponent, &self.p >> 1);
        let digits = signed_digits((power + &half) % &self.p - &half, self.limbs, self.width);
        digits.into_iter().map(|digit| (digit as f64).to_bits()).collect()
    }

    /// The limbs of −p.
    pub(super) fn minus_p(&self) -> &[i64] {
        &self.rows[self.rows.len() - 1]
    }

    /// p in units of the top limb, rounded up.
    pub(super) fn top_of_p(&self) -> u128 {
        let top: BigInt = self.p.abs() >> (self.width * (self.limbs - 1));
        top.to_u128().map_or(u128::MAX >> 64, |top| top + 1)
    }
}

/// 2^`exponent`, exactly, for the exponent of a normal double.
pub(super) fn power_of_two(exponent: i32) -> f64 {
    assert!((-1022..=1023).contains(&exponent));
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn float(integer: &BigInt) -> f64 {
    integer.to_f64().expect("an integer converts to the nearest float")
}

/// Digits from −2^(width − 1) to 2^(width − 1), lowest first. The last takes all that is left.
fn signed_digits(mut value: BigInt, count: usize, width: usize) -> Vec<i64> {
    let next = |index: usize| {
        let half = BigInt::from(1) << (width - 1);
        let high = if index + 1 < count { (&value + half) >> width } else { BigInt::ZERO };
        let digit = &value - (&high << width);
        value = high;
        // A digit this large fails the proof.
        digit.to_i64().unwrap_or(i64::MAX)
    };
    (0..count).map(next).collect()
}

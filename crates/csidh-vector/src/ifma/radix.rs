//! A prime in unsigned limbs of 50 bits, and the constants that its kernels need.

use num_bigint::BigUint;

use crate::montgomery::Montgomery;

/// The bits of a limb. The multiplier takes 52, so a sum or a difference needs no carry.
pub(super) const WIDTH: usize = 50;

/// The largest carried limb: 50 bits, and what a 64-bit column below it carries up.
pub(super) const LIMB_BOUND: u64 = (1 << WIDTH) + (1 << (64 - WIDTH));

/// With top limbs below this, a sum of their loose products stays within 50 bits. Nothing is then
/// carried into the last column, as the proof confirms.
const SMALL_TOP: u64 = 1 << 20;

/// Elements are sums of `limbs` integers, limb i weighing 2^(50i). p fits in all but the top one,
/// which takes the overflow of a reduction.
#[derive(Debug)]
pub(super) struct Radix {
    pub(super) p: BigUint,
    pub(super) limbs: usize,
    /// The largest top limb of a carried element.
    pub(super) top_bound: u64,
    pub(super) montgomery: Montgomery,
    /// The limbs of p + 1 above those of one Montgomery step.
    pub(super) factor: Vec<u64>,
    /// Row i is the weight of column `limbs` − 1 + i modulo p. Columns are counted from the first that
    /// Montgomery's steps leave. The last column has no row if it is always zero.
    pub(super) rows: Vec<Vec<u64>>,
    /// A multiple of p with no limb below its bound. A subtraction adds it, to stay positive.
    pub(super) offset: Vec<u64>,
}

impl Radix {
    pub(super) fn new(p: &BigUint, limbs: usize) -> Self {
        let weight = |column: usize| BigUint::from(1u8) << (WIDTH * column);
        let shares_vectors = widest(limbs) > 1;
        let montgomery =
            if shares_vectors { Montgomery::NONE } else { Montgomery::new(p, limbs, WIDTH, 8) };
        let upper = montgomery.factor(p, WIDTH);
        let factor = digits(&upper, (upper.bits() as usize).div_ceil(WIDTH));
        let folded = limbs - 1..2 * limbs - montgomery.columns;
        let mut rows: Vec<_> =
            folded.map(|column| digits(&(weight(column) % p), limbs - 1)).collect();

        // Each row adds at most the top digit of p to the top limb, and the last row four times that.
        let top_of_p = digits(p, limbs - 1)[limbs - 2] + 1;
        let top_bound = (rows.len() as u64 + 4) * top_of_p + (4 << (64 - WIDTH));
        // The first row is that of the top limb, which an addition needs in any case.
        if top_bound < SMALL_TOP && rows.len() > 1 {
            rows.pop();
        }

        let mut offset = vec![LIMB_BOUND; limbs - 1];
        offset.push(top_bound);
        let value: BigUint = offset.iter().enumerate().map(|(i, &limb)| weight(i) * limb).sum();
        let missing = digits(&(p - value % p), limbs);
        offset.iter_mut().zip(missing).for_each(|(limb, digit)| *limb += digit);
        Self { p: p.clone(), limbs, top_bound, montgomery, factor, rows, offset }
    }

    /// The words of an element, which is padded with zeros to a multiple of 32 bytes.
    pub(super) fn slots(&self) -> usize {
        self.limbs.next_multiple_of(4)
    }

    /// The limbs of p, and so of any row, up to the last that is not zero.
    pub(super) fn digits_of_p(&self) -> usize {
        (self.p.bits() as usize).div_ceil(WIDTH)
    }

    /// The limbs of 2^`exponent` mod p.
    pub(super) fn power_of_two(&self, exponent: usize) -> Vec<u64> {
        digits(&((BigUint::from(1u8) << exponent) % &self.p), self.limbs)
    }
}

/// The most elements that share a vector. Longer ones keep the multiplier busy alone.
pub(super) fn widest(limbs: usize) -> usize {
    if limbs <= 24 { 4 } else { 1 }
}

/// The lowest `count` digits of an integer.
pub(super) fn digits(value: &BigUint, count: usize) -> Vec<u64> {
    let digit = |index: usize| (value >> (WIDTH * index)).iter_u64_digits().next().unwrap_or(0);
    (0..count).map(|index| digit(index) & ((1 << WIDTH) - 1)).collect()
}

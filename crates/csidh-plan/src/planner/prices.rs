//! What field operations cost on each kind of backend.

use super::cost::Weights;

/// A kind of backend that has plans of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prices {
    /// The backends on 64-bit limbs. Their weights are fitted to ADX.
    Integers,
    /// `x86_64-fma`, whose weights are fitted to Zen 3.
    Fma,
    /// `x86_64-ifma`, whose weights are fitted to Zen 4.
    Ifma,
}

impl Prices {
    /// The running times for a prime of this size, in units of one multiplication on one way.
    pub fn weights(self, bits: u32) -> Weights {
        let limbs = f64::from(bits.div_ceil(64));
        let (half, legendre) = (0.5 + 0.3 / limbs, 42.0 + 470.0 / limbs);
        let only_two_ways = |price: f64| Some([price, 2.0 * price]);
        // The Legendre symbol runs on 64-bit limbs, so it weighs more where products are quicker.
        let (sqr, product, reduction, add, gain, wide_calls) = match (self, bits) {
            (Self::Integers, _) => (0.83, half, half, 1.0 / limbs, 1.0, None),
            (Self::Fma, ..=640) => (0.87, 0.47, 0.6, 0.05, 1.6, Some([1.33, 2.0])),
            (Self::Fma, 641..=1124) => (0.87, 0.54, 0.52, 0.035, 1.6, Some([1.8, 3.25])),
            (Self::Fma, _) => (0.87, 0.58, 0.48, 0.03, 1.6, None),
            // Most calls take packed elements. A term of a sum packs its own, which counts in its price.
            (Self::Ifma, ..=640) => (0.87, 0.8, 0.7, 0.11, 1.5, Some([1.3, 1.75])),
            (Self::Ifma, 641..=1040) => (0.82, 0.68, 0.58, 0.07, 2.7, Some([1.3, 2.1])),
            // A prime of this size in Montgomery form has one way, so its plans are not quite the best.
            (Self::Ifma, 1041..=2140) => (0.8, 0.6, 0.45, 0.05, 4.2, only_two_ways(1.8)),
            (Self::Ifma, _) => (0.8, 0.6, 0.42, 0.03, 5.0, None),
        };
        Weights { mul: 1.0, sqr, add, product, reduction, legendre: gain * legendre, wide_calls }
    }

    /// The scratch space that a split should stay within, in field elements. Elements on the vector
    /// unit are about 1.5 times as large, and an exchange must keep to the same limit on its stack.
    pub(super) fn most_scratch(self, bits: u32) -> usize {
        match (self, bits) {
            (Self::Integers, _) => usize::MAX,
            (_, ..=640) => 256,
            (_, 641..=1124) => 320,
            _ => 768,
        }
    }
}

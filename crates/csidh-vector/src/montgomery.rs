//! Which columns a reduction divides away, for a prime that is −1 modulo a large power of 2.

use std::ops::Range;

use num_bigint::BigUint;

/// The steps of Montgomery's reduction.
///
/// If the lowest `step` limbs of p + 1 are zero, then as many columns are their own Montgomery
/// quotient. A step carries them and replaces them by their product with p + 1, which is the same
/// modulo p. That product lies wholly above them, and has fewer terms than the rows of a table would.
#[derive(Debug)]
pub(crate) struct Montgomery {
    /// The columns that all steps divide away. An element is held multiplied by the weight of the next.
    pub(crate) columns: usize,
    /// The most columns that one step clears.
    pub(crate) step: usize,
}

impl Montgomery {
    /// For a reduction that is made of table rows alone.
    pub(crate) const NONE: Self = Self { columns: 0, step: 0 };

    /// The steps for `limbs` limbs of `width` bits. Both counts are multiples of the `span` of a vector.
    pub(crate) fn new(p: &BigUint, limbs: usize, width: usize, span: usize) -> Self {
        let step = p.trailing_ones() as usize / width / span * span;
        // A step must spare enough terms to pay for its carries, and must leave some limbs of p + 1.
        if 4 * step < limbs || step + 6 > limbs {
            return Self::NONE;
        }
        Self { columns: limbs / span * span, step }
    }

    /// What a step multiplies its quotient by: p + 1 without the zero limbs of `width` bits that it
    /// spans. Without steps it is zero.
    pub(crate) fn factor(&self, p: &BigUint, width: usize) -> BigUint {
        if self.step == 0 { BigUint::ZERO } else { (p + 1u8) >> (width * self.step) }
    }

    /// The columns that each step clears.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let Self { columns, step } = *self;
        (0..columns).step_by(step.max(1)).map(move |first| first..columns.min(first + step))
    }
}

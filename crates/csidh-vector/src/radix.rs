//! How the elements of a field are cut into limbs.

use std::ops::Range;

use num_bigint::BigUint;

/// An element is a sum of `limbs` integers, of which limb i weighs 2^(`width` · i).
#[derive(Clone, Debug)]
pub(crate) struct Radix {
    pub(crate) p: BigUint,
    pub(crate) limbs: usize,
    pub(crate) width: usize,
    /// The most elements that share a vector: one, two or four.
    pub(crate) most_ways: usize,
    /// The lowest columns of a product, which Montgomery's reduction divides away. An element is held
    /// multiplied by the weight of the next column. Without that reduction, this is zero.
    pub(crate) divided: usize,
    /// The most columns that one step of Montgomery's reduction clears.
    ///
    /// If the lowest `step` limbs of p + 1 are zero, then as many columns are their own Montgomery
    /// quotient. A step carries them and replaces them by their product with p + 1, which is the same
    /// modulo p. That product lies wholly above them, and has fewer terms than a table of their weights.
    pub(crate) step: usize,
}

impl Radix {
    /// A radix without Montgomery's reduction.
    pub(crate) fn new(p: &BigUint, limbs: usize, width: usize, most_ways: usize) -> Self {
        Self { p: p.clone(), limbs, width, most_ways, divided: 0, step: 0 }
    }

    /// Adds Montgomery's reduction if p has the shape for it. It takes one element at a time, and whole
    /// vectors of columns.
    pub(crate) fn with_montgomery(self, lanes: usize) -> Self {
        let step = self.p.trailing_ones() as usize / self.width / lanes * lanes;
        // A step must spare enough terms to pay for its carries, and must leave some limbs of p + 1.
        if 4 * step < self.limbs || step + 6 > self.limbs {
            return self;
        }
        Self { most_ways: 1, divided: self.limbs / lanes * lanes, step, ..self }
    }

    /// What a step multiplies its quotient by: p + 1 without its lowest `step` limbs.
    pub(crate) fn factor(&self) -> BigUint {
        if self.step == 0 { BigUint::ZERO } else { (&self.p + 1u8) >> (self.width * self.step) }
    }

    /// The columns that each step clears.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let Self { divided, step, .. } = *self;
        (0..divided).step_by(step.max(1)).map(move |first| first..divided.min(first + step))
    }

    /// The numbers of elements that can share a vector.
    pub(crate) fn all_ways(&self) -> impl Iterator<Item = usize> + use<> {
        (0..=self.most_ways.ilog2()).map(|bit| 1 << bit)
    }

    /// The words of an element, which is padded with zeros to a multiple of 32 bytes.
    pub(crate) fn slots(&self) -> usize {
        self.limbs.next_multiple_of(4)
    }

    /// What a unit of this limb or column is worth.
    pub(crate) fn weight(&self, column: usize) -> BigUint {
        BigUint::from(1u8) << (self.width * column)
    }
}

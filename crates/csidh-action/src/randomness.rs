//! The random choices of a walk.

use csidh_curve::{Curve, Point};
use csidh_fp::limbs::mul_add;
use csidh_fp::{Field, FieldElement};

use crate::Stream;

/// Where a walk's randomness comes from. All of it is secret.
pub trait Randomness<F: Field> {
    /// A random point on the curve and one on its twist.
    fn points(&mut self, curve: &Curve<F>) -> [Point<F>; 2];

    /// A random number below a secret `limit`, uniform to within 1/√p.
    fn below(&mut self, limit: u64) -> u64;
}

impl<F: Field> Randomness<F> for Stream {
    fn points(&mut self, curve: &Curve<F>) -> [Point<F>; 2] {
        curve.elligator(&FieldElement::random(&mut || self.next_u64()))
    }

    fn below(&mut self, limit: u64) -> u64 {
        scaled_fraction(self, F::BITS.div_ceil(128) + 1, limit)
    }
}

/// ⌊limit · r⌋, where r is the next `words` words of the stream as a little-endian fraction.
/// This needs neither a division nor a second try.
pub(crate) fn scaled_fraction(stream: &mut Stream, words: usize, limit: u64) -> u64 {
    (0..words).fold(0, |carry, _| mul_add(stream.next_u64(), limit, carry, 0).1)
}

//! Single field operations, for benchmarks and for the timing test.

use core::hint::black_box;

use csidh_fp::rows::{Term, set_products, set_squares, set_sums};
use csidh_fp::{Field, FieldElement, MAX_TERMS};

/// A field operation to be timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// This many multiplications at once, up to four.
    Mul(usize),
    /// This many squarings at once.
    Square(usize),
    /// One term of each of this many long sums of products.
    Product(usize),
    /// An addition.
    Add,
    /// A Legendre symbol.
    Legendre,
    /// An inversion.
    Invert,
}

impl Operation {
    /// Performs the operation this many times. Call it inside [`Field::enter`].
    pub fn repeat<F: Field>(self, times: u32) {
        let (a, b) = &black_box((FieldElement::<F>::ONE.times(3), FieldElement::ONE.times(5)));
        let row = &mut [FieldElement::ZERO; 4];
        let stride = if matches!(self, Self::Product(_)) { MAX_TERMS } else { 1 };
        for done in (0..times as usize).step_by(stride) {
            match self {
                Self::Mul(ways) => set_products(black_box(&mut row[..ways]), |_| a, |_| b),
                Self::Square(ways) => set_squares(black_box(&mut row[..ways]), |_| a),
                Self::Product(ways) => {
                    let len = MAX_TERMS.min(times as usize - done);
                    set_sums(black_box(&mut row[..ways]), |_| len, |_, _| Term::Product(a, b));
                }
                Self::Add => _ = black_box(&(a + b)),
                Self::Invert => _ = black_box(&a.invert()),
                Self::Legendre => _ = black_box(black_box(a).is_nonzero_square()),
            }
        }
    }
}

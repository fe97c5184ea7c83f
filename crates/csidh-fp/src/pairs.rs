//! Pairs of elements, one or two at a time.
//!
//! Arithmetic on x-coordinates works on pairs such as (X, Z). A formula that is written on
//! [`Pairs`] handles one point on two ways, or two points on four. A backend with one way does
//! the same operations one after the other.

use core::ops::Mul;

use subtle::{Choice, ConditionallySelectable};

use crate::backend::in_place;
use crate::{Field, FieldElement, Operand};

/// `N` pairs of elements, of operands, or of references to operands.
#[derive(Clone, Copy, Debug)]
pub struct Pairs<T, const N: usize>(pub [[T; 2]; N]);

/// Pairs that can be multiplied. They refer to their elements, so rearranging them costs nothing.
pub type Factors<'a, F, const N: usize> = Pairs<&'a Operand<F>, N>;

/// The array of `item(0)`, and of `item(1)` if it has two places.
///
/// The formulas use this in place of `core::array::from_fn` and `map`. Those are compiled anew for
/// each use on each field, and would be a quarter of all the code that a set gives the compiler.
#[inline(always)]
pub fn one_or_two<T: Copy, const N: usize>(item: impl Fn(usize) -> T) -> [T; N] {
    const { assert!(N == 1 || N == 2, "a routine takes at most two pairs") };
    let mut items = [item(0); N];
    if const { N == 2 } {
        items[N - 1] = item(1);
    }
    items
}

impl<'a, F: Field, const N: usize> Factors<'a, F, N> {
    /// The pairs `pair(0)`, `pair(1)`, and so on.
    #[inline(always)]
    pub fn each(pair: impl Fn(usize) -> [&'a Operand<F>; 2]) -> Self {
        Self(one_or_two(pair))
    }

    /// The pair (a, b) in every place.
    #[inline(always)]
    pub fn all(a: &'a Operand<F>, b: &'a Operand<F>) -> Self {
        Self([[a, b]; N])
    }

    /// (a², b²) for each (a, b). 2S a pair.
    #[inline(always)]
    pub fn square(self) -> Pairs<FieldElement<F>, N> {
        Pairs(in_place::square_pairs(&self.0))
    }
}

impl<F: Field, const N: usize> Mul for Factors<'_, F, N> {
    type Output = Pairs<FieldElement<F>, N>;

    /// (ac, bd) for each (a, b) and (c, d). 2M a pair.
    #[inline(always)]
    fn mul(self, other: Self) -> Self::Output {
        Pairs(in_place::mul_pairs(&self.0, &other.0))
    }
}

impl<F: Field, const N: usize> Pairs<FieldElement<F>, N> {
    /// These pairs as factors.
    #[inline(always)]
    pub fn factors(&self) -> Factors<'_, F, N> {
        Factors::each(|i| [&self.0[i][0], &self.0[i][1]])
    }

    /// Becomes `other` if `choice` is set, in constant time.
    pub fn conditional_assign(&mut self, other: &Self, choice: Choice) {
        for i in 0..2 * N {
            self.0[i / 2][i % 2].conditional_assign(&other.0[i / 2][i % 2], choice);
        }
    }

    /// (a + b, a − b) for each (a, b).
    #[inline(always)]
    pub fn sum_and_difference(&self) -> Pairs<Operand<F>, N> {
        Pairs(in_place::loose_add_sub(one_or_two(|i| [&self.0[i][0], &self.0[i][1]])))
    }
}

impl<F: Field, const N: usize> Pairs<Operand<F>, N> {
    /// These pairs as factors.
    #[inline(always)]
    pub fn factors(&self) -> Factors<'_, F, N> {
        Factors::each(|i| [&self.0[i][0], &self.0[i][1]])
    }
}

impl<F: Field> FieldElement<F> {
    /// x + y and x − y, for use as factors.
    #[inline(always)]
    pub fn sum_and_difference(&self, other: &Self) -> Pairs<Operand<F>, 1> {
        Pairs(in_place::loose_add_sub([[self, other]]))
    }
}

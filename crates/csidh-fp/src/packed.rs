//! Pairs of elements that stay packed from one operation to the next.
//!
//! A vector routine multiplies several elements whose limbs are interleaved. [`Pairs`] can be
//! rearranged freely, so each of their products first interleaves its factors and afterwards
//! separates its results. [`Packed`] pairs offer fewer operations, and need neither step. On a field
//! with one way they are simply stored one after the other.

use core::marker::PhantomData;
use core::ops::Mul;

use subtle::Choice;

use crate::backend::in_place;
use crate::field::PackedOperation::{Crosswise, Pack, Product, Square, SumAndDifference};
use crate::secret::mask;
use crate::{Carried, Element, Field, Loose, Pairs, one_or_two};

/// `N` pairs of elements in the state `State`, laid out as the field's routines take them. They start
/// at a cache line, so that no vector crosses one.
#[allow(missing_debug_implementations)]
#[repr(C, align(64))]
pub struct Packed<F: Field, State, const N: usize> {
    pub(crate) values: [[F::Value; 2]; N],
    state: PhantomData<State>,
}

impl<F: Field, State, const N: usize> Packed<F, State, N> {
    /// Pairs of zeros, whose words are the same in any order.
    pub const ZERO: Self = Self { values: [[F::ZERO; 2]; N], state: PhantomData };

    /// Packs these pairs.
    #[inline(always)]
    pub fn new(pairs: [[&Element<F, State>; 2]; N]) -> Self {
        let list = &one_or_two(|i| [&pairs[i][0].value, &pairs[i][1].value]);
        in_place::packed(move || Pack(list))
    }

    /// The pairs as separate elements.
    #[inline(always)]
    pub fn unpack(&self) -> Pairs<Element<F, State>, N> {
        Pairs(in_place::unpacked(self))
    }

    /// (bc, ad) for each (a, b) of these pairs and (c, d) of the others. 2M a pair.
    #[inline(always)]
    pub fn crosswise<S>(&self, other: &Packed<F, S, N>) -> Packed<F, Carried, N> {
        in_place::packed(move || Crosswise(&self.values, &other.values))
    }

    /// (a², b²) for each (a, b). 2S a pair.
    #[inline(always)]
    pub fn square(&self) -> Packed<F, Carried, N> {
        in_place::packed(move || Square(&self.values))
    }

    /// Becomes the crosswise product of `a` and `b`, which saves a copy.
    #[inline(always)]
    pub fn set_crosswise<A, B>(&mut self, a: &Packed<F, A, N>, b: &Packed<F, B, N>) {
        in_place::packed_into(self, Crosswise(&a.values, &b.values));
    }

    /// Becomes the product of `a` and `b`, which saves a copy.
    #[inline(always)]
    pub fn set_product<A, B>(&mut self, a: &Packed<F, A, N>, b: &Packed<F, B, N>) {
        in_place::packed_into(self, Product(&a.values, &b.values));
    }

    /// Exchanges pair i of both if choice i is set, in constant time.
    #[inline(always)]
    pub fn conditional_swap(a: &mut Self, b: &mut Self, choices: [Choice; N]) {
        let masks: [_; N] = one_or_two(|i| mask(choices[i].unwrap_u8().into()));
        F::swap_masked(a.values.as_flattened_mut(), b.values.as_flattened_mut(), &masks);
    }
}

impl<F: Field, const N: usize> Packed<F, Carried, N> {
    /// (a + b, a − b) for each (a, b).
    #[inline(always)]
    pub fn sum_and_difference(&self) -> Packed<F, Loose, N> {
        in_place::packed(move || SumAndDifference(&self.values))
    }

    /// Writes those straight to their destination, which saves a copy.
    #[inline(always)]
    pub fn write_sum_and_difference(&self, place: &mut Packed<F, Loose, N>) {
        in_place::packed_into(place, SumAndDifference(&self.values));
    }
}

impl<F: Field, A, B, const N: usize> Mul<&Packed<F, B, N>> for &Packed<F, A, N> {
    type Output = Packed<F, Carried, N>;

    /// (ac, bd) for each (a, b) and (c, d). 2M a pair.
    #[inline(always)]
    fn mul(self, other: &Packed<F, B, N>) -> Self::Output {
        in_place::packed(move || Product(&self.values, &other.values))
    }
}

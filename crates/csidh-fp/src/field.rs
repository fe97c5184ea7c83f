//! The trait that all curve code is generic over.

use core::mem::MaybeUninit as Out;

use subtle::Choice;

use crate::secret::swap_words;
use crate::{Backend, Format, Power};

/// Keeps [`Field`] to this crate, whose `unsafe` code relies on every output being written.
pub trait Sealed {}

/// A prime field in one representation. Formulas use it through the operators of
/// [`FieldElement`](crate::FieldElement).
///
/// A value is *carried* if it can be used for anything. A *loose* one comes from the three loose
/// additions, and can only be a factor. Every other result is carried.
pub trait Field: Sealed + Sized + 'static {
    /// An integer below R = 2^(64N), in as many 64-bit limbs as p has, lowest first.
    type Integer: Copy + AsRef<[u64]> + AsMut<[u64]>;
    /// An element as it is stored. Its words mean nothing outside the representation, and equal
    /// elements may have different words. Copying them all copies the element.
    type Value: Copy + AsRef<[u64]> + AsMut<[u64]>;
    /// Sums of products while they are added up.
    type Sums;

    /// The prime.
    const P: Self::Integer;
    /// Its length in bits.
    const BITS: usize;
    /// The width in bits of the sliding window that exponentiations use.
    const WINDOW: usize;
    /// The most products that one routine computes side by side: 1, 2 or 4.
    const WAYS: usize;
    /// How an element is held.
    const FORMAT: Format;
    /// How much of the stack a wipe covers after an action.
    const FRAMES: Frames = Frames::Ample;
    /// The integer 0.
    const ZERO_INTEGER: Self::Integer;
    /// The element 0.
    const ZERO: Self::Value;
    /// The element 1.
    const ONE: Self::Value;

    /// The backend that its routines run on now.
    fn backend() -> Backend;

    /// Runs arithmetic with the processor in the state that it needs, and restores that afterwards.
    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// The exponent of a fixed power.
    fn exponent(power: Power) -> Self::Integer;
    /// Computes a fixed power, if the representation has a quicker way than a run of its own
    /// products.
    fn quick_power(_: &Self::Value, _: Power) -> Option<Self::Value> {
        None
    }

    /// The element R.
    fn radix() -> Self::Value;
    /// The element that any integer stands for.
    fn from_integer(integer: &Self::Integer) -> Self::Value;
    /// The element as an integer below p.
    fn to_integer(value: &Self::Value) -> Self::Integer;
    /// The element times a fixed nonzero square, as an integer below p. This needs no product.
    fn to_scaled_integer(value: &Self::Value) -> Self::Integer;
    /// Whether the element is 0.
    fn is_zero(value: &Self::Value) -> Choice;

    /// Exchanges two single values, or two runs of packed pairs. There is one mask for a single value
    /// and one for each pair. All ones exchange, and zero leaves both sides as they are.
    #[inline(always)]
    fn swap_masked(a: &mut [Self::Value], b: &mut [Self::Value], masks: &[u64]) {
        for i in 0..a.len() {
            swap_words(a[i].as_mut(), b[i].as_mut(), masks[i / 2]);
        }
    }

    /// Writes a + b.
    fn add(sum: &mut Out<Self::Value>, a: &Self::Value, b: &Self::Value);
    /// Writes a − b.
    fn sub(difference: &mut Out<Self::Value>, a: &Self::Value, b: &Self::Value);

    /// Writes a + b, loose.
    #[inline(always)]
    fn loose_add(sum: &mut Out<Self::Value>, a: &Self::Value, b: &Self::Value) {
        Self::add(sum, a, b);
    }

    /// Writes a − b, loose.
    #[inline(always)]
    fn loose_sub(difference: &mut Out<Self::Value>, a: &Self::Value, b: &Self::Value) {
        Self::sub(difference, a, b);
    }

    /// Writes a + b and a − b, loose.
    #[inline(always)]
    fn loose_add_sub(results: &mut [Out<Self::Value>; 2], a: &Self::Value, b: &Self::Value) {
        Self::loose_add(&mut results[0], a, b);
        Self::loose_sub(&mut results[1], a, b);
    }

    /// Propagates the carries that a loose addition left out.
    fn carry(value: &Self::Value) -> Self::Value {
        *value
    }

    /// Writes any number of products aᵢ · bᵢ, with as few calls of routines as possible.
    fn mul(products: &mut [Out<Self::Value>], a: &[&Self::Value], b: &[&Self::Value]);
    /// Writes any number of squares in the same way.
    fn square(squares: &mut [Out<Self::Value>], a: &[&Self::Value]);

    /// Computes several sums of products, with one reduction at the end of each. `terms` supplies
    /// the products by calling [`Self::add_products`]. Each sum starts from its entry of `sums`, or
    /// from zero. There are as many sums as one routine takes (1, 2 or 4), and at most
    /// [`MAX_TERMS`] terms in each.
    fn sum_products(sums: &mut [Self::Value], from_zero: bool, terms: impl FnOnce(&mut Self::Sums));
    /// Adds aᵢ · bᵢ to sum i.
    fn add_products(sums: &mut Self::Sums, a: &[&Self::Value], b: &[&Self::Value]);

    /// Writes the results of an operation on one or two [`Packed`](crate::Packed) pairs.
    #[inline(always)]
    fn on_packed<const N: usize>(
        results: &mut PairsOut<Self, N>,
        operation: PackedOperation<'_, Self::Value, N>,
    ) {
        one_by_one::<Self, N>(results, operation);
    }
}

/// What [`Field::on_packed`] is to compute. The methods of [`Packed`](crate::Packed) say what each means.
#[derive(Clone, Copy)]
#[allow(missing_debug_implementations, missing_docs, unreachable_pub)]
pub enum PackedOperation<'a, Value, const N: usize> {
    Pack(&'a [[&'a Value; 2]; N]),
    Unpack(&'a [[Value; 2]; N]),
    SumAndDifference(&'a [[Value; 2]; N]),
    Product(&'a [[Value; 2]; N], &'a [[Value; 2]; N]),
    Crosswise(&'a [[Value; 2]; N], &'a [[Value; 2]; N]),
    Square(&'a [[Value; 2]; N]),
}

/// The place for the results of such an operation.
pub(crate) type PairsOut<F, const N: usize> = [[Out<<F as Field>::Value>; 2]; N];

/// Does [`Field::on_packed`] for a field whose packed elements lie one after the other.
#[inline(always)]
pub(crate) fn one_by_one<F: Field, const N: usize>(
    results: &mut PairsOut<F, N>,
    operation: PackedOperation<'_, F::Value, N>,
) {
    use PackedOperation::{Crosswise, Pack, Product, Square, SumAndDifference, Unpack};

    for i in 0..N {
        let result = &mut results[i];
        let mut copy = |a: &F::Value, b: &F::Value| {
            result[0].write(*a);
            result[1].write(*b);
        };
        match operation {
            Pack(list) => copy(list[i][0], list[i][1]),
            Unpack(a) => copy(&a[i][0], &a[i][1]),
            SumAndDifference(a) => F::loose_add_sub(result, &a[i][0], &a[i][1]),
            Product(a, b) => F::mul(result, &both(&a[i]), &both(&b[i])),
            Crosswise(a, b) => F::mul(result, &[&a[i][1], &a[i][0]], &both(&b[i])),
            Square(a) => F::square(result, &both(&a[i])),
        }
    }
}

/// The margin that the wipe of the stack keeps above the frames of an optimised action.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Frames {
    Ample,
    Tight,
}

/// The most terms of a sum of products. The vector backends are proved exact up to this number.
pub const MAX_TERMS: usize = 50;

/// References to both halves of a pair.
#[inline(always)]
pub fn both<T>([first, second]: &[T; 2]) -> [&T; 2] {
    [first, second]
}

/// How many of `count` waiting products the next routine takes. No way is left idle.
#[inline(always)]
pub(crate) const fn ways_for<F: Field>(count: usize) -> usize {
    match count {
        4.. if F::WAYS >= 4 => 4,
        2.. if F::WAYS >= 2 => 2,
        _ => 1,
    }
}

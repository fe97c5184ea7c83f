//! Elements as limbs in the lanes of a vector unit.
//!
//! The crate `csidh-vector` writes and proves the routines of each prime, and `calls` calls them.
//! A [`Unit`] holds what differs between the backends. `docs/vector-backends.md` explains the methods.

mod calls;
mod digits;
pub(super) mod fma;
pub(super) mod ifma;
mod routines;
mod state;

use core::marker::PhantomData;
use core::mem::MaybeUninit as Out;

use subtle::Choice;

use self::calls::Sums;
pub use self::fma::Fma;
pub use self::ifma::{Ifma, IfmaPrime};
pub use self::routines::{Addition, Aligned, Limbs, Multiplier, Packing, Routines, VectorPrime};
use crate::field::{Field, Frames, PackedOperation, PairsOut, Sealed, one_by_one};
use crate::{Backend, FieldElement, Format, Power};

type Integer<P> = <<P as VectorPrime>::Integers as Field>::Integer;
type RoutinesOf<P> = Routines<<P as VectorPrime>::Limbs, <P as VectorPrime>::Work>;

/// One way to multiply on the vector unit.
pub trait Unit<P: VectorPrime>: Sealed + 'static {
    /// Puts the unit into the state that its routines need, until the result is dropped.
    fn prepare() -> impl Drop;
    /// The backend that its routines run on now.
    fn backend() -> Backend;
    /// Returns the routines. It panics on a processor that cannot run them, but [`Backend`] never
    /// chooses them there.
    fn routines() -> &'static RoutinesOf<P>;
    /// The limbs of an integer below p.
    fn split(integer: &Integer<P>) -> P::Limbs;
    /// The value of the limbs times a fixed even power of 2, as an integer below p.
    fn join(limbs: &P::Limbs) -> Integer<P>;
    /// Whether the value of the limbs is a multiple of p.
    fn is_zero(limbs: &P::Limbs) -> Choice;
}

/// The field of a prime on one vector unit. Use it inside [`Field::enter`].
#[derive(Debug)]
pub struct Vector<U, P>(PhantomData<(U, P)>);

impl<U: Unit<P>, P: VectorPrime> Vector<U, P> {
    /// An exponentiation is one product after another, so up to this size it is quicker on ADX.
    const MOST_BITS_FOR_INTEGER_POWERS: usize = 640;

    /// The element that an integer below p stands for.
    fn from_reduced(integer: &Integer<P>) -> P::Limbs {
        Self::product(&U::split(integer), &P::FROM_INTEGER)
    }

    fn product(a: &P::Limbs, b: &P::Limbs) -> P::Limbs {
        (FieldElement::<Self>::new(*a) * FieldElement::new(*b)).value
    }
}

impl<U, P> Sealed for Vector<U, P> {}

impl<U: Unit<P>, P: VectorPrime> Field for Vector<U, P> {
    type Integer = Integer<P>;
    type Value = P::Limbs;
    type Sums = Sums<P>;

    const P: Integer<P> = P::Integers::P;
    const BITS: usize = P::Integers::BITS;
    const WINDOW: usize = P::Integers::WINDOW;
    const WAYS: usize = match P::ROUTINES {
        Routines { four: Some(_), .. } => 4,
        Routines { two: Some(_), .. } => 2,
        _ => 1,
    };
    const FORMAT: Format = P::FORMAT;
    // These elements are larger than those on integer limbs. To stay within the documented limits
    // on the stack, the wipe keeps a smaller margin.
    const FRAMES: Frames = Frames::Tight;
    const ZERO_INTEGER: Integer<P> = P::Integers::ZERO_INTEGER;
    const ZERO: P::Limbs = P::ZERO;
    const ONE: P::Limbs = P::ONE;

    fn backend() -> Backend {
        U::backend()
    }

    #[inline(always)]
    fn enter<T>(work: impl FnOnce() -> T) -> T {
        let _state = U::prepare();
        work()
    }

    fn exponent(power: Power) -> Integer<P> {
        P::Integers::exponent(power)
    }

    fn quick_power(value: &P::Limbs, power: Power) -> Option<P::Limbs> {
        let is_small = const { Self::BITS <= Self::MOST_BITS_FOR_INTEGER_POWERS };
        (is_small && P::Integers::backend() == Backend::Assembly).then(|| {
            let result =
                FieldElement::<P::Integers>::from_limbs(&Self::to_integer(value)).pow(power);
            Self::from_reduced(&P::Integers::to_integer(&result.value))
        })
    }

    fn radix() -> P::Limbs {
        Self::from_reduced(&P::Integers::to_integer(&P::Integers::radix()))
    }

    fn from_integer(integer: &Integer<P>) -> P::Limbs {
        Self::from_reduced(&P::Integers::to_integer(&P::Integers::from_integer(integer)))
    }

    fn to_integer(value: &P::Limbs) -> Integer<P> {
        U::join(&Self::product(value, &P::TO_INTEGER))
    }

    fn to_scaled_integer(value: &P::Limbs) -> Integer<P> {
        U::join(value)
    }

    #[inline]
    fn is_zero(value: &P::Limbs) -> Choice {
        U::is_zero(value)
    }

    #[inline(always)]
    fn add(sum: &mut Out<P::Limbs>, a: &P::Limbs, b: &P::Limbs) {
        // SAFETY: it has one result.
        unsafe { Self::addition(sum, a, b, |routines| routines.add) }
    }

    #[inline(always)]
    fn sub(difference: &mut Out<P::Limbs>, a: &P::Limbs, b: &P::Limbs) {
        // SAFETY: it has one result.
        unsafe { Self::addition(difference, a, b, |routines| routines.sub) }
    }

    #[inline(always)]
    fn loose_add(sum: &mut Out<P::Limbs>, a: &P::Limbs, b: &P::Limbs) {
        // SAFETY: it has one result.
        unsafe { Self::addition(sum, a, b, |routines| routines.loose_add) }
    }

    #[inline(always)]
    fn loose_sub(difference: &mut Out<P::Limbs>, a: &P::Limbs, b: &P::Limbs) {
        // SAFETY: it has one result.
        unsafe { Self::addition(difference, a, b, |routines| routines.loose_sub) }
    }

    #[inline(always)]
    fn loose_add_sub(results: &mut [Out<P::Limbs>; 2], a: &P::Limbs, b: &P::Limbs) {
        // SAFETY: it has two results.
        unsafe { Self::addition(results.as_mut_ptr(), a, b, |routines| routines.loose_both) }
    }

    #[inline(always)]
    fn swap_masked(a: &mut [P::Limbs], b: &mut [P::Limbs], masks: &[u64]) {
        Self::exchange(a, b, masks);
    }

    #[inline(always)]
    fn carry(value: &P::Limbs) -> P::Limbs {
        // The proof of each unit's addition covers a loose element plus zero.
        let mut sum = Out::uninit();
        Self::add(&mut sum, value, &P::ZERO);
        // SAFETY: the routine has written it.
        unsafe { sum.assume_init() }
    }

    #[inline(always)]
    fn mul(products: &mut [Out<P::Limbs>], a: &[&P::Limbs], b: &[&P::Limbs]) {
        Self::products(products, a, Some(b));
    }

    #[inline(always)]
    fn square(squares: &mut [Out<P::Limbs>], a: &[&P::Limbs]) {
        Self::products(squares, a, None);
    }

    #[inline(always)]
    fn sum_products(sums: &mut [P::Limbs], from_zero: bool, terms: impl FnOnce(&mut Sums<P>)) {
        Self::sums(sums, from_zero, terms);
    }

    #[inline(always)]
    fn add_products(sums: &mut Sums<P>, a: &[&P::Limbs], b: &[&P::Limbs]) {
        Self::add_terms(sums, a, b);
    }

    #[inline(always)]
    fn on_packed<const N: usize>(
        results: &mut PairsOut<Self, N>,
        operation: PackedOperation<'_, P::Limbs, N>,
    ) {
        if const { Self::WAYS > 1 } {
            Self::side_by_side(results, operation);
        } else {
            one_by_one::<Self, N>(results, operation);
        }
    }
}

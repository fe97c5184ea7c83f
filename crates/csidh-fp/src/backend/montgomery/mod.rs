//! Elements as 64-bit limbs in Montgomery form: x is held as x · R mod p, with R = 2^(64N).

#[cfg(assembly)]
#[cfg_attr(target_arch = "x86_64", path = "x86_64/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64/mod.rs")]
pub(super) mod assembly;
mod portable;
mod routines;

use core::marker::PhantomData;
use core::mem::MaybeUninit as Out;

use subtle::{Choice, ConstantTimeEq};

use self::routines::Routines;
use crate::field::{Field, Sealed};
use crate::modulus::{Constants, Power, Prime};
use crate::{Backend, Encoding, Format};

/// A product before its reduction, low half first.
type Wide<const N: usize> = [[u64; N]; 2];

/// Whether Karatsuba's three half-size products, with their additions, are faster than the
/// schoolbook's four.
#[cfg(assembly)]
const fn karatsuba_pays(limbs: usize) -> bool {
    limbs >= 16 && limbs.is_multiple_of(2)
}

/// The field of a [`Prime`] on integer limbs. Every element is fully reduced.
#[derive(Debug)]
pub struct Fp<P, const N: usize>(PhantomData<P>);

/// A sum of products that is not yet reduced.
#[allow(missing_debug_implementations)]
pub struct Sum<const N: usize> {
    wide: Wide<N>,
    /// The sum is below this many times pR / [`Fp::REDUCIBLE`].
    load: u64,
}

impl<P: Prime<N>, const N: usize> Fp<P, N> {
    /// How many products of reduced values one reduction accepts. A sum may grow to twice that.
    const REDUCIBLE: u64 = Constants::<P, N>::PRODUCTS_PER_REDUCTION;

    /// a · b / R mod p. `a` need not be reduced.
    fn product(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let mut product = Out::uninit();
        Routines::<P, N>::mul(&mut product, a, b);
        // SAFETY: the routine writes all limbs.
        unsafe { product.assume_init() }
    }
}

impl<P, const N: usize> Sealed for Fp<P, N> {}

impl<P: Prime<N>, const N: usize> Field for Fp<P, N> {
    type Integer = [u64; N];
    type Value = [u64; N];
    type Sums = Sum<N>;

    const P: [u64; N] = P::LIMBS;
    const BITS: usize = Constants::<P, N>::BITS;
    const WINDOW: usize = P::WINDOW;
    const WAYS: usize = 1;
    const FORMAT: Format =
        Format { limbs: N, width: 64, scale: 64 * N, encoding: Encoding::Reduced };
    const ZERO_INTEGER: [u64; N] = [0; N];
    const ZERO: [u64; N] = [0; N];
    const ONE: [u64; N] = Constants::<P, N>::R;

    #[inline(always)]
    fn backend() -> Backend {
        Backend::for_integers()
    }

    fn exponent(power: Power) -> [u64; N] {
        Constants::<P, N>::EXPONENTS[power as usize]
    }

    fn radix() -> [u64; N] {
        Constants::<P, N>::R_SQUARED
    }

    fn from_integer(integer: &[u64; N]) -> [u64; N] {
        Self::product(integer, &Constants::<P, N>::R_SQUARED)
    }

    fn to_integer(value: &[u64; N]) -> [u64; N] {
        let mut one = [0; N];
        one[0] = 1;
        Self::product(&one, value)
    }

    fn to_scaled_integer(value: &[u64; N]) -> [u64; N] {
        // R is a square.
        *value
    }

    #[inline]
    fn is_zero(value: &[u64; N]) -> Choice {
        value.iter().fold(0, |any, limb| any | limb).ct_eq(&0)
    }

    #[inline(always)]
    fn add(sum: &mut Out<[u64; N]>, a: &[u64; N], b: &[u64; N]) {
        Routines::<P, N>::add(sum, a, b);
    }

    #[inline(always)]
    fn sub(difference: &mut Out<[u64; N]>, a: &[u64; N], b: &[u64; N]) {
        Routines::<P, N>::sub(difference, a, b);
    }

    #[inline(always)]
    fn mul(products: &mut [Out<[u64; N]>], a: &[&[u64; N]], b: &[&[u64; N]]) {
        for i in 0..products.len() {
            Routines::<P, N>::mul(&mut products[i], a[i], b[i]);
        }
    }

    #[inline(always)]
    fn square(squares: &mut [Out<[u64; N]>], a: &[&[u64; N]]) {
        for i in 0..squares.len() {
            Routines::<P, N>::square(&mut squares[i], a[i]);
        }
    }

    #[inline(always)]
    fn sum_products(sums: &mut [[u64; N]], from_zero: bool, terms: impl FnOnce(&mut Sum<N>)) {
        let [result] = sums else { panic!("integer limbs have one way") };
        let mut sum = match from_zero {
            true => Sum { wide: [[0; N]; 2], load: 0 },
            false => Sum { wide: [[0; N], *result], load: Self::REDUCIBLE },
        };
        terms(&mut sum);
        if sum.load > Self::REDUCIBLE {
            Routines::<P, N>::reduce_once(&mut sum.wide[1]);
        }
        // SAFETY: the routine writes only initialised limbs.
        let result = unsafe { &mut *core::ptr::from_mut(result).cast::<Out<[u64; N]>>() };
        Routines::<P, N>::reduce(result, &mut sum.wide);
    }

    #[inline(always)]
    fn add_products(sum: &mut Sum<N>, a: &[&[u64; N]], b: &[&[u64; N]]) {
        if sum.load == 2 * Self::REDUCIBLE {
            Routines::<P, N>::reduce_once(&mut sum.wide[1]);
            sum.load = Self::REDUCIBLE;
        }
        Routines::<P, N>::mul_add_wide(&mut sum.wide, a[0], b[0]);
        sum.load += 1;
    }
}

//! Unsigned limbs of 49 or 50 bits, multiplied by AVX-512 IFMA.

#[cfg(feature = "twin")]
mod twin;

use subtle::{Choice, ConstantTimeEq};

use super::state::State;
use super::{Integer, RoutinesOf, Unit, VectorPrime, digits};
use crate::Backend;
use crate::field::Sealed;
use crate::limbs::negated_inverse;

// `cpufeatures` also checks that the operating system saves the wide registers.
cpufeatures::new!(instructions, "avx512f", "avx512vl", "avx512ifma");

#[inline]
pub(in crate::backend) fn is_supported() -> bool {
    instructions::get()
}

/// A prime in unsigned limbs. Only the twin of the routines reads more than its modulus.
pub trait IfmaPrime: VectorPrime {
    /// The bits of a limb.
    const WIDTH: usize = Self::FORMAT.width;
    /// The mask of those bits.
    const MASK: u64 = (1 << Self::WIDTH) - 1;
    /// The limbs of p.
    const MODULUS: &[u64];
    /// A multiple of p with no limb below that of any carried element.
    const DIFFERENCE_BIAS: &[u64];
    /// The limbs of the lower half in Karatsuba's method, or 0 if a product does not use it.
    const HALF: usize;
    /// The lowest columns of a product or of each of those three, in which it adds its rows two at a time.
    const PAIRED_COLUMNS: usize;
    /// How many of its operands a product carries first.
    const CARRIED_OPERANDS: usize;
    /// What each product adds to its columns, to keep them positive. It is a multiple of p.
    const PRODUCT_BIAS: &[u64];
    /// What a reduction adds to its columns. It also cancels the products of paired constants.
    const REDUCTION_BIAS: &[u64];
    /// The most columns that one step of Montgomery's reduction clears.
    const STEP: usize;
    /// The limbs of p + 1 above those.
    const FACTOR: &[u64];
    /// The most carried columns that one fold takes.
    const FOLD: usize;
    /// The weights modulo p of the top limb and of the columns above it, one after the other.
    const ROWS: &[u64];
}

/// The unit of the backend `x86_64-ifma`.
#[derive(Debug)]
pub struct Ifma;

impl Sealed for Ifma {}

impl<P: IfmaPrime> Unit<P> for Ifma {
    /// This is the default MXCSR with every sticky flag set. On some of Intel's cores the time of a
    /// multiplication is independent of its operands only then (Intel, *MXCSR Configuration Dependent
    /// Timing*).
    fn prepare() -> impl Drop {
        State::set(0x1fbf)
    }

    fn backend() -> Backend {
        #[cfg(feature = "twin")]
        if Backend::IfmaTwin.is_forced() {
            return Backend::IfmaTwin;
        }
        Backend::Ifma
    }

    #[inline(always)]
    fn routines() -> &'static RoutinesOf<P> {
        #[cfg(feature = "twin")]
        if Backend::IfmaTwin.is_forced() {
            return twin::Twin::<P>::ROUTINES;
        }
        assert!(is_supported(), "this processor has no AVX-512 IFMA");
        P::ROUTINES
    }

    fn split(integer: &Integer<P>) -> P::Limbs {
        let mut limbs = P::ZERO;
        for (i, limb) in limbs.as_mut()[..P::FORMAT.limbs].iter_mut().enumerate() {
            *limb = digits::digit::<P>(integer, i);
        }
        limbs
    }

    fn join(limbs: &P::Limbs) -> Integer<P> {
        let small = shrink::<P>(limbs);
        digits::join::<P>(|i| small.as_ref()[i].wrapping_sub(P::MODULUS[i]).cast_signed())
    }

    fn is_zero(limbs: &P::Limbs) -> Choice {
        let (mut from_zero, mut from_p) = (0, 0);
        for (limb, modulus) in shrink::<P>(limbs).as_ref().iter().zip(P::MODULUS) {
            from_zero |= limb;
            from_p |= limb ^ modulus;
        }
        from_zero.ct_eq(&0) | from_p.ct_eq(&0)
    }
}

/// Divides by the weight of two limbs modulo p, in two steps of Montgomery's reduction. The build shows
/// that a carried element is below p times that weight, so the result is below 2p. No limb of the
/// result exceeds the width.
#[inline(always)]
fn shrink<P: IfmaPrime>(value: &P::Limbs) -> P::Limbs {
    let mut result = *value;
    let limbs = &mut result.as_mut()[..P::FORMAT.limbs];
    for _ in 0..2 {
        let quotient = limbs[0].wrapping_mul(const { negated_inverse(P::MODULUS[0]) }) & P::MASK;
        let mut carry = 0;
        for i in 0..limbs.len() {
            let multiple = u128::from(quotient).wrapping_mul(P::MODULUS[i].into());
            let sum = multiple.wrapping_add(limbs[i].wrapping_add(carry).into());
            if i > 0 {
                limbs[i - 1] = sum as u64 & P::MASK;
            }
            carry = (sum >> P::WIDTH) as u64;
        }
        limbs[limbs.len() - 1] = carry;
    }
    result
}

//! Signed limbs in doubles, multiplied exactly by fused multiply-add.
//!
//! No floating-point operation is written in Rust: outside the assembly a limb is only a word of bits.

mod processor;

use core::arch::asm;

use subtle::{Choice, ConstantTimeEq};

pub(in crate::backend) use self::processor::{is_supported, suits_fma};
use super::state::State;
use super::{Integer, RoutinesOf, Unit, Vector, VectorPrime, digits};
use crate::field::Sealed;
use crate::{Backend, Field};

/// The value of MXCSR at reset: rounding to nearest, with all exceptions masked.
pub(super) const MXCSR: u32 = 0x1f80;

/// The unit of the backend `x86_64-fma`.
#[derive(Debug)]
pub struct Fma;

impl Sealed for Fma {}

impl<P: VectorPrime> Unit<P> for Fma {
    fn prepare() -> impl Drop {
        State::set(MXCSR)
    }

    fn backend() -> Backend {
        Backend::Fma
    }

    #[inline(always)]
    fn routines() -> &'static RoutinesOf<P> {
        assert!(is_supported(), "this processor has no FMA");
        P::ROUTINES
    }

    fn split(integer: &Integer<P>) -> P::Limbs {
        let (mut limbs, mut carry, width) = (P::ZERO, 0, P::FORMAT.width);
        for (i, limb) in limbs.as_mut()[..P::FORMAT.limbs].iter_mut().enumerate() {
            let digit = digits::digit::<P>(integer, i).cast_signed().wrapping_add(carry);
            // The top limb has spare bits, so nothing is carried out of it.
            carry = digit.wrapping_add(1 << (width - 1)) >> width;
            *limb = to_double(digit.wrapping_sub(carry << width));
        }
        limbs
    }

    fn join(limbs: &P::Limbs) -> Integer<P> {
        // A carried sum lies strictly between −p and p.
        let nearest = Vector::<Self, P>::carry(limbs);
        digits::join::<P>(|i| to_integer(nearest.as_ref()[i]))
    }

    /// Between −p and p, only the integer 0 stands for zero. Its limbs are all zero, because the
    /// lowest other one would have to be a multiple of the radix, and no limb is that large.
    #[inline]
    fn is_zero(limbs: &P::Limbs) -> Choice {
        let any = Vector::<Self, P>::carry(limbs).as_ref().iter().fold(0, |any, limb| any | limb);
        // A zero may have either sign.
        (any << 1).ct_eq(&0)
    }
}

/// The bits of the double 3 · 2^51. Its neighbours are the integers, so adding a small integer to
/// these bits adds it to the double.
const BIAS: u64 = 0x4338 << 48;

fn to_double(integer: i64) -> u64 {
    let mut bits = BIAS.wrapping_add_signed(integer);
    // SAFETY: every x86-64 processor has this instruction. It is exact, so it sets no flag.
    unsafe { asm!("subsd {}, {}", inout(xmm_reg) bits, in(xmm_reg) BIAS, options(nomem, nostack)) };
    bits
}

fn to_integer(mut bits: u64) -> i64 {
    // SAFETY: as above.
    unsafe { asm!("addsd {}, {}", inout(xmm_reg) bits, in(xmm_reg) BIAS, options(nomem, nostack)) };
    bits.wrapping_sub(BIAS).cast_signed()
}

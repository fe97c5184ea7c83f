//! A prime, and the constants that the compiler derives from it.

use core::marker::PhantomData;

use crate::limbs::{add_carry, bit_length_vartime, mul_add, negated_inverse, scale, sub_borrow};

/// A prime p ≡ 3 mod 4 of `N` limbs, whose top limb is not zero and has a spare bit.
pub trait Prime<const N: usize>: 'static {
    /// p, lowest limb first.
    const LIMBS: [u64; N];
    /// The width of the sliding window that exponentiations use, from 1 to [`MAX_WINDOW`] bits.
    const WINDOW: usize;
}

/// The widest window of an exponentiation.
pub const MAX_WINDOW: usize = 7;

/// A fixed power of a field element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Power {
    /// The exponent (p + 1)/4. It takes a square to the square root that is itself a square.
    SquareRoot,
    /// The exponent (p − 3)/4. It takes a square to the inverse of that root.
    InverseSquareRoot,
    /// The exponent (p + 1)/8, for p ≡ 7 mod 8. It takes a square to a fourth root.
    FourthRoot,
    /// The only cube root, if 3 divides p + 1.
    CubeRoot,
    /// The only fifth root, if 5 divides p + 1.
    FifthRoot,
    /// The only seventh root, if 7 divides p + 1.
    SeventhRoot,
    /// The only ninth root, if 9 divides p + 1.
    NinthRoot,
}

/// What the routines know about p. The assembly relies on this layout.
#[repr(C)]
pub(crate) struct Modulus<const N: usize> {
    pub(crate) limbs: [u64; N],
    /// −1/p mod 2^64.
    pub(crate) negated_inverse: u64,
}

/// The constants of Montgomery arithmetic with R = 2^(64N).
pub(crate) struct Constants<P, const N: usize>(PhantomData<P>);

impl<P: Prime<N>, const N: usize> Constants<P, N> {
    pub(crate) const MODULUS: Modulus<N> = {
        let (low, top) = (P::LIMBS[0], P::LIMBS[N - 1]);
        assert!(low % 4 == 3 && top != 0 && top >> 63 == 0, "unsupported prime");
        assert!(P::WINDOW >= 1 && P::WINDOW <= MAX_WINDOW, "unsupported window");
        Modulus { limbs: P::LIMBS, negated_inverse: negated_inverse(low) }
    };

    pub(crate) const BITS: usize = bit_length_vartime(&P::LIMBS);

    /// The low limbs of p whose products a reduction skips, which are those with every bit set.
    ///
    /// With s such limbs p ≡ −1 mod 2^(64s), so a Montgomery quotient is the low limbs of the sum
    /// themselves, and multiplying it by those limbs of p only moves it up by s limbs. The assembly
    /// then takes at most s limbs of the quotient at a time, which does not pay for a small s.
    pub(crate) const SKIPPED_LIMBS: usize = {
        let mut count = 0;
        while P::LIMBS[count] == u64::MAX {
            count += 1;
        }
        if N > 8 && count >= 6 { count } else { 0 }
    };

    /// Computes R mod p, by doubling the highest power of 2 below p until it reaches R.
    pub(crate) const R: [u64; N] = {
        let mut power = [0; N];
        power[N - 1] = 1 << ((Self::BITS - 1) % 64);
        Self::doubled(power, 64 * N - (Self::BITS - 1))
    };

    /// R² mod p: 2^N in Montgomery form, squared six times.
    pub(crate) const R_SQUARED: [u64; N] = {
        let (mut power, mut i) = (Self::doubled(Self::R, N), 0);
        while i < 6 {
            power = Self::squared(power);
            i += 1;
        }
        power
    };

    /// How many products of reduced values stay below pR together.
    pub(crate) const PRODUCTS_PER_REDUCTION: u64 = u64::MAX / (P::LIMBS[N - 1] + 1);

    /// The exponents of [`Power`], in its order. Those of odd roots are (n + 1)/2 · (p + 1)/n − 1.
    pub(crate) const EXPONENTS: [[u64; N]; 7] = [
        Self::fraction(1, 4, 0),
        Self::fraction(1, 4, 1),
        Self::fraction(1, 8, 0),
        Self::fraction(2, 3, 1),
        Self::fraction(3, 5, 1),
        Self::fraction(4, 7, 1),
        Self::fraction(5, 9, 1),
    ];

    /// numerator · ⌊(p + 1)/denominator⌋ − less.
    const fn fraction(numerator: u64, denominator: u128, mut less: u64) -> [u64; N] {
        let mut value = P::LIMBS;
        let (mut i, mut carry, mut remainder) = (0, 1, 0);
        while i < N {
            (value[i], carry) = add_carry(value[i], 0, carry);
            i += 1;
        }
        while i > 0 {
            i -= 1;
            let part = remainder << 64 | value[i] as u128;
            (value[i], remainder) = ((part / denominator) as u64, part % denominator);
        }
        scale(&mut value, numerator);
        while i < N {
            (value[i], less) = sub_borrow(value[i], less, 0);
            i += 1;
        }
        value
    }

    const fn reduced_once(value: [u64; N]) -> [u64; N] {
        let (mut difference, mut i, mut borrow) = (P::LIMBS, 0, 0);
        while i < N {
            (difference[i], borrow) = sub_borrow(value[i], difference[i], borrow);
            i += 1;
        }
        if borrow == 0 { difference } else { value }
    }

    const fn doubled(mut value: [u64; N], mut times: usize) -> [u64; N] {
        while times > 0 {
            scale(&mut value, 2);
            value = Self::reduced_once(value);
            times -= 1;
        }
        value
    }

    const fn squared(value: [u64; N]) -> [u64; N] {
        let p = Self::MODULUS;
        let (mut sum, mut i) = ([0; N], 0);
        while i < N {
            let (low, mut high) = mul_add(value[0], value[i], sum[0], 0);
            let quotient = low.wrapping_mul(p.negated_inverse);
            let (_, mut carry) = mul_add(p.limbs[0], quotient, low, 0);
            let mut j = 1;
            while j < N {
                let limb;
                (limb, high) = mul_add(value[j], value[i], sum[j], high);
                (sum[j - 1], carry) = mul_add(p.limbs[j], quotient, limb, carry);
                j += 1;
            }
            sum[N - 1] = high + carry;
            i += 1;
        }
        Self::reduced_once(sum)
    }
}

//! Routines in plain Rust, for every processor. They also state what each routine must do.
//!
//! R is 2^(64N), and p has a spare bit: 2p < R.

use super::Wide;
use crate::limbs::{add_carry, mul_add, sub_borrow};
use crate::modulus::{Constants, Modulus, Prime};
use crate::secret::mask;

/// a + b mod p, for a and b below p.
#[inline(never)]
pub(super) fn add<const N: usize>(a: &[u64; N], b: &[u64; N], p: &Modulus<N>) -> [u64; N] {
    let mut sum = [0; N];
    let mut carry = 0;
    for i in 0..N {
        (sum[i], carry) = add_carry(a[i], b[i], carry);
    }
    sub(&sum, &p.limbs, p)
}

/// a − b, plus p if that is negative.
#[inline(never)]
pub(super) fn sub<const N: usize>(a: &[u64; N], b: &[u64; N], p: &Modulus<N>) -> [u64; N] {
    let mut difference = [0; N];
    let mut borrow = 0;
    for i in 0..N {
        (difference[i], borrow) = sub_borrow(a[i], b[i], borrow);
    }
    let negative = mask(borrow);
    let mut carry = 0;
    for (limb, modulus) in difference.iter_mut().zip(&p.limbs) {
        (*limb, carry) = add_carry(*limb, modulus & negative, carry);
    }
    difference
}

/// Reduces a value below 2p.
pub(super) fn reduce_once<const N: usize>(a: &mut [u64; N], p: &Modulus<N>) {
    *a = sub(a, &p.limbs, p);
}

/// Adds `carry` and `factor` times `row` to the start of `sum`. Returns the limb that is carried out.
#[inline(always)]
fn add_row(sum: &mut [u64], row: &[u64], factor: u64, mut carry: u64) -> u64 {
    for (sum, &limb) in sum.iter_mut().zip(row) {
        (*sum, carry) = mul_add(limb, factor, *sum, carry);
    }
    carry
}

/// Adds a · b to `sum`, which must stay below R².
#[inline(never)]
pub(super) fn mul_add_wide<const N: usize>(sum: &mut Wide<N>, a: &[u64; N], b: &[u64; N]) {
    let sum = sum.as_flattened_mut();
    let mut carry = 0;
    for i in 0..N {
        let high = add_row(&mut sum[i..], a, b[i], 0);
        (sum[i + N], carry) = add_carry(sum[i + N], high, carry);
    }
}

/// `wide` / R mod p, for `wide` below pR. It overwrites `wide`.
#[inline(never)]
pub(super) fn reduce<P: Prime<N>, const N: usize>(wide: &mut Wide<N>) -> [u64; N] {
    let (p, skipped) = (&Constants::<P, N>::MODULUS, Constants::<P, N>::SKIPPED_LIMBS);
    let limbs = wide.as_flattened_mut();
    let mut carry = 0;
    for i in 0..N {
        let quotient = limbs[i].wrapping_mul(p.negated_inverse);
        // The skipped limbs of p would clear limb i, change no other, and carry the quotient out.
        let incoming = if skipped > 0 { quotient } else { 0 };
        let high = add_row(&mut limbs[i + skipped..], &p.limbs[skipped..], quotient, incoming);
        (limbs[i + N], carry) = add_carry(limbs[i + N], high, carry);
    }
    sub(&wide[1], &p.limbs, p)
}

/// a · b / R mod p, for any a and for b below p.
#[inline(never)]
pub(super) fn mul<P: Prime<N>, const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    let mut wide = [[0; N]; 2];
    mul_add_wide(&mut wide, a, b);
    reduce::<P, N>(&mut wide)
}

/// a² / R mod p, for a below p.
#[inline(never)]
pub(super) fn square<P: Prime<N>, const N: usize>(a: &[u64; N]) -> [u64; N] {
    let mut wide = [[0; N]; 2];
    let limbs = wide.as_flattened_mut();
    for i in 1..N {
        limbs[2 * i] = add_row(&mut limbs[i..], &a[..i], a[i], 0);
    }
    let (mut shifted_out, mut carry) = (0, 0);
    for (pair, &limb) in limbs.as_chunks_mut::<2>().0.iter_mut().zip(a) {
        let [low, high] = *pair;
        (pair[0], carry) = mul_add(limb, limb, low << 1 | shifted_out, carry);
        (pair[1], carry) = add_carry(high << 1 | low >> 63, carry, 0);
        shifted_out = high >> 63;
    }
    reduce::<P, N>(&mut wide)
}

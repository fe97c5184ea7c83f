//! Arithmetic on single 64-bit limbs, without branches.

use subtle::Choice;

/// a + b + carry, and the carry out.
#[inline(always)]
pub const fn add_carry(a: u64, b: u64, carry: u64) -> (u64, u64) {
    let sum = (a as u128).wrapping_add(b as u128).wrapping_add(carry as u128);
    (sum as u64, (sum >> 64) as u64)
}

/// a − b − borrow, and the borrow out.
#[inline(always)]
pub const fn sub_borrow(a: u64, b: u64, borrow: u64) -> (u64, u64) {
    let difference = (a as u128).wrapping_sub(b as u128).wrapping_sub(borrow as u128);
    (difference as u64, (difference >> 127) as u64)
}

/// a · b + c + d, low limb first. It cannot overflow.
#[inline(always)]
pub const fn mul_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let sum = (a as u128).wrapping_mul(b as u128).wrapping_add(c as u128).wrapping_add(d as u128);
    (sum as u64, (sum >> 64) as u64)
}

/// −1/`odd` mod 2^64.
pub(crate) const fn negated_inverse(odd: u64) -> u64 {
    // An odd number is its own inverse mod 8, and each of Newton's steps doubles the correct bits.
    let (mut inverse, mut bits) = (odd, 3);
    while bits < 64 {
        inverse = inverse.wrapping_mul(2u64.wrapping_sub(inverse.wrapping_mul(odd)));
        bits *= 2;
    }
    inverse.wrapping_neg()
}

/// Multiplies an integer by `factor` in place, and returns the limb that is carried out.
pub const fn scale(integer: &mut [u64], factor: u64) -> u64 {
    let (mut i, mut carry) = (0, 0);
    while i < integer.len() {
        (integer[i], carry) = mul_add(integer[i], factor, carry, 0);
        i += 1;
    }
    carry
}

/// The length of an integer in bits.
pub const fn bit_length_vartime(integer: &[u64]) -> usize {
    let mut len = integer.len();
    while len > 0 && integer[len - 1] == 0 {
        len -= 1;
    }
    if len == 0 { 0 } else { 64 * len - integer[len - 1].leading_zeros() as usize }
}

/// The bit of an integer at a public position.
pub const fn bit(integer: &[u64], position: usize) -> u64 {
    integer[position / 64] >> (position % 64) & 1
}

/// Whether a < b, for integers of the same length.
pub(crate) fn is_below(a: &[u64], b: &[u64]) -> Choice {
    Choice::from(a.iter().zip(b).fold(0, |borrow, (&a, &b)| sub_borrow(a, b, borrow).1) as u8)
}

/// Reads little-endian bytes into limbs that are zero.
pub(crate) fn read_bytes(limbs: &mut [u64], bytes: &[u8]) {
    for (i, &byte) in bytes.iter().enumerate() {
        limbs[i / 8] |= u64::from(byte) << (8 * (i % 8));
    }
}

/// Writes the lowest bytes of an integer, in little-endian order.
pub(crate) fn write_bytes(limbs: &[u64], bytes: &mut [u8]) {
    for (i, byte) in bytes.iter_mut().enumerate() {
        *byte = (limbs[i / 8] >> (8 * (i % 8))) as u8;
    }
}

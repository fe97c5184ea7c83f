//! Inverses and Legendre symbols, by a binary GCD in constant time.
//!
//! This is the method of Pornin, *Optimized Binary GCD for Modular Inversion*. A pass runs several
//! steps on one-word approximations of a and b, which are exact in their low bits, and then applies
//! all those steps to the long integers at once. An inverse or a symbol costs a fraction of an
//! exponentiation.

use subtle::{Choice, ConstantTimeEq};

use crate::limbs::{add_carry, negated_inverse, sub_borrow};
use crate::secret::mask;
use crate::{Field, FieldElement};

/// How many low bits of an approximation are exact. Its other 33 bits are the integer's top bits.
const LOW_BITS: u32 = 31;

/// The number of steps in a pass. Each uses up one exact bit, and the last still needs three exact
/// bits of b for the Jacobi symbol (2/b).
const STEPS: u32 = LOW_BITS - 2;

/// Each step shortens a or b by at least one bit, so this many passes reach a = 0.
const fn passes(bits: usize) -> usize {
    (2 * bits).div_ceil(STEPS as usize)
}

impl<F: Field> FieldElement<F> {
    /// 1/x, or 0 for 0. 2M beside the GCD.
    #[inline(never)]
    pub fn invert(&self) -> Self {
        let (mut a, mut b) = (F::to_integer(&self.value), F::P);
        let [mut u, mut v, mut next_u, mut next_v] = [F::ZERO_INTEGER; 4];
        let factors = [u.as_mut(), v.as_mut(), next_u.as_mut(), next_v.as_mut()];
        invert([a.as_mut(), b.as_mut()], factors, F::P.as_ref(), const { passes(F::BITS) });
        Self::from_limbs(&v)
    }

    /// Whether x is a square other than 0.
    #[inline(never)]
    pub fn is_nonzero_square(&self) -> Choice {
        let (mut a, mut b) = (F::to_scaled_integer(&self.value), F::P);
        has_positive_symbol(a.as_mut(), b.as_mut(), const { passes(F::BITS) }) & !self.is_zero()
    }
}

/// Writes 1/a mod p to v. It starts from b = p, and from zero in the other four integers.
fn invert(
    [a, b]: [&mut [u64]; 2],
    [u, v, next_u, next_v]: [&mut [u64]; 4],
    p: &[u64],
    passes: usize,
) {
    // With x the first a, a ≡ ux and b ≡ vx mod p throughout. The GCD ends with b = 1.
    u[0] = 1;
    for _ in 0..passes {
        let [for_a, for_b] = steps(approximate(a, b), &mut 0);
        let [a_negative, b_negative] = combine(a, b, for_a, for_b);
        negate_if(a, a_negative);
        negate_if(b, b_negative);
        for (next, factors, negative) in
            [(&mut *next_u, for_a, a_negative), (next_v, for_b, b_negative)]
        {
            let sign = negative.cast_signed();
            combine_modulo(
                next,
                [u, v],
                factors.map(|factor| (factor ^ sign).wrapping_sub(sign)),
                p,
            );
        }
        u.copy_from_slice(next_u);
        v.copy_from_slice(next_v);
    }
}

/// Whether the Jacobi symbol (a/b) is 1, for an odd b that is coprime to a.
fn has_positive_symbol(a: &mut [u64], b: &mut [u64], passes: usize) -> Choice {
    // Throughout, b is odd and the answer is (a/b), negated if bit 1 of `flips` is set.
    let mut flips = 0;
    for _ in 0..passes {
        let [for_a, for_b] = steps(approximate(a, b), &mut flips);
        let [a_negative, b_negative] = combine(a, b, for_a, for_b);
        negate_if(a, a_negative);
        negate_if(b, b_negative);
        flips ^= a_negative & b[0];
    }
    (flips & 2).ct_eq(&0)
}

fn select(mask: u64, chosen: u64, other: u64) -> u64 {
    other ^ (mask & (chosen ^ other))
}

fn nonzero_mask(word: u64) -> u64 {
    mask((word | word.wrapping_neg()) >> 63)
}

/// Approximates each integer by one word, which joins its low bits to its top bits. The top bits of
/// both are taken at the position of the longer one. Integers that fit in a word come out exactly.
fn approximate(a: &[u64], b: &[u64]) -> [u64; 2] {
    let (mut high, mut next) = ([a[0], b[0]], [0; 2]);
    let mut long = 0;
    for i in 1..a.len() {
        let occupied = nonzero_mask(a[i] | b[i]);
        high = [select(occupied, a[i], high[0]), select(occupied, b[i], high[1])];
        next = [select(occupied, a[i - 1], next[0]), select(occupied, b[i - 1], next[1])];
        long |= occupied;
    }
    // This shifts out the leading zeros by fixed amounts, each half of the one before. Neither
    // counting zeros nor shifting by a secret amount takes constant time on every processor.
    for stride in [32, 16, 8, 4, 2, 1] {
        let room = long & !nonzero_mask((high[0] | high[1]) >> (64 - stride));
        for (high, next) in high.iter_mut().zip(&mut next) {
            *high = select(room, *high << stride | *next >> (64 - stride), *high);
            *next = select(room, *next << stride, *next);
        }
    }
    let low = (1 << LOW_BITS) - 1;
    [select(low, a[0], high[0]), select(low, b[0], high[1])]
}

/// Runs the steps of one pass. The new a and the new b are linear combinations of the old ones, and
/// this returns their coefficients, scaled by 2^`STEPS`.
fn steps([mut a, mut b]: [u64; 2], flips: &mut u64) -> [[i64; 2]; 2] {
    // Two signed factors share each word.
    let (mut for_a, mut for_b) = (1u64, 1u64 << 32);
    for _ in 0..STEPS {
        let odd = mask(a & 1);
        let swap = odd & mask(sub_borrow(a, b, 0).1);
        // This is quadratic reciprocity. It holds for the long integers too, because at most one of
        // them is negative.
        *flips ^= swap & a & b;
        let (values, factors) = (swap & (a ^ b), swap & (for_a ^ for_b));
        (b, for_b) = (b ^ values, for_b ^ factors);
        a = (a ^ values).wrapping_sub(odd & b) >> 1;
        for_a = (for_a ^ factors).wrapping_sub(odd & for_b);
        for_b <<= 1;
        // (2/b) = −1 for b ≡ ±3 mod 8.
        *flips ^= b ^ b >> 1;
    }
    [for_a, for_b].map(|packed| {
        let low = i64::from(packed as i32);
        [low, (packed as i64).wrapping_sub(low) >> 32]
    })
}

fn term(limb: u64, factor: i64) -> i128 {
    i128::from(limb).wrapping_mul(factor.into())
}

/// Applies a pass to the long integers, in two's complement. Returns their signs as masks.
fn combine(a: &mut [u64], b: &mut [u64], for_a: [i64; 2], for_b: [i64; 2]) -> [u64; 2] {
    let (mut carries, mut below) = ([0i128; 2], [0; 2]);
    for i in 0..=a.len() {
        let (old_a, old_b) = if i < a.len() { (a[i], b[i]) } else { (0, 0) };
        for (k, (integer, [f, g])) in [(&mut *a, for_a), (&mut *b, for_b)].into_iter().enumerate() {
            let sum = carries[k].wrapping_add(term(old_a, f)).wrapping_add(term(old_b, g));
            if i > 0 {
                integer[i - 1] = below[k] >> STEPS | (sum as u64) << (64 - STEPS);
            }
            (below[k], carries[k]) = (sum as u64, sum >> 64);
        }
    }
    below.map(|top| mask(top >> 63))
}

/// Writes (fu + gv) / 2^`STEPS` mod p, for u and v below p and |f| + |g| ≤ 2^`STEPS`.
fn combine_modulo(result: &mut [u64], [u, v]: [&[u64]; 2], [f, g]: [i64; 2], p: &[u64]) {
    // As in Montgomery's reduction, a multiple of p clears the low bits.
    let low = term(u[0], f).wrapping_add(term(v[0], g)) as u64;
    let multiple = (low.wrapping_mul(negated_inverse(p[0])) & ((1 << STEPS) - 1)).cast_signed();
    let (mut carry, mut below) = (0i128, 0);
    for i in 0..p.len() {
        let terms = term(u[i], f).wrapping_add(term(v[i], g)).wrapping_add(term(p[i], multiple));
        let sum = carry.wrapping_add(terms);
        if i > 0 {
            result[i - 1] = below >> STEPS | (sum as u64) << (64 - STEPS);
        }
        (below, carry) = (sum as u64, sum >> 64);
    }
    result[p.len() - 1] = below >> STEPS | (carry as u64) << (64 - STEPS);

    // The quotient lies between −p and 2p. Unless it is negative, p is subtracted, which leaves it
    // between −p and p. There the spare bit of the top limb is its sign.
    let (was_negative, mut borrow) = (mask((carry as u64) >> 63), 0);
    for (limb, modulus) in result.iter_mut().zip(p) {
        (*limb, borrow) = sub_borrow(*limb, modulus & !was_negative, borrow);
    }
    let (is_negative, mut carry) = (mask(result[p.len() - 1] >> 63), 0);
    for (limb, modulus) in result.iter_mut().zip(p) {
        (*limb, carry) = add_carry(*limb, modulus & is_negative, carry);
    }
}

fn negate_if(integer: &mut [u64], negative: u64) {
    let mut carry = negative & 1;
    for limb in integer {
        // On aarch64 the compiler adds a lone carry bit by a branch, so it must not see that this
        // value is a carry.
        (*limb, carry) = add_carry(*limb ^ negative, 0, mask(carry).wrapping_neg());
    }
}

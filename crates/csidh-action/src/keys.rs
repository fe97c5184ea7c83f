//! Drawing a key from a key space, and checking that one is in it, both in constant time.
//!
//! `docs/sampler.md` specifies the sampler. Stored seeds depend on it, so it never changes.

use csidh_fp::DataIndependentTiming;
use csidh_plan::{Batch, KeySpace, Rule};
use subtle::{
    Choice, ConditionallySelectable, ConstantTimeEq, ConstantTimeGreater, ConstantTimeLess,
};

use crate::Stream;
use crate::randomness::scaled_fraction;
use crate::step::{is_negative, magnitude};

/// Derives the exponents of a key from its seed. Uniform seeds give keys within 2⁻¹⁸⁰ of uniform.
pub fn sample(set_name: &str, space: &KeySpace<'_>, seed: &[u8; 32], exponents: &mut [i16]) {
    let _timing = DataIndependentTiming::enable();
    let parts: [&[u8]; 5] = [set_name.as_bytes(), &[0], space.name.as_bytes(), &[0], seed];
    let mut stream = Stream::new("csidh-nike key v1", &parts);
    let mut rank = |count| scaled_fraction(&mut stream, 4, count);
    exponents.fill(0);
    for batch in space.batches {
        let (exponents, bound) = (&mut exponents[batch.range()], usize::from(batch.bound));
        match space.rule {
            Rule::Signed => {
                let count = ball_sizes(exponents.len(), bound)[bound];
                unrank(rank(count), bound, exponents);
            }
            Rule::Nonnegative => exponents[0] = rank(bound as u64 + 1) as i16,
            Rule::Parity => {
                exponents[0] = (rank(bound as u64 + 1) << 1).wrapping_sub(bound as u64) as i16;
            }
            Rule::Balanced => place_steps(&mut rank, bound as u64, exponents),
        }
    }
}

/// Gives `steps` degrees the exponent 1 and as many the exponent −1. Each degree in turn draws one of
/// the exponents that are still to be placed, zeros included.
fn place_steps(rank: &mut impl FnMut(u64) -> u64, steps: u64, exponents: &mut [i16]) {
    let (mut forwards, mut backwards) = (steps, steps);
    for (remaining, exponent) in (1..=exponents.len() as u64).rev().zip(exponents) {
        let rank = rank(remaining);
        let is_forwards = rank.ct_lt(&forwards);
        let is_backwards = rank.ct_lt(&forwards.wrapping_add(backwards)) & !is_forwards;
        exponent.conditional_assign(&1, is_forwards);
        exponent.conditional_assign(&-1, is_backwards);
        forwards = forwards.wrapping_sub(is_forwards.unwrap_u8().into());
        backwards = backwards.wrapping_sub(is_backwards.unwrap_u8().into());
    }
}

/// For each m up to `bound`, the number of vectors of `len` integers whose absolute values sum to
/// at most m: the Delannoy numbers.
fn ball_sizes(len: usize, bound: usize) -> [u64; Batch::MAX_BOUND as usize + 1] {
    let mut sizes = [1; _];
    for _ in 0..len {
        let mut diagonal = 1;
        for m in 1..=bound {
            (diagonal, sizes[m]) = (sizes[m], sizes[m] + sizes[m - 1] + diagonal);
        }
    }
    sizes
}

/// Writes the vector at a secret rank, in the lexicographic order in which 0 < 1 < −1 < 2 < −2 < …
fn unrank(mut rank: u64, bound: usize, exponents: &mut [i16]) {
    let mut budget = bound as u64;
    let len = exponents.len();
    for (i, exponent) in exponents.iter_mut().enumerate() {
        let completions = ball_sizes(len - i - 1, bound);
        let (mut found, mut remaining) = (Choice::from(0), 0);
        // The loop runs over the budget that a value would leave, and not over the value itself,
        // so that the index into the table is public.
        for left in (0..=bound as u64).rev() {
            let size = budget.wrapping_sub(left) as i16;
            let values = [(size, !left.ct_gt(&budget)), (size.wrapping_neg(), left.ct_lt(&budget))];
            for (value, exists) in values {
                let (count, open) = (completions[left as usize], exists & !found);
                let here = open & rank.ct_lt(&count);
                exponent.conditional_assign(&value, here);
                remaining.conditional_assign(&left, here);
                rank.conditional_assign(&rank.wrapping_sub(count), open & !here);
                found |= here;
            }
        }
        budget = remaining;
    }
}

/// Whether these exponents, one for each degree of the set, are a key of the space.
pub fn contains(space: &KeySpace<'_>, exponents: &[i16]) -> Choice {
    let _timing = DataIndependentTiming::enable();
    let used = space.batches.last().map_or(0, |batch| batch.range().end);
    let mut inside = exponents[used..].iter().fold(0, |any, exponent| any | exponent).ct_eq(&0);
    for batch in space.batches {
        let (exponents, bound) = (&exponents[batch.range()], u32::from(batch.bound));
        let sum = exponents.iter().fold(0u32, |sum, &e| sum.wrapping_add(magnitude(e)));
        let count = |value: i16| {
            let matches = exponents.iter().map(|e| u32::from(e.ct_eq(&value).unwrap_u8()));
            matches.fold(0, u32::wrapping_add)
        };
        inside &= match space.rule {
            Rule::Signed => !sum.ct_gt(&bound),
            Rule::Nonnegative => !sum.ct_gt(&bound) & !is_negative(exponents[0]),
            Rule::Parity => !sum.ct_gt(&bound) & ((sum ^ bound) & 1).ct_eq(&0),
            Rule::Balanced => {
                sum.ct_eq(&(2 * bound)) & count(1).ct_eq(&bound) & count(-1).ct_eq(&bound)
            }
        };
    }
    inside
}

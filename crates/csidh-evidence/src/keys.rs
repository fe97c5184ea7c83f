//! The keys of a key space that a leak would most easily tell apart.
//!
//! Under the rule `balanced` every key has the same number of steps in each direction. There these
//! keys differ only in whether they step by the smallest degrees of each batch or by the largest.

use csidh_params::Set;
use csidh_plan::{Batch, KeySpace, Rule};

use crate::Seeded;

/// The key with the fewest real steps.
pub fn idle(set: &Set, space: &KeySpace<'_>) -> Vec<i16> {
    build(set, space, |batch| (0, if space.rule == Rule::Parity { batch.bound % 2 } else { 0 }), 1)
}

/// The key whose steps are all real, forwards and at the smallest degree of their batch.
pub fn smallest_forwards(set: &Set, space: &KeySpace<'_>) -> Vec<i16> {
    build(set, space, |batch| (0, batch.bound), 1)
}

/// The key whose steps are all real, at the largest degree of their batch, and backwards if the
/// rule allows it.
pub fn largest_backwards(set: &Set, space: &KeySpace<'_>) -> Vec<i16> {
    let sign = if space.rule == Rule::Nonnegative { 1 } else { -1 };
    build(set, space, |batch| (batch.size - 1, batch.bound), sign)
}

/// The key with the fewest real steps that still has some in each batch. Its walk reaches the final
/// curve early, and the remaining steps make no progress.
pub fn brief(set: &Set, space: &KeySpace<'_>) -> Vec<i16> {
    let steps = |bound| if space.rule == Rule::Parity { 2 - bound % 2 } else { 1 };
    build(set, space, |batch| (batch.size - 1, batch.bound.min(steps(batch.bound))), 1)
}

/// A uniformly random key.
pub fn random(set: &Set, space: &KeySpace<'_>, rng: &mut Seeded) -> Vec<i16> {
    let mut key = vec![0; set.group.degrees.len()];
    csidh_action::sample(set.name, space, &rng.bytes(), &mut key);
    key
}

/// Builds a key with at most one nonzero exponent in each batch, if the rule allows that. `choose`
/// returns that exponent's position within the batch and its absolute value.
fn build(
    set: &Set,
    space: &KeySpace<'_>,
    choose: impl Fn(&Batch) -> (u16, u16),
    sign: i16,
) -> Vec<i16> {
    let mut key = vec![0; set.group.degrees.len()];
    for batch in space.batches {
        let (position, steps) = choose(batch);
        if space.rule == Rule::Balanced {
            // The steps in the direction `sign` lie at the chosen end, and the others next to them.
            let (exponents, bound) = (&mut key[batch.range()], usize::from(batch.bound));
            exponents[..bound].fill(sign);
            exponents[bound..2 * bound].fill(-sign);
            if position > 0 {
                exponents.reverse();
            }
        } else {
            key[usize::from(batch.first + position)] = sign * steps.cast_signed();
        }
    }
    assert!(bool::from(csidh_action::contains(space, &key)));
    key
}

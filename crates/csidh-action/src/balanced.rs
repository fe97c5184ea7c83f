//! What is particular to the evaluator `balanced`: which degree each leaf has, and which none has.
//!
//! Each batch has the same public number of steps in each direction. So there is one leaf for each
//! step in one direction, in ascending order, and leaf n takes the n-th smallest degree that the key
//! steps by in that direction. That degree is secret, but it lies in the leaf's public window.

use csidh_curve::OneOf;
use csidh_plan::{Batch, Group, Leaf, Plan, steps_below};
use subtle::{ConstantTimeEq, ConstantTimeGreater};

/// For each leaf, the secret index of its degree among the set's degrees.
pub(crate) type Positions = [u16; Plan::MAX_DEGREES / 2];

/// Finds the degrees whose exponent is `sign`, for leaves with these windows.
pub(crate) fn positions(
    leaves: &[Leaf],
    exponents: &[i16; Plan::MAX_DEGREES],
    sign: i16,
) -> Positions {
    let mut seen = 0u16;
    let steps_so_far = exponents.map(|exponent| {
        seen = seen.wrapping_add(exponent.ct_eq(&sign).unwrap_u8().into());
        seen
    });
    // The degrees below that of leaf n are those up to which the key has at most n steps.
    let mut positions = [0; _];
    for ((n, leaf), position) in (0..).zip(leaves).zip(&mut positions) {
        let is_below = |steps: &u16| u16::from((!steps.ct_gt(&n)).unwrap_u8());
        let window = &steps_so_far[leaf.batch.range()];
        *position = window.iter().map(is_below).fold(leaf.batch.first, u16::wrapping_add);
    }
    positions
}

/// Lists the odd degrees that none of these steps has. Each step is given by its window and the
/// secret index of its degree, and the steps ascend.
///
/// The i-th such degree has the index i plus the number of steps below it. The windows leave only a
/// few neighbours to choose from, so its addition chain needs little padding.
pub(crate) fn other_degrees<'a>(
    group: &Group<'a>,
    steps: impl Iterator<Item = (Batch, u16)> + Clone,
) -> impl Iterator<Item = OneOf<'a>> {
    let degrees = group.degrees;
    (group.first_odd()..degrees.len() - steps.clone().count()).map(move |i| {
        let (fewest, most) = steps_below(steps.clone().map(|(window, _)| window), i);
        let is_below = |(earlier_steps, (_, position)): (usize, (Batch, u16))| {
            u32::from((!position.ct_gt(&((i + earlier_steps) as u16))).unwrap_u8())
        };
        let undecided = steps.clone().enumerate().take(most).skip(fewest);
        OneOf::select(
            &degrees[i + fewest..=i + most],
            undecided.map(is_below).fold(0, u32::wrapping_add),
        )
    })
}

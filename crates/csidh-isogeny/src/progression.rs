//! Multiples of a point in arithmetic progression.

use csidh_curve::{PackedPoints, Point};
use csidh_fp::{Field, Operand, Pairs};

/// Calls `visit` on X + Z and X − Z of `count` multiples: `first`, `first` + `step`, and so on.
/// `before` is `first` − `step`. Each multiple after `first` costs one addition.
///
/// If there are two progressions, their terms alternate, and one call of the backend advances both.
#[inline(never)]
pub(crate) fn progressions<F: Field, const N: usize>(
    before: [&Point<F>; N],
    first: [&Point<F>; N],
    step: &Point<F>,
    count: usize,
    visit: &mut dyn FnMut(usize, &[Operand<F>; 2]),
) {
    let step = &PackedPoints::new([step; N]);
    let (mut previous, mut current) =
        (&mut PackedPoints::new(before), &mut PackedPoints::new(first));
    let mut next = &mut { PackedPoints::EMPTY };
    for done in (0..count).step_by(N) {
        if done > 0 {
            if done + N > count {
                return visit(done, &first_sum([previous, current, step]).0[0]);
            }
            next.set_sums(current, step, previous);
            (previous, current, next) = (current, next, previous);
        }
        (done..count).zip(&current.plus_minus().0).for_each(|(i, multiple)| visit(i, multiple));
    }
}

/// Takes one more step in only the first progression.
#[inline(never)]
fn first_sum<F: Field, const N: usize>(
    [previous, current, step]: [&PackedPoints<F, N>; 3],
) -> Pairs<Operand<F>, 1> {
    let sum = &mut { PackedPoints::EMPTY };
    sum.set_sums(&current.only(0), &step.only(0), &previous.only(0));
    sum.plus_minus()
}

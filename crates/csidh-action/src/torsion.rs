//! The points that a round carries down its tree, and how degrees are taken out of them.

use csidh_curve::{Curve, OneOf, Point};
use csidh_fp::Field;
use csidh_plan::Factor;
use subtle::{Choice, ConditionallySelectable};

use crate::step::Step;

/// The points at a node: one on the curve and one on the twist, or the only one that is needed.
pub(crate) struct Torsion<F: Field> {
    pub(crate) points: [Point<F>; 2],
    pub(crate) len: usize,
}

impl<F: Field> Torsion<F> {
    pub(crate) const NONE: Self = Self { points: [Point::INFINITY; 2], len: 0 };

    pub(crate) fn points(&mut self) -> &mut [Point<F>] {
        &mut self.points[..self.len]
    }

    /// Takes a public prime out of the order of every point.
    pub(crate) fn remove_everywhere(&mut self, curve: &Curve<F>, factor: &Factor) {
        let factor = &OneOf::only(factor);
        match self.points() {
            [first, second] => curve.remove_factor_from_both([first, second], [factor; 2]),
            points => curve.remove_factor(&mut points[0], factor),
        }
    }

    /// Calls `change` on the points, ordered so that the first lies on the same side as the kernel.
    pub(crate) fn facing(&mut self, step: &Step<'_>, change: impl FnOnce(&mut [Point<F>])) {
        let swapped = step.backwards & Choice::from(u8::from(self.len == 2));
        self.swap_if(swapped);
        change(self.points());
        self.swap_if(swapped);
    }

    /// Removes a step's degree from the point on the step's side. The other point lacks it already.
    pub(crate) fn remove(&mut self, curve: &Curve<F>, step: &Step<'_>) {
        self.facing(step, |points| curve.remove_factor(&mut points[0], &step.degree));
    }

    /// Does [`Self::remove`] on two nodes at once.
    pub(crate) fn remove_from_both(
        curve: &Curve<F>,
        [one, other]: [&mut Self; 2],
        steps: [&Step<'_>; 2],
    ) {
        one.facing(steps[0], |one| {
            other.facing(steps[1], |other| {
                let degrees = steps.map(|step| &step.degree);
                curve.remove_factor_from_both([&mut one[0], &mut other[0]], degrees);
            });
        });
    }

    pub(crate) fn swap_if(&mut self, choice: Choice) {
        let [first, second] = &mut self.points;
        Point::conditional_swap(first, second, choice);
    }
}

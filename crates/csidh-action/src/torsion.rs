//! The points that a round carries down its tree, and how degrees are taken out of them.

use csidh_curve::{Curve, OneOf, Point};
use csidh_fp::Field;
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

    /// Keeps only the point on the twist, or only the one on the curve.
    pub(crate) fn keep_one(&mut self, on_twist: Choice) {
        self.swap_if(on_twist);
        self.len = 1;
    }

    /// Keeps only one of two points if they serve only one step, which needs a point on one side.
    pub(crate) fn narrow(&mut self, only_step: Option<Step<'_>>) {
        if let Some(step) = only_step {
            self.keep_one(step.backwards);
        }
    }

    /// Takes a step's batch out of both points, except that the point on its side keeps its degree.
    pub(crate) fn keep_only(&mut self, curve: &Curve<F>, step: &Step<'_>) {
        self.turn(step);
        let ([own, opposite], batch) = (&mut self.points, step.degree.candidates());
        for (other, candidate) in step.others().zip(&batch[1..]) {
            curve.remove_factor_from_both([own, opposite], [&other, &OneOf::only(candidate)]);
        }
        curve.remove_factor(opposite, &OneOf::only(&batch[0]));
        self.turn(step);
    }

    /// Removes a step's degree from the point on the step's side. The other point lacks it already.
    #[inline(never)]
    pub(crate) fn remove(&mut self, curve: &Curve<F>, step: &Step<'_>) {
        self.turn(step);
        curve.remove_factor(&mut self.points[0], &step.degree);
        self.turn(step);
    }

    /// Does [`Self::remove`] on two nodes at once.
    pub(crate) fn remove_from_both(
        curve: &Curve<F>,
        [one, other]: [&mut Self; 2],
        steps: [&Step<'_>; 2],
    ) {
        one.turn(steps[0]);
        other.turn(steps[1]);
        let degrees = [&steps[0].degree, &steps[1].degree];
        curve.remove_factor_from_both([&mut one.points[0], &mut other.points[0]], degrees);
        one.turn(steps[0]);
        other.turn(steps[1]);
    }

    /// Puts the point on the step's side first. Doing so again restores the order.
    fn turn(&mut self, step: &Step<'_>) {
        if self.len == 2 {
            self.swap_if(step.backwards);
        }
    }

    #[inline(never)]
    fn swap_if(&mut self, choice: Choice) {
        let [first, second] = &mut self.points;
        Point::conditional_swap(first, second, choice);
    }
}

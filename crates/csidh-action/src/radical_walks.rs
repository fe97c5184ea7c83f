//! The radical walks, which take all steps of the smallest degrees before the rounds begin.

use csidh_curve::{Curve, Point};
use csidh_fp::{Field, reveal};
use csidh_isogeny::radical::{self, Length};
use csidh_plan::{Batch, Evaluator, Factor, Group, Plan, RadicalFormula};
use subtle::{Choice, ConditionallySelectable};

use crate::Randomness;
use crate::step::{is_negative, magnitude};

/// Moves a curve along all the radical walks of a plan. Walks on Tate form are compiled only
/// with `STUDY`.
pub(crate) fn radical_walks<F: Field, const STUDY: bool>(
    group: &Group<'_>,
    plan: &Plan<'_>,
    curve: &mut Curve<F>,
    exponents: &[i16],
    randomness: &mut dyn Randomness<F>,
) {
    let mut walker = Walker { group, evaluator: plan.evaluator, curve, randomness };
    for &batch in plan.radical_walks {
        walker.walk::<STUDY>(batch, exponents[usize::from(batch.first)]);
    }
}

/// What the radical walks of an action share.
pub(crate) struct Walker<'a, F: Field> {
    pub(crate) group: &'a Group<'a>,
    evaluator: Evaluator,
    /// The curve reached so far.
    pub(crate) curve: &'a mut Curve<F>,
    randomness: &'a mut dyn Randomness<F>,
}

impl<F: Field> Walker<'_, F> {
    /// Takes all steps of one degree. In variable time there are no dummy steps among them.
    #[inline(never)]
    fn walk<const STUDY: bool>(&mut self, batch: Batch, exponent: i16) {
        let Self { group, evaluator, .. } = *self;
        let degree = &group.degrees[usize::from(batch.first)];
        let (steps, backwards) = (magnitude(exponent), is_negative(exponent));
        let bound = if evaluator.is_constant_time() { batch.bound.into() } else { steps };
        let length = Length { steps, bound };
        if bound == 0 {
            return;
        }

        let curve = *self.curve;
        *self.curve = match evaluator.description().radicals.formula(degree.prime, group) {
            RadicalFormula::Two => radical::two_walk(&curve, backwards, length),
            RadicalFormula::Four => radical::four_walk(&curve, backwards, length),
            RadicalFormula::Odd => {
                let kernel = self.draw_kernel(&curve, degree, false, backwards);
                radical::odd_walk(&curve, &kernel, degree, length)
            }
            RadicalFormula::Nine => {
                let kernel = self.draw_kernel(&curve, degree, true, backwards);
                radical::nine_walk(&curve, &kernel, degree, length)
            }
            #[cfg(feature = "study")]
            RadicalFormula::Tate if const { STUDY } => self.tate_walk_vartime(degree, exponent),
            RadicalFormula::Tate => panic!("this plan needs the study module"),
        };
    }

    /// Draws a point whose order is the degree or, if `squared`, its square.
    pub(crate) fn draw_kernel(
        &mut self,
        curve: &Curve<F>,
        degree: &Factor,
        squared: bool,
        on_twist: Choice,
    ) -> Point<F> {
        let group = self.group;
        // Only 3 is ever squared, and the cofactor's primes ascend. So the second factor 3, which
        // the point must keep, is the cofactor's first.
        let (kept, cofactor) = group.cofactor.split_at(squared.into());
        loop {
            let [forwards, backwards] = self.randomness.points(curve);
            let mut point = Point::conditional_select(&forwards, &backwards, on_twist);
            let others = group.odd_degrees().iter().filter(|other| other.prime != degree.prime);
            curve.double_repeatedly(core::slice::from_mut(&mut point), group.twos);
            curve.remove_factors(&mut point, others.chain(cofactor));
            let mut of_prime_order = point;
            curve.remove_factors(&mut of_prime_order, kept);
            // Safe to reveal: a random point lacks the order with probability 1/ℓ, on every curve
            // and on every twist.
            if reveal(!of_prime_order.is_infinity()).into() {
                return point;
            }
        }
    }
}

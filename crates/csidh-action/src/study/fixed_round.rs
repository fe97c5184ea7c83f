//! Jalali, Azarderakhsh, Mozaffari Kermani and Jao, *Towards Optimized and Constant-Time CSIDH on
//! Embedded Devices*, Algorithms 1 to 3: the original action with every branch made a mask.

use csidh_curve::{Curve, OneOf, Point};
use csidh_fp::limbs::{bit_length_vartime, scale};
use csidh_fp::{Field, reveal};
use csidh_isogeny::Isogeny;
use csidh_plan::{Leaf, Plan, Schedule};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

use crate::Task;
use crate::step::Step;
use crate::walk::Walk;

/// Returns the image curve, and the secret number of rounds that the key really needed.
///
/// The paper returns whatever curve its rounds reach. Here a walk that is unfinished gets as many
/// rounds again, so the result is always right.
pub fn fixed_round<F: Field>(task: Task<'_, F>, curve: &Curve<F>) -> (Curve<F>, u32) {
    let Schedule::Fixed { rounds } = task.plan.schedule else {
        unreachable!("not a fixed-round plan")
    };
    let (mut needed, mut exponents) = (0u32, [0; Plan::MAX_DEGREES]);
    exponents[..task.exponents.len()].copy_from_slice(task.exponents);
    let image = task.walk(curve, &mut |isogeny| isogeny.codomain(), &mut |walk| {
        loop {
            for _ in 0..rounds {
                needed = needed.wrapping_add((!is_done(&exponents)).unwrap_u8().into());
                walk.masked_round(&mut exponents);
            }
            // Safe to reveal: the planner chooses so many rounds that, for any key, this is false
            // with a probability below 2⁻³².
            if reveal(is_done(&exponents)).into() {
                return;
            }
        }
    });
    (image, needed)
}

fn is_done(exponents: &[i16]) -> Choice {
    exponents.iter().fold(0, |any, exponent| any | exponent).ct_eq(&0)
}

impl<F: Field> Walk<'_, F> {
    /// Runs a round on one random point. The steps that go to the point's side, curve or twist, can
    /// be real. All others are dummies.
    fn masked_round(&mut self, exponents: &mut [i16]) {
        let (group, plan) = (self.group, self.plan);
        let on_twist = Choice::from(self.randomness.below(2) as u8);
        let [forwards, backwards] = self.randomness.points(&self.curve);
        let point = Point::conditional_select(&forwards, &backwards, on_twist);

        let step_at = |exponents: &[i16], index: usize| {
            let (degree, exponent) = (&group.degrees[index..=index], &exponents[index..=index]);
            let mut step = Step::next(degree, exponent, plan.evaluator.style());
            step.real &= !(step.backwards ^ on_twist);
            step
        };
        let mut served = [Choice::from(0); Plan::MAX_DEGREES];
        (0..group.degrees.len()).for_each(|i| served[i] = step_at(exponents, i).real);
        let factor_if =
            |i: usize, choice| u32::conditional_select(&1, &group.degrees[i].prime, choice);

        let unserved = (group.first_odd()..group.degrees.len()).map(|i| factor_if(i, !served[i]));
        let cofactor = group.cofactor.iter().map(|factor| factor.prime);
        let twos = (0..group.twos).map(|_| 2);
        let mut point = self.multiply(&point, unserved.chain(cofactor).chain(twos));

        for (position, leaf) in plan.leaves.iter().enumerate() {
            let index_of = |leaf: &Leaf| usize::from(leaf.batch.first);
            let later = plan.leaves[position + 1..].iter().map(index_of);
            let kernel = self.multiply(&point, later.map(|i| factor_if(i, served[i])));

            let index = index_of(leaf);
            let mut step = step_at(exponents, index);
            step.real &= !kernel.is_infinity();
            let degree = OneOf::only(&group.degrees[index]);
            let mut isogeny = Isogeny::new(&self.curve, &kernel, degree, leaf.split, self.scratch);
            self.curve.conditional_assign(&(self.codomain)(&mut isogeny), step.real);
            point.conditional_assign(&isogeny.push(&point), step.real);
            step.subtract_from(&mut exponents[index..=index]);
        }
    }

    /// Multiplies by a product of secret factors: in a ladder as long as p (Algorithm 1) or, in
    /// variable time, as long as the product (Algorithm 2).
    fn multiply(&self, point: &Point<F>, factors: impl Iterator<Item = u32>) -> Point<F> {
        let mut scalar = F::ZERO_INTEGER;
        let scalar = scalar.as_mut();
        scalar[0] = 1;
        for factor in factors {
            scale(scalar, factor.into());
        }
        let is_full_length = self.plan.evaluator.is_constant_time();
        let bits = if is_full_length { F::BITS } else { bit_length_vartime(scalar) };
        self.curve.ladder(point, scalar, bits)
    }
}

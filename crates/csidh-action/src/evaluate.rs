//! An action from start to end, on field elements.

use csidh_curve::Curve;
use csidh_fp::{Field, FieldElement};
use csidh_plan::{Group, Plan};

use crate::Randomness;
use crate::radical_walks::radical_walks;
use crate::walk::{CodomainFormula, Walk};

/// Everything that an action needs, apart from its curve.
#[allow(missing_debug_implementations)]
pub struct Task<'a, F: Field> {
    /// The factors of p + 1.
    pub group: &'a Group<'a>,
    /// The plan to follow.
    pub plan: &'a Plan<'a>,
    /// One exponent for each degree, from the plan's key space.
    pub exponents: &'a [i16],
    /// The source of points and coins.
    pub randomness: &'a mut dyn Randomness<F>,
    /// At least [`Plan::scratch`] elements, which the caller wipes.
    pub scratch: &'a mut [FieldElement<F>],
}

impl<F: Field> Task<'_, F> {
    /// Acts on a valid curve. The plan must not be one that [needs study](Plan::needs_study).
    pub fn evaluate(self, curve: &Curve<F>) -> Curve<F> {
        let mut curve = *curve;
        radical_walks::<F, false>(
            self.group,
            self.plan,
            &mut curve,
            self.exponents,
            self.randomness,
        );
        self.rounds(&curve)
    }

    /// The part of [`Self::evaluate`] that comes after the radical walks.
    pub(crate) fn rounds(self, curve: &Curve<F>) -> Curve<F> {
        let exponents = self.exponents;
        self.walk(curve, &mut |isogeny| isogeny.codomain(), &mut |walk| walk.follow_plan(exponents))
    }

    /// Sets up a walk, lets `drive` move it, and returns the curve that it reached.
    pub(crate) fn walk(
        self,
        &curve: &Curve<F>,
        codomain: CodomainFormula<'_, F>,
        drive: &mut dyn FnMut(&mut Walk<'_, F>),
    ) -> Curve<F> {
        let Self { group, plan, randomness, scratch, .. } = self;
        let mut walk = Walk { group, plan, randomness, codomain, scratch, curve };
        drive(&mut walk);
        walk.curve
    }
}

//! The state of an action in progress, which every evaluator shares.

use csidh_curve::Curve;
use csidh_fp::{Field, FieldElement};
use csidh_isogeny::Isogeny;
use csidh_plan::{Group, Plan};

use crate::Randomness;

/// Computes the curve that an isogeny leads to.
pub(crate) type CodomainFormula<'a, F> = &'a mut dyn FnMut(&mut Isogeny<'_, F>) -> Curve<F>;

/// An action in progress.
pub(crate) struct Walk<'a, F: Field> {
    pub(crate) group: &'a Group<'a>,
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) randomness: &'a mut dyn Randomness<F>,
    pub(crate) codomain: CodomainFormula<'a, F>,
    pub(crate) scratch: &'a mut [FieldElement<F>],
    /// The curve reached so far.
    pub(crate) curve: Curve<F>,
}

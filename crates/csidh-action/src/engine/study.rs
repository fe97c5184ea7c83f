//! The study evaluators that take a point as well as a curve.

use csidh_curve::Point;
use csidh_fp::{Field, FieldElement};
use csidh_isogeny::two_torsion_point;
use csidh_plan::Plan;

use super::{Engine, FieldEngine};
use crate::bytes::{checked_element, element, read_curve};
use crate::memory::wiping_stack;
use crate::{Stream, study};

/// Finds, checks and uses the points of `full-torsion` and `two-torsion-vartime`.
pub trait Study {
    /// The smallest u whose two Elligator points have full order on a public curve.
    fn find_full_torsion_vartime(&self, curve: &[u8]) -> Option<u64>;

    /// Whether the two Elligator points of any `u` have full order on a public curve.
    fn is_full_torsion_vartime(&self, curve: &[u8], u: u64) -> bool;

    /// Runs the `full-torsion` action from a known `u`, so that it need not search for one.
    fn act_full_torsion(&self, plan: &Plan<'_>, curve: &mut [u8], u: u64, exponents: &[i16]);

    /// Writes the x of a 2-torsion point of a surface curve.
    fn two_torsion(&self, curve: &[u8], x: &mut [u8]);

    /// Whether any public `x` is below p and a root of x² + Ax + 1.
    fn is_two_torsion(&self, curve: &[u8], x: &[u8]) -> bool;

    /// Runs the `two-torsion-vartime` action from a known 2-torsion point, and replaces that point
    /// by its image.
    fn act_two_torsion_vartime(
        &self,
        plan: &Plan<'_>,
        curve: &mut [u8],
        x: &mut [u8],
        exponents: &[i16],
    );
}

impl<F: Field, const RADICALS: bool> Study for FieldEngine<F, RADICALS> {
    fn find_full_torsion_vartime(&self, curve: &[u8]) -> Option<u64> {
        F::enter(|| study::find_full_torsion_vartime::<F>(self.group, &read_curve(curve)))
    }

    fn is_full_torsion_vartime(&self, curve: &[u8], u: u64) -> bool {
        F::enter(|| study::is_full_torsion_vartime::<F>(self.group, &read_curve(curve), u))
    }

    fn act_full_torsion(&self, plan: &Plan<'_>, curve: &mut [u8], u: u64, exponents: &[i16]) {
        let plan = self.variant(plan);
        F::enter(|| {
            wiping_stack::<F>(&mut || {
                let randomness = &mut Stream::for_points(plan, exponents, curve, &[]);
                let start = &read_curve::<F>(curve);
                let image = study::full_torsion(self.group, plan, start, u, exponents, randomness);
                image.to_coefficient().write_bytes(curve);
            })
        });
    }

    fn two_torsion(&self, curve: &[u8], x: &mut [u8]) {
        F::enter(|| two_torsion_point(&read_curve::<F>(curve)).to_x().write_bytes(x));
    }

    fn is_two_torsion(&self, curve: &[u8], x: &[u8]) -> bool {
        let is_root = |x: FieldElement<F>| -> bool {
            ((element::<F>(curve) + x) * x + FieldElement::ONE).is_zero().into()
        };
        F::enter(|| checked_element::<F>(x).is_ok_and(is_root))
    }

    fn act_two_torsion_vartime(
        &self,
        plan: &Plan<'_>,
        curve: &mut [u8],
        x: &mut [u8],
        exponents: &[i16],
    ) {
        let plan = self.variant(plan);
        F::enter(|| {
            wiping_stack::<F>(&mut || {
                let (start, point) = (&read_curve::<F>(curve), &mut Point::from_x(element(x)));
                let randomness = &mut Stream::for_points(plan, exponents, curve, &[]);
                let image = study::by_planned_codomain_vartime(
                    self.group, plan, start, point, exponents, randomness,
                );
                image.to_coefficient().write_bytes(curve);
                point.to_x().write_bytes(x);
            })
        });
    }
}

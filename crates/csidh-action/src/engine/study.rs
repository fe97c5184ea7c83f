//! The study evaluators that take a point as well as a curve.

use csidh_curve::Point;
use csidh_fp::{Field, FieldElement};
use csidh_isogeny::two_torsion_point;
use csidh_plan::Plan;

use super::FieldEngine;
use crate::bytes::{checked_element, element, read_curve};
use crate::study;

/// Finds, checks and uses the points of `full-torsion` and `two-torsion-vartime`.
pub trait Study: Sync {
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

impl<F: Field, const RADICALS: bool> Study for FieldEngine<F, RADICALS, true> {
    fn find_full_torsion_vartime(&self, curve: &[u8]) -> Option<u64> {
        F::enter(|| study::find_full_torsion_vartime::<F>(self.group, &read_curve(curve)))
    }

    fn is_full_torsion_vartime(&self, curve: &[u8], u: u64) -> bool {
        F::enter(|| study::is_full_torsion_vartime::<F>(self.group, &read_curve(curve), u))
    }

    fn act_full_torsion(&self, plan: &Plan<'_>, curve: &mut [u8], u: u64, exponents: &[i16]) {
        self.act_by((self.group, plan), curve, exponents, &[], &mut |task, curve| {
            study::full_torsion(task, curve, u)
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
        self.act_by((self.group, plan), curve, exponents, &[], &mut |task, curve| {
            let point = &mut Point::from_x(element(x));
            let image = study::by_planned_codomain_vartime(task, curve, point);
            point.to_x().write_bytes(x);
            image
        });
    }
}

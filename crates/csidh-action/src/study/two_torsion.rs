//! Heo, Kim, Yoon, Park and Hong, *Optimized CSIDH Implementation Using a 2-torsion Point*.

use csidh_curve::{Curve, Point};
use csidh_fp::Field;

use crate::Task;
use crate::walk::CodomainFormula;

/// The action by whichever codomain formula the plan names, as that paper compares them.
///
/// The 2-torsion formula reads each curve from the image of `point`, which must be a root of
/// x² + Ax + 1 and is replaced by its image. The other formulas ignore the point.
pub fn by_planned_codomain_vartime<F: Field>(
    task: Task<'_, F>,
    curve: &Curve<F>,
    point: &mut Point<F>,
) -> Curve<F> {
    let (formula, exponents) = (task.plan.codomain, task.exponents);
    let codomain: CodomainFormula<'_, F> = &mut |isogeny| isogeny.codomain_by(formula, point);
    task.walk(curve, codomain, &mut |walk| walk.follow_plan(exponents))
}

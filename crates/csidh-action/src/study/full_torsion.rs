//! Chi-Domínguez and Rodríguez-Henríquez, *Optimal strategies for CSIDH*, section 5.3: with bounds
//! of 1 and points of full order, the action is one round that cannot fail.

use csidh_curve::{Curve, Point};
use csidh_fp::{Field, FieldElement};
use csidh_plan::{Factor, Group};

use crate::{Randomness, Task};

/// The action from the points that Elligator makes of `u`.
///
/// If they have full order, the first round takes every step. The action then does the same
/// operations for every key, and reads nothing from the task's randomness.
pub fn full_torsion<F: Field>(task: Task<'_, F>, curve: &Curve<F>, u: u64) -> Curve<F> {
    let Task { group, plan, exponents, randomness, scratch } = task;
    let randomness = &mut GivenFirstPoints { u: Some(u), randomness };
    Task { group, plan, exponents, randomness, scratch }.rounds(curve)
}

/// Gives the first round the points of `u`, and leaves every other choice to real randomness.
struct GivenFirstPoints<'a, F: Field> {
    u: Option<u64>,
    randomness: &'a mut dyn Randomness<F>,
}

impl<F: Field> Randomness<F> for GivenFirstPoints<'_, F> {
    fn points(&mut self, curve: &Curve<F>) -> [Point<F>; 2] {
        match self.u.take() {
            Some(u) => points_of(curve, u),
            None => self.randomness.points(curve),
        }
    }

    fn below(&mut self, limit: u64) -> u64 {
        self.randomness.below(limit)
    }
}

fn points_of<F: Field>(curve: &Curve<F>, u: u64) -> [Point<F>; 2] {
    curve.elligator(&FieldElement::from_u64(u))
}

/// The smallest u ≥ 2 whose points have full order on a valid public curve.
///
/// About one u in a hundred is suitable, even at 4096 bits. Only the curves of a toy prime may have none.
pub fn find_full_torsion_vartime<F: Field>(group: &Group<'_>, curve: &Curve<F>) -> Option<u64> {
    (2..1 << 16).find(|&u| is_full_torsion_vartime(group, curve, u))
}

/// Whether every odd degree divides the order of both points of `u`, on a valid public curve.
pub fn is_full_torsion_vartime<F: Field>(group: &Group<'_>, curve: &Curve<F>, u: u64) -> bool {
    // Nearly every failure is at a small degree, so both points are tried on those first.
    let degrees = group.odd_degrees();
    let (small, large) = degrees.split_at(degrees.len().div_ceil(8));
    let mut points = points_of(curve, u);
    points.iter_mut().for_each(|point| curve.remove_cofactor(point, group));
    [(small, large), (large, small)].into_iter().all(|(kept, removed)| {
        points.iter().all(|&point| has_order_without(curve, point, removed, kept))
    })
}

/// Whether a point's order is the product of `kept`, once the primes `removed` are taken out of it.
/// The product of both lists must kill the point.
fn has_order_without<F: Field>(
    curve: &Curve<F>,
    mut point: Point<F>,
    removed: &[Factor],
    kept: &[Factor],
) -> bool {
    curve.remove_factors(&mut point, removed);
    if kept.len() <= 1 {
        return kept.is_empty() || !bool::from(point.is_infinity());
    }
    let (small, large) = kept.split_at(kept.len() / 2);
    has_order_without(curve, point, large, small) && has_order_without(curve, point, small, large)
}

//! The evaluators that exist for comparison with their papers, where they need code of their own.

mod fixed_round;
mod full_torsion;
mod tate;
mod two_torsion;

use csidh_curve::{Curve, Point};
use csidh_fp::Field;
use csidh_isogeny::two_torsion_point;
use csidh_plan::{Codomain, Group, Plan, Rounds};

use crate::Randomness;
use crate::evaluate::rounds;

pub use fixed_round::fixed_round;
pub use full_torsion::{find_full_torsion_vartime, full_torsion, is_full_torsion_vartime};
pub use two_torsion::by_planned_codomain_vartime;

/// Runs the rounds of any plan, by calling the function that its evaluator needs.
pub(crate) fn any_rounds<F: Field>(
    group: &Group<'_>,
    plan: &Plan<'_>,
    curve: &Curve<F>,
    exponents: &[i16],
    randomness: &mut dyn Randomness<F>,
) -> Curve<F> {
    match (plan.evaluator.description().rounds, plan.codomain) {
        (Rounds::Fixed, _) => fixed_round(group, plan, curve, exponents, randomness).0,
        (Rounds::FullTorsion, _) => match find_full_torsion_vartime(group, curve) {
            Some(u) => full_torsion(group, plan, curve, u, exponents, randomness),
            // A toy curve may have no such points. Random ones then follow the same plan.
            None => rounds(group, plan, curve, exponents, randomness),
        },
        (Rounds::Optimal | Rounds::Simba { .. }, Codomain::Edwards) => {
            rounds(group, plan, curve, exponents, randomness)
        }
        (Rounds::Optimal | Rounds::Simba { .. }, Codomain::Original) => {
            let unused = &mut { Point::INFINITY };
            by_planned_codomain_vartime(group, plan, curve, unused, exponents, randomness)
        }
        (Rounds::Optimal | Rounds::Simba { .. }, Codomain::TwoTorsion) => {
            let point = &mut two_torsion_point(curve);
            by_planned_codomain_vartime(group, plan, curve, point, exponents, randomness)
        }
    }
}

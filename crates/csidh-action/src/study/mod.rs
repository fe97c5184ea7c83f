//! The evaluators that exist for comparison with their papers, where they need code of their own.

mod fixed_round;
mod full_torsion;
mod tate;
mod two_torsion;

use csidh_curve::{Curve, Point};
use csidh_fp::Field;
use csidh_isogeny::two_torsion_point;
use csidh_plan::{Codomain, Rounds};

use crate::Task;

pub use fixed_round::fixed_round;
pub use full_torsion::{find_full_torsion_vartime, full_torsion, is_full_torsion_vartime};
pub use two_torsion::by_planned_codomain_vartime;

/// Runs the rounds of any plan, by calling the function that its evaluator needs.
pub(crate) fn any_rounds<F: Field>(task: Task<'_, F>, curve: &Curve<F>) -> Curve<F> {
    match (task.plan.evaluator.description().rounds, task.plan.codomain) {
        (Rounds::Fixed, _) => fixed_round(task, curve).0,
        (Rounds::FullTorsion, _) => match find_full_torsion_vartime(task.group, curve) {
            Some(u) => full_torsion(task, curve, u),
            // A toy curve may have no such points. Random ones then follow the same plan.
            None => task.rounds(curve),
        },
        (Rounds::Optimal | Rounds::Simba { .. }, Codomain::Edwards) => task.rounds(curve),
        (Rounds::Optimal | Rounds::Simba { .. }, Codomain::Original) => {
            by_planned_codomain_vartime(task, curve, &mut { Point::INFINITY })
        }
        (Rounds::Optimal | Rounds::Simba { .. }, Codomain::TwoTorsion) => {
            by_planned_codomain_vartime(task, curve, &mut two_torsion_point(curve))
        }
    }
}

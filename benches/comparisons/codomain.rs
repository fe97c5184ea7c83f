//! Compares three formulas for the codomain of an isogeny, after Heo, Kim, Yoon, Park and Hong.

use csidh_curve::{Curve, OneOf};
use csidh_fp::count::measure;
use csidh_fp::{Field, FieldElement};
use csidh_isogeny::{Isogeny, two_torsion_point};
use csidh_params::{Set, Visitor, for_each_set};
use csidh_plan::planner::Planner;
use csidh_plan::{Codomain, Evaluator, Split};
use subtle::ConstantTimeEq;

use crate::common::{self, Action, base_curve, kernel_and_point};
use crate::published::TWO_TORSION_CYCLES;
use crate::race::{Counted, race};
use crate::table::{Table, ratio};

const SET: &str = "heo-512";
const FORMULAS: [Codomain; 3] = [Codomain::Original, Codomain::TwoTorsion, Codomain::Edwards];

pub(crate) fn section() {
    let Some(set) = common::set(SET) else { return };
    for_each_set(&mut ByDegree);
    per_action(set);
}

struct ByDegree;

impl Visitor for ByDegree {
    fn visit<F: Field>(&mut self, set: &'static Set) {
        // The constant condition keeps `by_degree` from being compiled for other sizes of field.
        if const { F::BITS == 511 } && set.name == SET {
            by_degree::<F>(set);
        }
    }
}

fn by_degree<F: Field>(set: &Set) {
    let mut table = Table::new(
        "The image curve alone, from the kernel's multiples:",
        0,
        "degree | original | 2-torsion | Edwards",
    );
    let curve: Curve<F> = base_curve(set);
    let two_torsion = two_torsion_point(&curve);
    let shown = [3, 5, 7, 11, 13, 31, 101, 373];
    for degree in set.group.degrees.iter().filter(|degree| shown.contains(&degree.prime)) {
        let (kernel, _) = kernel_and_point(set, degree);
        let split = Split::velu(degree.prime);
        let mut scratch = vec![FieldElement::ZERO; split.scratch()];
        let mut isogeny = Isogeny::new(&curve, &kernel, OneOf::only(degree), split, &mut scratch);
        let expected = isogeny.codomain().to_coefficient();
        let cost = |formula| {
            let mut image = curve;
            let counts = measure(|| image = isogeny.codomain_by(formula, &mut { two_torsion }));
            assert!(bool::from(image.to_coefficient().ct_eq(&expected)), "{formula:?} disagrees");
            format!("{}M + {}S", counts.mul, counts.sqr)
        };
        table.row([degree.prime.to_string()].into_iter().chain(FORMULAS.map(cost)));
    }
}

fn per_action(set: &'static Set) {
    const LAPS: u32 = 48;
    let action = Action::on(set, "original").by(Evaluator::Vartime);
    let plans = FORMULAS.map(|formula| {
        Planner::velu_only(set.group, formula).plan(&action.definition(), Evaluator::Vartime)
    });
    let [original, two_torsion, edwards] = plans.each_ref().map(|plan| plan.as_plan());
    let fast_two_torsion = action.by(Evaluator::TwoTorsionVartime).plan;
    let [baseline, computed, exchanged] = TWO_TORSION_CYCLES.map(Some);
    // Each row holds a name, a plan, whether the 2-torsion point is given, and the paper's cycles.
    let contenders = [
        ("original", original, false, baseline),
        ("2-torsion, point computed", two_torsion, false, computed),
        ("2-torsion, point exchanged", two_torsion, true, exchanged),
        ("Edwards", edwards, false, None),
        ("2-torsion with √élu (`two-torsion-vartime`)", fast_two_torsion, false, None),
        ("Edwards with √élu (`vartime`)", action.plan, false, None),
    ];

    let (study, mut point) = (set.study.expect("the set has a study evaluator"), set.base.to_vec());
    study.two_torsion(set.base, &mut point);
    let [counted, timed] = [Counted::Yes, Counted::No].map(|counted| {
        race(&contenders, LAPS, counted, |(_, plan, is_given, _), lap| {
            let (key, mut curve) = (action.key(lap), set.base.to_vec());
            if *is_given {
                study.act_two_torsion_vartime(plan, &mut curve, &mut point.clone(), &key);
            } else {
                set.act(plan, &mut curve, &key, &[]);
            }
            curve
        })
    });

    let mut table = Table::new(
        &format!("An action in variable time, as a ratio to the original formula's ({LAPS} laps):"),
        1,
        "formula | M+S | time | published time",
    );
    for (i, (formula, _, _, cycles)) in contenders.into_iter().enumerate().skip(1) {
        table.row([
            formula.into(),
            counted[i].count_over(&counted[0]).to_string(),
            timed[i].time_over(&timed[0]).to_string(),
            cycles.map(|cycles| ratio(cycles / TWO_TORSION_CYCLES[0])).unwrap_or_default(),
        ]);
    }
}

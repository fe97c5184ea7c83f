//! Checks counted field operations against the published costs and against the planner's model.

mod common;

use common::{key, key_space, set};
use csidh_curve::{Curve, OneOf, Point, PreparedPoint};
use csidh_fp::count::measure;
use csidh_fp::{FieldElement, Power};
use csidh_isogeny::Isogeny;
use csidh_isogeny::radical::{Length, four_walk, two_walk};
use csidh_params::Marker;
use csidh_params::markers::{Crads512, Csidh512};
use csidh_plan::planner::{Definition, Planner, Weights};
use csidh_plan::{Codomain, Evaluator, Group, Split};

type F = <Csidh512 as Marker>::Field;

const POINT: Point<F> = Point { x: FieldElement::ONE, z: FieldElement::ONE };
const CURVE: Curve<F> = Curve { a: FieldElement::ONE, c: FieldElement::ONE };

fn counted<T>(work: impl FnOnce() -> T) -> [u64; 2] {
    let counts = measure(|| drop(work()));
    [counts.mul, counts.sqr]
}

fn modelled(cost: impl Fn(&Weights) -> f64) -> [u64; 2] {
    let (mul, sqr) = (
        Weights { sqr: 0.0, ..Weights::COUNT },
        Weights { mul: 0.0, product: 0.0, ..Weights::COUNT },
    );
    [cost(&mul) as u64, cost(&sqr) as u64]
}

#[test]
fn curve_formulas_cost_what_they_say() {
    let multiple = PreparedPoint::new(POINT);
    assert_eq!(counted(|| multiple.add(&multiple, &multiple)), [4, 2]);
    assert_eq!(counted(|| CURVE.double(&multiple)), [4, 2]);
    assert_eq!(counted(|| CURVE.ladder(&POINT, &[5], 10)), [80, 40]);
    assert_eq!(counted(|| CURVE.contains(&POINT)), [5, 2]);
    assert_eq!(counted(|| CURVE.elligator(&FieldElement::ONE)), [7, 3]);
}

#[test]
fn the_model_has_the_exact_cost_of_short_and_long_runs_of_doublings() {
    for (count, each) in [(Group::LONG_RUN - 1, [4, 2]), (Group::LONG_RUN, [3, 2])] {
        let cost = |points| counted(|| CURVE.double_repeatedly(&mut [POINT; 2][..points], count));
        assert_eq!([0, 1].map(|i| cost(2)[i] - cost(1)[i]), each.map(|n| n * u64::from(count)));
        assert_eq!(cost(2), modelled(|w| w.doubling_setup(count) + 2.0 * w.doublings(count)));
    }
}

#[test]
fn the_model_has_the_exact_cost_of_chains_and_isogenies() {
    let degrees = Csidh512::SET.group.degrees;
    for batch in degrees.chunks(1).chain(degrees.chunks(3)) {
        let degree = OneOf::select(batch, 0);
        assert_eq!(
            counted(|| CURVE.remove_factor(&mut { POINT }, &degree)),
            modelled(|w| w.chain(batch))
        );

        let largest = batch[batch.len() - 1].prime;
        let pairs = (largest / 4) as u16;
        let babies = 2..=(pairs / 2).min(batch[0].prime as u16 / 2).min(13);
        let both = |baby| [false, true].map(|paired| Split::new(baby, pairs / baby, paired, batch));
        for split in babies.flat_map(both).chain([Split::velu(largest)]) {
            let mut scratch = vec![FieldElement::ZERO; split.scratch()];
            let kernel = counted(|| Isogeny::new(&CURVE, &POINT, degree, split, &mut scratch));
            assert_eq!(kernel, modelled(|w| w.isogeny_setup(split)), "{batch:?} {split:?}");

            let mut isogeny = Isogeny::new(&CURVE, &POINT, degree, split, &mut scratch);
            let push = counted(|| isogeny.push(&POINT));
            assert_eq!(push, modelled(|w| w.push(split)), "{batch:?} {split:?}");
            let plain = split.is_velu() && batch.len() == 1;
            assert!(!plain || push == [2 * u64::from(batch[0].prime - 1), 2]);

            let formulas = [Codomain::Edwards, Codomain::TwoTorsion, Codomain::Original];
            for &formula in &formulas[..if plain { 3 } else { 2 }] {
                let codomain = counted(|| isogeny.codomain_by(formula, &mut { POINT }));
                assert_eq!(
                    codomain,
                    modelled(|w| w.codomain(batch, split, formula)),
                    "{formula:?}"
                );
            }
        }
    }
}

/// Returns the mean M + S over seeded keys, and checks that the planner predicts it to within 3%.
fn mean(set_name: &str, space_name: &str, evaluator: Evaluator) -> f64 {
    let set = set(set_name);
    let planned = key_space(set, space_name);
    let plan = planned.plans.iter().find(|plan| plan.evaluator == evaluator).unwrap();
    // A variable-time evaluator's cost depends on the key, so its mean needs more keys.
    let keys = if evaluator.is_constant_time() { 16 } else { 100 };
    let act = |number| {
        set.integer_engine().act(plan, &mut set.base.to_vec(), &key(set, planned, number), &[])
    };
    let mean = counted(|| (0..keys).for_each(act)).iter().sum::<u64>() as f64 / f64::from(keys);

    let space = Definition::from(&planned.space);
    let predicted = Planner::new(set.group).predict(&space, plan, &Weights::COUNT).total;
    assert!(
        (predicted / mean - 1.0).abs() < 0.03,
        "{space_name} {evaluator:?}: {predicted} for {mean}"
    );
    mean
}

#[test]
fn actions_cost_what_is_predicted_and_no_more_than_in_the_papers() {
    assert!(mean("csidh-512", "oayt", Evaluator::Oayt) <= 814e3);
    assert!(mean("csidh-512", "mcr", Evaluator::Mcr) <= 1066e3);
    assert!(mean("csidh-512", "dummy-free", Evaluator::DummyFree) <= 1566e3);
    assert!(mean("csidh-512", "ctidh", Evaluator::Ctidh) <= 438e3);
    assert!(mean("csidh-512", "original", Evaluator::Vartime) <= 424e3);
    assert!(mean("csidh-512", "oayt-simba", Evaluator::OaytSimba) <= 858e3);
    assert!(
        mean("crads-512", "crads7", Evaluator::Radical) < mean("crads-512", "odd", Evaluator::Oayt)
    );
}

#[test]
#[ignore = "takes a minute"]
fn so_do_those_of_the_other_sets() {
    for (set, space, evaluator, most) in [
        ("csidh-1024", "oayt", Evaluator::Oayt, 782e3),
        ("csidh-1024", "mcr", Evaluator::Mcr, 967e3),
        ("csidh-1024", "dummy-free", Evaluator::DummyFree, 1411e3),
        ("csidh-1024", "ctidh", Evaluator::Ctidh, 391e3),
        ("csidh-1792", "mcr", Evaluator::Mcr, 1279e3),
        ("csidh-1792", "dummy-free", Evaluator::DummyFree, 1884e3),
        ("csidh-2048", "ctidh", Evaluator::Ctidh, 361e3),
        ("csurf-512", "csurf-50a", Evaluator::Vartime, 415e3),
        ("csurf-513", "csurf-137", Evaluator::Vartime, 431e3),
    ] {
        assert!(mean(set, space, evaluator) <= most, "{set}/{space}");
    }
}

#[test]
#[ignore = "takes a quarter of a minute"]
fn a_balanced_key_costs_what_is_predicted_and_less_than_a_signed_one() {
    let signed = mean("csidh-2048", "tuned-220", Evaluator::Ctidh);
    assert!(mean("csidh-2048", "balanced-224", Evaluator::Balanced) < 0.8 * signed);
}

#[test]
fn even_radical_steps_cost_what_the_model_says() {
    type Surface = <Crads512 as Marker>::Field;
    let curve = Curve::<Surface>::from_coefficient(FieldElement::ONE);
    let walks =
        [(two_walk as fn(_, _, _) -> _, 2, Power::SquareRoot), (four_walk, 4, Power::FourthRoot)];
    for (walk, degree, root) in walks {
        let cost = |bound| counted(|| walk(&curve, 0.into(), Length { steps: 1, bound }));
        let (with, without, power) = (cost(degree / 2), cost(0), counted(|| curve.a.pow(root)));
        assert_eq!(
            [0, 1].map(|i| with[i] - without[i] - power[i]),
            modelled(|w| w.radical_step(degree))
        );
    }
}

#[test]
fn validation_is_one_multiplication_by_the_order_on_every_curve() {
    let set = Csidh512::SET;
    let modelled = modelled(|w| w.whole_order(&set.group));
    let mut curve = set.base.to_vec();
    for _ in 0..3 {
        // Reading the curve takes 1M, and making a point of its hash 3M.
        let counted = counted(|| set.integer_engine().validate(&curve).unwrap());
        assert_eq!(counted, [modelled[0] + 4, modelled[1]]);
        set.act(&set.unbounded, &mut curve, &[1; 74], &[]);
    }
}

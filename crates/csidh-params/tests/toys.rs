//! The toy sets, exhaustively: every curve against the reference model's graph, and every
//! coefficient against point counting.

mod common;

use std::collections::BTreeMap;

use common::{all_keys, key_space, set, vectors};
use csidh_action::{Engine, FieldEngine, Invalid, Scratch};
use csidh_fp::{Fp, Prime};
use csidh_params::Set;
use csidh_plan::planner::{Definition, OwnedGroup, Planner};
use csidh_plan::{Codomain, Evaluator, Level, Plan, Rule};

const TOYS: [(&str, u64); 3] = [("toy-419", 419), ("toy-9239", 9239), ("toy-21839", 21839)];

/// For each curve, its neighbours forwards and backwards at each degree.
struct Graph(BTreeMap<u16, Vec<[u16; 2]>>);

impl Graph {
    fn of(set: &Set) -> Self {
        let rows: Vec<Vec<u16>> =
            serde_json::from_value(vectors("toy_graphs")[set.name].take()).unwrap();
        let before = |a, i: usize| rows.iter().find(|row| row[i] == a).unwrap()[0];
        let edges = |row: &[u16]| (1..row.len()).map(|i| [row[i], before(row[0], i)]).collect();
        Self(rows.iter().map(|row| (row[0], edges(row))).collect())
    }

    fn walk(&self, mut curve: u16, exponents: &[i16]) -> u16 {
        for (i, &exponent) in exponents.iter().enumerate() {
            (0..exponent.abs()).for_each(|_| curve = self.0[&curve][i][usize::from(exponent < 0)]);
        }
        curve
    }

    /// Checks a plan against the graph. It tries every key from every curve if there are few such
    /// pairs, and otherwise about 8000 pairs, spread evenly over the keys and the curves.
    fn check(&self, set: &Set, plan: &Plan<'_>, keys: &[Vec<i16>]) {
        let curves: Vec<u16> = self.0.keys().copied().collect();
        let stride = (curves.len() * keys.len()).div_ceil(8000);
        for (k, key) in keys.iter().enumerate() {
            for &start in curves.iter().skip(k % stride).step_by(stride) {
                let mut curve = start.to_le_bytes();
                set.act(plan, &mut curve, key, &[]);
                let context = (set.name, plan.evaluator, start, key);
                assert_eq!(u16::from_le_bytes(curve), self.walk(start, key), "{context:?}");
            }
        }
    }
}

#[test]
fn every_evaluator_walks_the_graph() {
    for (set, curves) in TOYS.map(|(name, _)| set(name)).into_iter().zip([27, 139, 195]) {
        let graph = Graph::of(set);
        assert_eq!(graph.0.len(), curves);
        for planned in set.key_spaces {
            let keys = all_keys(set, &planned.space);
            for plan in planned.plans.iter().chain([&set.unbounded]) {
                graph.check(set, plan, &keys);
            }
        }
    }
}

#[test]
fn evaluators_that_no_toy_key_space_names_walk_it_too() {
    let check = |set: &Set, planner: &Planner<'_>, space: &Definition, evaluator| {
        let keys = all_keys(set, &space.as_key_space());
        Graph::of(set).check(set, &planner.plan(space, evaluator).as_plan(), &keys);
    };
    let floor = set("toy-419");
    let planner = Planner::new(floor.group);
    let published = |name| Definition::from(&key_space(floor, name).space);
    check(floor, &planner, &published("mcr"), Evaluator::McrSimba);
    check(floor, &planner, &published("dummy-free"), Evaluator::DummyFreeSimba);
    for evaluator in [Evaluator::OaytSimba, Evaluator::FixedRound, Evaluator::FixedRoundVartime] {
        check(floor, &planner, &published("oayt"), evaluator);
    }
    check(floor, &planner, &Definition::new("", Rule::Signed, [(1, 1); 3]), Evaluator::FullTorsion);
    for evaluator in [Evaluator::Radical, Evaluator::RadicalVartime] {
        check(floor, &planner, &Definition { radical: 7, ..published("oayt") }, evaluator);
    }

    for surface in [set("toy-9239"), set("toy-21839")] {
        let odd = Definition::new("", Rule::Signed, [(1, 0), (1, 2), (1, 1), (1, 1), (1, 1)]);
        for codomain in [Codomain::Edwards, Codomain::Original, Codomain::TwoTorsion] {
            check(surface, &Planner::velu_only(surface.group, codomain), &odd, Evaluator::Vartime);
        }
    }
}

#[test]
fn too_few_fixed_rounds_still_give_the_right_curve() {
    let set = set("toy-419");
    let space = key_space(set, "oayt").space;
    let planned = Planner::new(set.group).plan(&Definition::from(&space), Evaluator::FixedRound);
    let plan = Plan { schedule: csidh_plan::Schedule::Fixed { rounds: 1 }, ..planned.as_plan() };
    Graph::of(set).check(set, &plan, &all_keys(set, &space));
}

/// Checks walks of radical 9-isogenies against Vélu's formulas. They need 9 to divide p + 1, which
/// holds for no toy set, so this test uses p = 2⁴ · 3² · 5 · 7 − 1.
#[test]
fn nine_walks_agree_with_velu_on_every_curve() {
    struct P;
    impl Prime<1> for P {
        const LIMBS: [u64; 1] = [5039];
        const WINDOW: usize = 2;
    }
    let owned =
        Box::leak(Box::new(OwnedGroup::new(13, Level::Surface, &[2, 2, 2, 3], &[2, 3, 5, 7])));
    let group = Box::leak(Box::new(owned.as_group()));
    let scratch = const { &[Scratch::of::<8>()] };
    let engine: &dyn Engine = &FieldEngine::<Fp<P, 1>, true, false> { group, position: 0, scratch };
    let planner = Planner::new(*group);
    let space = Definition { radical: 3, ..Definition::new("", Rule::Signed, [(1, 0), (1, 7)]) };
    let plans = [Evaluator::Radical, Evaluator::Vartime].map(|each| planner.plan(&space, each));

    let curves = (0..5039u16).map(u16::to_le_bytes);
    let curves: Vec<_> = curves.filter(|curve| engine.validate(curve).is_ok()).collect();
    assert_eq!(curves.len(), 83, "the class number of −5039");
    for start in curves {
        for exponent in -7..=7 {
            let [radical, velu] = plans.each_ref().map(|plan| {
                let mut curve = start;
                engine.act(&plan.as_plan(), &mut curve, &[0, exponent, 0, 0], &[]);
                curve
            });
            assert_eq!(radical, velu, "{start:?} {exponent}");
        }
    }
}

/// The quadratic character of each residue.
fn characters(p: u64) -> Vec<i32> {
    let mut characters = vec![-1; p as usize];
    (0..p).for_each(|x| characters[(x * x % p) as usize] = i32::from(x != 0));
    characters
}

#[test]
fn validation_agrees_with_point_counting() {
    for (name, p) in TOYS {
        let (set, chi) = (set(name), characters(p));
        // χ(x³ + Ax² + x) = χ(A + x + 1/x), so up to sign the trace of Frobenius is the sum of
        // χ(A + t), weighted by the number of x with x + 1/x = t.
        let inverse = |x: u64| (0..x).map(|k| k * p + 1).find(|n| n % x == 0).unwrap() / x;
        let mut weights = vec![0; p as usize];
        (1..p).for_each(|x| weights[((x + inverse(x)) % p) as usize] += 1);
        let twice = chi.repeat(2);
        let trace =
            |a: usize| -> i32 { weights.iter().zip(&twice[a..]).map(|(w, chi)| w * chi).sum() };

        for a in 0..=usize::from(u16::MAX) {
            let expected = if a >= p as usize {
                Err(Invalid::NotReduced)
            } else {
                match (twice[a + 2], twice[a + p as usize - 2], trace(a), set.group.level) {
                    (0, ..) | (_, 0, ..) => Err(Invalid::Singular),
                    (_, _, 0, Level::Floor) | (1, 1, 0, _) => Ok(()),
                    (-1, -1, 0, _) => Err(Invalid::OtherOrbit),
                    (_, _, 0, _) => Err(Invalid::Floor),
                    _ => Err(Invalid::Ordinary),
                }
            };
            assert_eq!(set.engine().validate(&(a as u16).to_le_bytes()), expected, "{name} {a}");
        }
    }
}

#[test]
fn the_minus_form_is_the_same_curve() {
    for (name, p) in &TOYS[1..] {
        let (set, p) = (set(name), *p);
        let graph = Graph::of(set);
        let mut accepted = 0;
        for a in 0..p {
            let mut curve = (a as u16).to_le_bytes();
            if set
                .conversions
                .from_minus_form(&mut curve)
                .and(set.engine().validate(&curve))
                .is_err()
            {
                continue;
            }
            accepted += 1;
            // The j-invariants 256(A² − 3)³/(A² − 4) and 256(a² + 3)³/(a² + 4) agree.
            let (plus, minus) = (u64::from(u16::from_le_bytes(curve)).pow(2) % p, a * a % p);
            let left = (plus + p - 3).pow(3) % p * (minus + 4) % p;
            assert_eq!(left, (minus + 3).pow(3) % p * (plus + p - 4) % p);
            assert!(a != 0 || curve == set.base);

            // Check the direction too: take Castryck and Decru's step of exponent +1 at degree 3,
            // whose kernel is a root of the 3-division polynomial, and compare it with ours.
            let chi = characters(p);
            let is_kernel = |&x: &u64| {
                let on_curve = chi[((x * x + a * x + p - 1) % p * x % p) as usize] == 1;
                on_curve && ((3 * x + 4 * a) * x % p * x % p * x + (p - 6) * x * x + p - 1) % p == 0
            };
            let x = (1..p).find(is_kernel).unwrap();
            let image = (a * x % p + 6 * (p * p - x * x - 1)) % p * x % p;
            let mut next = graph.walk(u16::from_le_bytes(curve), &[0, 1]).to_le_bytes();
            set.conversions.to_minus_form(&mut next);
            assert_eq!(u64::from(u16::from_le_bytes(next)), image);
        }
        assert_eq!(accepted, graph.0.len());
    }
}

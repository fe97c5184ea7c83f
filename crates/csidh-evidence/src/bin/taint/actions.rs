//! Traces the evaluators with the key, the randomness and the input curve all marked as secret.

use csidh_evidence::{Reach, Seeded, Sketch, keys};
use csidh_fp::valgrind::mark_secret;
use csidh_params::{PlannedKeySpace, SETS, Set};
use csidh_plan::{Evaluator, Level, Plan};

use crate::{assert_secret, case, secret};

/// Traces the constant-time evaluators: in full on the toy sets, and as sketches on the others. On
/// a set of more than `most_bits` bits, only the default plan is traced.
pub(crate) fn sketches(most_bits: u32) {
    assert!(SETS.iter().any(|set| !set.toy), "this build has no set to trace");
    for &set in SETS {
        if set.toy {
            every_plan(set);
            validation(set);
        } else if set.group.bits <= most_bits {
            Sketch::plans(set).into_iter().for_each(|plan| sketch(set, plan));
            conversions(set);
            validation(set);
        } else {
            sketch(set, &set.key_spaces[0].plans[0]);
        }
    }
}

/// Traces the default plan and the validation of the named set, or of `all` sets, in full. Returns
/// the number of sets.
pub(crate) fn whole_defaults(name: &str) -> usize {
    let sets = SETS.iter().filter(|set| name == "all" || name == set.name);
    let trace = |set: &&Set| {
        whole_plan(set, &set.key_spaces[0], &set.key_spaces[0].plans[0], 1);
        whole_validation(set);
    };
    sets.map(trace).count()
}

/// Traces the twist and the j-invariant of a secret curve, and its conversions to the forms that
/// other implementations use.
fn conversions(set: &Set) {
    let mut curve = secret_base(set);
    case(&format!("{} conversions", set.name), || {
        set.conversions.twist(&mut curve);
        if set.group.level == Level::Surface {
            set.conversions.to_minus_form(&mut curve);
        } else {
            set.conversions.to_montgomery_form(&mut curve);
            set.conversions.from_montgomery_form(&mut curve).unwrap();
        }
        set.conversions.to_j_invariant(&mut curve);
    });
    assert_secret(&curve);
}

/// Traces the validation of a secret curve. Above 1024 bits that takes seconds, so there it leaves
/// out the sets on the surface.
fn validation(set: &Set) {
    if set.group.bits <= 1024 || set.group.level == Level::Floor {
        whole_validation(set);
    }
}

fn whole_validation(set: &Set) {
    let curve = secret_base(set);
    case(&format!("{} validation", set.name), || set.engine().validate(&curve)).unwrap();
}

pub(crate) fn sketch(set: &'static Set, plan: &'static Plan<'static>) {
    let sketch = Sketch::new(set, plan, Reach::Cheapest);
    let name = format!("{} {}, sketched", set.name, plan.evaluator.name());
    trace(&name, set, plan, sketch.key(true), |curve, key, fresh| sketch.act(curve, key, fresh));
}

fn every_plan(set: &Set) {
    for planned in set.key_spaces {
        for plan in planned.plans.iter().filter(|plan| plan.evaluator.is_constant_time()) {
            // `balanced` has code of its own for a step that fails. Among this many keys, some do.
            whole_plan(
                set,
                planned,
                plan,
                if plan.evaluator == Evaluator::Balanced { 8 } else { 1 },
            );
        }
    }
}

fn whole_plan(set: &Set, planned: &PlannedKeySpace, plan: &Plan<'_>, keys: usize) {
    let name = format!("{}/{} {}", set.name, planned.space.name, plan.evaluator.name());
    let rng = &mut Seeded::new(&name);
    for _ in 0..keys {
        let key = keys::random(set, &planned.space, rng);
        trace(&name, set, plan, key, |curve, key, fresh| set.act(plan, curve, key, fresh));
    }
}

fn trace(
    name: &str,
    set: &Set,
    plan: &Plan<'_>,
    mut key: Vec<i16>,
    act: impl FnOnce(&mut [u8], &[i16], &[u8]),
) {
    // `full-torsion` searches its input curve for points, so that curve must be public.
    let searches = plan.evaluator.needs_public_curve();
    let mut curve = if searches { set.base.to_vec() } else { secret_base(set) };
    mark_secret(&mut key[..]);
    case(name, || act(&mut curve, &key, &secret([7; 32])));
    assert_secret(&curve);
}

fn secret_base(set: &Set) -> Vec<u8> {
    let mut curve = set.base.to_vec();
    mark_secret(&mut curve[..]);
    curve
}

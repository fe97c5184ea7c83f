//! Checks every evaluator and the validation of every enabled set against the reference model.

mod common;

use common::{exponents, hex, key_space, sets, vectors};
use csidh_params::Set;
use csidh_plan::{Evaluator, Plan};
use serde_json::Value;

fn cases(all: &Value, set: &Set) -> Vec<Value> {
    let cases = all[set.name].as_array().cloned().unwrap_or_default();
    assert!(!cases.is_empty(), "{} has no vectors: see docs/adding-a-prime.md", set.name);
    cases
}

/// Checks each case with each plan that can run it and that `wanted` accepts. The last argument of
/// `wanted` is the index of the case among those of its key space.
fn check_actions(wanted: impl Fn(&Set, &Plan<'_>, usize) -> bool) {
    let all = vectors("actions");
    let mut checked = 0;
    for set in sets() {
        let cases = cases(&all, set);
        for (i, case) in cases.iter().enumerate() {
            let number =
                cases[..i].iter().filter(|other| other["keyspace"] == case["keyspace"]).count();
            let exponents = exponents(set, case);

            // Most default key spaces have no vectors of their own, so the default also runs the
            // cases that name no key space, if their exponents fit it.
            let default = &set.key_spaces[0];
            let fits = bool::from(csidh_action::contains(&default.space, &exponents));
            let plans: Vec<&Plan<'_>> = match case["keyspace"].as_str() {
                Some(name) => key_space(set, name).plans.iter().collect(),
                None => {
                    [&set.unbounded].into_iter().chain(fits.then_some(&default.plans[0])).collect()
                }
            };
            for plan in plans.into_iter().filter(|plan| wanted(set, plan, number)) {
                let mut curve = hex(&case["curve"]);
                set.act(plan, &mut curve, &exponents, &[]);
                let (why, space, evaluator) =
                    (&case["why"], &case["keyspace"], plan.evaluator.name());
                assert!(curve == hex(&case["image"]), "{} {space} {evaluator}: {why}", set.name);
                checked += 1;
            }
        }
    }
    assert!(checked > 0, "no enabled set has a case for this test");
}

fn is_quick(set: &Set, plan: &Plan<'_>, number: usize) -> bool {
    match set.group.bits {
        _ if plan.evaluator == Evaluator::FixedRound => false,
        ..=513 => true,
        514..=1024 => number == 0,
        1025..=2048 => number == 0 && !plan.evaluator.is_constant_time(),
        _ => number == 0 && std::ptr::eq(plan, &set.unbounded),
    }
}

#[test]
fn quick_actions() {
    check_actions(is_quick);
}

#[test]
#[ignore = "takes minutes"]
fn slow_actions_up_to_2048_bits() {
    check_actions(|set, plan, number| set.group.bits <= 2048 && !is_quick(set, plan, number));
}

#[test]
#[ignore = "takes minutes"]
fn slow_actions_above_2048_bits() {
    check_actions(|set, plan, number| set.group.bits > 2048 && !is_quick(set, plan, number));
}

#[test]
#[cfg_attr(
    not(any(feature = "all-sets", feature = "csidh-2048", feature = "csidh-4096")),
    ignore = "needs a set with balanced keys"
)]
fn seeds_give_their_exponents() {
    let (all, mut checked) = (vectors("actions"), 0);
    for set in sets() {
        for case in cases(&all, set).iter().filter(|case| case["seed"].is_string()) {
            let space = &key_space(set, case["keyspace"].as_str().unwrap()).space;
            let mut drawn = vec![0; set.group.degrees.len()];
            csidh_action::sample(
                set.name,
                space,
                &hex(&case["seed"]).try_into().unwrap(),
                &mut drawn,
            );
            assert_eq!(drawn, exponents(set, case), "{}", set.name);
            checked += 1;
        }
    }
    assert!(checked > 0, "no enabled set has a case for this test");
}

#[test]
fn validation() {
    let all = vectors("validation");
    for set in sets() {
        assert_eq!(set.engine().validate(set.base), Ok(()), "{}", set.name);
        // toys.rs tries every coefficient of the toy sets.
        if set.toy {
            continue;
        }
        for case in cases(&all, set) {
            let verdict = set.engine().validate(&hex(&case["curve"]));
            assert_eq!(verdict.is_ok(), case["valid"], "{}: {}", set.name, case["why"]);
        }
    }
}

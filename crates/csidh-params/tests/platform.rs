//! A check that is short enough for an emulator: the backend, and a few vectors of every set.

mod common;

use common::{exponents, hex, key_space, vectors};
use csidh_fp::Backend;
use csidh_params::{SETS, Set};
use csidh_plan::Plan;
use serde_json::Value;

#[test]
fn the_backend_suits_the_processor() {
    let mut expected = vec!["portable"];
    #[cfg(all(target_arch = "x86_64", target_pointer_width = "64"))]
    {
        let has_adx = is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx");
        expected.extend(has_adx.then_some("x86_64-adx"));
        expected.extend(is_x86_feature_detected!("fma").then_some("x86_64-fma"));
        expected.extend(is_x86_feature_detected!("avx512ifma").then_some("x86_64-ifma"));
    }
    expected.extend(
        cfg!(all(target_arch = "aarch64", target_pointer_width = "64")).then_some("aarch64"),
    );
    assert_eq!(Vec::from_iter(Backend::supported().map(Backend::name)), expected);

    // `.ci/run` checks that this line names the right backend for the emulated processor.
    let largest = SETS.iter().max_by_key(|set| set.group.bits).expect("a set is enabled");
    println!("backend: {}", largest.engine().backend().name());
}

fn check(set: &Set, plan: &Plan<'_>, case: &Value) {
    let mut curve = hex(&case["curve"]);
    set.act(plan, &mut curve, &exponents(set, case), &[]);
    assert!(curve == hex(&case["image"]), "{}: {}", set.name, case["why"]);
}

/// Each enabled set of at most this size, with its vectors. A newly added prime has none yet.
fn sets(all: &Value, most_bits: u32) -> Vec<(&'static Set, &Vec<Value>)> {
    let enabled = SETS.iter().filter(|set| set.group.bits <= most_bits);
    let sets = Vec::from_iter(enabled.filter_map(|&set| Some((set, all[set.name].as_array()?))));
    assert!(!sets.is_empty(), "no enabled set has a case for this test");
    sets
}

#[test]
fn a_short_walk_of_every_set() {
    for (set, cases) in sets(&vectors("actions"), u32::MAX) {
        let case = cases.iter().rfind(|case| case["keyspace"].is_null()).unwrap();
        check(set, &set.unbounded, case);
    }
}

#[test]
fn a_whole_key_of_every_set_up_to_1024_bits() {
    for (set, cases) in sets(&vectors("actions"), 1024) {
        let case = cases.iter().find(|case| case["keyspace"].is_string()).unwrap();
        check(set, &key_space(set, case["keyspace"].as_str().unwrap()).plans[0], case);
        assert_eq!(set.engine().validate(&hex(&case["image"])), Ok(()), "{}", set.name);
    }
}

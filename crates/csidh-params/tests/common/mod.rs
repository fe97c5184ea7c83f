//! Access to the sets and the test vectors.

#![allow(dead_code, reason = "each test uses its own part")]

use std::sync::Once;

use csidh_fp::Backend;
use csidh_params::{PlannedKeySpace, SETS, Set};
use csidh_plan::KeySpace;
use serde_json::Value;

/// Reads a file of test vectors, and selects the backend that `CSIDH_BACKEND` names, if it is set.
/// An integer backend and a comma may come before a vector backend.
pub(crate) fn vectors(name: &str) -> Value {
    static CHOSEN: Once = Once::new();
    if let Ok(names) = std::env::var("CSIDH_BACKEND") {
        let force = |name| Backend::from_name(name).and_then(Backend::force).unwrap();
        CHOSEN.call_once(|| names.split(',').for_each(force));
    }
    let path = format!("{}/../../tests/vectors/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

pub(crate) fn hex(value: &Value) -> Vec<u8> {
    base16ct::lower::decode_vec(value.as_str().unwrap()).unwrap()
}

/// Returns the enabled sets. Panics if there are none, since a test would then check nothing.
pub(crate) fn sets() -> &'static [&'static Set] {
    assert!(!SETS.is_empty(), "no set is enabled: pass --features all-sets, or a set's name");
    SETS
}

pub(crate) fn set(name: &str) -> &'static Set {
    SETS.iter().find(|set| set.name == name).unwrap()
}

pub(crate) fn key_space(set: &'static Set, name: &str) -> &'static PlannedKeySpace {
    set.key_spaces.iter().find(|planned| planned.space.name == name).unwrap()
}

/// Samples a key from a seed that is derived from `number`.
pub(crate) fn key(set: &Set, planned: &PlannedKeySpace, number: u8) -> Vec<i16> {
    let mut exponents = vec![0; set.group.degrees.len()];
    csidh_action::sample(set.name, &planned.space, &[number; 32], &mut exponents);
    exponents
}

/// Every key of a toy's key space.
pub(crate) fn all_keys(set: &Set, space: &KeySpace<'_>) -> Vec<Vec<i16>> {
    let extend = |keys: Vec<Vec<i16>>, _| {
        keys.iter().flat_map(|key| (-5..=5).map(move |e| [key, &[e][..]].concat())).collect()
    };
    let mut keys = set.group.degrees.iter().fold(vec![vec![]], extend);
    keys.retain(|key| csidh_action::contains(space, key).into());
    assert_eq!(keys.len() as f64, space.bits.exp2().round());
    keys
}

/// The exponents of a case in `actions.json`, which leaves out the zeros at their end.
pub(crate) fn exponents(set: &Set, case: &serde_json::Value) -> Vec<i16> {
    let mut exponents: Vec<i16> = serde_json::from_value(case["exponents"].clone()).unwrap();
    exponents.resize(set.group.degrees.len(), 0);
    exponents
}

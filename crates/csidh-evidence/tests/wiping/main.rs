//! No call leaves anything on the stack that depends on its secret.
//!
//! A search for known bytes would miss the intermediate curves of a walk and the state of its
//! random generator. So each call runs with two different secrets, and the stack that it leaves
//! behind (the dead stack) must be the same byte for byte. That also shows that the wipes reach
//! below the deepest frame.

// Linux only: the stack is read through `/proc/self/mem`, which needs no `unsafe` and which the
// optimiser cannot see through.
#![cfg(target_os = "linux")]

mod applications;
mod calls;
mod entries;
mod generator;
#[path = "../../../../benches/common/painted_stack.rs"]
mod painted_stack;
mod report;
mod stack;

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use csidh_action::Stream;
use csidh_evidence::{Reach, Sketch};
use csidh_fp::Backend;
use csidh_nike::{AnySet, Csidh512};
use csidh_params::SETS;
use csidh_plan::Level;

use crate::report::Report;
use crate::stack::{keep, residue};

/// Locks the choice of backend and resets it to the fastest. The choice is global, and two runs are
/// comparable only if it stays the same between them.
fn lock_backend() -> MutexGuard<'static, ()> {
    static CHOOSING: Mutex<()> = Mutex::new(());
    let guard = CHOOSING.lock().unwrap_or_else(PoisonError::into_inner);
    Backend::use_fastest();
    guard
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes a minute without optimisation")]
fn an_action_leaves_nothing_on_any_set_or_backend() {
    let _choosing = lock_backend();
    for backend in Backend::ALL.into_iter().filter(|backend| backend.is_supported()) {
        backend.force().unwrap();
        for &set in SETS.iter().filter(|set| !set.toy) {
            for plan in Sketch::plans(set) {
                let sketch = Sketch::new(set, plan, Reach::Deepest);
                let curve = Cell::new(set.base.to_vec());
                let left = residue(&[sketch.key(false), sketch.key(true)], &[], |key| {
                    let mut bytes = curve.take();
                    bytes.copy_from_slice(set.base);
                    sketch.act(&mut bytes, key, &[]);
                    if set.group.level == Level::Surface && plan.radical_walks.len() > 1 {
                        set.conversions.to_minus_form(&mut bytes);
                    }
                    curve.set(bytes);
                });
                assert_eq!(left, 0, "{} {} on {}", set.name, plan.evaluator.name(), backend.name());
            }
        }
    }
}

#[test]
fn every_public_function_that_handles_a_secret_leaves_nothing() {
    let _choosing = lock_backend();
    let mut report = Report::default();
    calls::exchanges(&mut report);
    calls::others(&mut report, Csidh512);
    calls::others(&mut report, AnySet::from(Csidh512));
    applications::plain(&mut report);
    applications::hybrid(&mut report);

    let mut faults = report.untidy;
    faults.extend(entries::faults(&entries::of_the_library(), &report.checked));
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_planted_copy_and_a_bare_hash_are_noticed() {
    let seeds = [[1_u8; 32], [2; 32]];
    assert_eq!(residue(&seeds, &[], |seed| keep!(seed.len())), 0);
    assert!(residue(&seeds, &[], |seed| keep!(*seed)) >= 32);
    // The hasher zeroizes its state, but not the temporaries of its permutation.
    assert!(residue(&seeds, &[], |seed| keep!(Stream::new("", &[seed]).next_u64())) > 0);
}

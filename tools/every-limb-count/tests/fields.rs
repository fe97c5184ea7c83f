//! Every backend that this processor runs, against big integers, at each limb count.
//!
//! `LIMBS=1-64 cargo test -p every-limb-count`

#![allow(unreachable_pub, reason = "`vector_field!` defines a public type")]

#[path = "../../../crates/csidh-fp/tests/suite/mod.rs"]
mod suite;

extern crate csidh_fp;

fn check<F: csidh_fp::Field>() {
    let backends = suite::on_each_backend::<F>(suite::routines::<F>);
    assert!(!backends.is_empty(), "this processor cannot run the field");
}

include!(concat!(env!("OUT_DIR"), "/fields.rs"));

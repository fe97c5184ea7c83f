//! Every backend that this processor runs, against big integers, at each limb count.
//!
//! `LIMBS=1-64 cargo test -p every-limb-count`

#![allow(unreachable_pub, reason = "`vector_field!` defines a public type")]

extern crate csidh_fp;

fn check<F: csidh_fp::Field>() {
    let backends = csidh_checks::on_each_backend::<F>(csidh_checks::routines::<F>);
    assert!(!backends.is_empty(), "this processor cannot run the field");
}

include!(concat!(env!("OUT_DIR"), "/fields.rs"));

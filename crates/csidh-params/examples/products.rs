//! Multiplies on each x86-64 backend, between two marks, and names the calls in order.
//!
//! `scripts/x86_64_routines.py` traces this program and cuts the trace at the marks.

use std::hint::black_box;

use csidh_fp::rows::set_products;
use csidh_fp::{Backend, Field, FieldElement};
use csidh_params::markers::{Csidh512, Csidh1024, Csidh2048};
use csidh_params::{Marker, Set, Visitor};

#[inline(never)]
fn mark() {
    black_box(0);
}

/// Computes `count` products at once.
#[inline(never)]
fn trace<F: Field>(set: &str, count: usize) {
    F::enter(|| {
        let (a, b) = &black_box((FieldElement::<F>::ONE, FieldElement::<F>::ONE));
        let row = &mut [FieldElement::ZERO; 4][..count];
        // The first product also asks what the processor supports, so it is left out.
        set_products(black_box(&mut *row), |_| a, |_| b);
        mark();
        set_products(black_box(row), |_| a, |_| b);
        mark();
    });
    println!("{set} {} {count}", F::backend().name());
}

struct Trace;

impl Visitor for Trace {
    fn visit<F: Field>(&mut self, set: &'static Set) {
        for backend in [Backend::Portable, Backend::Assembly, Backend::Fma] {
            backend.force().expect("this processor has ADX and FMA");
            let counts = if backend == Backend::Fma { &[1, 2, 4][..] } else { &[1] };
            if F::backend() == backend {
                counts.iter().for_each(|&count| trace::<F>(set.name, count));
            }
        }
    }
}

fn main() {
    Csidh512::for_each_field(&mut Trace);
    Csidh1024::for_each_field(&mut Trace);
    Csidh2048::for_each_field(&mut Trace);
}

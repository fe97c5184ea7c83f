//! Calls each routine once on each backend, between two marks, and names the calls in order.
//!
//! `scripts/aarch64_routines.py` traces this program and cuts the trace at the marks.

use std::hint::black_box;

use csidh_fp::rows::{Term, set_sums};
use csidh_fp::{Backend, Field, FieldElement, Fp, Prime};

/// An odd modulus whose limbs look random, so that the compiler finds no shortcut in them.
struct Typical;

impl<const N: usize> Prime<N> for Typical {
    const LIMBS: [u64; N] = {
        let (mut limbs, mut i) = ([0; N], 0);
        while i < N {
            limbs[i] = 0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(i as u32 + 1) | 3;
            i += 1;
        }
        limbs[N - 1] = limbs[N - 1] >> 1 | 1 << 62;
        limbs
    };
    const WINDOW: usize = 1;
}

#[inline(never)]
fn mark() {
    black_box(0);
}

#[inline(never)]
fn marked<T>(call: impl FnOnce() -> T) {
    mark();
    black_box(&call());
    mark();
}

fn trace<F: Field>() {
    let (a, b) = &black_box((FieldElement::<F>::ONE, FieldElement::new(F::radix())));
    marked(|| a * b);
    marked(|| a.square());
    marked(|| a + b);
    marked(|| a - b);
    // A sum of one term is an unreduced product and its reduction.
    marked(|| set_sums(black_box(&mut [FieldElement::ZERO]), |_| 1, |_, _| Term::Product(a, b)));
    for routine in ["mul", "square", "add", "sub", "sum"] {
        println!("{} {routine} {}", a.words().len(), Backend::for_integers().name());
    }
}

fn main() {
    for backend in [Backend::Assembly, Backend::Portable] {
        backend.force().expect("this processor runs the assembly");
        trace::<Fp<Typical, 8>>();
        trace::<Fp<Typical, 9>>();
        trace::<Fp<Typical, 16>>();
        trace::<Fp<Typical, 28>>();
        trace::<Fp<Typical, 32>>();
        trace::<Fp<Typical, 48>>();
        trace::<Fp<Typical, 64>>();
    }
}

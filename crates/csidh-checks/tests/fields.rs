//! Checks the field of every enabled prime against big integers, on each backend.

use std::cell::RefCell;
use std::process::ExitCode;

use csidh_checks::{
    Model, ROW, factors, for_all, integer, limbs, on_each_backend, pack, routines, with_words,
};
use csidh_fp::rows::{Term, add_sums, set_products, set_squares, set_sums};
use csidh_fp::{Backend, Encoding, Field, FieldElement, MAX_TERMS, Power};
use csidh_params::{SETS, Set, Visitor, for_each_field};
use libtest_mimic::{Arguments, Completion, Trial};
use num_bigint::BigUint;
use proptest::collection::vec;

/// A test that runs a function, which is generic over the field, on every set and backend.
macro_rules! on_every_field {
    ($check:ident) => {
        Trial::test(concat!("every_field::", stringify!($check)), || {
            struct Runs(Vec<(&'static str, Backend)>);
            impl Visitor for Runs {
                fn visit<F: Field>(&mut self, set: &'static Set) {
                    let backends = on_each_backend::<F>($check::<F>);
                    self.0.extend(backends.into_iter().map(|backend| (set.name, backend)));
                }
            }
            let mut runs = Runs(Vec::new());
            for_each_field(&mut runs);
            assert_none_left_out(&runs.0);
            Ok(())
        })
    };
}

/// This harness can report at run time that it skipped a test.
fn main() -> ExitCode {
    let tests = vec![
        on_every_field!(routines),
        on_every_field!(encodings),
        on_every_field!(powers),
        on_every_field!(inverses),
        on_every_field!(legendre_symbols),
        Trial::ignorable_test("the_twin_has_the_limbs_of_the_routines", || Ok(compare_with_twin())),
    ];
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

fn assert_none_left_out(runs: &[(&str, Backend)]) {
    for set in SETS {
        for backend in Backend::ALL.into_iter().filter(|backend| backend.is_supported()) {
            assert!(runs.contains(&(set.name, backend)), "{} left out {backend:?}", set.name);
        }
    }
}

/// Every result of the IFMA backend has the very limbs that its twin computes.
fn compare_with_twin() -> Completion {
    struct Compare(usize);
    impl Visitor for Compare {
        fn visit<F: Field>(&mut self, set: &'static Set) {
            if const { matches!(F::FORMAT.encoding, Encoding::Unsigned { .. }) } {
                self.0 += 1;
                for_all(12, vec(Model::of::<F>().words(), ROW + 1), &|words| {
                    let results = RefCell::new(Vec::new());
                    let backends = on_each_backend::<F>(|| {
                        results.borrow_mut().push(every_result::<F>(&words))
                    });
                    let results = results.into_inner();
                    assert_eq!(backends, [Backend::Ifma, Backend::IfmaTwin]);
                    assert!(results[0] == results[1], "{}", set.name);
                });
            }
        }
    }
    if !Backend::Ifma.is_supported() {
        return Completion::ignored_with("this processor has no AVX-512 IFMA");
    }
    let mut compared = Compare(0);
    for_each_field(&mut compared);
    assert_eq!(compared.0, SETS.len());
    Completion::Completed
}

/// The words that each field routine makes of these elements, in every number of ways.
fn every_result<F: Field>(words: &[Vec<u64>]) -> Vec<Vec<u64>> {
    let (x, [a, b]) = (factors::<F>(words), [0, 1].map(|i| with_words::<F>(&words[i])));
    let [mut products, mut squares, mut set, mut added] = [[a; ROW]; 4];
    set_products(&mut products, |i| &x[i], |i| &x[i + 1]);
    set_squares(&mut squares, |i| &x[i]);
    set_sums(&mut set, |i| i, |i, j| Term::Product(&x[i], &x[j]));
    add_sums(&mut added, |_| MAX_TERMS, |i, j| Term::Product(&x[i], &x[j % ROW]));
    let carried = [&products[..], &squares, &set, &added, &[a + b, a - b, x[0].carried()]].concat();
    let mut loose = vec![[a.loose_add(&b), a.loose_sub(&b)], a.sum_and_difference(&b).0[0]];
    // The other operations on packed pairs only move limbs, or use the routines above.
    loose.extend(pack::<F, _, 1>(&[a, b]).sum_and_difference().unpack().0);
    loose.extend(pack::<F, _, 2>(&products).sum_and_difference().unpack().0);
    carried
        .iter()
        .map(|x| x.words())
        .chain(loose.as_flattened().iter().map(|x| x.words()))
        .map(Vec::from)
        .collect()
}

fn element<F: Field>(value: &BigUint) -> FieldElement<F> {
    FieldElement::from_limbs(&limbs::<F>(value))
}

fn value<F: Field>(element: FieldElement<F>) -> BigUint {
    let mut bytes = vec![0; FieldElement::<F>::BYTES];
    element.write_bytes(&mut bytes);
    BigUint::from_bytes_le(&bytes)
}

fn encodings<F: Field>() {
    let p = integer(F::P);
    let read = |integer: &BigUint| {
        let mut bytes = integer.to_bytes_le();
        bytes.resize(FieldElement::<F>::BYTES, 0);
        FieldElement::<F>::from_bytes(&bytes).into_option().map(value)
    };
    for_all(40, Model::of::<F>().reduced(), &|x| {
        assert_eq!(read(&x), Some(x.clone()));
        assert_eq!(read(&(&x + &p)), None);
        assert_eq!(value(-element::<F>(&x).times(432)), (&p - &x) * 432u32 % &p);
    });
}

fn powers<F: Field>() {
    let p = integer(F::P);
    let divides = |n: u8| (&p + 1u8) % n == BigUint::ZERO;
    let power = |x: FieldElement<F>, n: u32| value(x).pow(n) % &p;
    for_all(2, Model::of::<F>().reduced(), &|x| {
        let (x, square) = (element::<F>(&x), element::<F>(&(&x * &x % &p)));
        assert_eq!(value(square.sqrt()), value(square).modpow(&((&p + 1u8) / 4u8), &p));
        assert_eq!(value(square.pow(Power::InverseSquareRoot) * square), value(square.sqrt()));
        if divides(8) {
            assert_eq!(power(square.pow(Power::FourthRoot), 4), value(square));
        }
        let roots = [
            (Power::CubeRoot, 3),
            (Power::FifthRoot, 5),
            (Power::SeventhRoot, 7),
            (Power::NinthRoot, 9),
        ];
        for (root, n) in roots.into_iter().filter(|&(_, n)| divides(n)) {
            assert_eq!(power(x.pow(root), n.into()), value(x));
        }
    });
}

/// Whether the Jacobi symbol (a/n) is 1, by the textbook algorithm with quadratic reciprocity.
fn is_residue(mut a: BigUint, mut n: BigUint) -> bool {
    let mut positive = true;
    while let Some(twos) = a.trailing_zeros() {
        a >>= twos;
        positive ^= (twos % 2 == 1 && n.bit(1) != n.bit(2)) ^ (a.bit(1) && n.bit(1));
        (a, n) = (&n % &a, a);
    }
    positive && n == BigUint::from(1u8)
}

fn legendre_symbols<F: Field>() {
    let p = integer(F::P);
    // Choose x so that the algorithm's input is exactly `raw`.
    let scale = Model::of::<F>().over_scale;
    let check = |raw: BigUint| {
        let x = element::<F>(&(&raw * &scale % &p));
        assert_eq!(bool::from(x.is_nonzero_square()), is_residue(raw, p.clone()));
    };
    on_gcd_inputs::<F>(&check);
}

fn inverses<F: Field>() {
    let p = integer(F::P);
    on_gcd_inputs::<F>(&|x| {
        let inverse = value(element::<F>(&x).invert());
        let is_right =
            if x == BigUint::ZERO { inverse == x } else { &inverse * &x % &p == 1u8.into() };
        assert!(is_right && inverse < p, "{inverse} is not the inverse of {x}");
    });
}

fn on_gcd_inputs<F: Field>(check: &dyn Fn(BigUint)) {
    let p = integer(F::P);
    check(BigUint::ZERO);
    for_all(100, Model::of::<F>().reduced(), check);
    // These lose only one bit in nearly every step, so they reach the last passes.
    for (odd, bits) in [(3u8, 2), (5, 3)] {
        check(BigUint::from(odd) << (F::BITS - 1 - bits));
    }
    // The algorithm approximates numbers by their top bits, so its hardest inputs are those that
    // agree there with p or with a shift of p.
    for shift in (0..F::BITS).step_by(F::BITS / 40 + 1) {
        check((&p >> shift) - 1u8);
        check(&p - (&p >> shift).max(BigUint::from(1u8)));
    }
}

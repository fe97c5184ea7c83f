//! Checks the field of every enabled prime against big integers, on each backend.

#[path = "../../csidh-fp/tests/suite/mod.rs"]
mod suite;

use std::cell::RefCell;

use csidh_fp::rows::{Term, add_sums, set_products, set_squares, set_sums};
use csidh_fp::{Backend, Encoding, Field, FieldElement, MAX_TERMS, Power};
use csidh_params::{SETS, Set, Visitor, for_each_field};
use num_bigint::BigUint;
use proptest::collection::vec;
use suite::{Model, ROW, factors, for_all, integer, limbs, on_each_backend, pack, with_words};

/// Runs a function that is generic over the field on every set and backend.
macro_rules! on_every_field {
    ($($check:ident),+) => {
        mod every_field {$(
            #[test]
            fn $check() {
                struct Check(usize);
                impl super::Visitor for Check {
                    fn visit<F: super::Field>(&mut self, _: &'static super::Set) {
                        self.0 += super::on_each_backend::<F>(super::$check::<F>);
                    }
                }
                let mut runs = Check(0);
                super::for_each_field(&mut runs);
                let sets = super::SETS.len();
                assert!(sets > 0, "no set is enabled: pass --features all-sets, or a set's name");
                assert!(runs.0 >= sets * super::Backend::supported().count(), "a backend was left out");
            }
        )+}
    };
}

use suite::kernels;
on_every_field!(kernels, encodings, powers, inverses, legendre_symbols);

/// Every result of the IFMA backend has the very limbs that its twin computes.
#[test]
fn the_twin_has_the_limbs_of_the_kernels() {
    struct Compare;
    impl Visitor for Compare {
        fn visit<F: Field>(&mut self, set: &'static Set) {
            if const { matches!(F::FORMAT.encoding, Encoding::Unsigned { .. }) } {
                for_all(12, vec(Model::of::<F>().words(), ROW + 1), &|words| {
                    let results = RefCell::new(Vec::new());
                    let backends = on_each_backend::<F>(|| {
                        results.borrow_mut().push(every_result::<F>(&words))
                    });
                    let results = results.into_inner();
                    assert!(backends == 2 && results[0] == results[1], "{}", set.name);
                });
            }
        }
    }
    if Backend::Ifma.is_supported() {
        for_each_field(&mut Compare);
    } else {
        eprintln!("not compared: this processor has no AVX-512 IFMA");
    }
}

/// The words that each field kernel makes of these elements, in every number of lanes.
fn every_result<F: Field>(words: &[Vec<u64>]) -> Vec<Vec<u64>> {
    let (x, [a, b]) = (factors::<F>(words), [0, 1].map(|i| with_words::<F>(&words[i])));
    let [mut products, mut squares, mut set, mut added] = [[a; ROW]; 4];
    set_products(&mut products, |i| &x[i], |i| &x[i + 1]);
    set_squares(&mut squares, |i| &x[i]);
    set_sums(&mut set, |i| i, |i, j| Term::Product(&x[i], &x[j]));
    add_sums(&mut added, |_| MAX_TERMS, |i, j| Term::Product(&x[i], &x[j % ROW]));
    let carried = [&products[..], &squares, &set, &added, &[a + b, a - b, x[0].carried()]].concat();
    let mut loose = vec![[a.loose_add(&b), a.loose_sub(&b)], a.sum_and_difference(&b).0[0]];
    // The other operations on packed pairs only move limbs, or use the kernels above.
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
        assert_eq!(value(element::<F>(&x).invert()), x.modinv(&p).unwrap_or_default());
    });
}

fn on_gcd_inputs<F: Field>(check: &dyn Fn(BigUint)) {
    let p = integer(F::P);
    check(BigUint::ZERO);
    for_all(100, Model::of::<F>().reduced(), check);
    // The algorithm approximates numbers by their top bits, so its hardest inputs are those that
    // agree there with p or with a shift of p.
    for shift in (0..F::BITS).step_by(F::BITS / 40 + 1) {
        check((&p >> shift) - 1u8);
        check(&p - (&p >> shift).max(BigUint::from(1u8)));
    }
}

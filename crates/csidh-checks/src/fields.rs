//! Checks of one field against `num-bigint`.

use std::array::from_fn;
use std::cell::Cell;
use std::sync::{Mutex, PoisonError};

use csidh_fp::rows::{Term, add_sums, set_products, set_squares, set_sums};
use csidh_fp::{
    Backend, Element, Encoding, Field, FieldElement, MAX_TERMS, Operand, Packed, Pairs,
};
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use subtle::{Choice, ConditionallySelectable};

use crate::model::{Model, integer};

/// Runs `check` on each backend that serves the field `F` here, a twin included, and returns those
/// backends. The choice is global, hence the lock.
#[must_use = "a field that this processor cannot run is not checked"]
pub fn on_each_backend<F: Field>(check: impl Fn()) -> Vec<Backend> {
    static CHOOSING: Mutex<()> = Mutex::new(());
    let _guard = CHOOSING.lock().unwrap_or_else(PoisonError::into_inner);
    let serves = |&backend: &Backend| backend.force().is_ok() && F::backend() == backend;
    Backend::ALL.into_iter().filter(serves).inspect(|_| F::enter(&check)).collect()
}

/// The integer in the limbs that the field takes.
pub fn limbs<F: Field>(integer: &BigUint) -> F::Integer {
    let mut limbs = F::ZERO_INTEGER;
    for (limb, digit) in limbs.as_mut().iter_mut().zip(integer.iter_u64_digits()) {
        *limb = digit;
    }
    limbs
}

/// Runs `check` on generated inputs. The closure is a trait object, and the generators belong to
/// [`Model`], so that proptest is not compiled again for each field.
pub fn for_all<S: Strategy>(cases: u32, inputs: S, check: &dyn Fn(S::Value)) {
    let config =
        Config { cases, failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let checked = Cell::new(0);
    let outcome = runner.run(&inputs, |input| {
        check(input);
        checked.set(checked.get() + 1);
        Ok(())
    });
    outcome.unwrap();
    assert!(checked.get() >= cases.max(1), "only {} of {cases} cases ran", checked.get());
}

/// The element whose representation is exactly these words.
pub fn with_words<F: Field>(words: &[u64]) -> FieldElement<F> {
    let mut value = F::ZERO;
    value.as_mut().copy_from_slice(words);
    Element::new(value)
}

/// Checks every routine of the field, with every number of ways.
pub fn routines<F: Field>() {
    let model = &Model::of::<F>();
    conversions::<F>(model);
    additions::<F>(model);
    products::<F>(model);
    sums::<F>(model);
    packed::<F, 1>(model);
    packed::<F, 2>(model);
}

fn conversions<F: Field>(model: &Model) {
    let (p, r) = (&model.p, BigUint::from(1u8) << (64 * F::P.as_ref().len()));
    assert_eq!(model.of_element(&FieldElement::<F>::ONE), BigUint::from(1u8));
    assert_eq!(model.of_element(&FieldElement::<F>::new(F::radix())), r % p);
    for_all(100, (model.unreduced(), model.words()), &|(any, words)| {
        assert_eq!(model.of_element(&FieldElement::<F>::from_limbs(&limbs::<F>(&any))), any % p);
        let mut value = F::ZERO;
        value.as_mut().copy_from_slice(&words);
        assert_eq!(integer(F::to_integer(&value)), model.value(&words, 1));
    });
}

fn additions<F: Field>(model: &Model) {
    let p = &model.p;
    for_all(200, [model.words(), model.words()], &|words| {
        let [x, y] = &words.map(|words| with_words::<F>(&words));
        let (a, b) = (model.of_element(x), model.of_element(y));
        let expected = [(&a + &b) % p, (&a + p - &b) % p];
        assert_eq!([x + y, x - y].map(|z| model.of_element(&z)), expected);
        assert_eq!([x.loose_add(y), x.loose_sub(y)].map(|z| model.of_operand(&z)), expected);
        assert_eq!(x.sum_and_difference(y).0[0].map(|z| model.of_operand(&z)), expected);
        assert_eq!(model.of_element(&x.loose_add(y).carried()), expected[0]);
        // Another representation of the same element must compare equal to it.
        assert!(bool::from((x - FieldElement::from_limbs(&limbs::<F>(&a))).is_zero()));
        assert_eq!(bool::from(x.is_zero()), a == BigUint::ZERO);
        for (choice, expected) in [(0, [x, y]), (1, [y, x])] {
            let (mut first, mut second) = (*x, *y);
            FieldElement::conditional_swap(&mut first, &mut second, choice.into());
            assert_eq!([first.words(), second.words()], expected.map(|z| z.words()));
        }
    });
}

/// A row of seven products uses the routines with four ways, two ways and one way.
pub const ROW: usize = 7;

/// The largest loose operands that these elements give: sums of signed limbs, and differences of
/// unsigned ones, to which a multiple of p is added.
pub fn factors<F: Field>(words: &[Vec<u64>]) -> Vec<Operand<F>> {
    let largest = |x: FieldElement<F>| match F::FORMAT.encoding {
        Encoding::Unsigned { .. } => x.loose_sub(&FieldElement::ZERO),
        _ => x.loose_add(&x),
    };
    words.iter().map(|words| with_words::<F>(words)).map(largest).collect()
}

fn products<F: Field>(model: &Model) {
    for_all(40, vec(model.words(), ROW + 1), &|words| {
        let (x, mut row) = (factors::<F>(&words), [FieldElement::ONE; ROW]);
        let a: Vec<BigUint> = x.iter().map(|x| model.of_operand(x)).collect();
        set_products(&mut row, |i| &x[i], |i| &x[i + 1]);
        (0..ROW).for_each(|i| {
            assert_eq!(model.of_element(&row[i]), &a[i] * &a[i + 1] % &model.p, "way {i}")
        });
        set_squares(&mut row, |i| &x[i]);
        (0..ROW).for_each(|i| {
            assert_eq!(model.of_element(&row[i]), &a[i] * &a[i] % &model.p, "way {i}")
        });
    });
}

/// Checks sums of products. All terms of a sum are the same square, which is the worst case for
/// overflow in the columns.
fn sums<F: Field>(model: &Model) {
    let lens = prop_oneof![vec(0..=9usize, ROW), Just(vec![MAX_TERMS; ROW])];
    for_all(16, (vec(model.words(), ROW), lens), &|(words, lens)| {
        let x = factors::<F>(&words);
        let start: Vec<FieldElement<F>> = words.iter().map(|words| with_words(words)).collect();
        let (mut added, mut set) = (start.clone(), start.clone());
        add_sums(&mut added, |i| lens[i], |i, _| Term::Product(&x[i], &x[i]));
        set_sums(&mut set, |i| lens[i], |i, _| Term::Product(&x[i], &x[i]));
        for i in 0..ROW {
            let sum = model.of_operand(&x[i]).pow(2) * lens[i];
            assert_eq!(model.of_element(&set[i]), &sum % &model.p, "way {i}");
            assert_eq!(model.of_element(&added[i]), (sum + model.of_element(&start[i])) % &model.p);
        }
    });
}

/// Packs the first `N` pairs of these elements.
pub fn pack<F: Field, S, const N: usize>(elements: &[Element<F, S>]) -> Packed<F, S, N> {
    Packed::new(from_fn(|i| [&elements[2 * i], &elements[2 * i + 1]]))
}

/// Checks every operation on `N` packed pairs.
fn packed<F: Field, const N: usize>(model: &Model) {
    let p = &model.p;
    for_all(16, vec(model.words(), 4 * N), &|words| {
        let x = factors::<F>(&words);
        let a: Vec<BigUint> = x.iter().map(|x| model.of_operand(x)).collect();
        let (mut left, mut right) = (pack::<F, _, N>(&x), pack(&x[2 * N..]));
        let check = |result: Packed<F, _, N>, expected: &dyn Fn(usize) -> BigUint| {
            for (i, element) in result.unpack().0.as_flattened().iter().enumerate() {
                assert_eq!(model.of_element(element), expected(i) % p, "way {i}");
            }
        };
        check(&left * &right, &|i| &a[i] * &a[2 * N + i]);
        check(left.crosswise(&right), &|i| &a[i ^ 1] * &a[2 * N + i]);
        check(left.square(), &|i| &a[i] * &a[i]);

        let carried: Vec<FieldElement<F>> = words.iter().map(|words| with_words(words)).collect();
        let Pairs(mixed) = pack::<F, _, N>(&carried).sum_and_difference().unpack();
        for (mixed, pair) in mixed.iter().zip(carried.chunks(2)) {
            let (a, b) = (model.of_element(&pair[0]), model.of_element(&pair[1]));
            assert_eq!(mixed.map(|z| model.of_operand(&z)), [(&a + &b) % p, (a + p - b) % p]);
        }

        // Each round exchanges other pairs, and `moved` has a bit for those that have changed sides.
        let mut moved = 0;
        for choices in 0..1 << N {
            Packed::conditional_swap(
                &mut left,
                &mut right,
                from_fn(|i| Choice::from(choices >> i & 1)),
            );
            moved ^= usize::from(choices);
            for (side, packed) in [&left, &right].into_iter().enumerate() {
                for (i, element) in packed.unpack().0.as_flattened().iter().enumerate() {
                    let origin = side ^ (moved >> (i / 2) & 1);
                    let (expected, limbs) = (&x[2 * N * origin + i], F::FORMAT.limbs);
                    assert_eq!(element.words()[..limbs], expected.words()[..limbs], "way {i}");
                    // The padding must be zero, as the model checks, but packing may drop its sign.
                    assert_eq!(model.of_operand(element), a[2 * N * origin + i], "way {i}");
                }
            }
        }
    });
}

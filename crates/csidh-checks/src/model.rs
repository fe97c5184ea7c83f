//! What the words of an element stand for, and generators of such words.

use std::iter::repeat;

use csidh_fp::{Encoding, Field, FieldElement, Format, Operand};
use num_bigint::{BigInt, BigUint};
use proptest::collection::vec;
use proptest::prelude::*;

/// The number that these little-endian limbs stand for.
pub fn integer(limbs: impl AsRef<[u64]>) -> BigUint {
    let bytes: Vec<u8> = limbs.as_ref().iter().flat_map(|limb| limb.to_le_bytes()).collect();
    BigUint::from_bytes_le(&bytes)
}

/// A model that decodes the words of an element with big integers, not with the code under test.
#[derive(Debug)]
pub struct Model {
    pub(crate) p: BigUint,
    /// The inverse of the factor by which the representation scales its elements.
    pub over_scale: BigUint,
    format: Format,
    /// The number of words in an integer, and in an element.
    integer_len: usize,
    element_len: usize,
}

impl Model {
    /// The model of the field `F`.
    pub fn of<F: Field>() -> Self {
        let (integer_len, element_len) = (F::P.as_ref().len(), F::ZERO.as_ref().len());
        let (p, scale) = (integer(F::P), BigUint::from(1u8) << F::FORMAT.scale);
        Self {
            over_scale: scale.modinv(&p).unwrap(),
            p,
            format: F::FORMAT,
            integer_len,
            element_len,
        }
    }

    /// Generates integers below the Montgomery radix R, with limbs that are random or provoke carries.
    pub(crate) fn unreduced(&self) -> impl Strategy<Value = BigUint> + use<> {
        let len = self.integer_len;
        let edge = prop::sample::select(vec![0, 1, 1 << 63, u64::MAX >> 1, u64::MAX - 1, u64::MAX]);
        prop_oneof![
            vec(any::<u64>(), len).prop_map(integer),
            vec(edge, len).prop_map(integer),
            (0..=64 * len).prop_map(|bits| (BigUint::from(1u8) << bits) - 1u8),
            (0..64 * len).prop_map(|bits| BigUint::from(1u8) << bits),
            (0..3u8).prop_map(BigUint::from),
        ]
    }

    /// Generates integers below p: an unreduced integer mod p, or p − 1 minus that.
    pub fn reduced(&self) -> impl Strategy<Value = BigUint> + use<> {
        let p = self.p.clone();
        (self.unreduced(), any::<bool>())
            .prop_map(move |(value, down)| if down { &p - 1u8 - value % &p } else { value % &p })
    }

    /// Generates the words of carried elements, both at random and at the bounds of the representation.
    pub fn words(&self) -> BoxedStrategy<Vec<u64>> {
        let (len, format) = (self.element_len, self.format);
        if let Encoding::Reduced = format.encoding {
            let padded =
                move |value: BigUint| value.iter_u64_digits().chain(repeat(0)).take(len).collect();
            return self.reduced().prop_map(padded).boxed();
        }
        // Each limb is generated as a fraction of its bound. With equal or alternating signs, all terms
        // in a column of a product have the same sign, which is the worst case. Limbs just below the
        // bound have the same effect, with random low bits.
        let alternating =
            move |sign: f64| (0..len).map(|i| [sign, -sign][i % 2]).collect::<Vec<_>>();
        let shares = prop_oneof![
            prop::sample::select(vec![
                vec![1.0; len],
                vec![-1.0; len],
                alternating(1.0),
                alternating(-1.0)
            ]),
            vec(0.999..=1.0, len),
            vec(prop::sample::select(vec![-1.0, 1.0]), len),
            vec(prop::sample::select(vec![-1.0, -0.0, 0.0, 1.0]), len),
            vec(-1.0..=1.0, len),
        ];
        let limb = move |(i, share): (usize, f64)| {
            let limb = (share * bound(&format, i) as f64).trunc();
            match format.encoding {
                Encoding::Doubles { .. } => limb.to_bits(),
                // A negative share gives zero, which is the other bound.
                _ => (limb as i64).max(0) as u64,
            }
        };
        shares.prop_map(move |shares| shares.into_iter().enumerate().map(limb).collect()).boxed()
    }

    /// Returns the integer below p that the words represent. Panics if a limb is larger than it can
    /// be in a sum of `terms` carried elements.
    pub(crate) fn value(&self, words: &[u64], terms: u64) -> BigUint {
        let mut sum = BigInt::ZERO;
        for (i, &word) in words.iter().enumerate().rev() {
            let limb = match self.format.encoding {
                Encoding::Doubles { .. } => {
                    assert!(f64::from_bits(word).fract() == 0.0, "limb {i} is no integer");
                    i128::from(f64::from_bits(word) as i64)
                }
                _ => word.into(),
            };
            let most = u128::from(terms) * u128::from(bound(&self.format, i));
            assert!(limb.unsigned_abs() <= most, "limb {i} is {limb}");
            sum = (sum << self.format.width) + limb;
        }
        if let Encoding::Reduced = self.format.encoding {
            assert!(integer(words) < self.p, "the limbs are not reduced");
        }
        let p = BigInt::from(self.p.clone());
        ((sum % &p + &p) % p).into_parts().1 * &self.over_scale % &self.p
    }

    pub(crate) fn of_element<F: Field>(&self, element: &FieldElement<F>) -> BigUint {
        self.value(element.words(), 1)
    }

    pub(crate) fn of_operand<F: Field>(&self, operand: &Operand<F>) -> BigUint {
        let terms = match self.format.encoding {
            Encoding::Reduced | Encoding::Doubles { loose: false, .. } => 1,
            Encoding::Doubles { loose: true, .. } => 2,
            Encoding::Unsigned { .. } => 3,
        };
        self.value(operand.words(), terms)
    }
}

/// The largest magnitude of the limb at `index` in a carried element. Padding limbs must be zero.
fn bound(format: &Format, index: usize) -> u64 {
    let (Encoding::Doubles { limb_bound, top_bound, .. }
    | Encoding::Unsigned { limb_bound, top_bound }) = format.encoding
    else {
        return u64::MAX;
    };
    match (index + 1).cmp(&format.limbs) {
        std::cmp::Ordering::Less => limb_bound,
        std::cmp::Ordering::Equal => top_bound,
        std::cmp::Ordering::Greater => 0,
    }
}

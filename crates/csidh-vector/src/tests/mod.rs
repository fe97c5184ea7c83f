//! Tests that the proof accepts the routines of every size of prime, and refuses faulty ones.

mod faults;
mod processor;

use num_bigint::BigUint;

use crate::fma::{self, Fma};
use crate::formulas::Backend;
use crate::ifma::{self, Ifma};
use crate::{Flaw, Module, Result};

const BACKENDS: [fn(&BigUint) -> Result<Module>; 2] = [fma::module, ifma::module];

/// One less than a multiple of 2^`twos`, with digits that look random. The proof does not need a prime.
fn modulus(bits: u64, twos: u64) -> BigUint {
    let power = BigUint::from(3u8).pow(4000);
    ((&power >> (power.bits() - bits + twos) | BigUint::from(1u8)) << twos) - 1u8
}

#[test]
fn every_size_of_prime_is_proved() {
    // The last sizes just fit IFMA's limbs of 49 bits.
    let narrow = (27..45).step_by(6).map(|limbs| 49 * limbs - 4);
    for bits in (9..4095).step_by(197).chain([4095]).chain(narrow) {
        assert_eq!(BACKENDS.map(|module| module(&modulus(bits, 2)).err()), [None; 2], "{bits}");
    }
}

#[test]
fn a_large_power_of_two_gives_a_montgomery_form() {
    // At 1497, 1510 and 2712 bits, the steps on IFMA leave only the row of the top limb.
    for bits in [1497, 1510, 1613, 2712, 3265, 4095] {
        for (twos, module) in [bits / 2, bits - 400]
            .into_iter()
            .flat_map(|twos| BACKENDS.map(|module| (twos, module)))
        {
            let source = module(&modulus(bits, twos)).unwrap().source("name");
            assert!(
                source.contains("scale: ") && !source.contains("scale: 0"),
                "2^{twos} in {bits} bits"
            );
        }
    }
}

#[test]
fn limbs_that_are_too_wide_are_refused() {
    fn flaw(backend: impl Backend) -> Option<Flaw> {
        crate::proved(&backend).err()
    }
    let fma = |limbs, width| {
        flaw(Fma::new(&modulus((limbs * width - 4) as u64, 2), limbs, width, true, 1))
    };
    assert_eq!([fma(11, 47), fma(11, 49)], [None, Some(Flaw::Rounding)]);
    let ifma = |width| flaw(Ifma::new(&modulus(511, 2), 12, width));
    assert_eq!([ifma(50), ifma(51)], [None, Some(Flaw::Factor)]);
}

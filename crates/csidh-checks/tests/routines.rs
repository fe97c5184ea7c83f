//! Checks each backend against big integers, on moduli of 1 to 64 limbs.
//!
//! The moduli here need not be prime, so they can be the worst for carries. `fields.rs` tests
//! the real primes.

use csidh_checks::{on_each_backend, routines};
use csidh_fp::{Backend, Fp, Prime};

/// The modulus 2^(64N − 1) − 5, in which nearly all bits are set.
struct Full;

impl<const N: usize> Prime<N> for Full {
    const LIMBS: [u64; N] = {
        let mut limbs = [u64::MAX; N];
        limbs[N - 1] >>= 1;
        limbs[0] -= 4;
        limbs
    };
    const WINDOW: usize = 1;
}

/// The modulus 2^(64N − 55) + 3, whose middle limbs are zero.
struct Sparse;

impl<const N: usize> Prime<N> for Sparse {
    const LIMBS: [u64; N] = {
        let mut limbs = [0; N];
        limbs[0] = 3;
        limbs[N - 1] += 1 << 9;
        limbs
    };
    const WINDOW: usize = 1;
}

/// A modulus with `ONES` low limbs whose bits are all set, and no pattern above them.
struct Friendly<const ONES: usize>;

impl<const N: usize, const ONES: usize> Prime<N> for Friendly<ONES> {
    const LIMBS: [u64; N] = {
        let (mut limbs, mut i) = ([u64::MAX; N], ONES);
        while i < N {
            limbs[i] = 0xd1b5_4a32_d192_ed03u64.wrapping_mul(i as u64);
            i += 1;
        }
        limbs[N - 1] = limbs[N - 1] >> 1 | 1 << 62;
        limbs
    };
    const WINDOW: usize = 1;
}

/// A reduction skips those limbs, in narrow strips if they are few.
#[test]
fn skipped_limbs() {
    let backends = on_each_backend::<Fp<Full, 9>>(|| {
        routines::<Fp<Friendly<6>, 9>>();
        routines::<Fp<Friendly<7>, 32>>();
        routines::<Fp<Friendly<8>, 17>>();
    });
    assert!(backends.contains(&Backend::Portable));
}

macro_rules! limb_counts {
    ($($name:ident: $limbs:literal),+) => {$(
        #[test]
        fn $name() {
            let backends = on_each_backend::<Fp<Full, $limbs>>(|| {
                routines::<Fp<Full, $limbs>>();
                routines::<Fp<Sparse, $limbs>>();
            });
            assert!(backends.contains(&Backend::Portable));
        }
    )+};
}

limb_counts!(one: 1, two: 2, five: 5, eight: 8, nine: 9, sixteen: 16, seventeen: 17, eighteen: 18, twenty_eight: 28, thirty_five: 35, sixty_four: 64);

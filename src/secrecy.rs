//! Where secrets enter this crate, and where values derived from them become public.
//!
//! Each public function that computes on a secret wraps its body in `wiping`, and calls only
//! helpers that do not. `csidh-evidence` finds all such functions and checks each.

use csidh_action::Stream;
use csidh_fp::reveal;
use rand_core::CryptoRng;
use subtle::Choice;
use zeroize::Zeroizing;

use crate::set::default_key_space_of;
use crate::{Error, FixedSet, KeySpace};

/// Draws a seed. No call asks its caller's generator for anything else.
///
/// SHAKE256 expands these bytes, so a broken generator cannot hang a rejection loop.
pub(crate) fn draw_seed<R: CryptoRng + ?Sized>(rng: &mut R) -> Zeroizing<[u8; 32]> {
    let mut seed = Zeroizing::new([0; 32]);
    rng.fill_bytes(&mut *seed);
    seed
}

/// Makes a key from a drawn seed.
pub(crate) fn generate_with<K, R: CryptoRng + ?Sized>(
    rng: &mut R,
    from_seed: impl Fn(&[u8; 32]) -> Result<K, Error>,
) -> Result<K, Error> {
    first_key_from(draw_seed(rng), from_seed)
}

/// Does so in the default key space of a set that is known at compile time.
pub(crate) fn generate_by_default<P: FixedSet, K, R: CryptoRng + ?Sized>(
    rng: &mut R,
    expand: impl Fn(KeySpace<P>, &[u8; 32]) -> Result<K, Error>,
) -> K {
    generate_with(rng, |seed| expand(default_key_space_of(), seed)).expect("the set is not a toy")
}

/// Makes a key from this seed. Should it lead to the base curve, the seed's hash is tried next.
pub(crate) fn first_key_from<K>(
    mut seed: Zeroizing<[u8; 32]>,
    from_seed: impl Fn(&[u8; 32]) -> Result<K, Error>,
) -> Result<K, Error> {
    loop {
        match from_seed(&seed) {
            Err(Error::BaseCurve) => Stream::new("csidh-nike retry", &[&*seed]).fill(&mut *seed),
            outcome => return outcome,
        }
    }
}

/// Makes a verdict public. Each caller says why that is harmless.
pub(crate) fn reveal_verdict(verdict: Choice) -> bool {
    reveal(verdict).into()
}

/// Makes bytes public. Each caller says why that is harmless.
pub(crate) fn reveal_bytes(bytes: &mut [u8]) {
    for byte in bytes {
        *byte = reveal(*byte);
    }
}

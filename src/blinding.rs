//! Blinding keys: secret exponents without a public key.

use core::fmt;

use csidh_action::wiping;
use rand_core::CryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::hazmat::Exponents;
use crate::key_exponents::KeyExponents;
use crate::secrecy::{generate_by_default, generate_with};
use crate::{Error, FixedSet, KeySpace, ParameterSet, SecretKey};

/// The exponents of a secret key alone, for [`PublicKey::blind`](crate::PublicKey::blind).
///
/// Making one is cheap, since it has no public key. It is zeroized on drop and hidden from `Debug`.
///
/// ```
/// # #[cfg(feature = "csidh-512")] {
/// use csidh_nike::{BlindingKey, Csidh512, SecretKey};
///
/// let rng = &mut rand::rng();
/// let public = SecretKey::<Csidh512>::generate(rng).public_key();
/// let (first, second) = (BlindingKey::generate(rng), BlindingKey::generate(rng));
/// assert_eq!(public.blind(&first)?.blind(&second)?, public.blind(&second)?.blind(&first)?);
/// # }
/// # Ok::<(), csidh_nike::Error>(())
/// ```
#[derive(Clone)]
pub struct BlindingKey<P: ParameterSet>(pub(crate) KeyExponents<P>);

impl<P: FixedSet> BlindingKey<P> {
    /// Generates a uniformly random key in the set's default key space.
    pub fn generate<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        wiping(|| generate_by_default(rng, Self::expand))
    }
}

impl<P: ParameterSet> BlindingKey<P> {
    /// Generates a uniformly random key in that key space.
    ///
    /// # Errors
    ///
    /// [`Error::ToySet`].
    pub fn generate_in<R: CryptoRng + ?Sized>(
        space: KeySpace<P>,
        rng: &mut R,
    ) -> Result<Self, Error> {
        wiping(|| generate_with(rng, |seed| Self::expand(space, seed)))
    }

    /// Derives a key from a seed. It has the exponents that [`SecretKey::from_seed`] gives.
    ///
    /// # Errors
    ///
    /// [`Error::ToySet`], and [`Error::BaseCurve`] for about one seed in 2^[`KeySpace::bits`].
    pub fn from_seed(space: KeySpace<P>, seed: &[u8; 32]) -> Result<Self, Error> {
        wiping(|| Self::expand(space, seed))
    }

    /// Its key space.
    pub fn key_space(&self) -> KeySpace<P> {
        self.0.key_space()
    }

    /// [`Self::from_seed`] for a caller that wipes the stack.
    fn expand(space: KeySpace<P>, seed: &[u8; 32]) -> Result<Self, Error> {
        KeyExponents::expand(space, seed).map(Self)
    }

    /// The same key, with its set as another type.
    pub(crate) fn cast<Q: ParameterSet>(&self, set: Q) -> BlindingKey<Q> {
        BlindingKey(self.0.cast(set))
    }

    pub(crate) fn exponents(&self) -> &Exponents<P> {
        self.0.exponents()
    }
}

/// Never blind with a key that you also exchange with: the result is the curve that you share with
/// the public key's owner, and whoever sees it has your shared secret.
impl<P: ParameterSet> From<&SecretKey<P>> for BlindingKey<P> {
    fn from(secret: &SecretKey<P>) -> Self {
        wiping(|| Self(secret.key.clone()))
    }
}

impl<P: ParameterSet> From<&BlindingKey<P>> for Exponents<P> {
    fn from(key: &BlindingKey<P>) -> Self {
        wiping(|| key.exponents().clone())
    }
}

/// Makes a key of exponents that have a key space and are not all zero. It uses that key space's
/// default evaluator.
impl<P: ParameterSet> TryFrom<&Exponents<P>> for BlindingKey<P> {
    type Error = Error;

    fn try_from(exponents: &Exponents<P>) -> Result<Self, Error> {
        wiping(|| KeyExponents::new(exponents.clone()).map(Self))
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for BlindingKey<P> {}

impl<P: ParameterSet> fmt::Debug for BlindingKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BlindingKey").field("key_space", &self.key_space()).finish_non_exhaustive()
    }
}

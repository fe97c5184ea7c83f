//! Hybrid secret keys: a CSIDH key and an X25519 key, which one seed gives.

use core::fmt;

use csidh_action::{Stream, wiping};
use rand_core::CryptoRng;
use x25519_dalek::{X25519_BASEPOINT_BYTES, x25519};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::PublicKey;
use crate::convert::cast_set;
use crate::key_file::{self, StoredSecret};
use crate::secrecy::{generate_by_default, generate_with, reveal_bytes};
use crate::set::data_of;
use crate::unvalidated::{Family, Unvalidated, X25519_LEN};
use crate::{AnySet, Bytes, Error, FixedSet, KeySpace, ParameterSet, Pem};

/// A CSIDH secret key of the set `P` and an X25519 secret key, with their public keys.
///
/// Everything that touches either secret is constant-time. It is zeroized on drop and hidden from
/// `Debug`; moving it may leave a copy behind, as with any Rust value.
#[derive(Clone)]
pub struct SecretKey<P: ParameterSet> {
    pub(crate) csidh: crate::SecretKey<P>,
    pub(super) x25519: Zeroizing<[u8; X25519_LEN]>,
    x25519_public: [u8; X25519_LEN],
}

impl<P: FixedSet> SecretKey<P> {
    /// The most bytes that [`Self::to_bytes`] returns. A release that adds a key space with a
    /// longer name may raise it.
    pub const MAX_LEN: usize = key_file::max_secret_len(Family::Hybrid, data_of::<P>());

    /// Generates a key in the set's default key space. This costs one group action.
    ///
    /// The generator is asked once, for 32 bytes.
    pub fn generate<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        wiping(|| generate_by_default(rng, Self::expand))
    }
}

impl<P: ParameterSet> SecretKey<P> {
    /// Generates a key in that key space. This costs one group action.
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

    /// Derives a key from a seed. This costs one group action.
    ///
    /// A seed and a key space give the same key on every platform and in every release.
    ///
    /// The seed must be uniformly random, and is as secret as the key. The plain key of the same
    /// seed is unrelated to this one.
    ///
    /// # Errors
    ///
    /// [`Error::ToySet`], and [`Error::BaseCurve`] for about one seed in 2^[`KeySpace::bits`].
    pub fn from_seed(space: KeySpace<P>, seed: &[u8; 32]) -> Result<Self, Error> {
        wiping(|| Self::expand(space, seed))
    }

    /// Reads a hybrid secret key file. This is cheap: the file holds the public key.
    ///
    /// # Errors
    ///
    /// Those of the [plain key's reader](crate::SecretKey::from_pem), [`Error::PlainKey`] for a
    /// plain key's file, and [`Error::Inconsistent`].
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        wiping(|| Self::restore(&StoredSecret::from_pem(Family::Hybrid, text.as_ref())?))
    }

    /// Writes its key file, in PEM. The file is not encrypted.
    pub fn to_pem(&self) -> Pem {
        wiping(|| self.stored().to_pem())
    }

    /// Reads what [`Self::to_bytes`] writes, with all the checks of a key file.
    ///
    /// # Errors
    ///
    /// Those of [`Self::from_pem`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        wiping(|| Self::decode(bytes))
    }

    /// Writes the contents of its key file without the PEM around them. They are not encrypted.
    pub fn to_bytes(&self) -> Bytes {
        wiping(|| self.stored().to_bytes())
    }

    /// Returns its public key.
    ///
    /// For a key that was read from a file, the first call costs a validation.
    pub fn public_key(&self) -> PublicKey<P> {
        PublicKey { csidh: self.csidh.public_key(), x25519: self.x25519_public }
    }

    /// The key space of its CSIDH part.
    pub fn key_space(&self) -> KeySpace<P> {
        self.csidh.key_space()
    }

    /// Its parameter set.
    pub fn set(&self) -> P {
        self.csidh.set()
    }

    /// [`Self::from_seed`] for a caller that wipes the stack.
    pub(crate) fn expand(space: KeySpace<P>, seed: &[u8; 32]) -> Result<Self, Error> {
        let parts = [space.set().name().as_bytes(), &[0], space.name().as_bytes(), &[0], seed];
        let mut halves = Zeroizing::new([[0; 32]; 2]);
        Stream::new("csidh-nike hybrid seed v1", &parts).fill(halves.as_flattened_mut());
        Ok(Self::join(crate::SecretKey::expand(space, &halves[0])?, &halves[1]))
    }

    /// [`Self::from_bytes`] for a caller that wipes the stack.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Self::restore(&StoredSecret::from_bytes(Family::Hybrid, bytes)?)
    }

    pub(crate) fn stored(&self) -> StoredSecret<P> {
        let (public, x25519) = (self.stored_public_key(), self.x25519.clone());
        StoredSecret { key: self.csidh.key.clone(), public, x25519 }
    }

    /// The public key as it was computed or read, which costs no validation.
    pub(crate) fn stored_public_key(&self) -> Unvalidated<P> {
        Unvalidated { x25519: Some(self.x25519_public), ..self.csidh.stored_public_key() }
    }

    fn join(csidh: crate::SecretKey<P>, secret: &[u8; X25519_LEN]) -> Self {
        let mut x25519_public = x25519(*secret, X25519_BASEPOINT_BYTES);
        // Safe to reveal: it is a public key.
        reveal_bytes(&mut x25519_public);
        Self { csidh, x25519: Zeroizing::new(*secret), x25519_public }
    }

    /// Unlike the curve, the X25519 public key is cheap to compute again, and so is checked.
    fn restore(stored: &StoredSecret<P>) -> Result<Self, Error> {
        let key = Self::join(crate::SecretKey::restore(stored)?, &stored.x25519);
        let agrees = stored.public.x25519 == Some(key.x25519_public);
        if agrees { Ok(key) } else { Err(Error::Inconsistent) }
    }

    fn cast<Q: ParameterSet>(&self, set: Q) -> SecretKey<Q> {
        let (x25519, x25519_public) = (self.x25519.clone(), self.x25519_public);
        SecretKey { csidh: self.csidh.cast(set), x25519, x25519_public }
    }
}

impl<P: FixedSet> From<&SecretKey<P>> for SecretKey<AnySet> {
    fn from(key: &SecretKey<P>) -> Self {
        wiping(|| key.cast(key.set().into()))
    }
}

/// Returns [`Error::WrongSet`] for a key of another set.
impl<P: FixedSet> TryFrom<&SecretKey<AnySet>> for SecretKey<P> {
    type Error = Error;

    fn try_from(key: &SecretKey<AnySet>) -> Result<Self, Error> {
        wiping(|| Ok(key.cast(cast_set(key.set())?)))
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for SecretKey<P> {}

impl<P: ParameterSet> fmt::Debug for SecretKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let space = self.key_space();
        f.debug_struct("hybrid::SecretKey").field("key_space", &space).finish_non_exhaustive()
    }
}

//! Secret keys: exponents, and the public key that they lead to.

use core::fmt;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use csidh_action::wiping;
use rand_core::CryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::convert::cast_curve;
use crate::fresh::Fresh;
use crate::hazmat::Curve;
use crate::hazmat::Exponents;
use crate::key_exponents::KeyExponents;
use crate::key_file::{self, StoredSecret};
use crate::secrecy::{generate_by_default, generate_with};
use crate::set::data_of;
use crate::unvalidated::{Family, Unvalidated};
use crate::{BlindingKey, Bytes, Error, FixedSet, KeySpace, ParameterSet, Pem, PublicKey};

/// A secret key of the set `P`, with its public key.
///
/// Everything that touches its exponents is constant-time. It is zeroized on drop and hidden from
/// `Debug`; moving it may leave a copy behind, as with any Rust value.
pub struct SecretKey<P: ParameterSet> {
    pub(crate) key: KeyExponents<P>,
    /// The public key, as computed or as a file stored it. An exchange only hashes it.
    curve: P::CurveBytes,
    /// Whether `curve` is known to be valid. Anybody can write a file with a right checksum, and an
    /// action on an invalid curve need not end, so no `PublicKey` is made of it before this is set.
    ///
    /// A whole word: padding would keep whatever lay on the stack, and is never zeroized.
    proven: AtomicUsize,
}

impl<P: FixedSet> SecretKey<P> {
    /// The most bytes that [`Self::to_bytes`] returns. A release that adds a key space with a
    /// longer name may raise it.
    pub const MAX_LEN: usize = key_file::max_secret_len(Family::Plain, data_of::<P>());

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
    /// The seed must be uniformly random, and is as secret as the key.
    ///
    /// # Errors
    ///
    /// [`Error::ToySet`], and [`Error::BaseCurve`] for about one seed in 2^[`KeySpace::bits`].
    pub fn from_seed(space: KeySpace<P>, seed: &[u8; 32]) -> Result<Self, Error> {
        wiping(|| Self::expand(space, seed))
    }

    /// Reads a secret key file. This is cheap: the file holds the public key.
    ///
    /// The text must be laid out as for [`PublicKey::from_pem`]. The checksum detects damage, not
    /// forgery: the file is trusted to hold the public key of its own exponents.
    ///
    /// # Errors
    ///
    /// What is wrong with the file or its exponents, [`Error::HybridKey`] for a hybrid key's file,
    /// or [`Error::WrongSet`] if it is not of `P`.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        wiping(|| Self::restore(&StoredSecret::from_pem(Family::Plain, text.as_ref())?))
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
        let set = self.set();
        // A key that is already proven is not written to, so it may lie in read-only memory.
        let prove = || PublicKey::validate(set, &self.curve).map(|_| self.proven.store(1, Relaxed));
        wiping(|| {
            if self.proven.load(Relaxed) == 1 || prove().is_ok() {
                return PublicKey { set, curve: self.curve };
            }
            // The file was forged. Its exponents still lead to a valid curve.
            self.compute_public_key()
        })
    }

    /// Its key space.
    pub fn key_space(&self) -> KeySpace<P> {
        self.key.key_space()
    }

    /// Its parameter set.
    pub fn set(&self) -> P {
        self.key_space().set()
    }

    /// Computes the public key from the exponents, whatever is stored. The caller wipes the stack.
    pub(crate) fn compute_public_key(&self) -> PublicKey<P> {
        let base = Curve::base(self.set());
        PublicKey::publish(&base.walk(self.key.exponents(), &Fresh::from_system()))
    }

    /// [`Self::from_seed`] for a caller that wipes the stack.
    pub(crate) fn expand(space: KeySpace<P>, seed: &[u8; 32]) -> Result<Self, Error> {
        Self::with_public_key(&KeyExponents::expand(space, seed)?)
    }

    /// Computes the public key of these exponents. The caller wipes the stack.
    pub(crate) fn with_public_key(key: &KeyExponents<P>) -> Result<Self, Error> {
        let image = Curve::base(key.key_space().set()).walk(key.exponents(), &Fresh::from_system());
        let curve = PublicKey::try_from(&image)?.curve;
        Ok(Self { key: key.clone(), curve, proven: AtomicUsize::new(1) })
    }

    /// [`Self::from_bytes`] for a caller that wipes the stack.
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self, Error> {
        Self::restore(&StoredSecret::from_bytes(Family::Plain, bytes)?)
    }

    /// Takes the CSIDH part of a stored key.
    pub(crate) fn restore(stored: &StoredSecret<P>) -> Result<Self, Error> {
        let StoredSecret { key, public, .. } = stored;
        if public.parts()[0] == public.set.data().base {
            return Err(Error::BaseCurve);
        }
        Ok(Self { key: key.clone(), curve: public.curve, proven: AtomicUsize::new(0) })
    }

    pub(crate) fn stored(&self) -> StoredSecret<P> {
        let public = self.stored_public_key();
        StoredSecret { key: self.key.clone(), public, x25519: Default::default() }
    }

    /// The public key as it was computed or read, which costs no validation.
    pub(crate) fn stored_public_key(&self) -> Unvalidated<P> {
        Unvalidated { set: self.set(), curve: self.curve, x25519: None }
    }

    /// The same key, with its set as another type.
    pub(crate) fn cast<Q: ParameterSet>(&self, set: Q) -> SecretKey<Q> {
        let curve = cast_curve::<Q>(self.stored_public_key().parts()[0]);
        let proven = AtomicUsize::new(self.proven.load(Relaxed));
        SecretKey { key: self.key.cast(set), curve, proven }
    }
}

/// Computes the public key, which costs one group action. Refuses exponents that lead to the base
/// curve.
impl<P: ParameterSet> TryFrom<BlindingKey<P>> for SecretKey<P> {
    type Error = Error;

    fn try_from(key: BlindingKey<P>) -> Result<Self, Error> {
        wiping(|| Self::with_public_key(&key.0))
    }
}

impl<P: ParameterSet> Clone for SecretKey<P> {
    fn clone(&self) -> Self {
        let proven = AtomicUsize::new(self.proven.load(Relaxed));
        Self { key: self.key.clone(), curve: self.curve, proven }
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for SecretKey<P> {}

impl<P: ParameterSet> fmt::Debug for SecretKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKey").field("key_space", &self.key_space()).finish_non_exhaustive()
    }
}

impl<P: ParameterSet> From<&SecretKey<P>> for Exponents<P> {
    fn from(secret: &SecretKey<P>) -> Self {
        wiping(|| secret.key.exponents().clone())
    }
}

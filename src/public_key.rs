//! Public keys: curves that have been validated.

use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;

use csidh_action::wiping;
use rand_core::CryptoRng;

use crate::convert::cast_curve;
use crate::fresh::Fresh;
use crate::hazmat::Curve;
use crate::secrecy::{reveal_bytes, reveal_verdict};
use crate::set::{data_of, refuse_toy};
use crate::unvalidated::sealed::Validated;
use crate::unvalidated::{Family, Unvalidated};
use crate::{BlindingKey, Error, FixedSet, ParameterSet, Pem, PublicKeyType, foreign, key_file};

/// A valid curve of the set `P`, other than its base curve.
///
/// Every decoder tests that the curve is supersingular and in the right orbit, so a key is validated once
/// however often it is used. Validation says nothing about who made the key. Keys are ordered by
/// their set's name and then by their bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PublicKey<P: ParameterSet> {
    pub(crate) set: P,
    pub(crate) curve: P::CurveBytes,
}

impl<P: FixedSet> PublicKey<P> {
    /// The length of a key in bytes: 64 for `Csidh512`.
    pub const LEN: usize = data_of::<P>().bytes;

    /// Validates the coefficient A of y² = x³ + Ax² + x, in little-endian bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::BaseCurve`], or the reason why the curve is invalid.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_in(P::default(), bytes)
    }

    /// The encoding that [`Self::from_bytes`] reads, as an array: `[u8; 64]` for `Csidh512`.
    pub fn to_bytes(&self) -> P::CurveBytes {
        self.curve
    }
}

impl<P: ParameterSet> PublicKey<P> {
    /// Reads and validates a key as [`PublicKey::from_bytes`] does, for a set that is given as a value.
    ///
    /// # Errors
    ///
    /// Those of [`PublicKey::from_bytes`], and [`Error::ToySet`].
    pub fn from_bytes_in(set: P, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_unvalidated(&Unvalidated::from_bytes(Family::Plain, set, bytes)?)
    }

    /// The encoding that [`PublicKey::from_bytes`] reads.
    pub fn as_bytes(&self) -> &[u8] {
        &self.curve.as_ref()[..self.set.curve_len()]
    }

    /// Reads and validates a public key file.
    ///
    /// The text must be one PEM block and no other text. Any spaces, tabs and line ends may stand
    /// around it and within its base64.
    ///
    /// # Errors
    ///
    /// What is wrong with the file or its curve, [`Error::HybridKey`] for a hybrid key's file, or
    /// [`Error::WrongSet`] if it is not of `P`.
    pub fn from_pem(text: impl AsRef<[u8]>) -> Result<Self, Error> {
        let key = key_file::read_public(Family::Plain, text.as_ref())?;
        Self::validate(key.set, &key.curve)
    }

    /// Writes its key file, in PEM.
    pub fn to_pem(&self) -> Pem {
        key_file::write_public(&self.to_unvalidated())
    }

    /// Its parameter set.
    pub fn set(&self) -> P {
        self.set
    }

    /// Computes a hash of its set and curve, for people to compare.
    pub fn fingerprint(&self) -> [u8; 16] {
        self.to_unvalidated().fingerprint()
    }

    /// Acts on this key with a blinding key, as each hop of a mix network does.
    ///
    /// This costs one group action and no validation. Blindings commute with one another and with secret
    /// keys.
    ///
    /// Never blind with a key that you also exchange with: the result is your shared curve.
    ///
    /// # Errors
    ///
    /// [`Error::BaseCurve`] if the blinding key undoes this key's secret, and [`Error::WrongSet`].
    pub fn blind(&self, key: &BlindingKey<P>) -> Result<Self, Error> {
        wiping(|| {
            Self::try_from(&Curve::from(self).try_walk(key.exponents(), &Fresh::from_system())?)
        })
    }

    /// Computes the same key as [`Self::blind`], with fresh bytes from `rng` in place of the
    /// system's generator.
    ///
    /// # Errors
    ///
    /// Those of [`Self::blind`].
    pub fn blind_with_rng<R: CryptoRng + ?Sized>(
        &self,
        key: &BlindingKey<P>,
        rng: &mut R,
    ) -> Result<Self, Error> {
        wiping(|| {
            Self::try_from(&Curve::from(self).try_walk(key.exponents(), &Fresh::from_rng(rng))?)
        })
    }

    pub(crate) fn validate(set: P, curve: &P::CurveBytes) -> Result<Self, Error> {
        Self::try_from(&Curve { set, bytes: *curve }.validated()?)
    }

    /// The same key, with its set as another type.
    pub(crate) fn cast<Q: ParameterSet>(&self, set: Q) -> PublicKey<Q> {
        PublicKey { set, curve: cast_curve::<Q>(self.as_bytes()) }
    }

    pub(crate) fn publish(curve: &Curve<P>) -> Self {
        let mut key = Self { set: curve.set, curve: curve.bytes };
        // Safe to reveal: the curve is a public key from here on.
        reveal_bytes(key.curve.as_mut());
        key
    }
}

impl<P: ParameterSet> PublicKeyType for PublicKey<P> {}

impl<P: ParameterSet> Validated for PublicKey<P> {
    type Set = P;

    const FAMILY: Family = Family::Plain;

    fn from_unvalidated(key: &Unvalidated<P>) -> Result<Self, Error> {
        let [bytes, _] = key.parts();
        match Curve::unchecked(key.set, bytes).and_then(Curve::validated) {
            Ok(curve) => Self::try_from(&curve),
            Err(_) if foreign::would_pass(key.set, bytes) => Err(Error::MontgomeryForm),
            Err(error) => Err(error),
        }
    }

    fn assume_valid(key: &Unvalidated<P>) -> Self {
        Self { set: key.set, curve: key.curve }
    }

    fn to_unvalidated(&self) -> Unvalidated<P> {
        Unvalidated { set: self.set, curve: self.curve, x25519: None }
    }
}

impl<P: FixedSet> TryFrom<&[u8]> for PublicKey<P> {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }
}

/// Publishes a curve. Refuses the base curve and the curves of toy sets.
impl<P: ParameterSet> TryFrom<&Curve<P>> for PublicKey<P> {
    type Error = Error;

    fn try_from(curve: &Curve<P>) -> Result<Self, Error> {
        refuse_toy(curve.set)?;
        // Safe to reveal: no public key is the base curve. The comparison takes constant time, because
        // a mix network reads its shared curves as public keys in order to blind them.
        if reveal_verdict(curve.is_base()) {
            Err(Error::BaseCurve)
        } else {
            Ok(Self::publish(curve))
        }
    }
}

impl<P: ParameterSet> AsRef<[u8]> for PublicKey<P> {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<P: ParameterSet> Ord for PublicKey<P> {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.set.data().id, self.as_bytes()).cmp(&(other.set.data().id, other.as_bytes()))
    }
}

impl<P: ParameterSet> PartialOrd for PublicKey<P> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Lower-case hex. A key of [`AnySet`](crate::AnySet) begins with its set's name and a colon.
impl<P: ParameterSet> fmt::Display for PublicKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_unvalidated(), f)
    }
}

/// Reads and validates what `Display` writes, in either case.
impl<P: ParameterSet> FromStr for PublicKey<P> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_unvalidated(&Unvalidated::from_text(Family::Plain, text)?)
    }
}

impl<P: ParameterSet> fmt::Debug for PublicKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({}, {:x})", self.set.name(), base16ct::HexDisplay(self.as_bytes()))
    }
}

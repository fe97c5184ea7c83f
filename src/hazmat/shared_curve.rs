//! The result of an exchange before it is hashed.

use core::fmt;

use csidh_action::wiping;
use rand_core::CryptoRng;
use zeroize::ZeroizeOnDrop;

use super::Curve;
use crate::fresh::Fresh;
use crate::secrecy::reveal_verdict;
use crate::{BlindingKey, Error, ParameterSet, PublicKey, SecretKey};

/// The curve that two parties share, for protocols that hash it their own way.
///
/// [`highctidh`](crate::highctidh) and [`circl`](crate::circl) turn it into those libraries'
/// results. One that was read from them is secret and so cannot be validated; that is why this is
/// not a [`Curve`]. It is zeroized on drop and hidden from `Debug`.
#[derive(Clone)]
pub struct SharedCurve<P: ParameterSet> {
    pub(crate) curve: Curve<P>,
    origin: Origin,
}

/// Where a shared curve came from. It fills a word, so that the struct needs no padding, which
/// would keep whatever lay on the stack.
#[derive(Clone, Copy, PartialEq)]
#[repr(usize)]
enum Origin {
    /// An action on a valid curve computed it, so it is valid.
    Computed,
    /// It was read from bytes, so it may be invalid.
    Read,
}

impl<P: ParameterSet> SharedCurve<P> {
    /// Computes the curve that [`SecretKey::diffie_hellman`] hashes. This costs one group action.
    ///
    /// # Errors
    ///
    /// [`Error::WrongSet`].
    pub fn new(secret: &SecretKey<P>, peer: &PublicKey<P>) -> Result<Self, Error> {
        wiping(|| {
            Curve::from(peer)
                .try_walk(secret.key.exponents(), &Fresh::from_system())
                .map(Self::computed)
        })
    }

    /// Computes the same curve as [`Self::new`], with fresh bytes from `rng` in place of the
    /// system's generator.
    ///
    /// # Errors
    ///
    /// Those of [`Self::new`].
    pub fn new_with_rng<R: CryptoRng + ?Sized>(
        secret: &SecretKey<P>,
        peer: &PublicKey<P>,
        rng: &mut R,
    ) -> Result<Self, Error> {
        wiping(|| {
            Curve::from(peer)
                .try_walk(secret.key.exponents(), &Fresh::from_rng(rng))
                .map(Self::computed)
        })
    }

    /// Acts on this curve with a blinding key, in constant time. This costs one group action.
    ///
    /// The sender in a mix network blinds the curve that it shares with a node by the keys of all
    /// earlier hops. The result is the curve that the node computes from the blinded public key.
    ///
    /// # Errors
    ///
    /// [`Error::WrongSet`], and [`Error::UnprovenCurve`] for a curve that was read from bytes.
    pub fn blind(&self, key: &BlindingKey<P>) -> Result<Self, Error> {
        wiping(|| {
            self.proven()?.try_walk(key.exponents(), &Fresh::from_system()).map(Self::computed)
        })
    }

    /// Computes the same curve as [`Self::blind`], with fresh bytes from `rng` in place of the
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
            self.proven()?.try_walk(key.exponents(), &Fresh::from_rng(rng)).map(Self::computed)
        })
    }

    /// Returns false if it is the base curve or its twist, which everyone knows. A peer forces that by sending
    /// the twist of your public key.
    pub fn was_contributory(&self) -> bool {
        // Safe to reveal: it is false only for a peer who has made its key from ours, and so knows
        // the answer already.
        wiping(|| reveal_verdict(!self.curve.is_cancelled()))
    }

    /// The coefficient A, in little-endian bytes.
    pub fn as_bytes(&self) -> &[u8] {
        self.curve.as_bytes()
    }

    pub(crate) fn unproven(curve: Curve<P>) -> Self {
        Self { curve, origin: Origin::Read }
    }

    fn computed(curve: Curve<P>) -> Self {
        Self { curve, origin: Origin::Computed }
    }

    fn proven(&self) -> Result<&Curve<P>, Error> {
        if self.origin == Origin::Computed { Ok(&self.curve) } else { Err(Error::UnprovenCurve) }
    }
}

/// Takes the result of a raw action as a shared secret, without looking at its value.
impl<P: ParameterSet> From<&Curve<P>> for SharedCurve<P> {
    fn from(curve: &Curve<P>) -> Self {
        wiping(|| Self::computed(curve.clone()))
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for SharedCurve<P> {}

impl<P: ParameterSet> fmt::Debug for SharedCurve<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedCurve").field("set", &self.curve.set.name()).finish_non_exhaustive()
    }
}

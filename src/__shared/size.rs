//! highctidh's sizes, for the code that stands in for that library and so works on its bytes.

use crate::foreign::{HIGHCTIDH, Variant};
use crate::hazmat::{Curve, Exponents};
use crate::secrecy::reveal_verdict;
use crate::{AnySet, BlindingKey, Bytes, Error, KeySpace, ParameterSet};

/// One of highctidh's four builds. A method returns [`Error::UnknownSet`] if it needs the size's
/// set and this build lacks it.
#[derive(Clone, Copy, Debug)]
pub struct HighctidhSize(&'static Variant);

impl HighctidhSize {
    /// The size that highctidh calls by this number: 511, 512, 1024 or 2048.
    pub fn new(number: u32) -> Option<Self> {
        Self::all().find(|size| size.number() == number)
    }

    /// Every size, in ascending order.
    pub fn all() -> impl Iterator<Item = Self> {
        HIGHCTIDH.variants.iter().map(Self)
    }

    /// The number that highctidh calls it by.
    pub fn number(self) -> u32 {
        self.0.size.parse().expect("the table holds numbers")
    }

    /// Its set.
    pub fn set(self) -> Result<AnySet, Error> {
        AnySet::from_name(self.0.set)
    }

    /// Its key space.
    pub fn key_space(self) -> Result<KeySpace<AnySet>, Error> {
        self.set()?.key_space(self.0.key_space)
    }

    /// The length of a secret key in bytes.
    pub fn secret_len(self) -> Result<usize, Error> {
        Ok(self.set()?.degrees().len())
    }

    /// Reads a secret, which must lie within this size's bounds and not be all zero.
    pub fn read_secret(self, bytes: &[u8]) -> Result<BlindingKey<AnySet>, Error> {
        HIGHCTIDH.read_exponents_in(self.key_space()?, bytes).map(BlindingKey)
    }

    /// Writes a secret, such as one that [`highctidh::sample`](crate::highctidh::sample) drew.
    pub fn write_secret(self, secret: &BlindingKey<AnySet>) -> Result<Bytes, Error> {
        HIGHCTIDH.write_exponents(secret.exponents())
    }

    /// Validates a curve in constant time. As in highctidh the base curve passes, since public keys
    /// are derived from it. A peer's key goes through [`Self::read_peer`].
    pub fn read_curve(self, bytes: &[u8]) -> Result<Curve<AnySet>, Error> {
        HIGHCTIDH.read_curve(self.set()?, bytes)
    }

    /// Validates a public key, and refuses the base curve. The key stays secret, because Katzenpost
    /// reads its shared curves as public keys.
    pub fn read_peer(self, bytes: &[u8]) -> Result<Curve<AnySet>, Error> {
        let curve = self.read_curve(bytes)?;
        // Safe to reveal: no public key and no honest shared curve is the base curve.
        if reveal_verdict(curve.is_base()) { Err(Error::BaseCurve) } else { Ok(curve) }
    }

    /// Writes a curve in constant time, since it may be a shared secret.
    pub fn write_curve(self, curve: &Curve<AnySet>) -> Result<Bytes, Error> {
        HIGHCTIDH.write_curve(curve)
    }

    /// Computes the image of a curve under a secret that [`Self::read_secret`] accepts.
    pub fn act(self, curve: &Curve<AnySet>, secret: &[u8]) -> Result<Curve<AnySet>, Error> {
        curve.act(&Exponents::from(&self.read_secret(secret)?))
    }
}

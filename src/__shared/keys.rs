//! Keys whose family, plain or hybrid, is known only at run time.
//!
//! A method that has no comment of its own does what the key types' method of that name does.

#![allow(missing_docs)]

use core::fmt;
use core::str::FromStr;

use rand_core::CryptoRng;

use super::{Family, HighctidhSize};
use crate::{
    AnySet, BlindingKey, Bytes, Error, KeySpace, Pem, SharedSecret, highctidh, hybrid, key_file,
};

#[derive(Clone, Debug)]
pub enum SecretKey {
    Plain(crate::SecretKey<AnySet>),
    Hybrid(hybrid::SecretKey<AnySet>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PublicKey {
    Plain(crate::PublicKey<AnySet>),
    Hybrid(hybrid::PublicKey<AnySet>),
}

impl SecretKey {
    pub fn generate_in<R: CryptoRng + ?Sized>(
        family: Family,
        space: KeySpace<AnySet>,
        rng: &mut R,
    ) -> Result<Self, Error> {
        match family {
            Family::Plain => crate::SecretKey::generate_in(space, rng).map(Self::Plain),
            Family::Hybrid => hybrid::SecretKey::generate_in(space, rng).map(Self::Hybrid),
        }
    }

    pub fn from_seed(
        family: Family,
        space: KeySpace<AnySet>,
        seed: &[u8; 32],
    ) -> Result<Self, Error> {
        match family {
            Family::Plain => crate::SecretKey::from_seed(space, seed).map(Self::Plain),
            Family::Hybrid => hybrid::SecretKey::from_seed(space, seed).map(Self::Hybrid),
        }
    }

    /// Reads a key file of either family.
    pub fn from_pem(text: &[u8]) -> Result<Self, Error> {
        match crate::SecretKey::from_pem(text) {
            Err(Error::HybridKey) => hybrid::SecretKey::from_pem(text).map(Self::Hybrid),
            plain => plain.map(Self::Plain),
        }
    }

    /// Reads a compact secret key of either family.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        match crate::SecretKey::from_bytes(bytes) {
            Err(Error::HybridKey) => hybrid::SecretKey::from_bytes(bytes).map(Self::Hybrid),
            plain => plain.map(Self::Plain),
        }
    }

    /// Makes the plain key that a secret of highctidh stands for. This costs one group action.
    pub fn from_highctidh(size: HighctidhSize, bytes: &[u8]) -> Result<Self, Error> {
        highctidh::secret_key_from_bytes_in(size.key_space()?, bytes).map(Self::Plain)
    }

    pub fn to_pem(&self) -> Pem {
        match self {
            Self::Plain(key) => key.to_pem(),
            Self::Hybrid(key) => key.to_pem(),
        }
    }

    pub fn to_bytes(&self) -> Bytes {
        match self {
            Self::Plain(key) => key.to_bytes(),
            Self::Hybrid(key) => key.to_bytes(),
        }
    }

    pub fn family(&self) -> Family {
        match self {
            Self::Plain(_) => Family::Plain,
            Self::Hybrid(_) => Family::Hybrid,
        }
    }

    pub fn key_space(&self) -> KeySpace<AnySet> {
        match self {
            Self::Plain(key) => key.key_space(),
            Self::Hybrid(key) => key.key_space(),
        }
    }

    pub fn set(&self) -> AnySet {
        self.key_space().set()
    }

    pub fn public_key(&self) -> PublicKey {
        match self {
            Self::Plain(key) => PublicKey::Plain(key.public_key()),
            Self::Hybrid(key) => PublicKey::Hybrid(key.public_key()),
        }
    }

    /// Whether the curve that the key's file stored is the one that its exponents lead to. This
    /// costs one group action.
    pub fn stores_own_public_key(&self) -> bool {
        let key = match self {
            Self::Plain(key) => key,
            Self::Hybrid(key) => &key.csidh,
        };
        key.compute_public_key().curve == key.stored_public_key().curve
    }

    /// Computes the shared secret. Fails if the keys differ in their family or their set.
    pub fn diffie_hellman(&self, peer: &PublicKey) -> Result<SharedSecret, Error> {
        match (self, peer) {
            (Self::Plain(key), PublicKey::Plain(peer)) => key.diffie_hellman(peer),
            (Self::Hybrid(key), PublicKey::Hybrid(peer)) => key.diffie_hellman(peer),
            _ => Err(self.family().mismatch()),
        }
    }
}

impl PublicKey {
    pub fn from_bytes_in(family: Family, set: AnySet, bytes: &[u8]) -> Result<Self, Error> {
        match family {
            Family::Plain => crate::PublicKey::from_bytes_in(set, bytes).map(Self::Plain),
            Family::Hybrid => hybrid::PublicKey::from_bytes_in(set, bytes).map(Self::Hybrid),
        }
    }

    /// Reads and validates a key file of either family.
    pub fn from_pem(text: &[u8]) -> Result<Self, Error> {
        match crate::PublicKey::from_pem(text) {
            Err(Error::HybridKey) => hybrid::PublicKey::from_pem(text).map(Self::Hybrid),
            plain => plain.map(Self::Plain),
        }
    }

    /// The set that a key file of either family names. This validates nothing.
    pub fn set_of_pem(text: &[u8]) -> Result<AnySet, Error> {
        let read = |family| key_file::read_public(family, text).map(|key| key.set);
        match read(Family::Plain) {
            Err(Error::HybridKey) => read(Family::Hybrid),
            plain => plain,
        }
    }

    /// Validates a public key of highctidh, and makes the plain key that it stands for.
    pub fn from_highctidh(size: HighctidhSize, bytes: &[u8]) -> Result<Self, Error> {
        highctidh::public_key_from_bytes(size.set()?, bytes).map(Self::Plain)
    }

    pub fn to_pem(&self) -> Pem {
        match self {
            Self::Plain(key) => key.to_pem(),
            Self::Hybrid(key) => key.to_pem(),
        }
    }

    pub fn to_bytes(&self) -> Bytes {
        match self {
            Self::Plain(key) => Bytes::copy_of(key.as_bytes()),
            Self::Hybrid(key) => key.to_bytes(),
        }
    }

    pub fn family(&self) -> Family {
        match self {
            Self::Plain(_) => Family::Plain,
            Self::Hybrid(_) => Family::Hybrid,
        }
    }

    pub fn set(&self) -> AnySet {
        match self {
            Self::Plain(key) => key.set(),
            Self::Hybrid(key) => key.set(),
        }
    }

    pub fn fingerprint(&self) -> [u8; 16] {
        match self {
            Self::Plain(key) => key.fingerprint(),
            Self::Hybrid(key) => key.fingerprint(),
        }
    }

    /// Blinds a plain key, and refuses a hybrid one.
    pub fn blind(&self, by: &BlindingKey<AnySet>) -> Result<Self, Error> {
        match self {
            Self::Plain(key) => key.blind(by).map(Self::Plain),
            Self::Hybrid(_) => Err(Error::HybridKey),
        }
    }
}

/// The set's name, a colon and the hex.
impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(key) => key.fmt(f),
            Self::Hybrid(key) => key.fmt(f),
        }
    }
}

/// Reads and validates what `Display` writes. The length gives the family.
impl FromStr for PublicKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Err(Error::Length { other_family: true, .. }) => text.parse().map(Self::Hybrid),
            plain => plain.map(Self::Plain),
        }
    }
}

//! Key encapsulation through the traits of RustCrypto's `kem` crate. It needs the `kem` feature.
//!
//! The ciphertext is a fresh public key. Encapsulation costs two group actions, and decapsulation
//! costs one and a validation. An ordinary public key, plain or hybrid, is the encapsulation key,
//! and a [`DecapsulationKey`] is made from its secret key. The traits need the length of a key at
//! compile time, so they take a [`FixedSet`] and not `AnySet`. They cover every built-in set. A set
//! of your own also needs the crate `hybrid-array` to have a size for its keys, which it may lack
//! above 512 bytes.
//!
//! ```
//! # #[cfg(all(feature = "csidh-4096", feature = "hybrid"))] {
//! use csidh_nike::Csidh4096;
//! use csidh_nike::hybrid::SecretKey;
//! use csidh_nike::kem::{DecapsulationKey, Encapsulate, TryDecapsulate};
//!
//! let bob = SecretKey::<Csidh4096>::generate(&mut rand::rng());
//!
//! let (ciphertext, sent) = bob.public_key().encapsulate_with_rng(&mut rand::rng());
//! let received = DecapsulationKey::from(&bob).try_decapsulate(&ciphertext)?;
//! assert_eq!(sent, received);
//! # }
//! # Ok::<(), csidh_nike::Error>(())
//! ```
//!
//! An invalid ciphertext is an error. The traits return the shared key as a plain array, which is
//! not zeroized on drop.

#[cfg(feature = "hybrid")]
mod hybrid;
mod plain;

use core::array::TryFromSliceError;
use core::fmt;
use core::marker::PhantomData;

use ::kem::common::array::{Array, ArraySize};
use ::kem::consts::U32;
use ::kem::{Ciphertext, InvalidKey, SharedKey};
pub use ::kem::{Decapsulator, Encapsulate, Generate, Kem, KeyExport, TryDecapsulate, TryKeyInit};
use csidh_action::{Stream, wiping};
use rand_core::{CryptoRng, TryCryptoRng};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use self::sealed::Recipient;
use crate::secrecy::{draw_seed, first_key_from};
use crate::set::default_key_space_of;
use crate::unvalidated::Unvalidated;
use crate::{Error, FixedSet, KeySpace, PublicKeyType, SharedSecret};

/// The KEM of CSIDH alone, on the set `P`.
pub type Plain<P> = KemFor<crate::PublicKey<P>>;

/// The KEM of CSIDH with X25519, on the set `P`. It also needs the `hybrid` feature.
#[cfg(feature = "hybrid")]
pub type Hybrid<P> = KemFor<crate::hybrid::PublicKey<P>>;

/// The KEM whose encapsulation key is the public key type `K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KemFor<K>(PhantomData<K>);

impl<K> Default for KemFor<K> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<K: Recipient + Encapsulate<Kem = Self>> Kem for KemFor<K> {
    type DecapsulationKey = DecapsulationKey<K>;
    type EncapsulationKey = K;
    type SharedKeySize = U32;
    type CiphertextSize = K::Len;
}

/// A secret key together with its validated public key, of type `K`, as the traits need them.
///
/// It is zeroized on drop and hidden from `Debug`.
#[derive(Clone)]
pub struct DecapsulationKey<K: Recipient> {
    secret: K::Secret,
    public: K,
}

impl<K: Recipient> DecapsulationKey<K> {
    /// The secret key, which can be stored as any other.
    pub fn secret_key(&self) -> &K::Secret {
        &self.secret
    }

    /// Generates a key in the set's default key space. The caller wipes the stack.
    fn expand(seed: Zeroizing<[u8; 32]>) -> Self {
        let space = default_key_space_of::<K::Set>();
        let secret = first_key_from(seed, |seed| K::expand(space, seed));
        Self::new(secret.expect("the set is not a toy"))
    }

    fn new(secret: K::Secret) -> Self {
        Self { public: K::public_key(&secret), secret }
    }
}

/// Generates a key in the set's default key space. The generator is asked once, for 32 bytes.
impl<K: Recipient> Generate for DecapsulationKey<K> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        wiping(|| {
            let mut seed = Zeroizing::new([0; 32]);
            rng.try_fill_bytes(&mut *seed)?;
            Ok(Self::expand(seed))
        })
    }
}

impl<K: Recipient + Encapsulate<Kem = KemFor<K>>> Decapsulator for DecapsulationKey<K> {
    type Kem = KemFor<K>;

    fn encapsulation_key(&self) -> &K {
        &self.public
    }
}

impl<K: Recipient + Encapsulate<Kem = KemFor<K>>> TryDecapsulate for DecapsulationKey<K> {
    type Error = Error;

    fn try_decapsulate(
        &self,
        ciphertext: &Ciphertext<Self::Kem>,
    ) -> Result<SharedKey<Self::Kem>, Error> {
        self.try_decapsulate_slice(ciphertext)
    }

    fn try_decapsulate_slice(&self, ciphertext: &[u8]) -> Result<SharedKey<Self::Kem>, Error> {
        let ephemeral = read::<K>(ciphertext)?;
        wiping(|| Ok(shared_key(&K::exchange(&self.secret, &ephemeral), &self.public, ciphertext)))
    }
}

impl<K: Recipient> ZeroizeOnDrop for DecapsulationKey<K> {}

impl<K: Recipient> fmt::Debug for DecapsulationKey<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DecapsulationKey").field(&self.secret).finish()
    }
}

/// [`TryDecapsulate::try_decapsulate_slice`] can only be called if this conversion exists.
impl From<TryFromSliceError> for Error {
    fn from(_: TryFromSliceError) -> Self {
        Self::SliceLength
    }
}

/// Returns the ciphertext and the shared key. The caller wipes the stack.
fn encapsulate<K: Recipient, R: CryptoRng + ?Sized>(
    recipient: &K,
    rng: &mut R,
) -> (Array<u8, K::Len>, Array<u8, U32>) {
    let ephemeral = DecapsulationKey::<K>::expand(draw_seed(rng));
    let ciphertext = export(&ephemeral.public);
    let key = shared_key(&K::exchange(&ephemeral.secret, recipient), recipient, &ciphertext);
    (ciphertext, key)
}

/// The exchange is symmetric. Hashing the two keys again, in order, tells who sent to whom.
fn shared_key(
    shared: &SharedSecret,
    recipient: &impl Recipient,
    ciphertext: &[u8],
) -> Array<u8, U32> {
    let mut key = Array::default();
    let parts = [shared.as_ref(), &export(recipient), ciphertext];
    Stream::new("csidh-nike kem v1", &parts).fill(&mut key);
    key
}

fn read<K: Recipient>(bytes: &[u8]) -> Result<K, Error> {
    K::from_unvalidated(&Unvalidated::from_bytes(K::FAMILY, K::Set::default(), bytes)?)
}

fn import<K: Recipient>(bytes: &[u8]) -> Result<K, InvalidKey> {
    read(bytes).map_err(|_| InvalidKey)
}

fn export<K: Recipient>(key: &K) -> Array<u8, K::Len> {
    Array::try_from(key.to_unvalidated().to_bytes().as_bytes()).expect("`Len` is the key's length")
}

mod sealed {
    use super::{ArraySize, Error, FixedSet, KeySpace, PublicKeyType, SharedSecret, fmt};

    /// What the KEM needs of a type of public key. Callers of these functions wipe the stack.
    pub trait Recipient: PublicKeyType<Set: FixedSet> {
        /// The type of its secret key.
        type Secret: Clone + fmt::Debug;
        /// Its length in bytes.
        type Len: ArraySize;

        #[doc(hidden)]
        fn expand(space: KeySpace<Self::Set>, seed: &[u8; 32]) -> Result<Self::Secret, Error>;

        #[doc(hidden)]
        fn public_key(secret: &Self::Secret) -> Self;

        #[doc(hidden)]
        fn exchange(secret: &Self::Secret, peer: &Self) -> SharedSecret;
    }
}

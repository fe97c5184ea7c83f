//! CSIDH combined with X25519, so that an attacker must break both. It needs the `hybrid` feature.
//!
//! This is the exchange that we advise. Both parts are static keys, so you can reach a contact who
//! is offline. The types work as the plain [`SecretKey`](crate::SecretKey) and
//! [`PublicKey`](crate::PublicKey) do, but the two families never mix. Hybrid keys cannot be blinded,
//! and have no `diffie_hellman_batch`.
//!
//! ```
//! # #[cfg(feature = "csidh-4096")] {
//! use csidh_nike::Csidh4096;
//! use csidh_nike::hybrid::{PublicKey, SecretKey};
//!
//! let alice = SecretKey::<Csidh4096>::generate(&mut rand::rng());
//! let bob = SecretKey::<Csidh4096>::generate(&mut rand::rng());
//!
//! let received = PublicKey::<Csidh4096>::from_bytes(&bob.public_key().to_bytes())?;
//! assert_eq!(alice.diffie_hellman(&received), bob.diffie_hellman(&alice.public_key()));
//! # }
//! # Ok::<(), csidh_nike::Error>(())
//! ```
//!
//! A plain public key cannot be the peer of a hybrid secret key:
//!
//! ```compile_fail,E0308
//! use csidh_nike::{FixedSet, PublicKey, hybrid};
//!
//! fn exchange<P: FixedSet>(ours: &hybrid::SecretKey<P>, theirs: &PublicKey<P>) {
//!     ours.diffie_hellman(theirs);
//! }
//! ```

mod exchange;
mod public_key;
mod secret_key;

pub use self::public_key::PublicKey;
pub use self::secret_key::SecretKey;

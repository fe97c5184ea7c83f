//! CSIDH in constant time: a post-quantum key exchange that needs no interaction.
//!
//! We advise hybrid keys on `Csidh4096`, which need the features `hybrid` and `csidh-4096`:
//!
//! ```
//! # #[cfg(all(feature = "csidh-4096", feature = "hybrid"))] {
//! use csidh_nike::Csidh4096;
//! use csidh_nike::hybrid::{PublicKey, SecretKey};
//!
//! let alice = SecretKey::<Csidh4096>::generate(&mut rand::rng());
//! let bob = SecretKey::<Csidh4096>::generate(&mut rand::rng());
//!
//! let received = PublicKey::<Csidh4096>::from_bytes(&bob.public_key().to_bytes())?;
//! let shared = alice.diffie_hellman(&received);
//! assert_eq!(shared, bob.diffie_hellman(&alice.public_key()));
//! # }
//! # Ok::<(), csidh_nike::Error>(())
//! ```
//!
//! Hybrid keys combine CSIDH with X25519. [`SecretKey`] and [`PublicKey`] are CSIDH alone, and have the
//! same methods. The module `kem`, with the feature of that name, has key encapsulation.
//!
//! Each parameter set is a cargo feature and a type of the same name; [`AnySet`] chooses one at run
//! time, and [`include_set!`] adds a prime of your own.
//! [`highctidh`] and [`circl`] convert those libraries' keys, and [`hazmat`] has the raw
//! action. The crate is `no_std` and allocates nothing. Its README lists the other features, and
//! the manual is in `docs/` beside it.
//!
//! The quantum security of CSIDH is disputed: published estimates ask for primes of 2048 to 4096
//! bits to reach NIST level 1. Keys are not authenticated, power and fault attacks are not
//! resisted, and the code has had no audit.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "hybrid")]
#[doc(hidden)]
pub mod __shared;
mod blinding;
mod buffer;
pub mod circl;
mod convert;
mod error;
mod exchange;
mod foreign;
mod fresh;
pub mod hazmat;
pub mod highctidh;
#[cfg(feature = "hybrid")]
pub mod hybrid;
#[cfg(feature = "kem")]
pub mod kem;
mod key_exponents;
mod key_file;
mod key_kind;
mod key_space;
mod lazy;
#[cfg(feature = "rayon")]
mod parallel;
mod pem;
mod public_key;
mod secrecy;
mod secret_key;
#[cfg(feature = "serde")]
mod serialize;
mod set;
mod shared_secret;
mod unvalidated;

#[doc(hidden)]
pub use csidh_params as __params;
#[doc(inline)]
pub use csidh_params::include_set;
/// **This is the set that we advise**, with the keys of the module `hybrid`. It is estimated to
/// withstand quantum computers at NIST level 1.
///
/// On a recent x86-64 core, making a key or an exchange takes 0.1 to 0.4 seconds, and reading a peer's
/// key about a fifth of that. A call needs a thread with 1 MiB of stack. An async server should
/// therefore read and exchange keys off its event loop, as with Tokio's `spawn_blocking`.
///
#[cfg(feature = "csidh-4096")]
#[doc(inline)]
pub use csidh_params::markers::Csidh4096;
#[allow(unused_imports, unreachable_pub, reason = "a build with only toy sets has no markers")]
pub use csidh_params::markers::*;
pub use {rand_core, subtle};

pub use crate::blinding::BlindingKey;
pub use crate::buffer::Bytes;
pub use crate::error::{Error, Name};
pub use crate::key_kind::KeyKind;
pub use crate::key_space::KeySpace;
pub use crate::lazy::Lazy;
pub use crate::pem::Pem;
pub use crate::public_key::PublicKey;
pub use crate::secret_key::SecretKey;
pub use crate::set::{AnySet, FixedSet, ParameterSet};
pub use crate::shared_secret::SharedSecret;
pub use crate::unvalidated::PublicKeyType;

/// Keeps all later calls in this process on integer arithmetic.
///
/// On many x86-64 processors the fastest backend multiplies on the floating-point unit. Its results
/// are exact, but no processor maker promises data-independent timing for floating point.
/// Call this at the start of your program if you want to rely on integer instructions alone.
/// Results are the same either way, and on other processors this does nothing.
pub fn disable_fma() {
    csidh_fp::Backend::avoid_fma();
}

#[cfg(all(doctest, feature = "csidh-512", feature = "csidh-4096", feature = "hybrid"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/migrating.md")]
#[doc = include_str!("../docs/recipes.md")]
struct Manual;

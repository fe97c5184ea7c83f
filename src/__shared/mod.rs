//! What the `csidh` program and the bindings share, so that each decision is made once.
//!
//! Nothing here is a stable interface. A secret that is moved leaves a copy behind, so call these
//! functions inside [`wiping`], and keep the secrets that they return in one place.

mod keys;
mod size;

pub use csidh_action::{wiping, wiping_frames};

pub use self::keys::{PublicKey, SecretKey};
pub use self::size::HighctidhSize;
use crate::set::sealed::Storage;
pub use crate::unvalidated::Family;
use crate::{AnySet, SharedSecret};

/// Restores a shared secret from what [`SharedSecret::as_bytes`] gave. It counts as contributory.
pub fn shared_secret_from_bytes(bytes: &[u8; SharedSecret::LEN]) -> SharedSecret {
    SharedSecret { bytes: *bytes, contributory: 1 }
}

/// The size of a stack that holds any validation or action on this set.
pub fn stack_bytes(set: AnySet) -> usize {
    set.data().stack_bytes
}

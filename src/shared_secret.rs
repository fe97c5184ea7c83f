//! The result of an exchange, and the keys that are derived from it.

use core::fmt;

use csidh_action::{Stream, wiping};
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};
use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::hazmat::Curve;
use crate::secrecy::reveal_verdict;
use crate::unvalidated::Unvalidated;
use crate::unvalidated::sealed::Validated;
use crate::{Bytes, ParameterSet};

/// The result of an exchange: a hash of the shared curve and both public keys.
///
/// It is zeroized on drop, hidden from `Debug` and compared in constant time.
#[derive(Clone)]
pub struct SharedSecret {
    pub(crate) bytes: [u8; Self::LEN],
    /// 0 if the shared curve was the base curve, and otherwise 1.
    pub(crate) contributory: u8,
}

impl SharedSecret {
    /// The length of a shared secret in bytes, for every set.
    pub const LEN: usize = 32;

    pub(crate) const ZERO: Self = Self { bytes: [0; Self::LEN], contributory: 0 };

    /// The secret, ready for a key derivation function such as [`Self::derive_key`].
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.bytes
    }

    /// Fills `key` with the key for the purpose that `context` names.
    ///
    /// Different contexts give independent keys. Use one context for each purpose and direction,
    /// such as `example.org chat v1, to the server`. The length is not hashed, so a shorter key is
    /// the beginning of a longer one with the same context.
    ///
    /// ```
    /// # #[cfg(feature = "csidh-512")] {
    /// # use csidh_nike::{Csidh512, SecretKey};
    /// # let [alice, bob] = [(); 2].map(|()| SecretKey::<Csidh512>::generate(&mut rand::rng()));
    /// let shared = alice.diffie_hellman(&bob.public_key());
    /// let mut key = [0; 32];
    /// shared.derive_key("example.org backups v1", &mut key);
    /// # }
    /// ```
    pub fn derive_key(&self, context: impl AsRef<[u8]>, key: &mut [u8]) {
        wiping(|| Stream::new("csidh-nike derive v1", &[&self.bytes, context.as_ref()]).fill(key));
    }

    /// Returns false if the peer cancelled your key, by sending its twist.
    ///
    /// The shared curve is then the base curve or its twist, which everyone knows. So this secret is
    /// derived from your secret key in its place, and the peer does not have it. An honest peer never
    /// causes that. True proves no honesty: a peer can step away from the twist, or publish the secret.
    pub fn was_contributory(&self) -> bool {
        // Safe to reveal: it is false only if the shared curve is the base curve or its twist. That
        // happens when the peer has made its key from ours, so the peer knows it already.
        wiping(|| reveal_verdict(Choice::from(self.contributory)))
    }

    /// Hashes the set's name, the shared curve, the X25519 result if any, and both public keys.
    ///
    /// Anyone can step from a public key to a related one. With both keys in the hash, related
    /// curves give unrelated secrets.
    pub(crate) fn hash<P: ParameterSet>(
        domain: &str,
        curve: &Curve<P>,
        x25519: &[u8],
        keys: [Unvalidated<P>; 2],
    ) -> Self {
        let [ours, theirs] = keys.each_ref().map(Unvalidated::parts);
        let (name, low, high) = (curve.set.name().as_bytes(), ours.min(theirs), ours.max(theirs));
        let parts = [name, &[0], curve.as_bytes(), x25519, low[0], low[1], high[0], high[1]];
        let mut shared = Self::ZERO;
        Stream::new(domain, &parts).fill(&mut shared.bytes);
        shared.contributory = (!curve.is_cancelled()).unwrap_u8();
        shared
    }

    /// If the peer has cancelled our key, puts a secret that only our key gives in place of one that
    /// others can compute. It does the same work either way.
    ///
    /// It is never inlined, so that the compact key is not on the stack during the action.
    #[inline(never)]
    pub(crate) fn replace_if_cancelled(
        &mut self,
        compact_key: impl FnOnce() -> Bytes,
        peer: &impl Validated,
    ) {
        let (compact_key, peer) = (compact_key(), peer.to_unvalidated());
        let ([curve, x25519], mut replacement) = (peer.parts(), [0; Self::LEN]);
        Stream::new("csidh-nike rejected v1", &[&compact_key, curve, x25519])
            .fill(&mut replacement);
        let cancelled = !Choice::from(self.contributory);
        for (byte, other) in self.bytes.iter_mut().zip(&replacement) {
            byte.conditional_assign(other, cancelled);
        }
    }
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl ConstantTimeEq for SharedSecret {
    fn ct_eq(&self, other: &Self) -> Choice {
        wiping(|| self.bytes.ct_eq(&other.bytes))
    }
}

impl PartialEq for SharedSecret {
    fn eq(&self, other: &Self) -> bool {
        self.ct_eq(other).into()
    }
}

impl Eq for SharedSecret {}

impl Drop for SharedSecret {
    fn drop(&mut self) {
        self.bytes.zeroize();
    }
}

impl ZeroizeOnDrop for SharedSecret {}

impl fmt::Debug for SharedSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedSecret").finish_non_exhaustive()
    }
}

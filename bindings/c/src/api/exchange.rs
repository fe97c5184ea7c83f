//! The exchange, and what its result gives.

use csidh_nike::__shared::SecretKey;

use crate::call::{computing, reporting};
use crate::failure::Failure;
use crate::objects::{csidh_error, csidh_public_key, csidh_secret_key, csidh_shared_secret};
use crate::pointers::{bytes, bytes_mut, copy_out, get, put, store};

/// Computes the secret that `key` shares with the owner of `peer`. This costs one group action.
///
/// Both keys must be of one set and one family. The exchange is not authenticated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_diffie_hellman(
    shared: *mut csidh_shared_secret,
    key: *const csidh_secret_key,
    peer: *const csidh_public_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, get("key", key).map(SecretKey::set), || {
            put("shared", shared, get("key", key)?.diffie_hellman(get("peer", peer)?)?)
        })
    }
}

/// Writes the shared secret, of `CSIDH_SHARED_SECRET_BYTES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_shared_secret_to_bytes(
    out: *mut u8,
    capacity: usize,
    len: *mut usize,
    shared: *const csidh_shared_secret,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let shared = get("shared", shared)?.clone();
            copy_out(out, capacity, len, shared.as_bytes())
        })
    }
}

/// Fills `key` with the key for the purpose that `context` names. The two must not overlap.
///
/// Different contexts give independent keys. A shorter key is the beginning of a longer one with
/// the same context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_shared_secret_derive_key(
    key: *mut u8,
    key_len: usize,
    shared: *const csidh_shared_secret,
    context: *const u8,
    context_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let shared = get("shared", shared)?.clone();
            let context = bytes("context", context, context_len)?;
            let input = context.as_ptr_range();
            if input.start.max(key) < input.end.min(key.wrapping_add(key_len)) {
                return Err(Failure::Argument("key", "not overlap `context`"));
            }
            shared.derive_key(context, bytes_mut("key", key, key_len)?);
            Ok(())
        })
    }
}

/// Gives false if the peer cancelled your key, by sending its twist.
///
/// The secret is then one that only your key gives, and the peer does not have it. An honest peer
/// never causes that. True proves no honesty: a peer can still publish the secret.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_shared_secret_was_contributory(
    contributory: *mut bool,
    shared: *const csidh_shared_secret,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            store("contributory", contributory, get("shared", shared)?.was_contributory())
        })
    }
}

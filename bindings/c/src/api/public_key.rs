//! Reading, writing and blinding public keys.

use core::ffi::c_char;

use csidh_nike::__shared::PublicKey;
use csidh_nike::{BlindingKey, ParameterSet};

use super::{find_family, find_key_space, find_set, key_space_or_default, number_of, read_seed};
use crate::call::{computing, computing_on_file, random_seed, reporting};
use crate::ctidh::{find_size, set_of_size};
use crate::objects::{csidh_blinding_key, csidh_error, csidh_public_key};
use crate::pointers::{bytes, copy_out, copy_text_out, get, put, store};

/// Validates the bytes of a public key. `family` is `CSIDH_PLAIN` or `CSIDH_HYBRID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_from_bytes(
    key: *mut csidh_public_key,
    family: u32,
    set: *const c_char,
    data: *const u8,
    data_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, find_set(set), || {
            let (family, set) = (find_family(family)?, find_set(set)?);
            put("key", key, PublicKey::from_bytes_in(family, set, bytes("data", data, data_len)?)?)
        })
    }
}

/// Validates a public key of highctidh, and makes the plain key that it stands for.
///
/// `size` is 511, 512, 1024 or 2048.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_from_highctidh(
    key: *mut csidh_public_key,
    size: u32,
    data: *const u8,
    data_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, set_of_size(size), || {
            let (size, data) = (find_size(size)?, bytes("data", data, data_len)?);
            put("key", key, PublicKey::from_highctidh(size, data)?)
        })
    }
}

/// Writes the bytes of a public key: 64 for a plain key of `csidh-512`, and 32 more for a hybrid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_to_bytes(
    out: *mut u8,
    capacity: usize,
    len: *mut usize,
    key: *const csidh_public_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe { reporting(error, || copy_out(out, capacity, len, &get("key", key)?.to_bytes())) }
}

/// Reads and validates a public key file of any set and family.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_from_pem(
    key: *mut csidh_public_key,
    text: *const c_char,
    text_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        let text = || bytes("text", text.cast(), text_len);
        let find_set = || Ok(PublicKey::set_of_pem(text()?)?);
        computing_on_file(error, find_set, || put("key", key, PublicKey::from_pem(text()?)?))
    }
}

/// Writes the key's file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_to_pem(
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
    key: *const csidh_public_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let pem = get("key", key)?.to_pem();
            copy_text_out(out, capacity, len, pem.as_bytes())
        })
    }
}

/// Writes a hash of the key for people to compare, of `CSIDH_FINGERPRINT_BYTES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_fingerprint(
    out: *mut u8,
    capacity: usize,
    len: *mut usize,
    key: *const csidh_public_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe { reporting(error, || copy_out(out, capacity, len, &get("key", key)?.fingerprint())) }
}

/// Writes the name of the key's parameter set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_params(
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
    key: *const csidh_public_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            copy_text_out(out, capacity, len, get("key", key)?.set().name().as_bytes())
        })
    }
}

/// Gives `CSIDH_PLAIN` or `CSIDH_HYBRID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_family(
    family: *mut u32,
    key: *const csidh_public_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe { reporting(error, || store("family", family, number_of(get("key", key)?.family()))) }
}

/// Acts on a plain public key, as each hop of a mix network does. This costs one group action.
///
/// Blindings commute with one another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_public_key_blind(
    blinded: *mut csidh_public_key,
    key: *const csidh_public_key,
    blinding_key: *const csidh_blinding_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, get("key", key).map(PublicKey::set), || {
            put("blinded", blinded, get("key", key)?.blind(get("blinding_key", blinding_key)?)?)
        })
    }
}

/// Generates a blinding key with the system's generator. A null `key_space` means the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_blinding_key_generate(
    key: *mut csidh_blinding_key,
    set: *const c_char,
    key_space: *const c_char,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let space = key_space_or_default(set, key_space)?;
            put("key", key, BlindingKey::from_seed(space, &*random_seed()?)?)
        })
    }
}

/// Makes the blinding key of a uniformly random seed of `CSIDH_SEED_BYTES`.
///
/// Never use the seed of a secret key: whoever sees a key that it blinded has the shared curve.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_blinding_key_from_seed(
    key: *mut csidh_blinding_key,
    set: *const c_char,
    key_space: *const c_char,
    seed: *const u8,
    seed_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let space = find_key_space(set, key_space)?;
            put("key", key, BlindingKey::from_seed(space, read_seed(seed, seed_len)?)?)
        })
    }
}

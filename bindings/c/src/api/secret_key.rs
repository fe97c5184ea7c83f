//! Making, storing and describing secret keys.

use core::ffi::c_char;

use csidh_nike::__shared::SecretKey;
use csidh_nike::ParameterSet;

use super::{find_family, find_key_space, find_set, key_space_or_default, number_of, read_seed};
use crate::call::{computing, computing_on_file, random_seed, reporting};
use crate::ctidh::{find_size, set_of_size};
use crate::objects::{csidh_error, csidh_public_key, csidh_secret_key};
use crate::pointers::{bytes, copy_text_out, get, put, store};

/// Generates a key with the system's generator. This costs one group action.
///
/// `family` is `CSIDH_PLAIN` or `CSIDH_HYBRID`. A null `key_space` means the set's default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_generate(
    key: *mut csidh_secret_key,
    family: u32,
    set: *const c_char,
    key_space: *const c_char,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, find_set(set), || {
            let (family, space) = (find_family(family)?, key_space_or_default(set, key_space)?);
            put("key", key, SecretKey::from_seed(family, space, &*random_seed()?)?)
        })
    }
}

/// Makes the key of a uniformly random seed of `CSIDH_SEED_BYTES`. This costs one group action.
///
/// The key is the same in every release. The key space must be named, because a set's default may
/// change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_from_seed(
    key: *mut csidh_secret_key,
    family: u32,
    set: *const c_char,
    key_space: *const c_char,
    seed: *const u8,
    seed_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, find_set(set), || {
            let (family, space) = (find_family(family)?, find_key_space(set, key_space)?);
            put("key", key, SecretKey::from_seed(family, space, read_seed(seed, seed_len)?)?)
        })
    }
}

/// Reads a secret key file of any set and family. This costs one validation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_from_pem(
    key: *mut csidh_secret_key,
    text: *const c_char,
    text_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        let text = || bytes("text", text.cast(), text_len);
        let find_set = || Ok(SecretKey::from_pem(text()?)?.set());
        computing_on_file(error, find_set, || {
            let secret = SecretKey::from_pem(text()?)?;
            // The first such call validates the stored public key and records that in the secret
            // key. It is made now, so that no function ever writes through a `const` pointer.
            secret.public_key();
            put("key", key, secret)
        })
    }
}

/// Makes the plain key that a secret key of highctidh stands for. This costs one group action.
///
/// `size` is 511, 512, 1024 or 2048, and `data` has one signed byte for each degree.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_from_highctidh(
    key: *mut csidh_secret_key,
    size: u32,
    data: *const u8,
    data_len: usize,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        computing(error, set_of_size(size), || {
            let (size, data) = (find_size(size)?, bytes("data", data, data_len)?);
            put("key", key, SecretKey::from_highctidh(size, data)?)
        })
    }
}

/// Writes the key's file, which is not encrypted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_to_pem(
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
    key: *const csidh_secret_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            let pem = get("key", key)?.to_pem();
            copy_text_out(out, capacity, len, pem.as_bytes())
        })
    }
}

/// Gives the key's public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_public_key(
    public_key: *mut csidh_public_key,
    key: *const csidh_secret_key,
    error: *mut csidh_error,
) -> i32 {
    // A key that was read from a forged file finds its public key by an action.
    unsafe {
        computing(error, get("key", key).map(SecretKey::set), || {
            put("public_key", public_key, get("key", key)?.public_key())
        })
    }
}

/// Writes the name of the key's parameter set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_params(
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
    key: *const csidh_secret_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            copy_text_out(out, capacity, len, get("key", key)?.set().name().as_bytes())
        })
    }
}

/// Writes the name of the key's key space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_key_space(
    out: *mut c_char,
    capacity: usize,
    len: *mut usize,
    key: *const csidh_secret_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe {
        reporting(error, || {
            copy_text_out(out, capacity, len, get("key", key)?.key_space().name().as_bytes())
        })
    }
}

/// Gives `CSIDH_PLAIN` or `CSIDH_HYBRID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn csidh_secret_key_family(
    family: *mut u32,
    key: *const csidh_secret_key,
    error: *mut csidh_error,
) -> i32 {
    unsafe { reporting(error, || store("family", family, number_of(get("key", key)?.family()))) }
}

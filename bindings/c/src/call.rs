//! What surrounds every call from C: no panic escapes, and no secret stays behind.
//!
//! A call that does field arithmetic moves to a large stack. The others are quick, need little
//! stack and may call the host back, so they stay where they are.

use csidh_host::{on_certain_stack, on_large_stack};
use csidh_nike::__shared::wiping;
use csidh_nike::AnySet;
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::objects::csidh_error;
use crate::status::CSIDH_OK;

/// Runs a body that does no field arithmetic, and reports its failure in `error`.
pub(crate) unsafe fn reporting(error: *mut csidh_error, body: impl FnOnce() -> Result) -> i32 {
    // SAFETY: the caller of the exported function promises that the pointer is null or valid.
    unsafe { report(error, run(body)) }
}

/// Runs a body that does field arithmetic on `set`, and reports its failure in `error`.
///
/// If the arguments give no set, the body still runs. It then meets that fault before any
/// arithmetic, or an earlier one.
pub(crate) unsafe fn computing(
    error: *mut csidh_error,
    set: Result<AnySet>,
    body: impl FnOnce() -> Result,
) -> i32 {
    let outcome = on_large_stack(set.ok(), || catching_panics(body));
    // SAFETY: the same.
    unsafe { report(error, outcome.unwrap_or(Err(Failure::NoStack))) }
}

/// Does what [`computing`] does, for a set that has to be read from a key file first.
pub(crate) unsafe fn computing_on_file(
    error: *mut csidh_error,
    find_set: impl FnOnce() -> Result<AnySet>,
    body: impl FnOnce() -> Result,
) -> i32 {
    // SAFETY: the same.
    unsafe {
        match on_large_stack(None, || catching_panics(find_set)) {
            Ok(set) => computing(error, set, body),
            Err(_) => report(error, Err(Failure::NoStack)),
        }
    }
}

/// Runs a body that does no field arithmetic.
pub(crate) fn run(body: impl FnOnce() -> Result) -> Result {
    wiping(|| catching_panics(body))
}

/// Runs a body that does field arithmetic for one of highctidh's symbols. Their callers would take
/// a lack of memory for an invalid key, so that must not make them fail.
pub(crate) fn compute(set: AnySet, body: impl FnOnce() -> Result) -> Result {
    on_certain_stack(set, || catching_panics(body)).unwrap_or(Err(Failure::NoStack))
}

unsafe fn report(error: *mut csidh_error, outcome: Result) -> i32 {
    let Err(failure) = outcome else { return CSIDH_OK };
    if !error.is_null() {
        // SAFETY: the pointer is valid.
        unsafe { error.write_unaligned(failure.report()) };
    }
    failure.code()
}

fn catching_panics<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    #[cfg(feature = "std")]
    let body = || {
        let body = core::panic::AssertUnwindSafe(body);
        std::panic::catch_unwind(body).unwrap_or(Err(Failure::Panic))
    };
    body()
}

/// Fills a buffer from the system's generator.
#[cfg(feature = "system")]
pub(crate) fn fill_random(buffer: &mut [u8]) -> Result {
    csidh_host::without_cancellation(|| getrandom::fill(buffer)).map_err(|_| Failure::Random)
}

/// Without a system no key is generated.
#[cfg(not(feature = "system"))]
pub(crate) fn fill_random(_: &mut [u8]) -> Result {
    Err(Failure::Random)
}

pub(crate) fn random_seed() -> Result<Zeroizing<[u8; 32]>> {
    let mut seed = Zeroizing::new([0; 32]);
    fill_random(&mut *seed)?;
    Ok(seed)
}

//! What every call into the library needs: errors, randomness, names, and a stack to run on.

use csidh_host::{NoStack, on_large_stack};
use csidh_nike::rand_core::{CryptoRng, UnwrapErr};
use csidh_nike::{AnySet, Error, KeySpace, ParameterSet};
use pyo3::exceptions::{PyException, PyMemoryError};
use pyo3::prelude::*;
use pyo3::types::PyString;

pyo3::create_exception!(
    csidh_nike._native,
    Refusal,
    PyException,
    "The library's message and error number. Every import in a process shares this class, so each \
     turns it into an exception of its own."
);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// A name as the caller gave it. Were it a `&str`, a misplaced secret that is not valid Unicode
/// would end up inside a `UnicodeEncodeError`.
pub(crate) type Name<'a, 'py> = &'a Bound<'py, PyString>;

/// A Python exception. Unlike `PyErr`, `?` can make one from the library's error.
#[derive(Debug)]
pub(crate) struct Failure(pub(crate) PyErr);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Refusal::new_err((error.to_string(), error.code())))
    }
}

impl From<NoStack> for Failure {
    fn from(error: NoStack) -> Self {
        Self(PyMemoryError::new_err(error.to_string()))
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// Runs a validation or an action on `set`, and lets other Python threads run meanwhile.
pub(crate) fn detached<T: Send>(
    py: Python<'_>,
    set: AnySet,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    py.detach(|| on_large_stack(Some(set), work))?
}

/// Runs work without field arithmetic on a stack that is then wiped. Secrets in the result must be
/// boxed.
pub(crate) fn attached<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    on_large_stack(None, work)?
}

/// The system's random generator, or an `OSError`.
pub(crate) fn rng() -> Result<impl CryptoRng> {
    // The library takes a generator that cannot fail. One that has answered once keeps answering.
    getrandom::u32().map_err(|error| Failure(std::io::Error::from(error).into()))?;
    Ok(UnwrapErr(getrandom::SysRng))
}

pub(crate) fn find_set(params: Name) -> Result<AnySet> {
    Ok(AnySet::from_name(&params.to_string_lossy())?)
}

/// The named key space, or else the set's default.
pub(crate) fn find_key_space(params: Name, space: Option<Name>) -> Result<KeySpace<AnySet>> {
    let set = find_set(params)?;
    Ok(space.map_or(Ok(set.default_key_space()), |name| set.key_space(&name.to_string_lossy()))?)
}

//! The keys and shared secrets of our own interface. Each is boxed, so that a move leaves no copy.

use csidh_nike::__shared::{Family, PublicKey, SecretKey, shared_secret_from_bytes};
use csidh_nike::{AnySet, BlindingKey, ParameterSet, SharedSecret};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use crate::call::{Failure, Name, Result, attached, detached, find_key_space, find_set, rng};
use crate::highctidh::find_size;

fn family(hybrid: bool) -> Family {
    if hybrid { Family::Hybrid } else { Family::Plain }
}

/// Each family has its own Python classes, which refuse a file of the other.
fn require_family(hybrid: bool, found: Family) -> Result<()> {
    let expected = family(hybrid);
    if found == expected { Ok(()) } else { Err(expected.mismatch().into()) }
}

fn as_32_bytes<'a>(what: &str, bytes: &'a [u8]) -> Result<&'a [u8; 32]> {
    let message = || format!("{what} has 32 bytes, and this has {}", bytes.len());
    bytes.try_into().map_err(|_| Failure(PyValueError::new_err(message())))
}

#[pyclass(frozen, module = "csidh_nike._native")]
#[derive(Debug)]
pub(crate) struct Secret(Box<SecretKey>);

impl Secret {
    fn new(hybrid: bool, key: SecretKey) -> Result<Self> {
        require_family(hybrid, key.family()).map(|()| Self(Box::new(key)))
    }
}

#[pymethods]
impl Secret {
    #[staticmethod]
    fn generate(py: Python<'_>, hybrid: bool, params: Name, space: Option<Name>) -> Result<Self> {
        let (family, space) = (family(hybrid), find_key_space(params, space)?);
        detached(py, space.set(), || {
            Self::new(hybrid, SecretKey::generate_in(family, space, &mut rng()?)?)
        })
    }

    #[staticmethod]
    fn from_seed(
        py: Python<'_>,
        hybrid: bool,
        params: Name,
        space: Name,
        seed: &[u8],
    ) -> Result<Self> {
        let (space, seed) = (find_key_space(params, Some(space))?, as_32_bytes("a seed", seed)?);
        detached(py, space.set(), || {
            Self::new(hybrid, SecretKey::from_seed(family(hybrid), space, seed)?)
        })
    }

    #[staticmethod]
    fn from_pem(hybrid: bool, text: &[u8]) -> Result<Self> {
        attached(|| Self::new(hybrid, SecretKey::from_pem(text)?))
    }

    #[staticmethod]
    fn from_bytes(hybrid: bool, data: &[u8]) -> Result<Self> {
        attached(|| Self::new(hybrid, SecretKey::from_bytes(data)?))
    }

    #[staticmethod]
    fn from_highctidh(py: Python<'_>, size: u32, data: &[u8]) -> Result<Self> {
        let size = find_size(size)?;
        detached(py, size.set()?, || Self::new(false, SecretKey::from_highctidh(size, data)?))
    }

    fn to_pem<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyString>> {
        Ok(PyString::new(py, attached(|| Ok(Box::new(self.0.to_pem())))?.as_str()))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &attached(|| Ok(Box::new(self.0.to_bytes())))?))
    }

    fn params(&self) -> &'static str {
        self.0.set().name()
    }

    fn key_space(&self) -> &'static str {
        self.0.key_space().name()
    }

    fn public_key(&self, py: Python<'_>) -> Result<Public> {
        detached(py, self.0.set(), || Ok(Public(Box::new(self.0.public_key()))))
    }

    /// The shared secret, or `None` if the peer has cancelled this key.
    fn exchange(&self, py: Python<'_>, peer: &Public) -> Result<Option<Shared>> {
        detached(py, self.0.set(), || {
            let shared = Box::new(self.0.diffie_hellman(&peer.0)?);
            Ok(shared.was_contributory().then_some(Shared(shared)))
        })
    }
}

#[pyclass(frozen, module = "csidh_nike._native")]
#[derive(Debug)]
pub(crate) struct Public(Box<PublicKey>);

impl Public {
    fn new(hybrid: bool, key: PublicKey) -> Result<Self> {
        require_family(hybrid, key.family()).map(|()| Self(Box::new(key)))
    }
}

#[pymethods]
impl Public {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, hybrid: bool, params: Name, data: &[u8]) -> Result<Self> {
        let set = find_set(params)?;
        detached(py, set, || {
            Self::new(hybrid, PublicKey::from_bytes_in(family(hybrid), set, data)?)
        })
    }

    #[staticmethod]
    fn from_pem(py: Python<'_>, hybrid: bool, text: &[u8]) -> Result<Self> {
        let set = attached(|| Ok(PublicKey::set_of_pem(text)?))?;
        detached(py, set, || Self::new(hybrid, PublicKey::from_pem(text)?))
    }

    #[staticmethod]
    fn from_highctidh(py: Python<'_>, size: u32, data: &[u8]) -> Result<Self> {
        let size = find_size(size)?;
        detached(py, size.set()?, || Self::new(false, PublicKey::from_highctidh(size, data)?))
    }

    fn to_pem(&self) -> Result<String> {
        attached(|| Ok(self.0.to_pem().as_str().to_owned()))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes().to_vec()
    }

    fn params(&self) -> &'static str {
        self.0.set().name()
    }

    fn fingerprint(&self) -> [u8; 16] {
        self.0.fingerprint()
    }

    fn blind(&self, py: Python<'_>, blinding: &Blinding) -> Result<Self> {
        detached(py, self.0.set(), || Self::new(false, self.0.blind(&blinding.0)?))
    }
}

#[pyclass(frozen, module = "csidh_nike._native")]
#[derive(Debug)]
pub(crate) struct Blinding(Box<BlindingKey<AnySet>>);

#[pymethods]
impl Blinding {
    #[new]
    fn new(params: Name, space: Name, seed: &[u8]) -> Result<Self> {
        let (space, seed) = (find_key_space(params, Some(space))?, as_32_bytes("a seed", seed)?);
        attached(|| Ok(Self(Box::new(BlindingKey::from_seed(space, seed)?))))
    }
}

#[pyclass(frozen, module = "csidh_nike._native")]
#[derive(Debug)]
pub(crate) struct Shared(Box<SharedSecret>);

#[pymethods]
impl Shared {
    #[new]
    fn new(data: &[u8]) -> Result<Self> {
        let bytes = as_32_bytes("a shared secret", data)?;
        attached(|| Ok(Self(Box::new(shared_secret_from_bytes(bytes)))))
    }

    fn to_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    fn derive_key<'py>(
        &self,
        py: Python<'py>,
        context: &[u8],
        length: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        PyBytes::new_with(py, length, |key| {
            Ok(attached(|| {
                self.0.derive_key(context, key);
                Ok(())
            })?)
        })
    }
}

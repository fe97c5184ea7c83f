//! What `csidh_nike.highctidh` needs: highctidh's secrets, its sampler, and curves in its encoding.
//!
//! Its keys are mutable bytes that may be all zero, so this works on bytes and curves.

use csidh_nike::__shared::{Family, HighctidhSize};
use csidh_nike::{AnySet, BlindingKey, Error, hazmat, highctidh};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::call::{Failure, Result, attached, detached, rng};

/// The numbers that highctidh calls its sizes by.
#[pyfunction]
pub(crate) fn highctidh_sizes() -> Vec<u32> {
    HighctidhSize::all().map(HighctidhSize::number).collect()
}

pub(crate) fn find_size(number: u32) -> Result<HighctidhSize> {
    let message = "highctidh's size must be 511, 512, 1024 or 2048";
    HighctidhSize::new(number).ok_or_else(|| Failure(PyValueError::new_err(message)))
}

/// A curve that is known to be valid. It may be a secret.
#[pyclass(frozen, module = "csidh_nike._native")]
#[derive(Debug)]
pub(crate) struct Curve(Box<hazmat::Curve<AnySet>>);

/// One of highctidh's sizes.
#[pyclass(frozen, module = "csidh_nike._native")]
#[derive(Debug)]
pub(crate) struct Variant(HighctidhSize);

#[pymethods]
impl Variant {
    #[new]
    fn new(size: u32) -> Result<Self> {
        find_size(size).map(Self)
    }

    /// The bytes of a secret key and of a public key. Raises if this build lacks the size's set.
    fn lengths(&self) -> Result<(usize, usize)> {
        Ok((self.0.secret_len()?, Family::Plain.public_len(self.0.set()?)))
    }

    /// Raises unless the secret lies within this size's bounds. highctidh's tests read one that is
    /// all zero, so only an action refuses that.
    fn check_secret(&self, secret: &[u8]) -> Result<()> {
        attached(|| match self.0.read_secret(secret) {
            Ok(_) | Err(Error::BaseCurve) => Ok(()),
            Err(error) => Err(error.into()),
        })
    }

    /// Draws a secret from the system's generator.
    fn generate<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        let secret = attached(|| {
            let key = BlindingKey::generate_in(self.0.key_space()?, &mut rng()?)?;
            Ok(Box::new(self.0.write_secret(&key)?))
        })?;
        Ok(PyBytes::new(py, &secret))
    }

    /// Draws the secret that highctidh would. `read(n)` returns the stream's next `n` bytes.
    ///
    /// This stays on the caller's stack, because it calls Python. It needs little of it.
    fn sample<'py>(&self, read: &Bound<'py, PyAny>) -> Result<Bound<'py, PyBytes>> {
        let fill = |buffer: &mut [u8]| -> PyResult<()> {
            let answer = read.call1((buffer.len(),))?;
            let bytes: &[u8] = answer.extract()?;
            if bytes.len() != buffer.len() {
                return Err(PyValueError::new_err("the generator gave the wrong number of bytes"));
            }
            buffer.copy_from_slice(bytes);
            Ok(())
        };
        // After an exception the sampler still ends, since it bounds its attempts.
        let mut outcome = Ok(());
        let key = highctidh::sample(self.0.key_space()?, |buffer| {
            if outcome.is_ok() {
                outcome = fill(buffer);
            }
        });
        outcome.map_err(Failure)?;
        Ok(PyBytes::new(read.py(), &self.0.write_secret(&key?)?))
    }

    fn base(&self) -> Result<Curve> {
        Ok(Curve(Box::new(hazmat::Curve::base(self.0.set()?))))
    }

    /// Reads and validates a curve. As in highctidh, the base curve is valid.
    fn validate(&self, py: Python<'_>, data: &[u8]) -> Result<Curve> {
        detached(py, self.0.set()?, || Ok(Curve(Box::new(self.0.read_curve(data)?))))
    }

    /// The image of a curve under a secret, and its encoding.
    fn act<'py>(
        &self,
        py: Python<'py>,
        curve: &Curve,
        secret: &[u8],
    ) -> Result<(Curve, Bound<'py, PyBytes>)> {
        let (bytes, image) = detached(py, self.0.set()?, || {
            let image = Box::new(self.0.act(&curve.0, secret)?);
            Ok((Box::new(self.0.write_curve(&image)?), image))
        })?;
        Ok((Curve(image), PyBytes::new(py, &bytes)))
    }
}

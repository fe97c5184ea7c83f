//! The encodings of highctidh and CIRCL, which the public modules of those names expose.
//!
//! Both libraries use some of our key spaces and keep curves in Montgomery representation. They
//! differ only in the tables below.

pub(crate) mod labels;

use subtle::Choice;

use crate::error::require_length;
use crate::hazmat::{Curve, Exponents, SharedCurve};
use crate::key_exponents::KeyExponents;
use crate::secrecy::reveal_verdict;
use crate::{Bytes, Error, KeySpace, ParameterSet, PublicKey};

pub(crate) const HIGHCTIDH: Library = Library {
    name: "highctidh",
    packing: Packing::Bytes,
    variants: &[
        Variant { size: "511", set: "csidh-512", key_space: "ctidh-220" },
        Variant { size: "512", set: "csidh-512", key_space: "ctidh" },
        Variant { size: "1024", set: "csidh-1024", key_space: "ctidh" },
        Variant { size: "2048", set: "csidh-2048", key_space: "ctidh" },
    ],
};

pub(crate) const CIRCL: Library = Library {
    name: "CIRCL",
    packing: Packing::Nibbles,
    variants: &[Variant { size: "512", set: "csidh-512", key_space: "original" }],
};

/// How a library stores the exponents of a secret key, each in two's complement.
#[derive(Clone, Copy)]
enum Packing {
    /// One to a byte.
    Bytes,
    /// Two to a byte, the high half first.
    Nibbles,
}

/// Another implementation of CSIDH.
pub(crate) struct Library {
    pub(crate) name: &'static str,
    packing: Packing,
    /// Within a set, the smaller key space comes first.
    pub(crate) variants: &'static [Variant],
}

/// One build of that library, with our names for its set and key space.
#[derive(Debug)]
pub(crate) struct Variant {
    /// The number that it calls the build by.
    pub(crate) size: &'static str,
    pub(crate) set: &'static str,
    pub(crate) key_space: &'static str,
}

impl Library {
    pub(crate) fn require(&self, set: impl ParameterSet) -> Result<(), Error> {
        if self.variants.iter().any(|variant| variant.set == set.data().id) {
            return Ok(());
        }
        Err(Error::Unsupported { by: self.name, set: set.name() })
    }

    pub(crate) fn variant<P: ParameterSet>(&self, space: KeySpace<P>) -> Result<&Variant, Error> {
        self.require(space.set())?;
        let names = (space.set().name(), space.name());
        let found = self.variants.iter().find(|variant| (variant.set, variant.key_space) == names);
        found.ok_or(Error::NotTheirKeySpace { by: self.name, key_space: space.name() })
    }

    fn key_spaces<P: ParameterSet>(&self, set: P) -> impl Iterator<Item = KeySpace<P>> {
        let of_set = self.variants.iter().filter(move |variant| variant.set == set.data().id);
        of_set.filter_map(move |variant| set.key_space(variant.key_space).ok())
    }

    /// Reads a secret key into the smallest of the library's key spaces that holds it.
    pub(crate) fn read_exponents<P: ParameterSet>(
        &self,
        set: P,
        bytes: &[u8],
    ) -> Result<KeyExponents<P>, Error> {
        let values = self.unpack(set, bytes)?;
        // Each test is constant-time and reveals only its verdict: the key space, which is public.
        let mut fits = self.key_spaces(set).map(|space| Exponents::collect(space, values.clone()));
        KeyExponents::new(fits.find_map(Result::ok).ok_or(Error::NotTheirKey { by: self.name })?)
    }

    pub(crate) fn read_exponents_in<P: ParameterSet>(
        &self,
        space: KeySpace<P>,
        bytes: &[u8],
    ) -> Result<KeyExponents<P>, Error> {
        KeyExponents::new(Exponents::collect(space, self.unpack(space.set(), bytes)?)?)
    }

    pub(crate) fn write_exponents<P: ParameterSet>(
        &self,
        key: &Exponents<P>,
    ) -> Result<Bytes, Error> {
        self.require_fit(key)?;
        let (values, mut bytes) = (key.as_slice(), Bytes::new());
        match self.packing {
            Packing::Bytes => values.iter().for_each(|&value| bytes.0.push(&[value as u8])),
            Packing::Nibbles => {
                for &[high, low] in values.as_chunks().0 {
                    bytes.0.push(&[(high as u8) << 4 | (low as u8) & 0xf]);
                }
            }
        }
        Ok(bytes)
    }

    fn unpack(
        &self,
        set: impl ParameterSet,
        bytes: &[u8],
    ) -> Result<impl Iterator<Item = i16> + Clone, Error> {
        self.require(set)?;
        // Each exponent is shifted to the top of its byte, and back down with its sign.
        let (len, up, down): (usize, &[u32], u32) = match self.packing {
            Packing::Bytes => (set.degrees().len(), &[0], 0),
            Packing::Nibbles => (set.degrees().len() / 2, &[0, 4], 4),
        };
        require_length(len, bytes.len())?;
        let tops = bytes.iter().flat_map(move |&byte| up.iter().map(move |shift| byte << shift));
        Ok(tops.map(move |top| (top.cast_signed() >> down).into()))
    }

    /// Refuses exponents that the library would refuse, or would take for another key.
    fn require_fit<P: ParameterSet>(&self, key: &Exponents<P>) -> Result<(), Error> {
        self.require(key.set())?;
        let spaces = self.key_spaces(key.set());
        let fits = spaces.fold(Choice::from(0), |fits, space| fits | key.lie_in(space));
        // Safe to reveal: every key of the library's key spaces fits. For any other key, this is
        // the answer that its owner asked for.
        if reveal_verdict(fits) { Ok(()) } else { Err(Error::NotTheirKey { by: self.name }) }
    }

    pub(crate) fn read_public_key<P: ParameterSet>(
        &self,
        set: P,
        bytes: &[u8],
    ) -> Result<PublicKey<P>, Error> {
        PublicKey::try_from(&self.read_curve(set, bytes)?)
    }

    /// Validates a curve, which may be secret or the base curve. The caller wipes the stack.
    pub(crate) fn read_curve<P: ParameterSet>(
        &self,
        set: P,
        bytes: &[u8],
    ) -> Result<Curve<P>, Error> {
        self.read_unvalidated(set, bytes)?.validated().map_err(|error| {
            let as_it_stands = Curve::unchecked(set, bytes).and_then(Curve::validated);
            if as_it_stands.is_ok() { Error::NotMontgomeryForm } else { error }
        })
    }

    pub(crate) fn read_shared_curve<P: ParameterSet>(
        &self,
        set: P,
        bytes: &[u8],
    ) -> Result<SharedCurve<P>, Error> {
        self.read_unvalidated(set, bytes).map(SharedCurve::unproven)
    }

    pub(crate) fn write_curve<P: ParameterSet>(&self, curve: &Curve<P>) -> Result<Bytes, Error> {
        self.require(curve.set)?;
        let mut bytes = Bytes::copy_of(curve.as_bytes());
        curve.conversions().to_montgomery_form(&mut bytes.0);
        Ok(bytes)
    }

    fn read_unvalidated<P: ParameterSet>(&self, set: P, bytes: &[u8]) -> Result<Curve<P>, Error> {
        self.require(set)?;
        let mut curve = Curve::unchecked(set, bytes)?;
        curve.conversions().from_montgomery_form(curve.as_mut_bytes()).map_err(Error::invalid)?;
        Ok(curve)
    }
}

/// Whether these bytes are a valid curve to highctidh, and so at 512 bits to CIRCL.
pub(crate) fn would_pass(set: impl ParameterSet, bytes: &[u8]) -> bool {
    HIGHCTIDH.read_unvalidated(set, bytes).and_then(Curve::validated).is_ok()
}

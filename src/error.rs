//! The one error type, and its messages.

use core::fmt::{self, Display};

use csidh_action::Invalid;
use csidh_params::SETS;

use crate::KeyKind;
use crate::foreign::labels::parse_label;
use crate::key_space::{KeySpaces, MAX_EXPONENT};

/// Why an input was refused. It never holds secret bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An encoding has the wrong length.
    #[non_exhaustive]
    Length {
        /// The right number of bytes.
        expected: usize,
        /// The number given.
        found: usize,
        /// Whether a public key has a hybrid key's length where a plain one was expected, or the
        /// reverse.
        #[doc(hidden)]
        other_family: bool,
    },
    /// A curve's coefficient is not below the prime.
    NotReduced,
    /// The coefficient is ±2, which gives no elliptic curve.
    Singular,
    /// The curve is not supersingular.
    Ordinary,
    /// The curve lies on the floor, and the set uses the surface.
    Floor,
    /// The curve lies in the surface's other orbit.
    OtherOrbit,
    /// A² − 4 is a square, as it is for the curves on the surface, and the set uses the floor.
    Surface,
    /// A public key would be the base curve, or a secret or blinding key is all zero. The Python
    /// package also reports this when a shared curve is the base curve.
    BaseCurve,
    /// The curve is invalid, but valid as highctidh and CIRCL encode curves. Read it with
    /// [`highctidh::public_key_from_bytes`](crate::highctidh::public_key_from_bytes).
    MontgomeryForm,
    /// The curve is invalid as highctidh and CIRCL encode curves, but valid as this crate does.
    NotMontgomeryForm,
    /// This build has no parameter set of that name.
    #[non_exhaustive]
    UnknownSet {
        /// The name given.
        name: Name,
    },
    /// The set has no key space of that name.
    #[non_exhaustive]
    UnknownKeySpace {
        /// The set's name.
        set: &'static str,
        /// The name given.
        name: Name,
        #[doc(hidden)]
        known: KeySpaces,
    },
    /// No evaluator of that name can run these exponents in this build.
    #[non_exhaustive]
    UnsuitableEvaluator {
        /// The set's name.
        set: &'static str,
        /// The name of the exponents' key space, unless they are unbounded.
        key_space: Option<&'static str>,
        /// The name given.
        name: Name,
        #[doc(hidden)]
        known: KeySpaces,
    },
    /// A key or curve belongs to another parameter set.
    #[non_exhaustive]
    WrongSet {
        /// The set in use.
        expected: &'static str,
        /// The set that the key or curve belongs to.
        found: Name,
    },
    /// A key was asked of a toy set, which is too small to have any.
    ToySet,
    /// The exponents lie outside their key space.
    #[non_exhaustive]
    OutOfBounds {
        /// The key space's name.
        key_space: &'static str,
    },
    /// Unbounded exponents cannot be a key.
    NoKeySpace,
    /// There are more exponents than degrees.
    #[non_exhaustive]
    TooManyExponents {
        /// The set's number of degrees.
        degrees: usize,
        /// The number of exponents.
        found: usize,
    },
    /// An exponent lies beyond ±[`MAX_EXPONENT`].
    ExponentTooLarge,
    /// The text is not one well-formed PEM block of a key's size.
    Pem,
    /// The PEM block holds something else.
    #[non_exhaustive]
    PemLabel {
        /// Its label.
        label: Name,
    },
    /// A key file holds a public key in place of a secret key, or the reverse.
    #[non_exhaustive]
    WrongKind {
        /// What was asked for.
        expected: KeyKind,
        /// What the file holds.
        found: KeyKind,
    },
    /// A key file is in a later format.
    #[non_exhaustive]
    Version {
        /// Its format version.
        found: u8,
    },
    /// A key file is damaged.
    Checksum,
    /// Another implementation, or a method, does not cover this parameter set.
    #[non_exhaustive]
    Unsupported {
        /// The implementation or method.
        by: &'static str,
        /// The set's name.
        set: &'static str,
    },
    /// A secret key lies outside another implementation's bounds.
    #[non_exhaustive]
    NotTheirKey {
        /// The implementation.
        by: &'static str,
    },
    /// Another implementation does not have this key space.
    #[non_exhaustive]
    NotTheirKeySpace {
        /// The implementation.
        by: &'static str,
        /// The key space's name.
        key_space: &'static str,
    },
    /// A byte stream was rejected so often that it cannot be random.
    StreamNotRandom,
    /// The point that comes with a curve does not have the order that it should.
    Torsion,
    /// A plain key was expected, and this is a hybrid key.
    HybridKey,
    /// A hybrid key was expected, and this is a plain key.
    PlainKey,
    /// The X25519 part of a hybrid public key has small order.
    SmallOrder,
    /// A hybrid secret key holds an X25519 public key that is not its own.
    Inconsistent,
    /// The text of a public key is not hex.
    Hex,
    /// The text of a public key does not name its set, and nor does the type.
    MissingSet,
    /// A shared curve was read from bytes, so it is not known to be valid.
    UnprovenCurve,
    /// A slice could not be converted to an array. Only the `kem` feature has that conversion.
    SliceLength,
}

impl Error {
    /// The number of this kind of error, for other languages. It is never zero, and stays the same
    /// in every release. `docs/formats.md` lists the numbers.
    pub const fn code(&self) -> u16 {
        match self {
            Self::Length { .. } => 1,
            Self::NotReduced => 2,
            Self::Singular => 3,
            Self::Ordinary => 4,
            Self::Floor => 5,
            Self::OtherOrbit => 6,
            Self::BaseCurve => 7,
            Self::MontgomeryForm => 8,
            Self::NotMontgomeryForm => 9,
            Self::UnknownSet { .. } => 10,
            Self::UnknownKeySpace { .. } => 11,
            Self::UnsuitableEvaluator { .. } => 12,
            Self::WrongSet { .. } => 13,
            Self::ToySet => 14,
            Self::OutOfBounds { .. } => 15,
            Self::NoKeySpace => 16,
            Self::TooManyExponents { .. } => 17,
            Self::ExponentTooLarge => 18,
            Self::Pem => 19,
            Self::PemLabel { .. } => 20,
            Self::WrongKind { .. } => 21,
            Self::Version { .. } => 22,
            Self::Checksum => 23,
            Self::Unsupported { .. } => 24,
            Self::NotTheirKey { .. } => 25,
            Self::NotTheirKeySpace { .. } => 26,
            Self::StreamNotRandom => 27,
            Self::Torsion => 28,
            Self::HybridKey => 29,
            Self::PlainKey => 30,
            Self::SmallOrder => 31,
            Self::Inconsistent => 32,
            Self::Hex => 33,
            Self::MissingSet => 34,
            Self::UnprovenCurve => 35,
            Self::SliceLength => 36,
            Self::Surface => 37,
        }
    }

    pub(crate) fn invalid(reason: Invalid) -> Self {
        match reason {
            Invalid::NotReduced => Self::NotReduced,
            Invalid::Singular => Self::Singular,
            Invalid::Ordinary => Self::Ordinary,
            Invalid::Floor => Self::Floor,
            Invalid::OtherOrbit => Self::OtherOrbit,
            Invalid::Surface => Self::Surface,
        }
    }
}

pub(crate) fn require_length(expected: usize, found: usize) -> Result<(), Error> {
    if expected == found {
        Ok(())
    } else {
        Err(Error::Length { expected, found, other_family: false })
    }
}

/// Writes the verdict on a curve, and its reason. With `{:#}` the caller supplies its own verdict.
fn invalid(f: &mut fmt::Formatter<'_>, reason: &str) -> fmt::Result {
    let verdict = if f.alternate() { "" } else { "not a valid key of this set: " };
    write!(f, "{verdict}{reason}")
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Length { expected, found, other_family } => {
                write!(f, "wrong length: expected {expected} bytes, found {found}")?;
                f.write_str(match (other_family, found > expected) {
                    (false, _) => "",
                    (true, true) => ", as in a hybrid key; a plain key cannot meet a hybrid one",
                    (true, false) => ", as in a plain key; a plain key cannot meet a hybrid one",
                })
            }
            Self::NotReduced => invalid(f, "the curve's coefficient is not below the prime"),
            Self::Singular => invalid(f, "the curve is singular, since its coefficient is 2 or -2"),
            Self::Ordinary => invalid(f, "the curve is not supersingular"),
            Self::Floor => invalid(f, "the curve is not on the surface"),
            Self::Surface => invalid(f, "the curve is not on the floor"),
            Self::OtherOrbit => invalid(f, "the curve lies in the other orbit of the surface"),
            Self::BaseCurve => f.write_str(
                "the base curve cannot be a public key, and a secret key cannot be all zero",
            ),
            Self::MontgomeryForm => f.write_str(
                "the curve is invalid, but would pass as a key of highctidh or CIRCL: import it",
            ),
            Self::NotMontgomeryForm => f.write_str(
                "the curve is invalid as a key of highctidh or CIRCL, but valid as it stands: \
                 use it without importing",
            ),
            Self::UnknownSet { name } => {
                write!(f, "unknown parameter set `{name}`; this build has ")?;
                list(f, SETS.iter().map(|set| set.name))
            }
            Self::UnknownKeySpace { set, name, known } => {
                write!(f, "{set} has no key space `{name}`; it has ")?;
                list(f, known.names())
            }
            Self::UnsuitableEvaluator { set, key_space: Some(space), name, known } => {
                write!(f, "evaluator `{name}` cannot run key space {space} of {set}; these can: ")?;
                list(f, known.evaluators(space))
            }
            Self::UnsuitableEvaluator { key_space: None, name, .. } => {
                write!(
                    f,
                    "evaluator `{name}` cannot run exponents without a key space; vartime can"
                )
            }
            Self::WrongSet { expected, found } => {
                write!(f, "wrong parameter set: expected {expected}, found {found}")
            }
            Self::ToySet => f.write_str("toy parameter sets make no keys"),
            Self::OutOfBounds { key_space } => {
                write!(f, "the exponents lie outside the bounds of key space {key_space}")
            }
            Self::NoKeySpace => f.write_str("exponents without a key space cannot be a key"),
            Self::TooManyExponents { degrees, found } => {
                write!(f, "too many exponents: the set has {degrees} degrees, found {found}")
            }
            Self::ExponentTooLarge => {
                write!(f, "exponents must lie between -{MAX_EXPONENT} and {MAX_EXPONENT}")
            }
            Self::Pem => f.write_str("not a well-formed PEM key file"),
            Self::PemLabel { label } => match parse_label(label.as_str().as_bytes()) {
                Some((_, _, Some(_hybrid))) => {
                    write!(f, "the PEM label `{label}` marks a hybrid key of Katzenpost: import it")
                }
                Some(_) => write!(f, "the PEM label `{label}` marks a key of highctidh: import it"),
                None => write!(f, "unexpected PEM label `{label}`"),
            },
            Self::WrongKind { expected, found } => {
                write!(f, "expected a {expected}, found a {found}")
            }
            Self::Version { found } => {
                write!(f, "the key file has format version {found}, which this release cannot read")
            }
            Self::Checksum => f.write_str("the key file is damaged: its checksum does not match"),
            Self::Unsupported { by, set } => write!(f, "{by} does not support {set}"),
            Self::NotTheirKey { by } => write!(f, "the key lies outside the bounds that {by} uses"),
            Self::NotTheirKeySpace { by, key_space } => {
                write!(f, "{by} has no key space {key_space}")
            }
            Self::StreamNotRandom => f.write_str("the byte stream is not random: it yields no key"),
            Self::Torsion => f.write_str("the point that comes with the curve has the wrong order"),
            Self::HybridKey => f.write_str(
                "expected a plain key, found a hybrid key; the two families cannot meet",
            ),
            Self::PlainKey => f.write_str(
                "expected a hybrid key, found a plain key; the two families cannot meet",
            ),
            Self::SmallOrder => f.write_str("the key's X25519 part has small order"),
            Self::Inconsistent => {
                f.write_str("the secret key holds an X25519 public key that is not its own")
            }
            Self::Hex => f.write_str("the public key is not in hex"),
            Self::MissingSet => {
                f.write_str("the public key must begin with its set's name and a colon")
            }
            Self::UnprovenCurve => f.write_str(
                "a shared curve that was read from bytes may be invalid, so it cannot be blinded",
            ),
            Self::SliceLength => f.write_str("a slice has the wrong length"),
        }
    }
}

impl core::error::Error for Error {}

fn list(f: &mut fmt::Formatter<'_>, mut names: impl Iterator<Item = &'static str>) -> fmt::Result {
    f.write_str(names.next().unwrap_or("none"))?;
    names.try_for_each(|name| write!(f, ", {name}"))
}

/// A name from the input, as an [`Error`] repeats it.
///
/// It is cut at 32 bytes, and whatever is not printable ASCII becomes `?`, so it is safe to log. An
/// argument that is long enough to be a misplaced seed or key is not repeated at all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name {
    bytes: [u8; Self::CAPACITY],
    len: u8,
}

impl Name {
    const CAPACITY: usize = 32;

    pub(crate) fn new(input: &[u8]) -> Self {
        let mut name = Self { bytes: [0; Self::CAPACITY], len: 0 };
        for (kept, &byte) in name.bytes.iter_mut().zip(input) {
            *kept = if matches!(byte, b' '..=b'~') { byte } else { b'?' };
            name.len += 1;
        }
        name
    }

    /// A name that a caller passed, and that may be a secret in the wrong place.
    pub(crate) fn of_argument(input: &[u8]) -> Self {
        // Every seed and key is longer than this, in every encoding.
        const LONGEST: usize = 20;
        Self::new(if input.len() <= LONGEST { input } else { b"(hidden: it could be a secret)" })
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len.into()]).expect("a name is ASCII")
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

//! Reads keys and seeds from files, and names the cause when that fails.

use clap::ValueEnum;
use csidh_cli::{Contents, Malformed, key_file, looks_like_text};
use csidh_nike::__shared::{Family, PublicKey, SecretKey};
use csidh_nike::{AnySet, Error, KeyKind, ParameterSet, highctidh};
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::{self, Output};
use crate::{explain, names, progress};

/// The contents of one of our key files.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a command holds one, on a stack that is wiped")]
pub(crate) enum Key {
    Secret(SecretKey),
    Public(PublicKey),
}

impl Key {
    pub(crate) fn set(&self) -> AnySet {
        match self {
            Self::Secret(key) => key.set(),
            Self::Public(key) => key.set(),
        }
    }
}

/// How a public key is written.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub(crate) enum Format {
    /// With its set and a checksum
    #[default]
    Pem,
    /// The key alone, with its curve in little-endian order
    Hex,
    /// The same bytes in base64
    Base64,
}

impl Format {
    pub(crate) fn write(self, key: &PublicKey, output: Output) -> Result {
        match self {
            Self::Pem => output.write(key.to_pem().as_bytes()),
            Self::Hex => output.write_hex(key.to_bytes().as_bytes()),
            Self::Base64 => output.write(&output::base64_line(key.to_bytes().as_bytes())),
        }
    }
}

/// Reads a secret or public key, which must belong to `set` if one is given. Hex, base64 and raw
/// bytes are always read as a public key.
pub(crate) fn any(input: &Input, set: Option<AnySet>) -> Result<Key> {
    let or_decimal = |failure| explain::decimal(failure, input.bytes());
    let key = match contents(input, raw_public_len(input, set)).map_err(or_decimal)? {
        Contents::Pem(text) if is_secret_pem(&text) => Key::Secret(secret(input)?),
        Contents::Pem(text) => {
            let key =
                PublicKey::from_pem(&text).map_err(|error| match PublicKey::set_of_pem(&text) {
                    Ok(set) => input.refuse(explain::invalid("public key", set, error)),
                    Err(_) => refuse_pem(input, error, &text),
                })?;
            Key::Public(key)
        }
        Contents::Decoded(bytes, _) | Contents::Raw(bytes) => {
            let set = set.or_else(|| names::set_of_length(bytes.len()));
            let set =
                set.ok_or_else(|| or_decimal(input.refuse(explain::unknown_length(&bytes))))?;
            let is_hybrid = bytes.len() == Family::Hybrid.public_len(set);
            let family = if is_hybrid { Family::Hybrid } else { Family::Plain };
            let key = PublicKey::from_bytes_in(family, set, &bytes);
            let key = key.map_err(|error| input.refuse(explain::public_key(error, set, &bytes)));
            Key::Public(key.map_err(or_decimal)?)
        }
    };
    let found = key.set();
    match set {
        Some(set) if set != found => {
            Err(input.refuse(format_args!("holds a key of {found}, where one of {set} is needed")))
        }
        _ => Ok(key),
    }
}

/// Returns the length that this file must have to be read as a public key in raw bytes.
///
/// Text can be as long as raw bytes: a plain key in base64 as a hybrid key, and one set's hex as the
/// next set's key. So text is never read as raw bytes, unless it is as long as a curve of a named set.
fn raw_public_len(input: &Input, set: Option<AnySet>) -> Option<usize> {
    let len = input.bytes().len();
    let is_raw = match set {
        Some(set) => {
            !set.is_toy()
                && len == Family::Hybrid.public_len(set)
                && !looks_like_text(input.bytes())
        }
        None => match key_file(input.bytes(), None) {
            Ok(Contents::Pem(_)) => false,
            Ok(Contents::Decoded(bytes, _)) if names::set_of_length(bytes.len()).is_some() => false,
            Err(Malformed::Binary) => true,
            _ => names::set_of_length(len).is_some() && !looks_like_text(input.bytes()),
        },
    };
    if is_raw { Some(len) } else { set.map(AnySet::curve_len) }
}

pub(crate) fn public(input: &Input, set: Option<AnySet>) -> Result<PublicKey> {
    match any(input, set)? {
        Key::Public(key) => Ok(key),
        Key::Secret(_) => Err(input.refuse(
            "holds a secret key, where a public key is needed; `csidh pubkey` gives its public key",
        )),
    }
}

pub(crate) fn secret(input: &Input) -> Result<SecretKey> {
    let text = match key_file(input.bytes(), None) {
        Ok(Contents::Pem(text)) => text,
        Ok(Contents::Decoded(bytes, _) | Contents::Raw(bytes)) => {
            return Err(not_pem(input, bytes.len()));
        }
        Err(Malformed::Binary) => return Err(not_pem(input, input.bytes().len())),
        Err(error) => return Err(malformed(input, error, None)),
    };
    let key = SecretKey::from_pem(&text).map_err(|error| refuse_pem(input, error, &text))?;
    input.warn_if_exposed();
    Ok(key)
}

/// Returns the public key of a secret key that was read from `input`. Whoever wrote the file could
/// have stored any key there, so this spends one action on recomputing it.
pub(crate) fn own_public_key(input: &Input, key: &SecretKey) -> Result<PublicKey> {
    if !progress::during(key.set(), || key.stores_own_public_key()) {
        return Err(input.refuse("stores a public key that is not its own; the file was altered"));
    }
    Ok(key.public_key())
}

/// Reads the secret key in `own`. If `other` holds a secret key instead, the error says that the
/// arguments look swapped.
pub(crate) fn secret_beside(own: &Input, other: &Input) -> Result<SecretKey> {
    secret(own).map_err(|failure| {
        if holds_secret_key(other) && !holds_secret_key(own) {
            Failure::refused(format_args!("the arguments look swapped: {other} is the secret key"))
        } else {
            failure
        }
    })
}

/// Reads a 32-byte seed. It is boxed, so that moving it leaves no copy.
pub(crate) fn seed(input: &Input) -> Result<Box<Zeroizing<[u8; 32]>>> {
    let mut seed = Box::new(Zeroizing::new([0; 32]));
    let bytes = match contents(input, Some(seed.len()))? {
        Contents::Decoded(bytes, form) if bytes.len() != seed.len() => {
            let len = bytes.len();
            return Err(
                input.refuse(format_args!("holds {len} bytes in {form}, where a seed has 32"))
            );
        }
        Contents::Decoded(bytes, _) | Contents::Raw(bytes) => bytes,
        Contents::Pem(_) => {
            return Err(input.refuse("holds PEM, where a seed of 32 bytes is needed"));
        }
    };
    seed.copy_from_slice(&bytes);
    refuse_text(input, seed.len())?;
    input.warn_if_exposed();
    Ok(seed)
}

/// Refuses a secret that was read as `len` raw bytes but looks like text. Such a file is a
/// passphrase, or hex with half of the digits that are needed, and its key could be guessed.
pub(crate) fn refuse_text(input: &Input, len: usize) -> Result {
    if input.bytes().len() == len && looks_like_text(input.bytes()) {
        return Err(input.refuse(format_args!(
            "holds {len} bytes of text, which could be guessed; a secret in hex has {} digits. To \
             use these bytes all the same, pass the output of `od -An -v -tx1 FILE`",
            2 * len
        )));
    }
    Ok(())
}

/// Decodes a file. If it has exactly `raw_len` bytes, it is taken as raw bytes.
pub(crate) fn contents(input: &Input, raw_len: Option<usize>) -> Result<Contents> {
    key_file(input.bytes(), raw_len).map_err(|error| malformed(input, error, raw_len))
}

fn malformed(input: &Input, error: Malformed, raw_len: Option<usize>) -> Failure {
    let (found, needed) = match error {
        Malformed::Binary => (format!("{} raw bytes", input.bytes().len()), raw_len),
        Malformed::OddHex(digits) => {
            (format!("an odd number of hex digits ({digits})"), raw_len.map(|len| 2 * len))
        }
        Malformed::Other(message) => return input.refuse(message),
    };
    let needed = needed.map(|len| format!(", where exactly {len} are needed")).unwrap_or_default();
    input.refuse(format_args!("holds {found}{needed}"))
}

/// Reads the PEM of Katzenpost or the xx network, and says whether it held a hybrid key.
pub(crate) fn foreign_pem(text: &[u8]) -> std::result::Result<(highctidh::Unwrapped, bool), Error> {
    match highctidh::unwrap_pem(text) {
        Err(Error::PemLabel { .. }) => Ok((highctidh::unwrap_hybrid_pem(text)?, true)),
        plain => Ok((plain?, false)),
    }
}

/// Turns the library's error about a PEM block into a message that says what the block holds.
pub(crate) fn refuse_pem(input: &Input, error: Error, text: &[u8]) -> Failure {
    input.refuse(match (error, foreign_pem(text)) {
        (Error::WrongKind { expected, found, .. }, _) => {
            format!("holds a {found}, where a {expected} is needed")
        }
        (_, Ok((key, is_hybrid))) => format!(
            "holds a {} {}; convert it with `csidh import --from highctidh --params {}`",
            if is_hybrid { "Katzenpost hybrid" } else { "highctidh" },
            key.kind(),
            key.key_space().set(),
        ),
        (Error::PemLabel { label, .. }, Err(Error::PemLabel { .. })) => match label.as_str() {
            own if is_own_label(own) => {
                format!("holds a {own}, which needs no import")
            }
            ssh if ssh.starts_with("OPENSSH") => {
                "holds an OpenSSH private key, which CSIDH cannot use".into()
            }
            _ => format!("holds a PEM labelled {label}, which this program cannot read"),
        },
        (Error::PemLabel { .. }, Err(error)) | (error, _) => error.to_string(),
    })
}

/// Whether a PEM block has a label of our secret keys.
fn is_secret_pem(text: &[u8]) -> bool {
    let begins = |label| text.starts_with(format!("-----BEGIN {label}-----").as_bytes());
    KeyKind::Secret.pem_labels().any(begins)
}

fn is_own_label(label: &str) -> bool {
    KeyKind::Secret.pem_labels().chain(KeyKind::Public.pem_labels()).any(|own| own == label)
}

fn holds_secret_key(input: &Input) -> bool {
    matches!(key_file(input.bytes(), None), Ok(Contents::Pem(text)) if is_secret_pem(&text))
}

fn not_pem(input: &Input, len: usize) -> Failure {
    let cause = if AnySet::all()
        .any(|set| [set.curve_len(), Family::Hybrid.public_len(set)].contains(&len))
    {
        "that is the length of a public key"
    } else {
        "a key of highctidh or CIRCL needs `csidh import`"
    };
    input.refuse(format_args!(
        "holds {len} bare bytes, where a secret key in PEM is needed; {cause}"
    ))
}

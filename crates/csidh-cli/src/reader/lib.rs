//! Reads key files and lists of exponents as people save them.
//!
//! This part of the `csidh` program is a library so that the fuzz targets and the constant-time
//! check can link it. It has no stable interface.
//!
//! The layout of a key file is public: its encoding, blanks and punctuation. Its digits are secret.
//! Once the file has become UTF-8, no branch or address depends on their values.

#![doc(hidden)]
#![allow(missing_debug_implementations, reason = "these types hold secrets")]

mod digits;
mod exponents;
mod pem;
mod text;

pub use exponents::{Vectors, exponents_vartime};
use text::{Text, to_utf8};
pub use text::{looks_decimal_vartime, looks_like_text};
use zeroize::Zeroizing;

/// The line prefixes that identify other formats, and how an error message describes each format.
const OTHER_FORMATS: [(&[&str], &str); 5] = [
    (&["ssh-", "sk-", "ecdsa-sha2-"], "an OpenSSH public key, which CSIDH cannot use"),
    (&["---- BEGIN SSH2", "PuTTY-"], "an SSH key, which CSIDH cannot use"),
    (&["AGE-SECRET-KEY-"], "an age key, which CSIDH cannot use"),
    (&["00000000: ", "00000000  "], "a dump with offsets, as from xxd; `xxd -p` writes plain hex"),
    (&["-----BEGIN PGP SIGNED"], "a signed mail with no readable key; save the key alone"),
];

/// The line prefixes of encrypted files, and the program that decrypts each.
const ENCRYPTED: [(&str, &str); 3] = [
    ("age-encryption.org/", "age"),
    ("-----BEGIN AGE ENCRYPTED FILE", "age"),
    ("-----BEGIN PGP MESSAGE", "gpg"),
];

/// What a key file holds.
pub enum Contents {
    /// One PEM block without the text around it, for the library to parse.
    Pem(Zeroizing<Vec<u8>>),
    /// Decoded bytes, and the name of their encoding: `hex` or `base64`. The length is not checked.
    Decoded(Zeroizing<Vec<u8>>, &'static str),
    /// The file's own bytes.
    Raw(Zeroizing<Vec<u8>>),
}

/// Why a file holds no key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Malformed {
    /// The file is not text.
    Binary,
    /// The file is hex with this odd number of digits.
    OddHex(usize),
    /// Any other cause, as a message that quotes nothing from the file.
    Other(String),
}

impl From<&str> for Malformed {
    fn from(message: &str) -> Self {
        Self::Other(message.to_owned())
    }
}

/// Finds the one key in a file.
///
/// A file of exactly `raw_len` bytes is returned as the key without being parsed: any of its bytes
/// might resemble a blank or a byte-order mark, and all may be secret.
pub fn key_file(file: &[u8], raw_len: Option<usize>) -> Result<Contents, Malformed> {
    if raw_len == Some(file.len()) {
        return Ok(Contents::Raw(Zeroizing::new(file.to_vec())));
    }
    key_text(&to_utf8(file))
        .map_err(|error| if is_openpgp_message(file) { encrypted("gpg") } else { error })
}

/// Whether a binary file starts with the packet of an encrypted session key, as RFC 9580 has it in
/// sections 4.2, 5.1 and 5.3: a tag, a length of one or two bytes, and a version.
fn is_openpgp_message(file: &[u8]) -> bool {
    matches!(
        file,
        [0x84 | 0xc1, _, 3 | 6, ..] | [0x85 | 0xc1, _, _, 3 | 6, ..] | [0x8c | 0xc3, _, 4..=6, ..]
    )
}

fn encrypted(program: &str) -> Malformed {
    Malformed::Other(format!(
        "is encrypted; decrypt it into a pipe and name the file -, as in \
         `{program} -d FILE | csidh derive --secret - --peer PEER`"
    ))
}

/// The constant-time part of [`key_file`]. It panics unless the text is valid UTF-8.
pub fn key_text(utf8: &[u8]) -> Result<Contents, Malformed> {
    let text = Text::new(utf8);
    if text.layout.trim_ascii().is_empty() {
        return Err("is empty".into());
    }
    let begins = |start: &&str| text.lines().any(|(_, line)| text.has_marker(line.start, start));
    if let Some((_, program)) = ENCRYPTED.iter().find(|(start, _)| begins(start)) {
        return Err(encrypted(program));
    }
    let other_format = || {
        let (_, format) = OTHER_FORMATS.iter().find(|(starts, _)| starts.iter().any(begins))?;
        Some(Malformed::Other(format!("holds {format}")))
    };
    if let Some(block) = pem::find(&text) {
        return block.map_err(|error| other_format().unwrap_or(error));
    }
    // An OpenSSH key without a comment also ends in base64, and must not be taken for one of ours.
    let found = digits::base64(&text).filter(|_| other_format().is_none());
    found.unwrap_or_else(|| digits::hex(&text)).map_err(|error| {
        other_format().unwrap_or(if text.is_binary() { Malformed::Binary } else { error })
    })
}

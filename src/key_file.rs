//! The contents of key files. `docs/formats.md` has the layout.

use core::mem::take;

use csidh_action::Stream;
use csidh_params::{MAX_BYTES, MAX_DEGREES, Set};
use csidh_plan::Group;
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use crate::buffer::max;
use crate::error::require_length;
use crate::hazmat::Exponents;
use crate::key_exponents::KeyExponents;
use crate::pem::{Block, Contents};
use crate::secrecy::{reveal_bytes, reveal_verdict};
use crate::set::{find_by_id, find_key_space, refuse_toy};
use crate::unvalidated::{Family, Unvalidated, X25519_LEN};
use crate::{Bytes, Error, KeyKind, Name, ParameterSet, Pem};

const VERSION: u8 = 1;
const CHECKSUM_LEN: usize = 16;

/// The length of the longest contents: a hybrid secret key of the largest possible set.
pub(crate) const MAX_LEN: usize = {
    let tag = "@0123456789abcdef".len();
    let header = 1 + (1 + Group::MAX_NAME + tag) + (1 + Group::MAX_NAME);
    header + MAX_BYTES + 2 * MAX_DEGREES + 2 * X25519_LEN + CHECKSUM_LEN
};

impl KeyKind {
    pub(crate) const ALL: [Self; 2] = [Self::Secret, Self::Public];

    /// Returns the PEM labels of this crate's files for this kind of key, plain and hybrid.
    #[doc(hidden)]
    pub fn pem_labels(self) -> impl Iterator<Item = &'static str> {
        [Family::Plain, Family::Hybrid].map(|family| self.label(family)).into_iter()
    }

    fn label(self, family: Family) -> &'static str {
        match (family, self) {
            (Family::Plain, Self::Secret) => "CSIDH SECRET KEY",
            (Family::Plain, Self::Public) => "CSIDH PUBLIC KEY",
            (Family::Hybrid, Self::Secret) => "CSIDH-X25519 SECRET KEY",
            (Family::Hybrid, Self::Public) => "CSIDH-X25519 PUBLIC KEY",
        }
    }
}

pub(crate) fn write_public<P: ParameterSet>(key: &Unvalidated<P>) -> Pem {
    let label = KeyKind::Public.label(key.family());
    let mut contents = header(&[key.set.data().id]);
    key.parts().iter().for_each(|part| contents.push(part));
    contents.push(&checksum(label, &contents));
    Pem::new(&[label], &contents)
}

pub(crate) fn read_public<P: ParameterSet>(
    family: Family,
    text: &[u8],
) -> Result<Unvalidated<P>, Error> {
    let mut contents = unwrap(KeyKind::Public, family, text)?;
    let (set, mut fields) = Fields::open::<P>(KeyKind::Public.label(family), &mut contents)?;
    require_length(family.public_len(set), fields.0.len())?;
    fields.public_key(family, set)
}

/// The fields of a secret key file. The exponents have been checked, and the public key has not.
pub(crate) struct StoredSecret<P: ParameterSet> {
    pub(crate) key: KeyExponents<P>,
    pub(crate) public: Unvalidated<P>,
    /// The X25519 secret of a hybrid key. For a plain key it is zero, and is not written.
    pub(crate) x25519: Zeroizing<[u8; X25519_LEN]>,
}

impl<P: ParameterSet> StoredSecret<P> {
    pub(crate) fn from_pem(family: Family, text: &[u8]) -> Result<Self, Error> {
        Self::from_contents(family, &mut unwrap(KeyKind::Secret, family, text)?)
    }

    pub(crate) fn from_bytes(family: Family, bytes: &[u8]) -> Result<Self, Error> {
        let mut contents = Contents::new();
        if bytes.len() > contents.room() {
            return Err(Error::Checksum);
        }
        contents.push(bytes);
        match Self::from_contents(family, &mut contents) {
            // Bare contents have no label, but their checksum covers one.
            Err(Error::Checksum) if has_checksum(KeyKind::Secret.label(family.other()), bytes) => {
                Err(family.mismatch())
            }
            outcome => outcome,
        }
    }

    pub(crate) fn to_pem(&self) -> Pem {
        Pem::new(&[self.label()], &self.to_contents())
    }

    pub(crate) fn to_bytes(&self) -> Bytes {
        Bytes::copy_of(&self.to_contents())
    }

    fn label(&self) -> &'static str {
        KeyKind::Secret.label(self.public.family())
    }

    fn from_contents(family: Family, contents: &mut [u8]) -> Result<Self, Error> {
        let (set, mut fields) = Fields::open::<P>(KeyKind::Secret.label(family), contents)?;
        let space = find_key_space(set, fields.name()?)?;
        let exponents_len = 2 * set.degrees().len();
        let expected = family.public_len(set) + exponents_len + family.x25519_len();
        require_length(expected, fields.0.len())?;
        let public = fields.public_key(family, set)?;

        let (exponents, rest) = fields.0.split_at(exponents_len);
        let exponents = exponents.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        let key = KeyExponents::new(Exponents::collect(space, exponents)?)?;
        let mut x25519 = Zeroizing::new([0; X25519_LEN]);
        x25519[..rest.len()].copy_from_slice(rest);
        Ok(Self { key, public, x25519 })
    }

    fn to_contents(&self) -> Contents {
        let space = self.key.key_space();
        let mut contents = header(&[space.set().data().id, space.name()]);
        self.public.parts().iter().for_each(|part| contents.push(part));
        for exponent in self.key.exponents().as_slice() {
            contents.push(&exponent.to_le_bytes());
        }
        contents.push(&self.x25519[..self.public.family().x25519_len()]);
        contents.push(&checksum(self.label(), &contents));
        contents
    }
}

/// The length of a secret key's contents, in the set's key space with the longest name.
pub(crate) const fn max_secret_len(family: Family, set: &Set) -> usize {
    let (mut longest_name, mut spaces) = (0, set.key_spaces);
    while let [planned, rest @ ..] = spaces {
        (longest_name, spaces) = (max(longest_name, planned.space.name.len()), rest);
    }
    let header = 1 + (1 + set.id.len()) + (1 + longest_name);
    header + set.bytes + 2 * set.group.degrees.len() + 2 * family.x25519_len() + CHECKSUM_LEN
}

fn header(names: &[&str]) -> Contents {
    let mut contents = Contents::new();
    contents.push(&[VERSION]);
    for name in names {
        contents.push(&[u8::try_from(name.len()).expect("names in data files are short")]);
        contents.push(name.as_bytes());
    }
    contents
}

fn checksum(label: &str, fields: &[u8]) -> [u8; CHECKSUM_LEN] {
    let mut checksum = [0; CHECKSUM_LEN];
    Stream::new(label, &[fields]).fill(&mut checksum);
    checksum
}

fn has_checksum(label: &str, contents: &[u8]) -> bool {
    let Some((fields, stored)) = contents.split_last_chunk::<CHECKSUM_LEN>() else { return false };
    // Safe to reveal: it is true of every undamaged file with that label.
    reveal_verdict(checksum(label, fields).ct_eq(stored))
}

fn unwrap(expected: KeyKind, family: Family, text: &[u8]) -> Result<Contents, Error> {
    let block = Block::open(text)?;
    let kind_in =
        |family| KeyKind::ALL.into_iter().find(|kind| kind.label(family).as_bytes() == block.label);
    match kind_in(family) {
        Some(found) if found == expected => block.decode(),
        Some(found) => Err(Error::WrongKind { expected, found }),
        None if kind_in(family.other()).is_some() => Err(family.mismatch()),
        None => Err(Error::PemLabel { label: Name::new(block.label) }),
    }
}

/// The fields that are still to be read.
struct Fields<'a>(&'a mut [u8]);

impl<'a> Fields<'a> {
    /// Checks the checksum and reads the fields that both kinds of file begin with.
    ///
    /// The checksum comes first, so that damage cannot pass exponents off as a public field.
    fn open<P: ParameterSet>(label: &str, contents: &'a mut [u8]) -> Result<(P, Self), Error> {
        if !has_checksum(label, contents) {
            return Err(Error::Checksum);
        }
        let end = contents.len() - CHECKSUM_LEN;
        let mut fields = Self(&mut contents[..end]);
        let version = fields.public(1)?[0];
        if version != VERSION {
            return Err(Error::Version { found: version });
        }
        let set = find_by_id::<P>(fields.name()?)?;
        refuse_toy(set)?;
        Ok((set, fields))
    }

    fn public(&mut self, len: usize) -> Result<&'a [u8], Error> {
        let (field, rest) = take(&mut self.0).split_at_mut_checked(len).ok_or(Error::Pem)?;
        self.0 = rest;
        // Safe to reveal: the version, the names and the public key are public. They count as
        // secret only because they share their base64 with the exponents.
        reveal_bytes(field);
        Ok(field)
    }

    fn name(&mut self) -> Result<&'a [u8], Error> {
        let len = self.public(1)?[0];
        self.public(len.into())
    }

    fn public_key<P: ParameterSet>(
        &mut self,
        family: Family,
        set: P,
    ) -> Result<Unvalidated<P>, Error> {
        Unvalidated::from_bytes(family, set, self.public(family.public_len(set))?)
    }
}

//! Reads and checks a set's data file. `docs/adding-a-prime.md` describes the format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use csidh_plan::planner::OwnedGroup;
use csidh_plan::{Group, Level, Plan};
use num_bigint::BigUint;
use serde::Deserialize;
use shake::Shake256;
use shake::digest::{ExtendableOutput, Update, XofReader};
use toml::{Spanned, Value};

use crate::arithmetic::{check_curve, default_base, is_probable_prime, prime_factors};
use crate::cofactor;
use crate::error::{Error, Fault, ensure};
use crate::key_space::{KeySpace, Section};

/// The file as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    about: String,
    #[serde(default)]
    toy: bool,
    level: Spanned<String>,
    cofactor: Spanned<Value>,
    degrees: Spanned<Vec<Spanned<u32>>>,
    base: Option<Spanned<String>>,
    #[serde(default)]
    keyspace: Vec<Section>,
}

/// A parameter set that has passed its checks. This is not part of the stable interface.
#[derive(Debug)]
pub struct Set {
    /// The name of its file, without `.toml`.
    pub name: String,
    /// The factors of p + 1.
    pub group: OwnedGroup,
    /// The key spaces, the default first. A file that awaits a search has none.
    pub key_spaces: Vec<KeySpace>,
    pub(crate) path: PathBuf,
    /// What key files call it: the name and, unless the set is built in, a hash of its parameters.
    pub(crate) id: String,
    pub(crate) about: String,
    pub(crate) toy: bool,
    pub(crate) p: BigUint,
    pub(crate) base: Vec<u8>,
}

impl Set {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path, &fs::read(path).map_err(|error| Error::new(path, error))?)
    }

    /// Checks the contents of the data file at `path`.
    pub fn parse(path: &Path, contents: &[u8]) -> Result<Self, Error> {
        let name = name_of(path).ok_or_else(|| {
            let rule = "up to 32 lower-case letters, digits and single hyphens, from a letter on";
            Error::new(
                path,
                format_args!("the file must be called NAME.toml, where NAME is {rule}"),
            )
        })?;
        let text = str::from_utf8(contents)
            .map_err(|_| Error::new(path, "the file is not UTF-8, as TOML requires"))?;
        Self::check(path, name, text).map_err(|fault| fault.in_file(path, text))
    }

    fn check(path: &Path, name: &str, text: &str) -> Result<Self, Fault> {
        let file: File = toml::from_str(text)?;
        let (degrees, cofactor) = (file.degrees()?, cofactor::primes(&file.cofactor)?);
        let p = file.modulus(&degrees, &cofactor)?;
        let level = file.level(&p)?;
        let group = OwnedGroup::without_chains(p.bits() as u32, level, &cofactor, &degrees);
        let key_spaces = file.key_spaces(&group.as_group())?;

        // The slow work comes last, so that any other mistake is reported at once.
        let cause = "p = cofactor * degrees - 1 is composite; check the degrees and the cofactor";
        ensure(is_probable_prime(&p), &file.degrees, cause)?;
        let base = file.base(level, &p)?;
        let group = group.with_chains();
        let id = format!("{name}@{}", tag(&p, &base, &degrees));
        let (name, path, File { about, toy, .. }) = (name.to_owned(), path.to_owned(), file);
        Ok(Self { name, group, key_spaces, path, id, about, toy, p, base })
    }
}

impl File {
    fn degrees(&self) -> Result<Vec<u32>, Fault> {
        let listed = self.degrees.get_ref();
        let count = 2..=Plan::MAX_DEGREES;
        ensure(count.contains(&listed.len()), &self.degrees, "a set has 2 to 512 degrees")?;
        let mut degrees: Vec<u32> = Vec::new();
        for at in listed {
            let degree = *at.get_ref();
            ensure(degree < 1 << 16, at, format_args!("degree {degree} is not below 2^16"))?;
            let is_prime = prime_factors(degree) == [degree];
            ensure(is_prime, at, format_args!("degree {degree} is not prime"))?;
            let ascends = degrees.last().is_none_or(|&last| last < degree);
            ensure(ascends, at, format_args!("degree {degree} is repeated or out of order"))?;
            degrees.push(degree);
        }
        Ok(degrees)
    }

    fn modulus(&self, degrees: &[u32], cofactor: &[u32]) -> Result<BigUint, Fault> {
        let p = degrees.iter().chain(cofactor).product::<BigUint>() - 1u8;
        ensure(p.bit(0) && p.bit(1), &self.cofactor, "4 must divide p + 1")?;
        let (bits, at) = (p.bits(), &self.degrees);
        ensure(
            bits <= Group::MAX_BITS.into() && !bits.is_multiple_of(64),
            at,
            format_args!("p has {bits} bits; it must have under 4096, and no multiple of 64"),
        )?;
        Ok(p)
    }

    fn level(&self, p: &BigUint) -> Result<Level, Fault> {
        let level = match self.level.get_ref().as_str() {
            "floor" => Level::Floor,
            "surface" => Level::Surface,
            "twisted-surface" => Level::TwistedSurface,
            _ => {
                let cause = "level must be `floor`, `surface` or `twisted-surface`";
                return Err(Fault::at(&self.level, cause));
            }
        };
        let first = &self.degrees.get_ref()[0];
        if *first.get_ref() == 2 {
            ensure(p.bit(2), first, "degree 2 needs a p that is 7 mod 8")?;
            ensure(level == Level::Surface, &self.level, "wrong level: degree 2 needs `surface`")?;
        }
        let cause = "wrong level: p is 3 mod 8, which needs `floor`";
        ensure(level == Level::Floor || p.bit(2), &self.level, cause)?;
        Ok(level)
    }

    fn key_spaces(&self, group: &Group<'_>) -> Result<Vec<KeySpace>, Fault> {
        let mut names = BTreeSet::new();
        let check = |section @ Section { name, .. }: &Section| {
            let cause = format_args!("key space `{}` is defined twice", name.get_ref());
            ensure(names.insert(name.get_ref().clone()), name, cause)?;
            KeySpace::check(section, group)
        };
        self.keyspace.iter().map(check).collect()
    }

    fn base(&self, level: Level, p: &BigUint) -> Result<Vec<u8>, Fault> {
        let len = p.bits().div_ceil(8) as usize;
        let Some(hex) = &self.base else {
            let mut base = default_base(level, p).to_bytes_le();
            base.resize(len, 0);
            return Ok(base);
        };
        let invalid = |cause: &str| Fault::at(hex, format_args!("invalid base curve: {cause}"));
        let base = (base16ct::mixed::decode_vec(hex.get_ref()).ok())
            .filter(|base| base.len() == len)
            .ok_or_else(|| invalid(&format!("it must be {} hex digits", 2 * len)))?;
        check_curve(&BigUint::from_bytes_le(&base), level, p).map_err(invalid)?;
        Ok(base)
    }
}

/// The set's name, if it can become the name of a type and fits in a key file.
fn name_of(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?.strip_suffix(".toml")?;
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    let starts_well = name.starts_with(|first: char| first.is_ascii_lowercase());
    (starts_well && name.len() <= Group::MAX_NAME && name.split('-').all(is_word)).then_some(name)
}

/// The hash that tells two sets of one name apart. `docs/formats.md` defines it.
fn tag(p: &BigUint, base: &[u8], degrees: &[u32]) -> String {
    let mut hash = Shake256::default().chain(b"csidh-nike set v1\0");
    hash = hash.chain((base.len() as u16).to_le_bytes()).chain(p.to_bytes_le()).chain(base);
    degrees.iter().for_each(|degree| hash.update(&degree.to_le_bytes()));
    let mut tag = [0; 8];
    hash.finalize_xof().read(&mut tag);
    base16ct::lower::encode_string(&tag)
}

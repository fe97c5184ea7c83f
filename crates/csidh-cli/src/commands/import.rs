//! `csidh import`.

use std::path::PathBuf;

use clap::ValueEnum;
use csidh_cli::Contents;
use csidh_nike::__shared::{HighctidhSize, PublicKey};
use csidh_nike::{AnySet, Error, KeyKind, KeySpace, ParameterSet, SecretKey, circl, highctidh};
use zeroize::Zeroizing;

use crate::failure::{Failure, Result, note, warn};
use crate::input::Input;
use crate::keys::{self, Format};
use crate::output::{Output, Secrecy};
use crate::{explain, names, progress};

const EXAMPLES: &str = "\
Examples:
  csidh import --from katzenpost --secret node.private.pem -o node.key
  csidh import --from highctidh --params csidh-512 --secret vula.base64 -o vula.key
  csidh import --from circl --params csidh-512 --public peer.bin -o peer.pub";

/// Convert a key of highctidh, Katzenpost or CIRCL into a key file
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("key").required(true))]
pub(crate) struct Import {
    /// The library that made the key
    #[arg(long, value_enum, value_name = "LIBRARY")]
    from: Maker,
    /// The key's set; highctidh's 511 and 512 are both csidh-512 [default: the one that a PEM names]
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    #[arg(required_if_eq("from", "circl"))]
    params: Option<AnySet>,
    /// A secret key's key space [default: the one that a PEM names, else the smallest that fits]
    #[arg(long, value_name = "K")]
    keyspace: Option<String>,
    /// Their secret key: raw bytes, hex, base64 or Katzenpost's PEM
    #[arg(long, value_name = "FILE", group = "key", conflicts_with = "format")]
    secret: Option<PathBuf>,
    /// Their public key: raw bytes, hex, base64 or Katzenpost's PEM
    #[arg(long, value_name = "FILE", group = "key")]
    public: Option<PathBuf>,
    /// How to write a public key
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to a new file; - prints a secret key even on a terminal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Maker {
    /// highctidh, and so Vula and the xx network
    Highctidh,
    /// The same files; of a hybrid key, the CTIDH part is taken
    Katzenpost,
    /// CIRCL
    Circl,
}

/// A key as the other library encodes it.
struct Theirs {
    set: AnySet,
    bytes: Zeroizing<Vec<u8>>,
    /// The key space that a PEM's label names.
    labelled: Option<KeySpace<AnySet>>,
    is_hybrid: bool,
}

impl Import {
    pub(crate) fn run(self) -> Result {
        let (kind, secrecy, path) = match (&self.secret, &self.public) {
            (Some(path), _) => (KeyKind::Secret, Secrecy::Key, path),
            (None, Some(path)) => (KeyKind::Public, Secrecy::Public, path),
            (None, None) => unreachable!("the parser asks for one of them"),
        };
        // Report a mistake in the flags before reading any input.
        self.params.map(|set| self.key_space(set)).transpose()?;
        let output = Output::new(self.output.as_deref(), secrecy)?;
        let input = Input::read(path)?;
        let or_decimal = |failure| match kind {
            KeyKind::Secret => failure,
            _ => explain::decimal(failure, input.bytes()),
        };
        let theirs = self.read_theirs(&input, kind).map_err(or_decimal)?;
        match kind {
            KeyKind::Secret => self.secret_key(&input, &theirs, output)?,
            _ => self.public_key(&input, &theirs, output).map_err(or_decimal)?,
        }
        if theirs.is_hybrid {
            note(format_args!(
                "{input}: holds a hybrid key, of which only the CTIDH part was taken"
            ));
        }
        Ok(())
    }

    /// Returns the key space that `--keyspace` names, if any. With `--public`, only a key space
    /// that the other library uses is accepted.
    fn key_space(&self, set: AnySet) -> Result<Option<KeySpace<AnySet>>> {
        let Some(name) = &self.keyspace else { return Ok(None) };
        let space = set.key_space(name)?;
        let is_theirs = match self.from {
            Maker::Circl => space.name() == "original",
            _ => HighctidhSize::all().any(|size| size.key_space() == Ok(space)),
        };
        if self.public.is_some() && !is_theirs {
            return Err(Failure::Usage(
                "--keyspace is for --secret; a public key has no key space".into(),
            ));
        }
        Ok(Some(space))
    }

    fn secret_key(&self, input: &Input, theirs: &Theirs, output: Output) -> Result {
        let space = self.key_space(theirs.set)?.or(theirs.labelled);
        let key =
            progress::during(theirs.set, || self.read_secret(theirs, space)).map_err(|error| {
                let fits = |other| self.read_secret(theirs, Some(other)).is_ok();
                let other = self.other_kind(error, theirs.set);
                input.refuse(other.unwrap_or_else(|| explain::exponents(error, theirs.set, fits)))
            })?;
        keys::refuse_text(input, theirs.bytes.len())?;
        input.warn_if_exposed();
        output.write(key.to_pem().as_bytes())
    }

    fn read_secret(
        &self,
        Theirs { set, bytes, .. }: &Theirs,
        space: Option<KeySpace<AnySet>>,
    ) -> std::result::Result<SecretKey<AnySet>, Error> {
        match (self.from, space) {
            (Maker::Circl, Some(space)) => circl::secret_key_from_bytes_in(space, bytes),
            (Maker::Circl, None) => circl::secret_key_from_bytes(*set, bytes),
            (_, Some(space)) => highctidh::secret_key_from_bytes_in(space, bytes),
            (_, None) => highctidh::secret_key_from_bytes(*set, bytes),
        }
    }

    fn public_key(
        &self,
        input: &Input,
        Theirs { set, bytes, .. }: &Theirs,
        output: Output,
    ) -> Result {
        let named = self.key_space(*set)?;
        let key = match self.from {
            Maker::Circl => circl::public_key_from_bytes(*set, bytes),
            _ => highctidh::public_key_from_bytes(*set, bytes),
        };
        let key = key.map_err(|error| {
            let other = self.other_kind(error, *set).or_else(|| explain::other_curve(*set, bytes));
            input.refuse(other.unwrap_or_else(|| explain::invalid("public key", *set, error)))
        })?;
        if named.is_some() {
            warn("--keyspace has no effect, since a public key has no key space");
        }
        self.format.write(&PublicKey::Plain(key), output)
    }

    fn read_theirs(&self, input: &Input, kind: KeyKind) -> Result<Theirs> {
        let contents = keys::contents(input, self.params.map(|set| self.raw_len(kind, set)));
        let text = match (contents, self.params) {
            (Ok(Contents::Pem(text)), _) => text,
            (Ok(Contents::Decoded(bytes, _) | Contents::Raw(bytes)), Some(set)) => {
                return Ok(Theirs { set, bytes, labelled: None, is_hybrid: false });
            }
            (Err(failure), Some(_)) => return Err(failure),
            (Err(Failure::Refused(cause)), None) => {
                return Err(Failure::Refused(cause + "; without --params, only PEM is read"));
            }
            (_, None) => {
                return Err(Failure::Usage(format!(
                    "{input} names no set; name one with --params"
                )));
            }
        };
        let (key, is_hybrid) =
            keys::foreign_pem(&text).map_err(|error| keys::refuse_pem(input, error, &text))?;
        if self.from == Maker::Circl {
            return Err(keys::refuse_pem(input, Error::Pem, &text));
        }
        let (found, set) = (key.kind(), key.key_space().set());
        let wanted = self.params.unwrap_or(set);
        if (found, set) != (kind, wanted) {
            let needed = format_args!("where a {kind} of {wanted} is needed");
            return Err(input.refuse(format_args!("holds a {found} of {set}, {needed}")));
        }
        let bytes = Zeroizing::new(key.as_bytes().to_vec());
        Ok(Theirs { set, bytes, labelled: Some(key.key_space()), is_hybrid })
    }

    fn raw_len(&self, kind: KeyKind, set: AnySet) -> usize {
        match (kind, self.from) {
            (KeyKind::Secret, Maker::Circl) => set.degrees().len().div_ceil(2),
            (KeyKind::Secret, _) => set.degrees().len(),
            _ => set.curve_len(),
        }
    }

    /// Explains a length error if a public key seems to have been given as a secret key, or the
    /// other way round.
    fn other_kind(&self, error: Error, set: AnySet) -> Option<String> {
        let Error::Length { found, .. } = error else { return None };
        let flags = [(KeyKind::Secret, "--secret"), (KeyKind::Public, "--public")];
        let (kind, flag) = flags.into_iter().find(|&(kind, _)| found == self.raw_len(kind, set))?;
        Some(format!("{error}; a {kind} has this length, and needs {flag}"))
    }
}

//! `csidh export`.

use std::path::PathBuf;

use clap::ValueEnum;
use csidh_nike::__shared::{PublicKey, SecretKey};
use csidh_nike::hazmat::Exponents;
use csidh_nike::{AnySet, Error, KeyKind, KeySpace, ParameterSet, circl, highctidh};

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::keys::{self, Key};
use crate::names;
use crate::output::{Output, Secrecy};

const EXAMPLES: &str = "\
Examples:
  csidh export --to circl alice.pub
  csidh export --to highctidh alice.key --format pem -o alice.private.pem";

/// Convert a key file into the bytes of highctidh or CIRCL
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Export {
    /// The library that will read the key
    #[arg(long, value_enum, value_name = "LIBRARY")]
    to: Reader,
    /// The file of a secret or public key
    file: PathBuf,
    /// The set that the key must belong to [default: the one that a PEM or the length gives]
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    params: Option<AnySet>,
    /// How to write the bytes
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The key space that a PEM's label names: ctidh-220 is CTIDH511, ctidh is CTIDH512
    #[arg(long, value_name = "K")]
    keyspace: Option<String>,
    /// Write to a new file; - prints a secret key even on a terminal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Reader {
    /// highctidh, and so Katzenpost and Vula
    Highctidh,
    /// The same bytes, with the xx network's labels in PEM
    Xx,
    /// CIRCL
    Circl,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// One line of hex
    #[default]
    Hex,
    /// The bytes themselves
    Raw,
    /// The PEM of Katzenpost or the xx network; CIRCL has none
    Pem,
}

impl Export {
    pub(crate) fn run(self) -> Result {
        if self.format == Format::Pem && self.to == Reader::Circl {
            return Err(Failure::Usage("CIRCL has no PEM; use --format hex or raw".into()));
        }
        if self.format != Format::Pem && self.keyspace.is_some() {
            return Err(Failure::Usage("--keyspace chooses a label, for --format pem".into()));
        }
        let input = Input::read(&self.file)?;
        let key = keys::any(&input, self.params)?;
        let to_circl = self.to == Reader::Circl;
        let bytes = match &key {
            Key::Secret(SecretKey::Plain(key)) if to_circl => circl::secret_key_to_bytes(key),
            Key::Secret(SecretKey::Plain(key)) => highctidh::secret_key_to_bytes(key),
            Key::Public(PublicKey::Plain(key)) if to_circl => circl::public_key_to_bytes(key),
            Key::Public(PublicKey::Plain(key)) => highctidh::public_key_to_bytes(key),
            _ => return Err(input.refuse("holds a hybrid key, which no other library reads")),
        };
        let bytes = bytes.map_err(|error| match error {
            Error::NotTheirKey { .. } => {
                let set = key.set();
                let space = if to_circl { "original" } else { "ctidh" };
                input.refuse(format_args!(
                    "{error}; `keygen --params {set} --keyspace {space}` makes one that fits"
                ))
            }
            _ => input.refuse(error),
        })?;
        let (kind, secrecy) = match key {
            Key::Secret(_) => (KeyKind::Secret, Secrecy::Key),
            Key::Public(_) => (KeyKind::Public, Secrecy::Public),
        };
        let output = Output::new(self.output.as_deref(), secrecy)?;
        match self.format {
            Format::Hex => output.write_hex(bytes.as_bytes()),
            Format::Raw => output.write(bytes.as_bytes()),
            Format::Pem => {
                let is_xx = self.to == Reader::Xx;
                let wrap = if is_xx { highctidh::wrap_xx_pem } else { highctidh::wrap_pem };
                let pem = wrap(kind, self.label(&key)?, bytes.as_bytes());
                output.write(pem.map_err(|error| input.refuse(error))?.as_bytes())
            }
        }
    }

    /// Chooses the highctidh key space that the PEM label will name. A secret key must lie in it.
    fn label(&self, key: &Key) -> Result<KeySpace<AnySet>> {
        let named = self.keyspace.as_deref();
        match key {
            Key::Secret(SecretKey::Plain(key)) => {
                let own = Some(key.key_space().name()).filter(|name| name.starts_with("ctidh"));
                let space = key.set().key_space(named.or(own).unwrap_or("ctidh"))?;
                Exponents::new(space, Exponents::from(key).as_slice())?;
                Ok(space)
            }
            _ => Ok(key.set().key_space(named.unwrap_or("ctidh"))?),
        }
    }
}

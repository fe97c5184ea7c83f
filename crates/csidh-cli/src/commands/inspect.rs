//! `csidh inspect`.

use std::io::{self, Write};
use std::path::PathBuf;

use csidh_nike::__shared::{Family, SecretKey};
use csidh_nike::hazmat::Exponents;
use csidh_nike::{AnySet, ParameterSet};
use serde::Serialize;
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::keys::{self, Key};
use crate::names;
use crate::output::{Output, Secrecy};

const EXAMPLES: &str = "\
Examples:
  csidh inspect bob.pub
  csidh inspect alice.key --json --exponents";

/// Describe a key: its kind, set, security, key space and fingerprint
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Inspect {
    /// The file of a secret or public key
    file: PathBuf,
    /// The set that the key must belong to [default: the one that a PEM or the length gives]
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    params: Option<AnySet>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also print a secret key's exponents, which are the secret itself
    #[arg(long)]
    exponents: bool,
}

#[derive(Serialize)]
struct Description<'a> {
    kind: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    hybrid: bool,
    params: &'static str,
    #[serde(skip)]
    strength: &'static str,
    keyspace: Option<&'static str>,
    fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    exponents: Option<&'a [i16]>,
}

impl Inspect {
    pub(crate) fn run(self) -> Result {
        let secrecy = if self.exponents { Secrecy::Requested } else { Secrecy::Public };
        let output = Output::new(None, secrecy)?;
        let input = Input::read(&self.file)?;
        let key = keys::any(&input, self.params)?;
        let exponents = match &key {
            _ if !self.exponents => None,
            Key::Secret(SecretKey::Plain(key)) => Some(Exponents::from(key)),
            Key::Secret(SecretKey::Hybrid(_)) => {
                return Err(input.refuse("holds a hybrid key; --exponents needs a plain one"));
            }
            Key::Public(_) => {
                return Err(input.refuse("holds a public key, which has no exponents"));
            }
        };
        let (kind, public, keyspace) = match &key {
            Key::Secret(key) => {
                ("secret", keys::own_public_key(&input, key)?, Some(key.key_space().name()))
            }
            Key::Public(key) => ("public", *key, None),
        };
        let description = Description {
            kind,
            hybrid: public.family() == Family::Hybrid,
            params: public.set().name(),
            strength: names::strength(public.set()),
            keyspace,
            fingerprint: format!("{:x}", base16ct::HexDisplay(&public.fingerprint())),
            exponents: exponents.as_ref().map(Exponents::as_slice),
        };

        // Allocate room for the longest output now, as growing it would leave copies of exponents.
        let mut text = Zeroizing::new(Vec::with_capacity(384 + 8 * public.set().degrees().len()));
        description.write(self.json, &mut text).map_err(Failure::refused)?;
        output.write(&text)
    }
}

impl Description<'_> {
    fn write(&self, json: bool, text: &mut Vec<u8>) -> io::Result<()> {
        if json {
            serde_json::to_writer(&mut *text, self)?;
            return writeln!(text);
        }
        let hybrid = if self.hybrid { "hybrid " } else { "" };
        writeln!(text, "kind:        {hybrid}{} key", self.kind)?;
        writeln!(text, "set:         {}", self.params)?;
        writeln!(text, "security:    {}", self.strength)?;
        if let Some(keyspace) = self.keyspace {
            writeln!(text, "key space:   {keyspace}")?;
        }
        writeln!(text, "fingerprint: {}", self.fingerprint)?;
        if let Some(exponents) = self.exponents {
            write!(text, "exponents:  ")?;
            exponents.iter().try_for_each(|exponent| write!(text, " {exponent}"))?;
            writeln!(text)?;
        }
        Ok(())
    }
}

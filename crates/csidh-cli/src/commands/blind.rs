//! `csidh blind`.

use std::path::PathBuf;

use csidh_nike::__shared::{PublicKey, SecretKey};
use csidh_nike::{AnySet, BlindingKey};

use crate::failure::Result;
use crate::input::Input;
use crate::keys::{self, Format};
use crate::output::{Output, Secrecy};
use crate::{names, progress};

const EXAMPLES: &str = "\
Examples:
  csidh blind bob.pub --seed-file hop.seed --keyspace balanced-224 -o blinded.pub
  csidh blind bob.pub --secret hop.key -o blinded.secret";

const NEEDS_PLAIN: &str = "holds a hybrid key; blinding needs a plain one";

/// Act on a public key with a blinding key, which gives another public key
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Blind {
    /// The public key's file: PEM, hex, base64 or raw bytes
    public: PathBuf,
    /// Blind with the exponents of this secret key; the result is the curve that `derive --raw`
    /// prints, so it is written as a secret
    #[arg(long, required_unless_present = "seed_file")]
    #[arg(conflicts_with_all = ["seed_file", "keyspace", "params"])]
    secret: Option<PathBuf>,
    /// Blind with the exponents that these 32 secret bytes give; needs --keyspace
    #[arg(long, value_name = "FILE", requires = "keyspace")]
    seed_file: Option<PathBuf>,
    /// The seed's key space
    #[arg(long, value_name = "K")]
    keyspace: Option<String>,
    /// The seed's set [default: the one that a PEM or the length gives]
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    params: Option<AnySet>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to a new file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Blind {
    pub(crate) fn run(self) -> Result {
        let secrecy = if self.secret.is_some() { Secrecy::Requested } else { Secrecy::Public };
        let output = Output::new(self.output.as_deref(), secrecy)?;
        let (blinding, public) = self.keys()?;
        let blinded = progress::during(public.set(), || public.blind(&blinding))?;
        self.format.write(&blinded, output)
    }

    fn keys(&self) -> Result<(BlindingKey<AnySet>, PublicKey)> {
        if let Some(secret) = &self.secret {
            let (own, public) = Input::read_two(secret, &self.public)?;
            let SecretKey::Plain(secret) = keys::secret_beside(&own, &public)? else {
                return Err(own.refuse(NEEDS_PLAIN));
            };
            return Ok((BlindingKey::from(&secret), plain_key(&public, Some(secret.set()))?));
        }
        let seed = self.seed_file.as_ref().expect("the parser asks for a secret or a seed");
        let (seed, public) = Input::read_two(seed, &self.public)?;
        let public = plain_key(&public, self.params)?;
        let space = names::key_space(public.set(), self.keyspace.as_deref(), None)?;
        let seed = keys::seed(&seed)?;
        Ok((BlindingKey::from_seed(space, &seed)?, public))
    }
}

fn plain_key(input: &Input, set: Option<AnySet>) -> Result<PublicKey> {
    match keys::public(input, set)? {
        key @ PublicKey::Plain(_) => Ok(key),
        PublicKey::Hybrid(_) => Err(input.refuse(NEEDS_PLAIN)),
    }
}

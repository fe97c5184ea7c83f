//! `csidh keygen`.

use std::path::PathBuf;

use csidh_nike::__shared::{Family, SecretKey};
use csidh_nike::AnySet;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::{Output, Secrecy};
use crate::{keys, names, os, progress};

const AFTER_HELP: &str = "\
Without --params, the key is a hybrid of csidh-4096 and X25519. That is the set which is
estimated to withstand quantum computers. `csidh list` describes the smaller and faster ones.

Examples:
  csidh keygen -o alice.key
  csidh keygen --params csidh-512 --keyspace ctidh --seed-file seed.hex -o alice.key";

/// Make a secret key
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Keygen {
    /// The parameter set, which both parties must share [default: csidh-4096, with --hybrid]
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    params: Option<AnySet>,
    /// Add an X25519 key, so that an attacker must break both; your peers must do the same
    #[arg(long)]
    hybrid: bool,
    /// The key space; needs --params [default: the set's first in `csidh list`]
    #[arg(long, value_name = "K")]
    keyspace: Option<String>,
    /// Derive the key from 32 random bytes, as hex, base64 or raw; needs --keyspace
    #[arg(long, value_name = "FILE", requires = "keyspace")]
    seed_file: Option<PathBuf>,
    /// Write to a new file that only you can read; - prints the key even on a terminal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Keygen {
    pub(crate) fn run(self) -> Result {
        if self.params.is_none() && self.keyspace.is_some() {
            return Err(Failure::Usage(
                "--keyspace needs --params; a seed that was used without it needs --params csidh-512".into(),
            ));
        }
        let set = names::set_or(self.params, "csidh-4096")?;
        let space = names::key_space(set, self.keyspace.as_deref(), None)?;
        let output = Output::new(self.output.as_deref(), Secrecy::Key)?;
        let family =
            if self.hybrid || self.params.is_none() { Family::Hybrid } else { Family::Plain };
        let key = if let Some(path) = &self.seed_file {
            let seed = keys::seed(&Input::read(path)?)?;
            progress::during(set, || SecretKey::from_seed(family, space, &seed))?
        } else {
            let mut rng = os::rng()?;
            progress::during(set, || SecretKey::generate_in(family, space, &mut rng))?
        };
        output.write(key.to_pem().as_bytes())
    }
}

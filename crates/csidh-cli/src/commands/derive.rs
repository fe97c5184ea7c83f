//! `csidh derive`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use csidh_nike::__shared::{PublicKey, SecretKey};
use csidh_nike::hazmat::SharedCurve;
use csidh_nike::{AnySet, circl, highctidh};
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::input::{self, Input};
use crate::output::{self, Output, Secrecy};
use crate::{keys, progress, workers};

const EXAMPLES: &str = "\
Examples:
  csidh derive --secret alice.key --peer bob.pub -o shared.hex
  csidh derive --secret alice.key --peer bob.pub carol.pub --context vpn --format base64 -o vpn.txt
  csidh derive --secret alice.key --peer imported.pub --compat highctidh-dh -o shared.hex";

const CANCELLED: &str = "this key was chosen to cancel yours: the shared curve is the base curve, \
                         which everyone knows";

/// Print the secret that you share with a peer
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Derive {
    /// Your secret key's file
    #[arg(long)]
    secret: PathBuf,
    /// The file of the peer's public key: PEM, hex, base64 or raw bytes. With several peers, each
    /// line holds a result, a tab and the file's name
    #[arg(long, value_name = "PUBLIC", required = true, num_args = 1..)]
    peer: Vec<PathBuf>,
    /// Print the 32-byte key for this purpose instead; both parties must give the same text
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["raw", "compat"])]
    context: Option<String>,
    /// Print the shared curve instead; hash it before using it as a key
    #[arg(long, conflicts_with = "compat")]
    raw: bool,
    /// Print what another library would compute instead
    #[arg(long, value_enum, value_name = "LIBRARY")]
    compat: Option<Compat>,
    /// How to write the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write to a new file that only you can read
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Compat {
    /// highctidh's raw shared secret
    Highctidh,
    /// The hashed result of highctidh's `dh`
    HighctidhDh,
    /// CIRCL's raw shared secret
    Circl,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
enum Format {
    /// One line of hex
    #[default]
    Hex,
    /// One line of base64, as WireGuard reads it
    Base64,
    /// The bytes alone, for one peer
    Raw,
}

impl Format {
    fn encode(self, bytes: &[u8]) -> Zeroizing<Vec<u8>> {
        match self {
            Self::Hex => output::hex_line(bytes),
            Self::Base64 => output::base64_line(bytes),
            Self::Raw => Zeroizing::new(bytes.to_vec()),
        }
    }
}

impl Derive {
    pub(crate) fn run(self) -> Result {
        let is_binary = self.format == Format::Raw;
        if is_binary && self.peer.len() > 1 {
            return Err(Failure::Usage("--format raw takes one peer; use hex or base64".into()));
        }
        input::refuse_second_dash(self.peer.iter().chain([&self.secret]).map(PathBuf::as_path))?;
        let secrecy = if is_binary { Secrecy::Key } else { Secrecy::Requested };
        let output = Output::new(self.output.as_deref(), secrecy)?;
        let own = Input::read(&self.secret)?;

        if let [peer] = &self.peer[..] {
            let peer = Input::read(peer)?;
            let secret = self.usable(&own, keys::secret_beside(&own, &peer)?)?;
            let public = Self::peer_of(&secret, &peer)?;
            let result = progress::during(secret.set(), || self.result(&secret, &public, &peer))?;
            return output.write(&result);
        }
        let secret = self.usable(&own, keys::secret(&own)?)?;
        // A validation costs far less than an exchange, so every peer is checked first.
        let peers = workers::for_each(&self.peer, |path| {
            let peer = Input::read(path)?;
            Ok((path, Self::peer_of(&secret, &peer)?, peer))
        })?;
        let lines = workers::for_each(&peers, |(path, public, file)| {
            Ok(named_line(&self.result(&secret, public, file)?, path))
        })?;
        // `concat` allocates only once, so no reallocation leaves a copy of the secrets behind.
        output.write(&Zeroizing::new(Vec::from_iter(lines.iter().map(|line| &line[..])).concat()))
    }

    /// Reads a public key that can meet this secret key.
    fn peer_of(secret: &SecretKey, file: &Input) -> Result<PublicKey> {
        let peer = keys::public(file, Some(secret.set()))?;
        if peer.family() != secret.family() {
            return Err(file.refuse(secret.family().mismatch()));
        }
        Ok(peer)
    }

    fn wants_curve(&self) -> bool {
        self.raw || self.compat.is_some()
    }

    /// Returns the secret key, but refuses a hybrid one if the flags ask for the shared curve.
    fn usable(&self, own: &Input, secret: SecretKey) -> Result<SecretKey> {
        if self.wants_curve() && matches!(secret, SecretKey::Hybrid(_)) {
            return Err(own.refuse("holds a hybrid key; --raw and --compat need a plain one"));
        }
        Ok(secret)
    }

    /// Runs the exchange with `peer` and encodes the result. Error messages name `file`, which the
    /// peer's key was read from.
    fn result(
        &self,
        secret: &SecretKey,
        peer: &PublicKey,
        file: &Input,
    ) -> Result<Zeroizing<Vec<u8>>> {
        if let (true, SecretKey::Plain(secret), PublicKey::Plain(peer)) =
            (self.wants_curve(), secret, peer)
        {
            let curve = SharedCurve::new(secret, peer)?;
            if !curve.was_contributory() {
                return Err(file.refuse(CANCELLED));
            }
            return self.encode_curve(&curve);
        }
        let shared = secret.diffie_hellman(peer).map_err(|error| file.refuse(error))?;
        if !shared.was_contributory() {
            return Err(file.refuse(CANCELLED));
        }
        let mut key = Zeroizing::new(*shared.as_bytes());
        if let Some(context) = &self.context {
            shared.derive_key(context, &mut *key);
        }
        Ok(self.format.encode(&*key))
    }

    fn encode_curve(&self, curve: &SharedCurve<AnySet>) -> Result<Zeroizing<Vec<u8>>> {
        let theirs = match self.compat {
            None => return Ok(self.format.encode(curve.as_bytes())),
            Some(Compat::Highctidh) => highctidh::shared_curve_to_bytes(curve),
            Some(Compat::HighctidhDh) => highctidh::hash_shared_curve(curve),
            Some(Compat::Circl) => circl::shared_curve_to_bytes(curve),
        };
        Ok(self.format.encode(theirs?.as_bytes()))
    }
}

/// Inserts a tab and the file's name before the newline that ends `line`.
///
/// A name that could break the line or control a terminal is quoted and escaped. So is one that
/// begins with a quote, so that no two names look alike.
fn named_line(line: &[u8], path: &Path) -> Zeroizing<Vec<u8>> {
    let name = match path.to_str() {
        Some(name) if !name.contains(output::is_unsafe_to_print) && !name.starts_with('"') => {
            name.to_owned()
        }
        _ => format!("{path:?}"),
    };
    Zeroizing::new([&line[..line.len() - 1], b"\t", name.as_bytes(), b"\n"].concat())
}

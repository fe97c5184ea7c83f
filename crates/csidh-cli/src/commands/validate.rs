//! `csidh validate`.

use std::path::{Path, PathBuf};

use csidh_cli::Contents;
use csidh_nike::hazmat::Curve;
use csidh_nike::{AnySet, Error, ParameterSet};

use crate::failure::Result;
use crate::input::{self, Input};
use crate::{explain, keys, names, workers};

const EXAMPLES: &str = "\
Examples:
  csidh validate bob.pub carol.pub
  csidh validate --params csidh-1024 bob.hex";

/// Check public keys: exit 0, or exit 1 and name each fault
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Validate {
    /// The set that the keys must belong to [default: the one that a PEM or the length gives]
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    params: Option<AnySet>,
    /// The public keys' files: PEM, hex, base64 or raw bytes
    #[arg(required = true)]
    public: Vec<PathBuf>,
}

impl Validate {
    pub(crate) fn run(self) -> Result {
        input::refuse_second_dash(self.public.iter().map(PathBuf::as_path))?;
        match &self.public[..] {
            [path] => self.check(path),
            paths => workers::for_each(paths, |path| self.check(path)).map(drop),
        }
    }

    fn check(&self, path: &Path) -> Result {
        let input = Input::read(path)?;
        match self.params {
            Some(set) if set.is_toy() => {
                validate_toy(&input, set).map_err(|fault| explain::decimal(fault, input.bytes()))
            }
            _ => keys::public(&input, self.params).map(drop),
        }
    }
}

/// Validates a curve of a toy set. Toy sets have no keys, but the same checks apply to
/// their curves.
fn validate_toy(input: &Input, set: AnySet) -> Result {
    let (Contents::Decoded(bytes, _) | Contents::Raw(bytes)) =
        keys::contents(input, Some(set.curve_len()))?
    else {
        return Err(input.refuse(Error::ToySet));
    };
    let refuse = |error| input.refuse(explain::invalid("curve", set, error));
    let curve = Curve::from_bytes(set, &bytes).map_err(refuse)?;
    if curve.as_bytes() == Curve::base(set).as_bytes() {
        return Err(input.refuse(Error::BaseCurve));
    }
    Ok(())
}

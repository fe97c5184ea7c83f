//! `csidh act`.

use std::io::Write;

use csidh_cli::{Contents, exponents_vartime, key_file};
use csidh_nike::hazmat::{Counts, Curve, Exponents};
use csidh_nike::rand_core::Rng;
use csidh_nike::{AnySet, KeySpace, ParameterSet};
use csidh_plan::Evaluator;
use num_bigint::BigUint;
use zeroize::Zeroizing;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output::{Output, Secrecy, hex_line};
use crate::{explain, names, os, progress};

const AFTER_HELP: &str = "\
Exponents follow the set's degrees, ascending. A column or a table must have one for every
degree. A single line, or a list in brackets on one line, may leave out the zeros at its end.
With neither --keyspace nor --evaluator they may be anything from -1000 to 1000, and the time
depends on them.

Examples:
  echo 1 -2 3 | csidh act --params toy-419
  echo 1 0 -1 | csidh act --params csidh-512 --decimal
  echo 5 -5 0 1 | csidh act --params csidh-512 --keyspace original --evaluator oayt --json
  csidh act --params csidh-512 --each-line --json --points 1 < vectors.csv";

/// Apply the raw group action to a curve, with exponents from standard input
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Act {
    /// The parameter set
    #[arg(long, value_name = "SET", value_parser = names::set_parser())]
    params: AnySet,
    /// The key space that the exponents lie in [default: one that the evaluator runs]
    #[arg(long, value_name = "K")]
    keyspace: Option<String>,
    /// The algorithm [default: the key space's first in `csidh list`]
    #[arg(long, value_name = "E", value_parser = names::evaluator_parser())]
    evaluator: Option<String>,
    /// The curve to start from, little-endian, in hex or base64 [default: the base curve]
    #[arg(long, value_name = "CURVE")]
    curve: Option<String>,
    /// Read --curve and print the result as decimal integers, as Sage and PARI do
    #[arg(long)]
    decimal: bool,
    /// Print JSON, with the numbers of field operations
    #[arg(long)]
    json: bool,
    /// Read one exponent vector from each line or inner list, and print one result for each
    #[arg(long)]
    each_line: bool,
    /// Choose the random points by this number, so that the counts of --json repeat
    #[arg(long, value_name = "N", requires = "json")]
    points: Option<u64>,
}

impl Act {
    pub(crate) fn run(self) -> Result {
        let set = self.params;
        let space = self.key_space()?;
        let start = self.start()?;
        let input = Input::read_exponents()?;
        let read = exponents_vartime(input.bytes(), &Vec::from_iter(set.degrees()), self.each_line)
            .map_err(|error| input.refuse(error))?;
        let vectors = read.iter().map(|(line, values)| self.exponents(&input, space, line, values));
        // Every vector is checked before any work is done. Checking is cheap, so nothing is kept.
        vectors.clone().try_for_each(|exponents| exponents.map(drop))?;

        let (output, rng) = (Output::new(None, Secrecy::Public)?, &mut os::rng()?);
        for exponents in vectors {
            let exponents = exponents?;
            let line = progress::during(set, || {
                if self.json {
                    let seed = self.points.unwrap_or_else(|| rng.next_u64());
                    let (image, counts) = start.count_operations(&exponents, seed)?;
                    json_line(&self.curve_line(&image), counts)
                } else {
                    Ok(self.curve_line(&start.act(&exponents)?))
                }
            })?;
            output.write(&line)?;
        }
        Ok(())
    }

    /// Chooses the key space from the flags. `None` means that the exponents need not lie in one.
    fn key_space(&self) -> Result<Option<KeySpace<AnySet>>> {
        let (name, evaluator) = (self.keyspace.as_deref(), self.evaluator.as_deref());
        if name.is_none() && evaluator.is_none_or(|name| name == Evaluator::Vartime.name()) {
            return Ok(None);
        }
        let space = names::key_space(self.params, name, evaluator)?;
        names::check_evaluator(space, evaluator)?;
        Ok(Some(space))
    }

    fn start(&self) -> Result<Curve<AnySet>> {
        match &self.curve {
            None => Ok(Curve::base(self.params)),
            Some(text) if self.decimal => decimal_curve(self.params, text.trim()),
            Some(text) => hex_curve(self.params, text)
                .map_err(|failure| explain::decimal(failure, text.as_bytes())),
        }
    }

    fn curve_line(&self, curve: &Curve<AnySet>) -> Zeroizing<Vec<u8>> {
        if self.decimal {
            Zeroizing::new(format!("{}\n", BigUint::from_bytes_le(curve.as_bytes())).into())
        } else {
            hex_line(curve.as_bytes())
        }
    }

    fn exponents(
        &self,
        input: &Input,
        space: Option<KeySpace<AnySet>>,
        line: u32,
        values: &[i16],
    ) -> Result<Exponents<AnySet>> {
        let exponents = match space {
            Some(space) => Exponents::new(space, values),
            None => Exponents::unbounded_vartime(self.params, values),
        };
        let exponents = exponents.map_err(|error| {
            let fits = |other| Exponents::new(other, values).is_ok();
            let place = if self.each_line { format!("line {line}: ") } else { String::new() };
            input.refuse(format_args!("{place}{}", explain::exponents(error, self.params, fits)))
        })?;
        Ok(match (space, &self.evaluator) {
            (Some(_), Some(name)) => exponents.with_evaluator(name)?,
            _ => exponents,
        })
    }
}

fn hex_curve(set: AnySet, text: &str) -> Result<Curve<AnySet>> {
    let Ok(Contents::Decoded(bytes, _)) = key_file(text.as_bytes(), None) else {
        let digits = 2 * set.curve_len();
        return Err(Failure::about("--curve", format_args!("{digits} hex digits are needed")));
    };
    Curve::from_bytes(set, &bytes).map_err(|error| {
        let other = explain::other_curve(set, &bytes);
        Failure::about("--curve", other.unwrap_or_else(|| explain::invalid("curve", set, error)))
    })
}

fn decimal_curve(set: AnySet, text: &str) -> Result<Curve<AnySet>> {
    let bytes = text.parse().ok().map(|number: BigUint| number.to_bytes_le());
    let Some(mut bytes) = bytes.filter(|bytes| bytes.len() <= set.curve_len()) else {
        return Err(Failure::about("--curve", "--decimal needs an integer from 0 to p - 1"));
    };
    bytes.resize(set.curve_len(), 0);
    Curve::from_bytes(set, &bytes)
        .map_err(|error| Failure::about("--curve", explain::invalid("curve", set, error)))
}

/// Turns the line of a curve into a line of JSON. The curve may be secret, so this avoids a JSON
/// crate, which would use each of its digits as an index into a table.
fn json_line(curve: &[u8], counts: Counts) -> Result<Zeroizing<Vec<u8>>> {
    // Allocate the whole buffer now, as growing it would leave copies.
    let mut line = Zeroizing::new(Vec::with_capacity(curve.len() + 128));
    line.extend_from_slice(br#"{"curve":""#);
    line.extend_from_slice(&curve[..curve.len() - 1]);
    writeln!(line, r#"","mul":{},"sqr":{},"add":{}}}"#, counts.mul, counts.sqr, counts.add)
        .map_err(Failure::refused)?;
    Ok(line)
}

//! Resolves names on the command line to sets, key spaces and evaluators.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use csidh_nike::__shared::Family;
use csidh_nike::hazmat::Exponents;
use csidh_nike::{AnySet, KeySpace, ParameterSet};
use csidh_plan::Evaluator;

use crate::failure::{Failure, Result};

/// The sets whose public keys are recognised by their length alone. Other sets have those lengths too,
/// so this list never changes.
const KNOWN_BY_LENGTH: [&str; 4] = ["csidh-512", "csidh-1024", "csidh-2048", "csidh-4096"];

pub(crate) fn set_names() -> impl Iterator<Item = &'static str> {
    AnySet::all().map(AnySet::name)
}

pub(crate) fn set_parser() -> impl TypedValueParser<Value = AnySet> {
    PossibleValuesParser::new(set_names()).try_map(|name| AnySet::from_name(&name))
}

/// The names of all evaluators. Those that this build lacks are included, so that the user gets the
/// library's explanation instead of a parser error.
pub(crate) fn evaluator_names() -> impl Iterator<Item = &'static str> {
    Evaluator::ALL.into_iter().map(Evaluator::name)
}

pub(crate) fn evaluator_parser() -> PossibleValuesParser {
    PossibleValuesParser::new(evaluator_names())
}

/// Returns the set that `--params` named, or else the command's default.
pub(crate) fn set_or(set: Option<AnySet>, default: &str) -> Result<AnySet> {
    set.or_else(|| AnySet::from_name(default).ok()).ok_or_else(|| {
        Failure::Usage(format!("this build lacks {default}; name a set with --params"))
    })
}

pub(crate) fn sets_known_by_length() -> impl Iterator<Item = AnySet> {
    KNOWN_BY_LENGTH.into_iter().flat_map(AnySet::from_name)
}

/// The set of a plain or hybrid public key of this length, if nothing else names one.
pub(crate) fn set_of_length(len: usize) -> Option<AnySet> {
    sets_known_by_length()
        .find(|&set| [set.curve_len(), Family::Hybrid.public_len(set)].contains(&len))
}

/// What a set is estimated to withstand. `docs/choosing-a-set.md` has the sources.
pub(crate) fn strength(set: AnySet) -> &'static str {
    match set.bits() {
        _ if set.is_toy() => "none",
        4000.. => "estimated to withstand quantum computers (NIST level 1)",
        3000.. => "may withstand quantum computers (NIST level 1 by one estimate)",
        2000.. => "disputed against quantum computers (a step towards NIST level 1)",
        1000.. => "classical; estimated to be below NIST level 1 against quantum computers",
        _ => "classical; estimated to be well below NIST level 1 against quantum computers",
    }
}

/// Returns the key space called `name`. Without a name, returns one that `evaluator` can run,
/// preferably the one named after it. With neither, returns the set's default.
pub(crate) fn key_space(
    set: AnySet,
    name: Option<&str>,
    evaluator: Option<&str>,
) -> Result<KeySpace<AnySet>> {
    let (None, Some(evaluator)) = (name, evaluator) else {
        return Ok(name.map_or(Ok(set.default_key_space()), |name| set.key_space(name))?);
    };
    set.key_spaces()
        .filter(|space| space.evaluators().any(|name| name == evaluator))
        .min_by_key(|space| space.name() != evaluator)
        .ok_or_else(|| {
            let runs = |&name: &&str| set.key_spaces().any(|k| k.evaluators().any(|e| e == name));
            let able = evaluator_names().filter(runs).collect::<Vec<_>>().join(", ");
            Failure::refused(format_args!(
                "{evaluator} runs no key space of {set}; these do: {able}"
            ))
        })
}

/// Refuses an evaluator that cannot run the key space, before any input is read.
pub(crate) fn check_evaluator(space: KeySpace<AnySet>, evaluator: Option<&str>) -> Result {
    if let Some(name) = evaluator {
        Exponents::from_seed(space, &[0; 32]).with_evaluator(name)?;
    }
    Ok(())
}

/// Looks up the set's internal description in `csidh-params`.
pub(crate) fn internals(set: AnySet) -> &'static csidh_params::Set {
    let found = csidh_params::SETS.iter().find(|known| known.name == set.name());
    found.expect("the library's sets are those of csidh-params")
}

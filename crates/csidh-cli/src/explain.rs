//! Explains a refused key by finding the set, byte order or key space in which it would be valid.

use csidh_cli::looks_decimal_vartime;
use csidh_nike::__shared::Family;
use csidh_nike::{AnySet, Error, KeySpace, ParameterSet, PublicKey, highctidh};

use crate::failure::Failure;
use crate::names;

/// Given bytes that are not a valid curve of `set`, returns a message if they are a valid key of
/// another set or in the other byte order.
pub(crate) fn other_curve(set: AnySet, bytes: &[u8]) -> Option<String> {
    // A toy's curves are so short that any match would be a coincidence.
    if set.is_toy() {
        return None;
    }
    if let Some(other) = owner(bytes) {
        return (other != set)
            .then(|| format!("holds a key of {other}, where one of {set} is needed"));
    }
    let reversed = Vec::from_iter(bytes.iter().rev().copied());
    let owner = owner(&reversed)
        .map(AnySet::name)
        .or_else(|| highctidh::public_key_from_bytes(set, &reversed).ok().map(|_| "highctidh"))?;
    Some(format!("holds a key of {owner} in big-endian order; reverse its bytes, to little-endian"))
}

/// Says that something is not valid for a set, and then why.
pub(crate) fn invalid(what: &str, set: AnySet, error: Error) -> String {
    format!("not a valid {what} of {set}: {error:#}")
}

/// Explains why these bytes are not a public key of `set`.
pub(crate) fn public_key(error: Error, set: AnySet, bytes: &[u8]) -> String {
    let hybrid = Family::Hybrid.public_len(set);
    let what = if bytes.len() == hybrid { "hybrid public key" } else { "public key" };
    let message = invalid(what, set, error);
    other_curve(set, bytes).unwrap_or_else(|| match error {
        Error::Length { .. } => format!("{message}; a hybrid key has {hybrid}"),
        Error::MontgomeryForm if bytes.len() != hybrid => {
            format!("{message} (`csidh import --from highctidh --params {set} --public`)")
        }
        _ => message,
    })
}

/// Explains why the length of these bytes names no set.
pub(crate) fn unknown_length(bytes: &[u8]) -> String {
    if let Some(set) = owner(bytes) {
        return format!("holds a key of {set}, which its length does not tell; add --params {set}");
    }
    let lengths = names::sets_known_by_length().map(|set| format!("{} ({set})", set.curve_len()));
    let lengths = Vec::from_iter(lengths).join(", ");
    format!(
        "holds {} bytes, and no --params names its set; without that, a public key must have one \
         of these lengths, or 32 bytes more if it is hybrid: {lengths}",
        bytes.len()
    )
}

/// The first set in which these bytes are a valid plain key.
fn owner(bytes: &[u8]) -> Option<AnySet> {
    AnySet::all().find(|&set| PublicKey::from_bytes_in(set, bytes).is_ok())
}

/// Adds the likely cause to the refusal of a curve, if its text is a decimal number.
pub(crate) fn decimal(failure: Failure, text: &[u8]) -> Failure {
    match failure {
        Failure::Refused(message) if looks_decimal_vartime(text) => Failure::Refused(format!(
            "{message}; it looks decimal, which only `csidh act --decimal` reads"
        )),
        other => other,
    }
}

/// Explains why exponents were refused, and names the key spaces of `set` that they do fit.
pub(crate) fn exponents(
    error: Error,
    set: AnySet,
    fits: impl Fn(KeySpace<AnySet>) -> bool,
) -> String {
    let names = Vec::from_iter(set.key_spaces().filter(|&space| fits(space)).map(KeySpace::name));
    if names.is_empty() {
        return error.to_string();
    }
    format!("{error}, but would fit under --keyspace {}", names.join(" or "))
}

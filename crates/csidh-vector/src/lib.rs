//! Writes the vector backends of one prime, and proves that each of their routines is right.
//!
//! A routine starts as `formulas`, which the `compiler` turns into `instruction`s. The `proof` runs
//! those, and `source` prints them. Each backend adds its own operations, and its formulas for a term, a
//! carry and a reduction. `docs/vector-backends.md` explains the methods and the proof.
//!
//! This runs in a build script. The crate is internal to `csidh-nike` and has no stable interface.

#![doc(hidden)]

mod compiler;
pub mod fma;
mod formulas;
pub mod ifma;
mod instruction;
mod proof;
mod radix;
mod routines;
mod source;
#[cfg(test)]
mod tests;
mod x86;

use std::{env, fmt};

use crate::formulas::Backend;
use crate::proof::Contract;
use crate::radix::Radix;
use crate::source::Description;
pub use crate::source::Module;

/// The most products that a sum may have.
const MAX_TERMS: usize = 50;

/// Whether the target of this build script can have the vector backends.
pub fn target_has_vector_unit() -> bool {
    let has = |key: &str, value: &str| {
        let values = env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
        values.split(',').any(|known| known == value)
    };
    // The routines use all 64 bits of a register as an address, which x32 does not define. Operating
    // systems and firmware are built without SSE, and must leave the vector registers alone.
    has("ARCH", "x86_64") && has("POINTER_WIDTH", "64") && has("FEATURE", "sse2")
}

/// What the proof could not rule out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// An instruction reads or writes memory that it was not given.
    Address,
    /// An instruction computes on a lane that holds no number, or masks it in a way that has no meaning.
    Meaningless,
    /// A number could be beyond what a lane holds.
    Overflow,
    /// A factor could exceed the 52 bits of the integer multiplier.
    Factor,
    /// A sum of integers in doubles could be rounded.
    Rounding,
    /// A result could be larger than the routines accept.
    Result,
    /// A result has the wrong value.
    Value,
}

impl fmt::Display for Flaw {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self {
            Self::Address => "an address is out of bounds",
            Self::Meaningless => "an operand is no number",
            Self::Overflow => "a lane could overflow",
            Self::Factor => "a factor could exceed 52 bits",
            Self::Rounding => "a sum could be rounded",
            Self::Result => "a result could be too large to be an operand",
            Self::Value => "a result could be wrong",
        };
        write!(out, "the arithmetic on the vector unit cannot be proved for this prime: {cause}")
    }
}

impl std::error::Error for Flaw {}

type Result<T> = std::result::Result<T, Flaw>;

fn require(condition: bool, otherwise: Flaw) -> Result<()> {
    if condition { Ok(()) } else { Err(otherwise) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sign {
    Plus,
    Minus,
}

/// A backend with one choice of limbs, and what it claims of them.
trait Candidate {
    fn radix(&self) -> &Radix;
    fn contract(&self) -> Contract;
    fn description(&self) -> Result<Description>;
}

/// The one way from formulas to source: it prints the very instructions that it has proved.
fn proved(backend: &impl Backend) -> Result<Module> {
    let (radix, contract, routines) =
        (backend.radix(), backend.contract(), formulas::routines(backend));
    let rooms = radix.all_ways().map(|ways| proof::prove(radix, &contract, &routines, ways));
    let rooms: Vec<_> = rooms.collect::<Result<_>>()?;
    Ok(Module::new(radix, &routines, &rooms, backend.description()?))
}

/// The first of these backends that is proved, or else the flaw of the last.
fn first_proved(candidates: impl Iterator<Item = impl Backend>) -> Result<Module> {
    let mut outcome = Err(Flaw::Overflow);
    for backend in candidates {
        outcome = proved(&backend);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

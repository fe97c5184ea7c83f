//! Prime fields of 1 to 64 limbs in constant time, on assembly where the processor allows.
//!
//! Declare a [`Prime`]; [`Fp`] derives the rest at compile time. `csidh-vector` writes more
//! representations of the same field, for the vector unit of x86-64. This crate is internal to
//! `csidh-nike` and has no stable interface.

#![no_std]
#![doc(hidden)]

mod backend;
#[cfg(feature = "count")]
pub mod count;
mod dit;
mod element;
mod field;
mod format;
mod gcd;
pub mod limbs;
mod modulus;
mod packed;
mod pairs;
mod power;
pub mod registers;
pub mod rows;
mod secret;
mod selectable;
#[cfg(feature = "tally")]
pub mod tally;
#[cfg(feature = "valgrind")]
pub mod valgrind;

pub use backend::montgomery::Fp;
#[cfg(vector_unit)]
pub use backend::vector;
pub use backend::{Backend, Unsupported};
pub use dit::DataIndependentTiming;
pub use element::{Carried, Element, FieldElement, Loose, Operand};
pub use field::{Field, Frames, MAX_TERMS, both};
pub use format::{Encoding, Format};
pub use modulus::{MAX_WINDOW, Power, Prime};
pub use packed::Packed;
pub use pairs::{Factors, Pairs, one_or_two};
pub use secret::reveal;

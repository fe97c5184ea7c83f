//! The class-group action: secret keys, and the evaluators that turn them into a walk.
//!
//! This crate is internal to `csidh-nike` and has no stable interface.

#![no_std]
#![doc(hidden)]

mod benchmark;
mod bytes;
mod conversions;
mod engine;
mod evaluate;
mod keys;
mod memory;
mod radical_walks;
mod randomness;
mod round;
mod step;
mod stream;
#[cfg(feature = "study")]
pub mod study;
mod torsion;
mod walk;

pub use benchmark::Operation;
pub use conversions::{Conversions, FieldConversions};
pub use csidh_curve::Invalid;
pub use engine::{Engine, FieldEngine, Study};
pub use evaluate::evaluate;
pub use keys::{contains, sample};
pub use memory::{wiping, wiping_frames};
pub use randomness::Randomness;
pub use stream::Stream;

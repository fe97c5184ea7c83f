//! The class-group action: secret keys, and the evaluators that turn them into a walk.
//!
//! This crate is internal to `csidh-nike` and has no stable interface.

#![no_std]
#![doc(hidden)]

mod agenda;
mod balanced;
mod benchmark;
mod bytes;
mod conversions;
mod engine;
mod evaluate;
mod keys;
mod radical_walks;
mod randomness;
mod round;
mod scratch;
mod step;
mod stream;
#[cfg(feature = "study")]
pub mod study;
mod torsion;
mod walk;
mod wipe;

pub use benchmark::Operation;
pub use conversions::{Conversions, FieldConversions};
pub use csidh_curve::Invalid;
#[cfg(feature = "study")]
pub use engine::Study;
pub use engine::{Engine, FieldEngine};
pub use evaluate::Task;
pub use keys::{contains, sample};
pub use randomness::Randomness;
pub use scratch::Scratch;
pub use stream::Stream;
pub use wipe::{stack_bytes, wiping, wiping_frames};

//! Plans for the group action: all the public decisions that can be made before it runs.
//!
//! The types here describe a prime, its key spaces and the plan of an evaluator. The code that
//! computes plans is behind the `std` feature. This crate is internal to `csidh-nike` and has no
//! stable interface.

#![cfg_attr(not(feature = "std"), no_std)]
#![doc(hidden)]

mod description;
mod evaluator;
mod group;
mod key_space;
mod plan;
#[cfg(feature = "std")]
pub mod planner;
mod split;

pub use description::{Codomain, Description, Keys, RadicalFormula, Radicals, Rounds, Style};
pub use evaluator::Evaluator;
pub use group::{Chain, Factor, Group, Level};
pub use key_space::{Batch, KeySpace, Rule, steps_below};
pub use plan::{Leaf, Plan, Schedule, Tree};
pub use split::Split;

//! x-only arithmetic on Montgomery curves y² = x³ + Ax² + x, and the test that one is
//! supersingular.
//!
//! Costs count multiplications (M), squarings (S), inversions (I) and exponentiations (E). This
//! crate is internal to `csidh-nike` and has no stable interface.

#![no_std]
#![doc(hidden)]

mod addition;
mod chain;
mod curve;
mod doublings;
mod elligator;
mod ladder;
mod minus_form;
mod one_of;
mod point;
mod validate;

pub use addition::PackedPoints;
pub use curve::Curve;
pub use one_of::OneOf;
pub use point::{Point, PreparedPoint};
pub use validate::{Invalid, validate};

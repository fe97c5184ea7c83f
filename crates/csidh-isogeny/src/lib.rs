//! Isogenies between Montgomery curves: one of odd degree from its kernel, or a radical walk of
//! many small ones.
//!
//! Costs count multiplications (M), squarings (S) and exponentiations (E). This crate is internal
//! to `csidh-nike` and has no stable interface.

#![no_std]
#![doc(hidden)]

mod codomain;
mod evaluation;
mod isogeny;
mod polynomial;
mod products;
mod progression;
pub mod radical;
mod real_giants;
mod sqrt_velu;
mod velu;

#[cfg(feature = "study")]
pub use codomain::two_torsion_point;
pub use isogeny::Isogeny;

//! The representations of field elements, their routines, and the choice between them.
//!
//! `montgomery` holds 64-bit limbs and serves three backends: the portable one and the integer
//! assembly of each architecture. `vector` holds narrower limbs and serves the two vector backends
//! of x86-64, FMA and IFMA. This folder has all the `unsafe` code of the arithmetic.

#![allow(unsafe_code)]

mod choice;
pub(crate) mod in_place;
pub(crate) mod montgomery;
#[cfg(vector_unit)]
pub mod vector;

pub use choice::{Backend, Unsupported};

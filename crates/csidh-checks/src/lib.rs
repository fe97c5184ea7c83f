//! What the tests of the fields and the formulas share.
//!
//! Those tests are generic over the field, so they are compiled once for each set and backend. They have
//! a package of their own so that they can stay unoptimised, while the arithmetic under test is optimised.

mod fields;
mod model;

use csidh_curve::Point;
use csidh_fp::Field;

pub use crate::fields::{
    ROW, factors, for_all, limbs, on_each_backend, pack, routines, with_words,
};
pub use crate::model::{Model, integer};

/// Whether two pairs of coordinates are the same point. (0 : 0) is no point.
pub fn same<F: Field>(p: &Point<F>, q: &Point<F>) -> bool {
    let is_point = |p: &Point<F>| !(p.x.is_zero() & p.z.is_zero());
    ((p.x * q.z - q.x * p.z).is_zero() & is_point(p) & is_point(q)).into()
}

//! The test that a curve belongs to a parameter set. It takes the same time on every valid curve.
//!
//! A supersingular curve and its twist both have p + 1 points, so p + 1 kills every point. An
//! ordinary curve has p + 1 − t points, with 0 < |t| ≤ 2√p. Its group is Z/m × Z/n, where m divides
//! both n and p − 1. So p + 1 kills at most 2|t| of its points, and likewise on its twist. Each x
//! belongs to two points of the pair of curves, so fewer than 4√p values of x pass the test. This is
//! the Monte Carlo test of Sutherland, *Identifying supersingular elliptic curves*.

use csidh_fp::{Field, FieldElement, reveal};
use csidh_plan::{Group, Level};
use subtle::Choice;

use crate::{Curve, Point};

/// An ordinary curve passes with a chance of at most 2 to the minus this power.
const ERROR_BITS: usize = 240;

/// Why bytes are not a curve of the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invalid {
    /// The coefficient is p or more.
    NotReduced,
    /// A = ±2, which is no elliptic curve.
    Singular,
    /// The curve is not supersingular.
    Ordinary,
    /// The curve is on the floor, and the set is on the surface.
    Floor,
    /// The curve is on the surface, in the orbit that the set does not use.
    OtherOrbit,
    /// A² − 4 is a square, as on the surface, and the set is on the floor of a prime that is 7 mod 8.
    Surface,
}

/// Tests that a curve is supersingular and in the set's orbit.
///
/// `random_x` must give values that whoever chose the curve could not choose. An invalid curve
/// passes only if they are unlucky, and a valid one always does.
pub fn validate<F: Field>(
    curve: &Curve<F>,
    group: &Group<'_>,
    random_x: &mut dyn FnMut() -> FieldElement<F>,
) -> Result<(), Invalid> {
    let (a, d) = (curve.a, curve.d());
    require(!(a.is_zero() | d.is_zero()), Invalid::Singular)?;
    // For p ≡ 3 mod 8 no supersingular Montgomery curve is on the surface, so this needs no test.
    if group.level == Level::Floor && group.twos > 2 {
        require(!(&a * &d).is_nonzero_square(), Invalid::Surface)?;
    }
    for _ in 0..const { points_needed(F::BITS) } {
        // On any curve, the chains multiply the point by some divisor of p + 1. On a valid one,
        // they leave out only factors that the point's order lacks.
        let mut point = Point::from_x(random_x());
        curve.remove_cofactor(&mut point, group);
        curve.remove_factors(&mut point, group.odd_degrees());
        require(point.is_infinity(), Invalid::Ordinary)?;
    }
    if group.level == Level::Floor {
        return Ok(());
    }
    // These are A + 2 and A − 2, up to a square.
    let (above, below) = ((&a * &curve.c).is_nonzero_square(), (&d * &curve.c).is_nonzero_square());
    require(!(above ^ below), Invalid::Floor)?;
    require(if group.level == Level::Surface { above } else { !above }, Invalid::OtherOrbit)
}

fn require(holds: Choice, otherwise: Invalid) -> Result<(), Invalid> {
    // Safe to reveal: it is true of every valid curve.
    if reveal(holds).into() { Ok(()) } else { Err(otherwise) }
}

/// How many points bring the chance of an error below 2^−[`ERROR_BITS`], for a prime of this
/// length. From 485 bits on, one does.
///
/// A point lets an ordinary curve pass with a chance below 4/√p, which is worth (`bits` − 5)/2 bits.
/// The only usable prime with under six bits is 23. Counting shows that there, too, a point is
/// worth half a bit.
const fn points_needed(bits: usize) -> usize {
    (2 * ERROR_BITS).div_ceil(if bits > 5 { bits - 5 } else { 1 })
}

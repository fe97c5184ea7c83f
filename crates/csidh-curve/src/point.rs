//! Points, known by their x-coordinates.

use csidh_fp::{Field, FieldElement, Operand, Pairs};
use subtle::Choice;

/// A point ±P of a curve or of its twist, as x = X/Z. Infinity has Z = 0.
#[derive(Debug)]
pub struct Point<F: Field> {
    /// X.
    pub x: FieldElement<F>,
    /// Z.
    pub z: FieldElement<F>,
}

impl<F: Field> Point<F> {
    /// The neutral element.
    pub const INFINITY: Self = Self { x: FieldElement::ONE, z: FieldElement::ZERO };

    /// The point with this x.
    pub fn from_x(x: FieldElement<F>) -> Self {
        Self { x, z: FieldElement::ONE }
    }

    /// Its x. 1I + 1M.
    pub fn to_x(&self) -> FieldElement<F> {
        self.x * self.z.invert()
    }

    /// Whether it is the neutral element.
    pub fn is_infinity(&self) -> Choice {
        self.z.is_zero()
    }

    /// (X, Z).
    #[inline(always)]
    pub fn pair(&self) -> [&Operand<F>; 2] {
        [&self.x, &self.z]
    }
}

csidh_fp::selectable!(Point { x, z });

/// A point with the sum and difference of its coordinates, which every doubling and addition needs.
///
/// `minus` / `plus` is also its y-coordinate on the twisted Edwards form.
#[derive(Debug)]
pub struct PreparedPoint<F: Field> {
    /// The point.
    pub point: Point<F>,
    /// X + Z and X − Z.
    pub plus_minus: [Operand<F>; 2],
}

impl<F: Field> PreparedPoint<F> {
    /// Prepares a point for additions.
    #[inline(always)]
    pub fn new(point: Point<F>) -> Self {
        let Pairs([plus_minus]) = point.x.sum_and_difference(&point.z);
        Self { point, plus_minus }
    }

    /// The point whose y-coordinate on the twisted Edwards form is Y/T.
    pub fn from_edwards([y, t]: &[Operand<F>; 2]) -> Self {
        let (y, t) = (y.carried(), t.carried());
        Self::new(Point { x: t + y, z: t - y })
    }

    /// X + Z.
    #[inline(always)]
    pub fn plus(&self) -> &Operand<F> {
        &self.plus_minus[0]
    }

    /// X − Z.
    #[inline(always)]
    pub fn minus(&self) -> &Operand<F> {
        &self.plus_minus[1]
    }
}

csidh_fp::selectable!(PreparedPoint { point, plus_minus[0], plus_minus[1] });
